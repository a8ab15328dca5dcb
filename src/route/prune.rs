//! Thins out a dense graph. An edge is useless if a detour through some landmark is shorter.

use super::{Edge, Graph, Node};
use crate::base::Result;

/// With fewer edges for each node, looking for useless edges costs more time than it saves.
const DENSE: usize = 8;
const MOST_LANDMARKS: usize = 8;

impl Graph {
    /// Returns a graph with fewer edges and the same shortest paths, including ties. Returns `None`
    /// if the graph is not dense enough for that to pay.
    pub(super) fn pruned(&self) -> Result<Option<Self>> {
        let node_count = self.nodes().len();
        let spacing = node_count.div_ceil(MOST_LANDMARKS);

        let mut pruned: Option<Self> = None;
        for landmark in self.nodes().all().step_by(spacing) {
            let graph = pruned.as_ref().unwrap_or(self);
            let edge_count = graph.edges().len();
            if edge_count < DENSE * node_count {
                break;
            }

            let useful = graph.edges_unbeaten_through(landmark)?;
            let gained_little = useful.len() > edge_count / 8 * 7;
            pruned = Some(graph.with_edges(useful));
            if gained_little {
                break;
            }
        }
        Ok(pruned)
    }

    fn edges_unbeaten_through(&self, landmark: Node) -> Result<Vec<Edge>> {
        let inward = self.tree_to(landmark)?;
        let outward = if self.is_directed() {
            &self.tree_from(landmark)?
        } else {
            &inward
        };

        let mut unbeaten = Vec::new();
        for edge in self.edges() {
            let detour = inward.key(edge.from) + outward.key(edge.to);
            if self.key(edge) <= detour {
                unbeaten.push(*edge);
            }
        }
        Ok(unbeaten)
    }
}
