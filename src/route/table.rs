//! The whole table of first hops.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::relax::{LANES, MOST_SWEEPS, Relaxation};
use super::{Graph, Node};
use crate::base::phrase::counted;
use crate::base::progress;
use crate::base::{Error, Result};

const MAX_NODES: usize = 20_000;
/// Below this, starting threads costs more than it saves.
const PARALLEL_NODES: usize = 300;

pub(super) type Hop = u16;
pub(super) const NO_HOP: Hop = Hop::MAX;

pub(crate) struct HopTable {
    /// For each block of targets, every source's hops: the shape in which they are computed.
    blocks: Vec<Vec<[Hop; LANES]>>,
}

impl Graph {
    pub(crate) fn check_table_size(&self) -> Result<()> {
        if self.nodes.len() > MAX_NODES {
            let message = format!(
                "{} are past the limit of 20,000 for the whole table",
                counted(self.nodes.len(), "node")
            );
            return Err(
                Error::new(message).with_hint("load it with --quiet, then ask :path FROM TO")
            );
        }
        Ok(())
    }

    pub(crate) fn hop_table(&self) -> Result<HopTable> {
        self.check_table_size()?;
        self.pruned()?
            .as_ref()
            .unwrap_or(self)
            .solve_blocks(MOST_SWEEPS)
    }

    /// Solves each block by the fastest method that can.
    pub(super) fn solve_blocks(&self, most_sweeps: usize) -> Result<HopTable> {
        let count = self.nodes.len();
        let (narrow, wide) = (Relaxation::<u32>::new(self), OnceLock::new());
        let done = AtomicUsize::new(0);
        let solve = |first: usize| {
            progress::report(done.fetch_add(LANES, Relaxed), count)?;
            let targets = first as Node..count.min(first + LANES) as Node;
            let mut hops = vec![[NO_HOP; LANES]; count];
            let solved = narrow
                .as_ref()
                .is_some_and(|narrow| narrow.solve(targets.clone(), most_sweeps, &mut hops))
                || (wide.get_or_init(|| Relaxation::<u64>::new(self)).as_ref())
                    .is_some_and(|wide| wide.solve(targets.clone(), most_sweeps, &mut hops));
            if !solved {
                self.solve_one_by_one(targets, &mut hops)?;
            }
            Ok(hops)
        };
        let firsts = (0..count).step_by(LANES);
        let blocks: Result<_> = if count < PARALLEL_NODES {
            firsts.map(solve).collect()
        } else {
            firsts
                .collect::<Vec<_>>()
                .into_par_iter()
                .map(solve)
                .collect()
        };
        Ok(HopTable { blocks: blocks? })
    }

    fn solve_one_by_one(&self, targets: Range<Node>, hops: &mut [[Hop; LANES]]) -> Result<()> {
        for (lane, target) in targets.enumerate() {
            let tree = self.tree_to(target)?;
            for (source, hops) in (0..).zip(hops.iter_mut()) {
                hops[lane] = tree.hop(source).map_or(NO_HOP, |hop| hop as Hop);
            }
        }
        Ok(())
    }
}

impl HopTable {
    /// A table of `count` nodes, up to the limit, with no hops yet.
    pub(crate) fn blank(count: usize) -> Self {
        Self {
            blocks: vec![vec![[NO_HOP; LANES]; count]; count.div_ceil(LANES)],
        }
    }

    /// `None` on the diagonal and where there is no path.
    #[inline]
    pub(crate) fn get(&self, source: Node, target: Node) -> Option<Node> {
        let hop = self.blocks[target as usize / LANES][source as usize][target as usize % LANES];
        (hop != NO_HOP).then_some(hop.into())
    }

    pub(crate) fn set(&mut self, source: Node, target: Node, hop: Node) {
        self.blocks[target as usize / LANES][source as usize][target as usize % LANES] = hop as Hop;
    }

    /// A source's hops in the order of their targets. A missing hop is beyond every node.
    pub(crate) fn row(&self, source: Node) -> Vec<Hop> {
        let mut row = self
            .blocks
            .iter()
            .map(|block| block[source as usize])
            .collect::<Vec<_>>()
            .into_flattened();
        row.truncate(self.blocks[0].len());
        row
    }
}
