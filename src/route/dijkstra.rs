//! Shortest paths between one node and all others, for any weights.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::adjacency::Adjacency;
use super::{Key, Node, Weight};
use crate::base::{Result, interrupt};

/// Half the range, so that two keys can be added.
const UNREACHED: Key = Key::MAX / 2;

/// The shortest paths between a root and every node.
pub(crate) struct Tree {
    root: Node,
    keys: Vec<Key>,
    hops: Vec<Node>,
}

impl Tree {
    pub(super) fn grow(adjacency: &Adjacency<Key>, root: Node) -> Result<Self> {
        let mut keys = vec![UNREACHED; adjacency.node_count()];
        let mut hops = vec![0; adjacency.node_count()];
        let mut frontier = BinaryHeap::from([Reverse((0, root))]);
        keys[root as usize] = 0;

        while let Some(Reverse((key, node))) = frontier.pop() {
            // A better way to this node was found after this one was queued.
            if key > keys[node as usize] {
                continue;
            }
            interrupt::check()?;

            for (next, arc) in adjacency.arcs(node) {
                let offered = key + arc;
                let known = &mut keys[next as usize];
                let hop = &mut hops[next as usize];

                if offered < *known {
                    *known = offered;
                    *hop = node;
                    frontier.push(Reverse((offered, next)));
                } else if offered == *known {
                    *hop = node.min(*hop);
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

    /// The next node on the way to the root.
    pub(crate) fn hop(&self, node: Node) -> Option<Node> {
        if node == self.root || self.key(node) == UNREACHED {
            return None;
        }
        Some(self.hops[node as usize])
    }

    /// The nodes from this one to the root, both included; none if there is no path.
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
