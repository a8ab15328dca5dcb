//! Records Dijkstra's method step by step, as a textbook shows it.
//!
//! The search in `dijkstra` orders paths by their number of edges too. This search compares only
//! distances, so that its steps match those of a student's own program.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Graph, Node, Weight};
use crate::base::{Result, progress};

/// The settling of one node.
pub(crate) struct Step {
    pub(crate) node: Node,
    pub(crate) distance: Weight,
    /// The neighbours that got a shorter distance through this node, in node order.
    pub(crate) improvements: Vec<Improvement>,
}

pub(crate) struct Improvement {
    pub(crate) node: Node,
    /// `None` if the node had not been reached before.
    pub(crate) old: Option<Weight>,
    pub(crate) new: Weight,
}

impl Graph {
    /// Returns a step for each node that `source` reaches. Among waiting nodes with the same
    /// distance, the first in node order is settled first.
    pub(crate) fn steps_from(&self, source: Node) -> Result<Vec<Step>> {
        let mut distances: Vec<Option<Weight>> = vec![None; self.nodes().len()];
        let mut waiting = BinaryHeap::from([Reverse((0, source))]);
        let mut steps = Vec::new();
        distances[source as usize] = Some(0);

        while let Some(Reverse((distance, node))) = waiting.pop() {
            // A shorter path to this node was found after this entry was queued.
            if distances[node as usize] != Some(distance) {
                continue;
            }
            progress::report(steps.len(), distances.len())?;

            let mut improvements = Vec::new();
            for (next, weight) in self.neighbours(node) {
                let old = distances[next as usize];
                let new = distance + weight;

                if old.is_none_or(|old| new < old) {
                    distances[next as usize] = Some(new);
                    waiting.push(Reverse((new, next)));
                    improvements.push(Improvement {
                        node: next,
                        old,
                        new,
                    });
                }
            }
            steps.push(Step {
                node,
                distance,
                improvements,
            });
        }
        Ok(steps)
    }
}
