//! Shortest paths between one node and all others, for any weights.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Adjacency, Key, Node, Weight};
use crate::base::Result;
use crate::base::interrupt;

pub(super) const UNREACHED: Key = Key::MAX / 2;

/// The shortest paths between a root and every node.
pub(crate) struct Tree {
    root: Node,
    pub(super) keys: Vec<Key>,
    hops: Vec<Node>,
}

impl Tree {
    pub(super) fn grow(adjacency: &Adjacency<Key>, root: Node) -> Result<Self> {
        let mut keys = vec![UNREACHED; adjacency.node_count()];
        let mut hops = vec![0; adjacency.node_count()];
        let mut frontier = BinaryHeap::from([Reverse((0, root))]);
        keys[root as usize] = 0;
        while let Some(Reverse((key, node))) = frontier.pop() {
            if key > keys[node as usize] {
                continue;
            }
            interrupt::check()?;
            for (next, step) in adjacency.arcs(node) {
                let (known, hop) = (&mut keys[next as usize], &mut hops[next as usize]);
                if key + step < *known {
                    (*known, *hop) = (key + step, node);
                    frontier.push(Reverse((*known, next)));
                } else if key + step == *known {
                    *hop = node.min(*hop);
                }
            }
        }
        Ok(Self { root, keys, hops })
    }

    pub(crate) fn distance(&self, node: Node) -> Option<Weight> {
        let key = self.keys[node as usize];
        (key != UNREACHED).then(|| key / self.keys.len() as Key)
    }

    /// The next node on the way to the root.
    pub(crate) fn hop(&self, node: Node) -> Option<Node> {
        (node != self.root && self.keys[node as usize] != UNREACHED)
            .then(|| self.hops[node as usize])
    }

    /// The nodes from this one to the root, both included; none if there is no path.
    pub(crate) fn path(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(self.distance(node).map(|_| node), |&node| self.hop(node))
    }
}
