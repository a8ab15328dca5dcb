//! Generates connected graphs for the route problem, with ties, long chains and expensive
//! shortcuts. The contest's statement does not say whether loops and parallel edges can occur. So
//! the graphs have no loops, and only those of a separate last test have parallel edges.

use std::iter;
use std::ops::{Range, RangeInclusive};

use fastrand::Rng;
use itertools::Itertools;

use super::case::{Case, Scale, pick, slices, without};
use crate::base::phrase::counted;

const MOST_NODES: usize = 200;
const MOST_EDGES: usize = 10_000;
const HEAVIEST: u32 = 1000;

/// A narrow range of weights makes ties. The largest weights make sums that exceed a value of
/// "infinity" that was chosen too small.
const WEIGHTS: [RangeInclusive<u32>; 5] =
    [1..=HEAVIEST, HEAVIEST - 2..=HEAVIEST, 1..=3, 1..=9, 1..=1];

#[derive(Clone)]
pub(super) struct Network {
    node_count: usize,
    edges: Vec<Edge>,
}

/// An edge whose nodes are numbered from 0.
#[derive(Clone, Copy)]
struct Edge {
    ends: [usize; 2],
    weight: u32,
}

pub(super) enum Cut {
    DropNodes(Range<usize>),
    /// Drops those of these edges that the graph does not need to stay connected.
    DropEdges(Range<usize>),
    /// Joins the two ends of each of these edges into one node.
    Contract(Range<usize>),
    DivideWeights(u32),
    SetWeight {
        edge: usize,
        weight: u32,
    },
}

impl Case for Network {
    type Cut = Cut;
    const LOADER: &'static str = ":route";

    fn generate(random: &mut Rng, scale: Scale, turn: usize) -> Self {
        let node_count = match scale {
            Scale::Tiny => random.usize(2..=2 + turn.min(3)),
            Scale::Small => random.usize(4..=9),
            Scale::Medium => random.usize(10..=40),
            Scale::Large => random.usize(60..=150),
            Scale::Largest => MOST_NODES,
        };
        let most_edges = MOST_EDGES.min(node_count * (node_count - 1) / 2);
        let (is_chain, edge_count) = match turn % 4 {
            0 => (false, most_edges),
            1 => (true, node_count - 1),
            2 => (
                true,
                most_edges.min(node_count + random.usize(..node_count)),
            ),
            _ => (false, random.usize(node_count - 1..=most_edges)),
        };
        let weights = match scale {
            Scale::Tiny | Scale::Small => pick(random, &WEIGHTS),
            _ => WEIGHTS[turn % WEIGHTS.len()].clone(),
        };

        let mut pairs = spanning_tree(random, node_count, is_chain);
        let mut others: Vec<[usize; 2]> = (0..node_count).array_combinations().collect();
        random.shuffle(&mut others);
        pairs.extend(others);

        let pairs = pairs
            .into_iter()
            .unique_by(|&ends| sorted(ends))
            .take(edge_count);
        let mut edges = Vec::new();
        for mut ends in pairs {
            random.shuffle(&mut ends);
            edges.push(Edge {
                ends,
                weight: random.u32(weights.clone()),
            });
        }

        random.shuffle(&mut edges);
        Self { node_count, edges }
    }

    fn text(&self) -> String {
        let mut text = format!("{} {}\n", self.node_count, self.edges.len());

        for Edge {
            ends: [a, b],
            weight,
        } in &self.edges
        {
            text += &format!("{} {} {weight}\n", a + 1, b + 1);
        }
        text
    }

    fn describe_size(&self) -> String {
        let nodes = counted(self.node_count, "node");
        format!(
            "a graph of {nodes} and {}",
            counted(self.edges.len(), "edge")
        )
    }

    fn cuts(&self) -> Vec<Cut> {
        // A bug may need all the nodes. Trying each node on a dense graph would then use up the
        // effort, so the edges are thinned first.
        let mut cuts = Vec::new();
        if self.edges.len() > MOST_NODES {
            let large_slices = slices(self.edges.len()).into_iter().take(6);
            let thinning = iter::once(0..self.edges.len()).chain(large_slices);
            cuts.extend(thinning.map(Cut::DropEdges));
        }

        cuts.extend(slices(self.node_count).into_iter().map(Cut::DropNodes));
        for slice in slices(self.edges.len()) {
            cuts.push(Cut::DropEdges(slice.clone()));
            cuts.push(Cut::Contract(slice));
        }

        cuts.extend([HEAVIEST, 100, 10, 2].map(Cut::DivideWeights));
        for (edge, &Edge { weight, .. }) in self.edges.iter().enumerate() {
            let lighter = [1, 2, 3, weight / 2]
                .into_iter()
                .filter(|lighter| (1..weight).contains(lighter));
            cuts.extend(lighter.map(|weight| Cut::SetWeight { edge, weight }));
        }
        cuts
    }

    fn cut(&self, cut: &Cut) -> Option<Self> {
        let mut edges = self.edges.clone();

        match cut {
            Cut::DropNodes(nodes) => {
                edges.retain(|edge| !edge.ends.iter().any(|end| nodes.contains(end)))
            }
            Cut::DropEdges(slice) => edges = self.edges_without(slice),
            Cut::Contract(slice) => {
                let parts = parts(self.node_count, &self.edges[slice.clone()]);
                edges
                    .iter_mut()
                    .for_each(|edge| edge.ends = edge.ends.map(|end| parts[end]));
            }
            Cut::DivideWeights(divisor) => {
                edges
                    .iter_mut()
                    .for_each(|edge| edge.weight = edge.weight.div_ceil(*divisor));
            }
            Cut::SetWeight { edge, weight } => edges[*edge].weight = *weight,
        }

        // A smaller graph must be of the same kind, so that its failure has the same meaning.
        if !self.has_parallel_edges() {
            edges = edges
                .into_iter()
                .unique_by(|edge| sorted(edge.ends))
                .collect();
        }
        let smaller = Self::of_edges(edges)?;
        (smaller.has_parallel_edges() == self.has_parallel_edges()).then_some(smaller)
    }
}

impl Network {
    /// Makes a small graph in which each edge has a parallel edge with a weight of its own.
    pub(super) fn with_parallel_edges(random: &mut Rng, turn: usize) -> Self {
        let mut network = Self::generate(random, Scale::Small, turn);
        network.edges.extend_from_within(..);

        for edge in &mut network.edges {
            edge.weight = random.u32(1..=HEAVIEST);
            random.shuffle(&mut edge.ends);
        }
        random.shuffle(&mut network.edges);
        network
    }

    fn edges_without(&self, slice: &Range<usize>) -> Vec<Edge> {
        let mut kept = without(&self.edges, slice);
        let mut parts = parts(self.node_count, &kept);

        let needed = self.edges[slice.clone()]
            .iter()
            .filter(|edge| join(&mut parts, edge));
        kept.splice(slice.start..slice.start, needed.copied());
        kept
    }

    fn has_parallel_edges(&self) -> bool {
        !self.edges.iter().map(|edge| sorted(edge.ends)).all_unique()
    }

    /// Makes a graph without loops and without nodes that have no edge. Returns `None` unless the
    /// graph is connected.
    fn of_edges(mut edges: Vec<Edge>) -> Option<Self> {
        edges.retain(|edge| edge.ends[0] != edge.ends[1]);

        let nodes: Vec<usize> = edges
            .iter()
            .flat_map(|edge| edge.ends)
            .sorted()
            .dedup()
            .collect();
        for edge in &mut edges {
            edge.ends = edge
                .ends
                .map(|end| nodes.partition_point(|&node| node < end));
        }

        if edges.is_empty() || !parts(nodes.len(), &edges).iter().all_equal() {
            return None;
        }
        Some(Self {
            node_count: nodes.len(),
            edges,
        })
    }
}

fn spanning_tree(random: &mut Rng, node_count: usize, is_chain: bool) -> Vec<[usize; 2]> {
    let mut nodes = Vec::from_iter(0..node_count);
    random.shuffle(&mut nodes);

    let pairs = (1..node_count).map(|next| {
        let parent = if is_chain {
            next - 1
        } else {
            random.usize(..next)
        };
        [nodes[parent], nodes[next]]
    });
    pairs.collect()
}

/// Returns for each node the lowest node that these edges connect it to.
fn parts(node_count: usize, edges: &[Edge]) -> Vec<usize> {
    let mut parts = Vec::from_iter(0..node_count);

    for edge in edges {
        join(&mut parts, edge);
    }
    parts
}

/// Joins the parts at an edge's ends. Returns false if they were one part already.
fn join(parts: &mut [usize], edge: &Edge) -> bool {
    let [kept, joined] = sorted(edge.ends.map(|end| parts[end]));
    if kept == joined {
        return false;
    }

    for part in parts.iter_mut().filter(|part| **part == joined) {
        *part = kept;
    }
    true
}

fn sorted([a, b]: [usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}
