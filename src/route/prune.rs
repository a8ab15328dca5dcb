//! Thins out a dense graph: an edge is useless when a detour through some landmark beats it.

use super::{Edge, Graph, Node};
use crate::base::Result;

/// Below this many edges a node, looking for useless ones costs more than it saves.
const DENSE: usize = 8;

impl Graph {
    /// A graph with fewer edges and the same shortest paths, ties included, if one is worth finding.
    pub(super) fn pruned(&self) -> Result<Option<Self>> {
        let mut pruned: Option<Self> = None;
        for landmark in (0..self.nodes.len() as Node).step_by(self.nodes.len().div_ceil(8)) {
            let graph = pruned.as_ref().unwrap_or(self);
            if graph.edges.len() < DENSE * graph.nodes.len() {
                break;
            }
            let useful = graph.edges_unbeaten_through(landmark)?;
            let gained_little = useful.len() > graph.edges.len() / 8 * 7;
            pruned = Some(graph.with_edges(useful));
            if gained_little {
                break;
            }
        }
        Ok(pruned)
    }

    fn edges_unbeaten_through(&self, landmark: Node) -> Result<Vec<Edge>> {
        let inward = self.tree_to(landmark)?;
        let outward = if self.directed {
            &self.tree_from(landmark)?
        } else {
            &inward
        };
        let detour = |edge: &Edge| inward.keys[edge.from as usize] + outward.keys[edge.to as usize];
        Ok(self
            .edges
            .iter()
            .filter(|edge| self.key(edge) <= detour(edge))
            .copied()
            .collect())
    }
}
