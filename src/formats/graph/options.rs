//! What the graph readers are told, and what they return.

use crate::route::{Decimal, Edge, Nodes};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Contest,
    Dimacs,
    Edges,
}

/// Whatever is `None` is left to the file. Columns go by name or number.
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
    /// Whether any option is given that only an edge list has.
    pub(super) fn imply_edge_list(&self) -> bool {
        self.header.is_some()
            || self.from_column.is_some()
            || self.to_column.is_some()
            || self.weight_column.is_some()
    }
}

/// A graph as its file gives it.
pub(super) struct Parsed {
    pub(super) nodes: Nodes,
    pub(super) edges: Vec<Edge<Decimal>>,
}
