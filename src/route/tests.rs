//! Tests each method and each integer width against Floyd-Warshall.

use proptest::prelude::*;
use proptest::{collection, sample};

use super::all_pairs::{self, MOST_SWEEPS};
use super::hop_table::{Block, LANES};
use super::relax::{Lane, Relaxation};
use super::*;

#[derive(Debug, Clone)]
struct Case {
    nodes: usize,
    edges: Vec<Edge>,
    directed: bool,
}

/// Describes a path. The fields are in the order of the tie rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Way {
    distance: Weight,
    edges: usize,
    hop: Node,
}

/// The outer index is the source, and the inner index is the target.
type Ways = Vec<Vec<Option<Way>>>;

impl Case {
    fn graph(&self) -> Graph {
        let nodes = Nodes::Numbered {
            first: 0,
            count: self.nodes,
        };
        let edges = self.edges.iter().map(|edge| Edge {
            from: edge.from,
            to: edge.to,
            weight: Decimal::new(edge.weight, 0),
        });

        Graph::new(nodes, edges.collect(), self.directed).unwrap()
    }

    /// Returns the weight of the lightest edge from one node to another.
    fn direct(&self, from: Node, to: Node) -> Option<Weight> {
        let leading = self.edges.iter().filter(|edge| {
            let is_forward = edge.from == from && edge.to == to;
            let is_backward = edge.from == to && edge.to == from;
            from != to && (is_forward || (is_backward && !self.directed))
        });
        leading.map(|edge| edge.weight).min()
    }

    fn best_ways(&self) -> Ways {
        let mut best: Ways = vec![vec![None; self.nodes]; self.nodes];
        for (from, to) in self.pairs() {
            let hop = to as Node;
            best[from][to] = self.direct(from as Node, hop).map(|distance| Way {
                distance,
                edges: 1,
                hop,
            });
        }

        for via in 0..self.nodes {
            for (from, to) in self.pairs() {
                let (Some(there), Some(onward)) = (best[from][via], best[via][to]) else {
                    continue;
                };

                let way = Way {
                    distance: there.distance + onward.distance,
                    edges: there.edges + onward.edges,
                    hop: there.hop,
                };
                if from != to && best[from][to].is_none_or(|known| way < known) {
                    best[from][to] = Some(way);
                }
            }
        }
        best
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.nodes).flat_map(|from| (0..self.nodes).map(move |to| (from, to)))
    }

    fn distance(&self, from: Node, to: Node) -> Option<Weight> {
        if from == to {
            return Some(0);
        }
        let way = self.best_ways()[from as usize][to as usize]?;
        Some(way.distance)
    }

    fn starts_shortest_path(&self, from: Node, to: Node, hop: Node) -> bool {
        // A path never comes back to its start, so the rest lies in the graph without that node.
        let mut rest = self.clone();
        rest.edges
            .retain(|edge| edge.from != from && edge.to != from);

        match (self.direct(from, hop), rest.distance(hop, to)) {
            (Some(first), Some(onward)) => self.distance(from, to) == Some(first + onward),
            _ => false,
        }
    }
}

/// The cases range from ties and zero weights, through weights at the limit of each lane width, to
/// weights that fit no lane.
fn cases(most_nodes: usize) -> impl Strategy<Value = Case> {
    let heaviest = sample::select(vec![1_u128, 2, 1000, 1 << 25, 1 << 40, 1 << 57, 1 << 90]);
    let degree = sample::select(vec![1, 2, 14]);
    let shape = (1..most_nodes, heaviest, degree, any::<bool>());

    shape.prop_flat_map(|(nodes, heaviest, degree, directed)| {
        let edge = (0..nodes as Node, 0..nodes as Node, 0..=heaviest)
            .prop_map(|(from, to, weight)| Edge { from, to, weight });

        collection::vec(edge, nodes * degree - 1).prop_map(move |edges| Case {
            nodes,
            edges,
            directed,
        })
    })
}

/// Checks as many targets as the table has blocks for.
#[track_caller]
fn assert_hops(table: &HopTable, best: &Ways) {
    for (from, ways) in (0..).zip(best) {
        for (to, way) in (0..).zip(ways).take(table.blocks.len() * LANES) {
            let expected = way.map(|way| way.hop);
            assert_eq!(table.get(from, to), expected, "from {from} to {to}");
        }
    }
}

/// Solves the first block in lanes of one width, unless that width gives up.
fn first_block<L: Lane>(graph: &Graph) -> Option<Block> {
    let targets = 0..graph.nodes().len().min(LANES) as Node;
    Relaxation::<L>::new(graph)?.solve(targets, MOST_SWEEPS)
}

/// The lanes may give up, but only on weights above `promised`. They must never give a wrong hop.
fn check_lanes<L: Lane>(case: &Case, best: &Ways, promised: Weight) {
    match first_block::<L>(&case.graph()) {
        Some(block) => assert_hops(
            &HopTable {
                blocks: vec![block],
            },
            best,
        ),
        None => assert!(case.edges.iter().any(|edge| edge.weight > promised)),
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn routes_from_one_source_follow_the_tie_rule(case in cases(20)) {
        let graph = case.graph();

        for (source, ways) in (0..).zip(case.best_ways()) {
            let routes = graph.routes_from(source).unwrap();

            for (target, way) in (0..).zip(ways) {
                let found = routes.to(target).map(|route| (route.hop, route.distance));
                prop_assert_eq!(found, way.map(|way| (way.hop, way.distance)));
            }
        }
    }

    #[test]
    fn an_edit_moves_the_routes_that_it_is_said_to(
        case in cases(12),
        ends: [sample::Index; 2],
        weight in proptest::option::of(0..4_u128),
    ) {
        let [from, to] = ends.map(|end| end.index(case.nodes) as Node);
        prop_assume!(from != to);

        let mut edited = case.clone();
        edited.edges.retain(|edge| {
            (edge.from, edge.to) != (from, to) && (case.directed || (edge.to, edge.from) != (from, to))
        });
        edited.edges.extend(weight.map(|weight| Edge { from, to, weight }));
        let [before, after] = [&case, &edited].map(Case::best_ways);

        let mut graph = case.graph();
        let inverse = graph.apply(GraphEdit::Set(Edge { from, to, weight }));
        let comparison = Comparison::new(case.graph().into(), graph.clone().into());

        let hop = |way: Option<Way>| way.map(|way| way.hop);
        let moved = case.pairs().filter(|&(a, b)| hop(before[a][b]) != hop(after[a][b]));
        prop_assert_eq!(comparison.count_hops().unwrap().changed, moved.count());

        let route = |way: Option<Way>| way.map(|way| (way.hop, way.distance));
        let expected = case.pairs().filter(|&(a, b)| route(before[a][b]) != route(after[a][b]));
        let found = graph.nodes().all().flat_map(|source| comparison.changes_from(source).unwrap());
        prop_assert!(found.map(|change| (change.source as usize, change.target as usize)).eq(expected));

        graph.apply(inverse);
        assert_hops(&graph.hop_table().unwrap(), &before);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(120))]

    #[test]
    fn every_method_gives_the_models_hops(case in cases(45)) {
        let graph = case.graph();
        let best = case.best_ways();
        assert_hops(&graph.hop_table().unwrap(), &best);

        // The three runs are without pruning, with some blocks running out of sweeps, and by
        // Dijkstra's method alone.
        for sweeps in [MOST_SWEEPS, 3, 0] {
            assert_hops(&all_pairs::solve(&graph, sweeps).unwrap(), &best);
        }
        check_lanes::<u32>(&case, &best, 1000);
        check_lanes::<u64>(&case, &best, 1 << 40);

        let outward = graph.tree_from(0).unwrap();
        for (to, way) in (0..).zip(&best[0]).skip(1) {
            prop_assert_eq!(outward.distance(to), way.map(|way| way.distance));
        }
    }

    #[test]
    fn a_hop_is_accepted_exactly_when_it_starts_a_shortest_path(
        case in cases(8),
        choice in any::<[Node; 3]>(),
    ) {
        let [from, to, hop] = choice.map(|number| number % case.nodes as Node);
        let graph = case.graph();
        let mut table = graph.hop_table().unwrap();
        table.set(from, to, hop);

        let mistake = graph.mistakes(&table).unwrap().map(|mistakes| mistakes.first);

        prop_assert_eq!(mistake.is_none(), case.starts_shortest_path(from, to, hop));
        if let Some(mistake) = mistake {
            prop_assert_eq!((mistake.source, mistake.target), (from, to));
        }
    }
}

#[test]
fn a_path_too_long_for_narrow_lanes_is_not_taken_for_none() {
    let chain = (1..30).map(|node| Edge {
        from: node - 1,
        to: node,
        weight: 1 << 23,
    });
    let case = Case {
        nodes: 30,
        edges: chain.collect(),
        directed: false,
    };
    let graph = case.graph();

    assert!(Relaxation::<u32>::new(&graph).is_some(), "each edge fits");
    assert!(first_block::<u32>(&graph).is_none(), "their sum does not");
    assert_hops(&graph.hop_table().unwrap(), &case.best_ways());
}

#[test]
fn pruning_drops_edges_of_a_dense_graph() {
    let mut case = Case {
        nodes: 40,
        edges: Vec::new(),
        directed: false,
    };
    for from in 0..40 {
        for to in 0..from {
            let weight = Weight::from((from * 31 + to * 17) % 101);
            case.edges.push(Edge { from, to, weight });
        }
    }

    let pruned = case.graph().pruned().unwrap().unwrap();

    assert!(pruned.edges().len() < case.edges.len() / 2);
}
