//! Fills the whole table of hops. Each block of targets is solved by the fastest method that can
//! handle it.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::hop_table::{Block, Hop, LANES, blank_block};
use super::relax::Relaxation;
use super::{Graph, HopTable, Node};
use crate::base::phrase::counted;
use crate::base::{Error, Result, progress};

const MAX_NODES: usize = 20_000;
/// For fewer nodes, starting threads costs more time than it saves.
const PARALLEL_NODES: usize = 300;
/// After about this many sweeps, running Dijkstra's method once for each lane would have been
/// faster.
pub(super) const MOST_SWEEPS: usize = 400;

impl Graph {
    pub(crate) fn check_table_size(&self) -> Result<()> {
        if self.nodes().len() <= MAX_NODES {
            return Ok(());
        }

        let nodes = counted(self.nodes().len(), "node");
        let message = format!("{nodes} are past the limit of 20,000 for the whole table");
        Err(Error::new(message)
            .with_hint("load it with --quiet, then ask :path FROM TO or :route --from NODE"))
    }

    /// Returns the table of hops, and keeps it. The next edit compares its new table with this one.
    pub(super) fn kept_hop_table(&self) -> Result<&HopTable> {
        if let Some(table) = self.kept_hops.get() {
            return Ok(table);
        }

        let table = self.hop_table()?;
        Ok(self.kept_hops.get_or_init(|| table))
    }

    pub(crate) fn hop_table(&self) -> Result<HopTable> {
        self.check_table_size()?;

        match self.pruned()? {
            Some(pruned) => solve(&pruned, MOST_SWEEPS),
            None => solve(self, MOST_SWEEPS),
        }
    }
}

pub(super) fn solve(graph: &Graph, most_sweeps: usize) -> Result<HopTable> {
    let solver = Solver {
        graph,
        most_sweeps,
        narrow: Relaxation::new(graph),
        wide: OnceLock::new(),
        targets_begun: AtomicUsize::new(0),
    };

    let node_count = graph.nodes().len();
    let numbers = 0..node_count.div_ceil(LANES);
    let blocks: Result<Vec<Block>> = if node_count < PARALLEL_NODES {
        numbers.map(|number| solver.block(number)).collect()
    } else {
        let numbers = numbers.into_par_iter();
        numbers.map(|number| solver.block(number)).collect()
    };

    Ok(HopTable { blocks: blocks? })
}

struct Solver<'a> {
    graph: &'a Graph,
    most_sweeps: usize,
    /// Each of the two is `None` if some edge does not fit its lanes. Most graphs never need the
    /// wide one.
    narrow: Option<Relaxation<'a, u32>>,
    wide: OnceLock<Option<Relaxation<'a, u64>>>,
    targets_begun: AtomicUsize,
}

impl Solver<'_> {
    fn block(&self, number: usize) -> Result<Block> {
        let node_count = self.graph.nodes().len();
        progress::report(self.targets_begun.fetch_add(LANES, Relaxed), node_count)?;

        let first = number * LANES;
        let targets = first as Node..node_count.min(first + LANES) as Node;

        if let Some(narrow) = &self.narrow
            && let Some(block) = narrow.solve(targets.clone(), self.most_sweeps)
        {
            return Ok(block);
        }
        if let Some(wide) = self.wide.get_or_init(|| Relaxation::new(self.graph))
            && let Some(block) = wide.solve(targets.clone(), self.most_sweeps)
        {
            return Ok(block);
        }
        self.block_by_dijkstra(targets)
    }

    fn block_by_dijkstra(&self, targets: Range<Node>) -> Result<Block> {
        let mut block = blank_block(self.graph.nodes().len());

        for (lane, target) in targets.enumerate() {
            let tree = self.graph.tree_to(target)?;
            for source in self.graph.nodes().all() {
                if let Some(hop) = tree.hop(source) {
                    block[source as usize][lane] = hop as Hop;
                }
            }
        }
        Ok(block)
    }
}
