//! The route engine. It finds the first hop of a shortest path between every two nodes.
//!
//! If paths tie, the path with the fewest edges wins, and then the path with the smallest first
//! hop. A [`Key`] combines the weight and the number of edges, so those two rules are one
//! shortest-path problem. Every edge has a positive key, even at weight 0, so following the hops
//! never loops.

mod adjacency;
mod all_pairs;
mod comparison;
mod dijkstra;
mod edit;
mod graph;
mod hop_table;
mod nodes;
mod path_parts;
mod prune;
mod relax;
mod steps;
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
pub(crate) use path_parts::PathParts;
pub(crate) use steps::Improvement;
pub(crate) use verify::Mistake;
pub(crate) use weight::{Decimal, Weight};

/// A node's position in the order of [`Nodes`], counted from 0.
pub(crate) type Node = u32;

/// A key is `weight * nodes + edges`. A path has fewer edges than there are nodes, so keys order
/// paths first by weight and then by number of edges. The key of a path is the sum of its edges'
/// keys.
type Key = u128;
