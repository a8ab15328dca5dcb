//! Finds the shortest paths between one node and all others with Dijkstra's method. It works for
//! any weights.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::adjacency::Adjacency;
use super::{Key, Node, Weight};
use crate::base::{Result, interrupt};

/// This is only half the range, so that adding two keys cannot overflow.
const UNREACHED: Key = Key::MAX / 2;

/// The shortest paths between a root and every node.
pub(crate) struct Tree {
    pub(super) root: Node,
    keys: Vec<Key>,
    hops: Vec<Node>,
}

/// The shortest paths from a source to every node.
pub(crate) struct Routes {
    /// The tree's hops are the nodes next to the root.
    tree: Tree,
}

/// The first hop of a shortest path, and the path's length.
#[derive(Clone, Copy)]
pub(crate) struct Route {
    pub(crate) hop: Node,
    pub(crate) distance: Weight,
}

impl Routes {
    pub(super) fn find(adjacency: &Adjacency<Key>, source: Node) -> Result<Self> {
        let first_hop = |node, next, hops: &[Node]| {
            if node == source {
                next
            } else {
                hops[node as usize]
            }
        };

        let tree = Tree::search(adjacency, source, first_hop)?;
        Ok(Self { tree })
    }

    /// Returns `None` for the source itself, and for a target that has no path.
    pub(crate) fn to(&self, target: Node) -> Option<Route> {
        Some(Route {
            hop: self.tree.hop(target)?,
            distance: self.tree.distance(target)?,
        })
    }
}

impl Tree {
    pub(super) fn grow(adjacency: &Adjacency<Key>, root: Node) -> Result<Self> {
        Self::search(adjacency, root, |node, _, _| node)
    }

    /// Runs the search. `hop_of` gives the hop for a path that goes on from one node to the next.
    /// If two paths tie, the smaller hop wins.
    fn search(
        adjacency: &Adjacency<Key>,
        root: Node,
        hop_of: impl Fn(Node, Node, &[Node]) -> Node,
    ) -> Result<Self> {
        let mut keys = vec![UNREACHED; adjacency.node_count()];
        let mut hops = vec![0; adjacency.node_count()];
        let mut frontier = BinaryHeap::from([Reverse((0, root))]);
        keys[root as usize] = 0;

        while let Some(Reverse((key, node))) = frontier.pop() {
            // A better path to this node was found after this entry was queued.
            if key > keys[node as usize] {
                continue;
            }
            interrupt::check()?;

            for (next, arc) in adjacency.arcs(node) {
                let offered = key + arc;
                let known = &mut keys[next as usize];

                if offered < *known {
                    *known = offered;
                    hops[next as usize] = hop_of(node, next, &hops);
                    frontier.push(Reverse((offered, next)));
                } else if offered == *known {
                    hops[next as usize] = hop_of(node, next, &hops).min(hops[next as usize]);
                }
            }
        }

        Ok(Self { root, keys, hops })
    }

    pub(crate) fn distance(&self, node: Node) -> Option<Weight> {
        match self.key(node) {
            UNREACHED => None,
            key => Some(key / self.keys.len() as Key),
        }
    }

    /// Returns the next node on the path to the root.
    pub(crate) fn hop(&self, node: Node) -> Option<Node> {
        if node == self.root || self.key(node) == UNREACHED {
            return None;
        }
        Some(self.hops[node as usize])
    }

    /// Returns the nodes from this node to the root, including both. Returns nothing if there is no
    /// path.
    pub(crate) fn path(&self, node: Node) -> impl Iterator<Item = Node> {
        let start = match self.key(node) {
            UNREACHED => None,
            _ => Some(node),
        };
        std::iter::successors(start, |&node| self.hop(node))
    }

    pub(super) fn key(&self, node: Node) -> Key {
        self.keys[node as usize]
    }
}
