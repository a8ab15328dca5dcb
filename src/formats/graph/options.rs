//! What the graph readers are told, and what they return.

use crate::route::{Decimal, Edge, Nodes};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Contest,
    Dimacs,
    Edges,
}

/// The file decides each option that is `None`. A column is given by its name or its number.
#[derive(Clone, Copy)]
pub(crate) struct Options<'a> {
    pub(crate) format: Option<Format>,
    pub(crate) directed: Option<bool>,
    pub(crate) header: Option<bool>,
    pub(crate) from_column: Option<&'a str>,
    pub(crate) to_column: Option<&'a str>,
    pub(crate) weight_column: Option<&'a str>,
}

impl Options<'_> {
    /// Returns whether any option is given that only applies to an edge list.
    pub(super) fn imply_edge_list(&self) -> bool {
        self.header.is_some()
            || self.from_column.is_some()
            || self.to_column.is_some()
            || self.weight_column.is_some()
    }
}

/// A graph as it was read from its file.
pub(super) struct Parsed {
    pub(super) nodes: Nodes,
    pub(super) edges: Vec<Edge<Decimal>>,
}
