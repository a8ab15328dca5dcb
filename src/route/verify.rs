//! Finds the first wrong hop in somebody else's table, which may break ties in any way.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::HashSet;
use rayon::prelude::*;

use super::{Graph, HopTable, Key, Node, Weight};
use crate::base::{Result, progress};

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
        let done = AtomicUsize::new(0);
        let firsts = self.nodes().all().into_par_iter().map(|target| {
            progress::report(done.fetch_add(1, Relaxed), self.nodes().len())?;
            self.first_mistake_towards(target, table)
        });

        let firsts: Vec<Option<Mistake>> = firsts.collect::<Result<_>>()?;
        Ok(firsts.into_iter().flatten().min())
    }

    fn first_mistake_towards(&self, target: Node, table: &HopTable) -> Result<Option<Mistake>> {
        let tree = self.tree_to(target)?;
        let column = Column {
            graph: self,
            target,
            distances: self.nodes().all().map(|node| tree.distance(node)).collect(),
        };

        for source in self.nodes().all() {
            let claimed = table.get(source, target);
            let is_right = claimed == tree.hop(source)
                || claimed.is_some_and(|hop| column.starts_shortest_path(source, hop));

            if !is_right {
                return Ok(Some(Mistake {
                    source,
                    target,
                    right_hops: column.right_hops(source),
                }));
            }
        }
        Ok(None)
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
        let mut hops: Vec<Node> = self.tight_hops(source).collect();
        hops.retain(|&hop| self.arrives_without(hop, source));

        hops.sort_unstable();
        hops.dedup();
        hops
    }

    fn starts_shortest_path(&self, source: Node, hop: Node) -> bool {
        self.tight_hops(source).any(|tight| tight == hop) && self.arrives_without(hop, source)
    }

    /// The neighbours that can be visited without making the way longer.
    fn tight_hops(&self, node: Node) -> impl Iterator<Item = Node> {
        let arcs = self.graph.outgoing().arcs(node);
        arcs.filter(move |&(hop, key)| self.is_tight(node, hop, key))
            .map(|(hop, _)| hop)
    }

    fn is_tight(&self, node: Node, hop: Node, key: Key) -> bool {
        let node_count = self.distances.len() as Key;

        match (self.distance(node), self.distance(hop)) {
            (Some(here), Some(there)) if here >= there => key == (here - there) * node_count + 1,
            _ => false,
        }
    }

    /// Over zero weights a hop can be as near as `source` and still only lead back through it.
    fn arrives_without(&self, hop: Node, source: Node) -> bool {
        let mut seen = HashSet::from_iter([source, hop]);
        let mut waiting = vec![hop];

        while let Some(node) = waiting.pop() {
            // From any nearer node, a shortest path cannot come back to the source.
            if node == self.target || self.distance(node) < self.distance(source) {
                return true;
            }
            waiting.extend(self.tight_hops(node).filter(|&next| seen.insert(next)));
        }
        false
    }

    fn distance(&self, node: Node) -> Option<Weight> {
        self.distances[node as usize]
    }
}
