//! The route engine: the first hop of a shortest path between every two nodes.
//!
//! Ties go to the path with the fewest edges, then to the smallest first hop. The first two rules
//! are one shortest-path problem over a [`Key`]. Every edge has a positive key, even at weight 0,
//! so following the hops never loops.

mod adjacency;
mod check;
mod dijkstra;
mod nodes;
mod prune;
mod relax;
mod table;
#[cfg(test)]
mod tests;
mod weight;

use std::sync::OnceLock;

use adjacency::Adjacency;
pub(crate) use check::Mistake;
pub(crate) use dijkstra::Tree;
pub(crate) use nodes::Nodes;
pub(crate) use table::HopTable;
pub(crate) use weight::{Decimal, Weight};

use crate::base::{Result, bail};

/// A node's place in the order of [`Nodes`], from 0.
pub(crate) type Node = u32;

/// `weight * nodes + edges`: a path has fewer edges than there are nodes, so keys order paths by
/// weight and then by edge count, and they add up.
type Key = u128;

const MAX_NODES: usize = 25_000_000;
const MAX_EDGES: usize = 100_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge<W = Weight> {
    pub(crate) from: Node,
    pub(crate) to: Node,
    pub(crate) weight: W,
}

pub(crate) struct Graph {
    nodes: Nodes,
    edges: Vec<Edge>,
    directed: bool,
    /// A weight of 1 stands for this power of ten.
    exponent: i32,
    outgoing: OnceLock<Adjacency<Key>>,
    incoming: OnceLock<Adjacency<Key>>,
}

impl Graph {
    /// The graph, and whether its weights were too far apart to be kept exactly.
    pub(crate) fn new(
        nodes: Nodes,
        mut edges: Vec<Edge<Decimal>>,
        directed: bool,
    ) -> Result<(Self, bool)> {
        Self::check_size(nodes.len(), edges.len())?;
        edges.retain(|edge| edge.from != edge.to);
        // The key of the longest walk that is ever added up must fit.
        let heaviest = Key::MAX / 4 / (nodes.len() as Key + 1).pow(2);
        let (exponent, rounded) =
            weight::common_exponent(edges.iter().map(|edge| edge.weight), heaviest);
        let scale = |Edge { from, to, weight }: Edge<Decimal>| Edge {
            from,
            to,
            weight: weight.in_units_of(exponent),
        };
        let edges = edges.into_iter().map(scale).collect();
        Ok((
            Self {
                nodes,
                edges,
                directed,
                exponent,
                outgoing: OnceLock::new(),
                incoming: OnceLock::new(),
            },
            rounded,
        ))
    }

    pub(crate) fn check_size(nodes: usize, edges: usize) -> Result<()> {
        if nodes == 0 {
            bail!("a graph needs at least one node");
        } else if nodes > MAX_NODES {
            bail!("past the limit of 25 million nodes in a graph");
        } else if edges > MAX_EDGES {
            bail!("past the limit of 100 million edges in a graph");
        }
        Ok(())
    }

    pub(crate) fn nodes(&self) -> &Nodes {
        &self.nodes
    }

    pub(crate) fn is_directed(&self) -> bool {
        self.directed
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// The lightest edge between each two nodes, sorted: equal graphs give equal lists.
    pub(crate) fn canonical_edges(&self) -> Vec<Edge> {
        let mut edges = self.edges.clone();
        for edge in edges
            .iter_mut()
            .filter(|edge| !self.directed && edge.from > edge.to)
        {
            (edge.from, edge.to) = (edge.to, edge.from);
        }
        edges.sort_unstable();
        edges.dedup_by_key(|edge| (edge.from, edge.to));
        edges
    }

    /// A weight or a distance as the number that it stands for.
    pub(crate) fn decimal(&self, weight: Weight) -> Decimal {
        Decimal::new(weight, self.exponent)
    }

    /// The shortest paths from every node to `target`.
    pub(crate) fn tree_to(&self, target: Node) -> Result<Tree> {
        Tree::grow(self.incoming(), target)
    }

    /// The shortest paths from `source` to every node; its hops lead back to `source`.
    pub(crate) fn tree_from(&self, source: Node) -> Result<Tree> {
        Tree::grow(self.outgoing(), source)
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        3 * size_of_val(&*self.edges) + 32 * self.nodes.len()
    }

    fn key(&self, edge: &Edge) -> Key {
        edge.weight * self.nodes.len() as Key + 1
    }

    fn outgoing(&self) -> &Adjacency<Key> {
        self.outgoing
            .get_or_init(|| self.adjacency(&self.edges, |edge| (edge.from, edge.to)))
    }

    fn incoming(&self) -> &Adjacency<Key> {
        if !self.directed {
            return self.outgoing();
        }
        self.incoming
            .get_or_init(|| self.adjacency(&self.edges, |edge| (edge.to, edge.from)))
    }

    fn adjacency(&self, edges: &[Edge], ends: impl Fn(&Edge) -> (Node, Node)) -> Adjacency<Key> {
        Adjacency::new(
            self.nodes.len(),
            edges.iter().map(|edge| (ends(edge), self.key(edge))),
            !self.directed,
        )
    }

    /// The same nodes with only these of the edges.
    fn with_edges(&self, edges: Vec<Edge>) -> Self {
        let nodes = Nodes::Numbered {
            first: 0,
            count: self.nodes.len(),
        };
        Self {
            nodes,
            edges,
            outgoing: OnceLock::new(),
            incoming: OnceLock::new(),
            ..*self
        }
    }
}
