//! Finds the wrong hops in someone else's table, which may break ties in any way.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::HashSet;
use rayon::prelude::*;

use super::{Graph, HopTable, Key, Node, Tree, Weight};
use crate::base::{Result, progress};

/// Mistakes sort in the reading order of the table.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mistake {
    pub(crate) source: Node,
    pub(crate) target: Node,
    /// Lists every hop that starts a shortest path. The list is empty if there is no path.
    pub(crate) right_hops: Vec<Node>,
}

/// Holds the first mistake, and the number of mistakes.
pub(crate) struct Mistakes {
    pub(crate) first: Mistake,
    pub(crate) count: usize,
}

impl Graph {
    pub(crate) fn mistakes(&self, table: &HopTable) -> Result<Option<Mistakes>> {
        let done = AtomicUsize::new(0);
        let by_target = self.nodes().all().into_par_iter().map(|target| {
            progress::report(done.fetch_add(1, Relaxed), self.nodes().len())?;
            self.mistakes_towards(target, table)
        });

        let by_target: Vec<Option<Mistakes>> = by_target.collect::<Result<_>>()?;
        Ok(by_target.into_iter().flatten().reduce(|a, b| Mistakes {
            first: a.first.min(b.first),
            count: a.count + b.count,
        }))
    }

    /// Returns every hop that starts a shortest path from `source` to the root of `tree`.
    pub(crate) fn right_hops(&self, source: Node, tree: &Tree) -> Vec<Node> {
        Column::new(self, tree).right_hops(source)
    }

    fn mistakes_towards(&self, target: Node, table: &HopTable) -> Result<Option<Mistakes>> {
        let tree = self.tree_to(target)?;
        let column = Column::new(self, &tree);

        let mut wrong_sources = self.nodes().all().filter(|&source| {
            let claimed = table.get(source, target);
            claimed != tree.hop(source)
                && !claimed.is_some_and(|hop| column.starts_shortest_path(source, hop))
        });
        let Some(source) = wrong_sources.next() else {
            return Ok(None);
        };

        let first = Mistake {
            source,
            target,
            right_hops: column.right_hops(source),
        };
        let count = 1 + wrong_sources.count();
        Ok(Some(Mistakes { first, count }))
    }
}

/// Holds every node's distance to one target.
struct Column<'a> {
    graph: &'a Graph,
    target: Node,
    distances: Vec<Option<Weight>>,
}

impl<'a> Column<'a> {
    fn new(graph: &'a Graph, tree: &Tree) -> Self {
        Self {
            graph,
            target: tree.root,
            distances: graph
                .nodes()
                .all()
                .map(|node| tree.distance(node))
                .collect(),
        }
    }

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

    /// Returns the neighbours that can be visited without making the path longer.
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

    /// Returns whether a shortest path from `hop` avoids `source`. With zero weights, a hop can be
    /// as near to the target as `source` and still only lead back through it.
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
