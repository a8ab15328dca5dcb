//! Tells which nodes and edges of a graph belong to one path.

use foldhash::HashSet;
use itertools::Itertools;

use super::{Edge, Graph, Node};

#[derive(Default)]
pub(crate) struct PathParts {
    nodes: HashSet<Node>,
    /// In an undirected graph, each edge is here in both directions.
    edges: HashSet<(Node, Node)>,
}

impl PathParts {
    /// `path` lists the path's nodes in order.
    pub(crate) fn new(graph: &Graph, path: &[Node]) -> Self {
        let mut edges = HashSet::default();

        for (&from, &to) in path.iter().tuple_windows() {
            edges.insert((from, to));
            if !graph.is_directed() {
                edges.insert((to, from));
            }
        }

        Self {
            nodes: path.iter().copied().collect(),
            edges,
        }
    }

    pub(crate) fn has_node(&self, node: Node) -> bool {
        self.nodes.contains(&node)
    }

    pub(crate) fn has_edge(&self, edge: &Edge) -> bool {
        self.edges.contains(&(edge.from, edge.to))
    }
}
