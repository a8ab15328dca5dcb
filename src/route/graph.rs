//! Holds a weighted graph, and answers the questions that need only one search.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::adjacency::Adjacency;
use super::weight::Unit;
use super::{Decimal, HopTable, Key, Node, Nodes, Routes, Tree, Weight};
use crate::base::{Result, bail};

const MAX_NODES: usize = 25_000_000;
const MAX_EDGES: usize = 100_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge<W = Weight> {
    pub(crate) from: Node,
    pub(crate) to: Node,
    pub(crate) weight: W,
}

impl<W> Edge<W> {
    pub(crate) fn reversed(self) -> Self {
        Self {
            from: self.to,
            to: self.from,
            weight: self.weight,
        }
    }
}

/// Says what a table shows for each pair of nodes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quantity {
    Hop,
    Distance,
}

pub(crate) struct Graph {
    nodes: Nodes,
    pub(super) edges: Vec<Edge>,
    directed: bool,
    pub(super) unit: Unit,
    outgoing: OnceLock<Adjacency<Key>>,
    incoming: OnceLock<Adjacency<Key>>,
    pub(super) kept_hops: OnceLock<HopTable>,
}

impl Graph {
    pub(crate) fn new(nodes: Nodes, mut edges: Vec<Edge<Decimal>>, directed: bool) -> Result<Self> {
        Self::check_size(nodes.len(), edges.len())?;
        edges.retain(|edge| edge.from != edge.to);

        let unit = Unit::fitting(edges.iter().map(|edge| edge.weight), heaviest(&nodes));
        let scaled = edges.into_iter().map(|edge| Edge {
            from: edge.from,
            to: edge.to,
            weight: edge.weight.in_units_of(unit.exponent),
        });

        Ok(Self {
            nodes,
            edges: scaled.collect(),
            directed,
            unit,
            outgoing: OnceLock::new(),
            incoming: OnceLock::new(),
            kept_hops: OnceLock::new(),
        })
    }

    pub(crate) fn check_size(nodes: usize, edges: usize) -> Result<()> {
        if nodes == 0 {
            bail!("a graph needs at least one node");
        }
        if nodes > MAX_NODES {
            bail!("past the limit of 25 million nodes in a graph");
        }
        if edges > MAX_EDGES {
            bail!("past the limit of 100 million edges in a graph");
        }
        Ok(())
    }

    pub(crate) fn nodes(&self) -> &Nodes {
        &self.nodes
    }

    pub(crate) fn edges(&self) -> &[Edge] {
        &self.edges
    }

    pub(crate) fn is_directed(&self) -> bool {
        self.directed
    }

    /// Returns whether the weights were too far apart in size to be kept exactly.
    pub(crate) fn is_rounded(&self) -> bool {
        self.unit.rounds
    }

    /// Returns the lightest edge between each two nodes, sorted. Equal graphs give equal lists.
    pub(crate) fn canonical_edges(&self) -> Vec<Edge> {
        let mut edges = self.edges.clone();
        for edge in &mut edges {
            if !self.directed && edge.from > edge.to {
                *edge = edge.reversed();
            }
        }

        edges.sort_unstable();
        edges.dedup_by_key(|edge| (edge.from, edge.to));
        edges
    }

    /// Returns the nodes that a node's edges lead to, in order, each with the weight of its
    /// lightest edge.
    pub(crate) fn neighbours(&self, node: Node) -> Vec<(Node, Weight)> {
        let arcs = self.outgoing().arcs(node);
        let mut neighbours: Vec<(Node, Weight)> = arcs
            .map(|(next, key)| (next, key / self.nodes.len() as Key))
            .collect();

        neighbours.sort_unstable();
        neighbours.dedup_by_key(|&mut (next, _)| next);
        neighbours
    }

    /// Converts a weight or a distance into the number that it stands for.
    pub(crate) fn decimal(&self, weight: Weight) -> Decimal {
        Decimal::new(weight, self.unit.exponent)
    }

    /// Returns the shortest paths from every node to `target`.
    pub(crate) fn tree_to(&self, target: Node) -> Result<Tree> {
        Tree::grow(self.incoming(), target)
    }

    /// Returns the shortest paths from `source` to every node. The tree's hops lead back to
    /// `source`.
    pub(crate) fn tree_from(&self, source: Node) -> Result<Tree> {
        Tree::grow(self.outgoing(), source)
    }

    /// Works like [`Self::tree_from`], but gives the first hop of each path.
    pub(crate) fn routes_from(&self, source: Node) -> Result<Routes> {
        Routes::find(self.outgoing(), source)
    }

    /// Returns a table's entry for the path from `source` to the root of `tree`.
    pub(crate) fn entry(&self, quantity: Quantity, tree: &Tree, source: Node) -> Cow<'_, str> {
        let Some(distance) = tree.distance(source) else {
            return self.nodes.no_path().into();
        };

        match (quantity, tree.hop(source)) {
            (Quantity::Distance, _) => self.decimal(distance).to_string().into(),
            (Quantity::Hop, Some(hop)) => self.nodes.name(hop),
            (Quantity::Hop, None) => Nodes::DIAGONAL.into(),
        }
    }

    /// Estimates the graph's memory. It counts both lists of arcs, whether or not they are built
    /// yet.
    pub(crate) fn heap_bytes(&self) -> usize {
        3 * size_of_val(self.edges()) + 32 * self.nodes.len()
    }

    pub(super) fn key(&self, edge: &Edge) -> Key {
        edge.weight * self.nodes.len() as Key + 1
    }

    pub(super) fn outgoing(&self) -> &Adjacency<Key> {
        self.outgoing
            .get_or_init(|| Adjacency::new(self.nodes.len(), self.arcs(), !self.directed))
    }

    pub(super) fn incoming(&self) -> &Adjacency<Key> {
        if !self.directed {
            return self.outgoing();
        }

        self.incoming.get_or_init(|| {
            let reversed = self.arcs().map(Edge::reversed);
            Adjacency::new(self.nodes.len(), reversed, false)
        })
    }

    /// Returns a graph with as many nodes but no names, and with only these edges.
    pub(super) fn with_edges(&self, edges: Vec<Edge>) -> Self {
        Self {
            nodes: Nodes::Numbered {
                first: 0,
                count: self.nodes.len(),
            },
            edges,
            directed: self.directed,
            unit: self.unit,
            outgoing: OnceLock::new(),
            incoming: OnceLock::new(),
            kept_hops: OnceLock::new(),
        }
    }

    /// Drops everything that was computed from the edges. It must be called when the edges change.
    pub(super) fn forget_findings(&mut self) {
        self.outgoing.take();
        self.incoming.take();
        self.kept_hops.take();
    }

    fn arcs(&self) -> impl Iterator<Item = Edge<Key>> + Clone {
        self.edges.iter().map(|edge| Edge {
            from: edge.from,
            to: edge.to,
            weight: self.key(edge),
        })
    }
}

/// A graph is only copied in order to be edited, so the copy leaves out what was computed from the
/// edges.
impl Clone for Graph {
    fn clone(&self) -> Self {
        Self {
            nodes: self.nodes.clone(),
            ..self.with_edges(self.edges.clone())
        }
    }
}

/// Returns the largest weight that is allowed. The key of the longest walk that is ever added up
/// must still fit.
pub(super) fn heaviest(nodes: &Nodes) -> Weight {
    Key::MAX / 4 / (nodes.len() as Key + 1).pow(2)
}
