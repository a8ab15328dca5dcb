//! Adds, changes and removes an edge.

use std::mem;

use super::graph::heaviest;
use super::{Decimal, Edge, Graph, Node, Nodes, Weight};
use crate::base::Result;

pub(crate) enum GraphEdit {
    /// Replaces all edges between two nodes by one edge of this weight, or removes them.
    Set(Edge<Option<Weight>>),
    /// Replaces the whole graph. That is needed for a new node, which renumbers the others, and for
    /// a weight that needs another unit.
    Replace(Box<Graph>),
}

impl GraphEdit {
    pub(crate) fn heap_bytes(&self) -> usize {
        match self {
            Self::Set(_) => size_of::<Self>(),
            Self::Replace(graph) => size_of::<Self>() + graph.heap_bytes(),
        }
    }
}

impl Graph {
    /// Returns the weight of the lightest edge from one node to another.
    pub(crate) fn weight(&self, from: Node, to: Node) -> Option<Weight> {
        let joining = self
            .edges()
            .iter()
            .filter(|edge| edge.joins(from, to, self.is_directed()));
        joining.map(|edge| edge.weight).min()
    }

    /// Returns the edit that gives an edge this weight. A name that is not a node yet becomes one.
    pub(crate) fn edit_to_set(&self, from: &str, to: &str, weight: Decimal) -> Result<GraphEdit> {
        let exponent = self.unit.exponent;
        let scaled = weight.in_units_of(exponent);
        let fits = weight.is_whole_in_units_of(exponent) && scaled <= heaviest(self.nodes());

        match (self.nodes().find(from), self.nodes().find(to)) {
            (Some(from), Some(to)) if fits => Ok(GraphEdit::Set(Edge {
                from,
                to,
                weight: Some(scaled),
            })),
            _ => Ok(GraphEdit::Replace(
                self.rebuilt_with(from, to, weight)?.into(),
            )),
        }
    }

    /// Applies an edit, and returns its inverse.
    pub(crate) fn apply(&mut self, edit: GraphEdit) -> GraphEdit {
        let Edge { from, to, weight } = match edit {
            GraphEdit::Set(edge) => edge,
            GraphEdit::Replace(mut other) => {
                mem::swap(self, &mut other);
                return GraphEdit::Replace(other);
            }
        };
        let inverse = Edge {
            from,
            to,
            weight: self.weight(from, to),
        };

        let is_directed = self.is_directed();
        self.edges.retain(|edge| !edge.joins(from, to, is_directed));
        self.edges
            .extend(weight.map(|weight| Edge { from, to, weight }));
        self.forget_findings();
        GraphEdit::Set(inverse)
    }

    fn rebuilt_with(&self, from: &str, to: &str, weight: Decimal) -> Result<Self> {
        let (nodes, moved) = self.nodes().with_names([from, to]);

        let mut edges = Vec::with_capacity(self.edges().len() + 1);
        for edge in self.edges() {
            edges.push(Edge {
                from: moved[edge.from as usize],
                to: moved[edge.to as usize],
                weight: self.decimal(edge.weight),
            });
        }

        if let (Some(from), Some(to)) = (nodes.find(from), nodes.find(to)) {
            edges.retain(|edge| !edge.joins(from, to, self.is_directed()));
            edges.push(Edge { from, to, weight });
        }
        Self::new(nodes, edges, self.is_directed())
    }
}

impl<W> Edge<W> {
    fn joins(&self, from: Node, to: Node, is_directed: bool) -> bool {
        let is_forward = self.from == from && self.to == to;
        let is_backward = self.from == to && self.to == from;
        is_forward || (is_backward && !is_directed)
    }
}

impl Nodes {
    /// Adds those of the names that are new, unless the nodes are numbered. Also returns each old
    /// node's new number.
    fn with_names(&self, names: [&str; 2]) -> (Self, Vec<Node>) {
        if !self.are_named() {
            return (self.clone(), self.all().collect());
        }

        let new = names.into_iter().filter(|name| self.find(name).is_none());
        let mut all = self.names().to_vec();
        all.extend(new.map(str::to_owned));
        Self::sorted(all)
    }
}
