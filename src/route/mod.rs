//! The route engine: the first hop of a shortest path between every two nodes.
//!
//! Ties go to the path with the fewest edges, then to the smallest first hop. The first two rules
//! are one shortest-path problem over a [`Key`]. Every edge has a positive key, even at weight 0,
//! so following the hops never loops.

mod adjacency;
mod all_pairs;
mod comparison;
mod dijkstra;
mod edit;
mod graph;
mod hop_table;
mod nodes;
mod prune;
mod relax;
#[cfg(test)]
mod tests;
mod verify;
mod weight;

pub(crate) use comparison::{Comparison, RouteChange};
pub(crate) use dijkstra::{Route, Routes, Tree};
pub(crate) use edit::GraphEdit;
pub(crate) use graph::{Edge, Graph, Quantity};
pub(crate) use hop_table::HopTable;
pub(crate) use nodes::Nodes;
pub(crate) use verify::Mistake;
pub(crate) use weight::{Decimal, Weight};

/// A node's place in the order of [`Nodes`], from 0.
pub(crate) type Node = u32;

/// `weight * nodes + edges`: a path has fewer edges than there are nodes, so keys order paths by
/// weight and then by edge count, and they add up.
type Key = u128;
