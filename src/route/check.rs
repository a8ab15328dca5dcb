//! Judges somebody else's table, which may break ties in any way.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::HashSet;
use rayon::prelude::*;

use super::{Graph, HopTable, Key, Node, Weight};
use crate::base::Result;
use crate::base::progress;

/// Mistakes sort in the reading order of the table.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mistake {
    pub(crate) source: Node,
    pub(crate) target: Node,
    /// Every hop that starts a shortest path; none if there is no path.
    pub(crate) right_hops: Vec<Node>,
}

impl Graph {
    pub(crate) fn first_mistake(&self, table: &HopTable) -> Result<Option<Mistake>> {
        let (all, done) = (0..self.nodes.len() as Node, AtomicUsize::new(0));
        let first_in_column = |target| {
            progress::report(done.fetch_add(1, Relaxed), all.len())?;
            let tree = self.tree_to(target)?;
            let column = Column {
                graph: self,
                target,
                distances: all.clone().map(|node| tree.distance(node)).collect(),
            };
            let is_wrong = |&source: &Node| match table.get(source, target) {
                hop if hop == tree.hop(source) => false,
                Some(hop) => !column.starts_shortest_path(source, hop),
                None => true,
            };
            Ok(all.clone().find(is_wrong).map(|source| Mistake {
                source,
                target,
                right_hops: column.right_hops(source),
            }))
        };
        let firsts = all
            .clone()
            .into_par_iter()
            .map(first_in_column)
            .collect::<Result<Vec<_>>>()?;
        Ok(firsts.into_iter().flatten().min())
    }
}

/// Every node's distance to one target.
struct Column<'a> {
    graph: &'a Graph,
    target: Node,
    distances: Vec<Option<Weight>>,
}

impl Column<'_> {
    fn right_hops(&self, source: Node) -> Vec<Node> {
        let mut hops: Vec<Node> = self
            .tight_hops(source)
            .filter(|&hop| self.arrives_without(hop, source))
            .collect();
        hops.sort_unstable();
        hops.dedup();
        hops
    }

    fn starts_shortest_path(&self, source: Node, hop: Node) -> bool {
        self.tight_hops(source).any(|tight| tight == hop) && self.arrives_without(hop, source)
    }

    /// The neighbours that can be visited without making the way longer.
    fn tight_hops(&self, node: Node) -> impl Iterator<Item = Node> {
        let nodes = self.distances.len() as Key;
        self.graph
            .outgoing()
            .arcs(node)
            .filter_map(move |(hop, key)| {
                let saved =
                    self.distances[node as usize]?.checked_sub(self.distances[hop as usize]?)?;
                (key == saved * nodes + 1).then_some(hop)
            })
    }

    /// Over zero weights a hop can be as near as `source` and still only lead back through it.
    fn arrives_without(&self, hop: Node, source: Node) -> bool {
        let arrives = |node: Node| {
            node == self.target || self.distances[node as usize] < self.distances[source as usize]
        };
        if arrives(hop) {
            return true;
        }
        let (mut met, mut waiting) = (HashSet::from_iter([source, hop]), vec![hop]);
        while let Some(node) = waiting.pop() {
            if arrives(node) {
                return true;
            }
            waiting.extend(self.tight_hops(node).filter(|&next| met.insert(next)));
        }
        false
    }
}
