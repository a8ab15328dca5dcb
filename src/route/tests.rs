//! Each method and integer width against Floyd-Warshall on (distance, edges, first hop).

use proptest::prelude::*;

use super::relax::{LANES, Lane, MOST_SWEEPS, Relaxation};
use super::table::NO_HOP;
use super::*;

type Best = Vec<Vec<Option<(Weight, usize, Node)>>>;

#[derive(Debug, Clone)]
struct Case {
    nodes: usize,
    edges: Vec<(Node, Node, Weight)>,
    directed: bool,
}

impl Case {
    fn graph(&self) -> Graph {
        let edges = self.edges.iter().map(|&(from, to, weight)| Edge {
            from,
            to,
            weight: Decimal::new(weight, 0),
        });
        Graph::new(
            Nodes::Numbered {
                first: 0,
                count: self.nodes,
            },
            edges.collect(),
            self.directed,
        )
        .unwrap()
        .0
    }

    fn arcs(&self) -> impl Iterator<Item = (Node, Node, Weight)> {
        let back = self
            .edges
            .iter()
            .filter(|_| !self.directed)
            .map(|&(from, to, weight)| (to, from, weight));
        self.edges
            .iter()
            .copied()
            .chain(back)
            .filter(|(from, to, _)| from != to)
    }

    fn best(&self) -> Best {
        let mut best: Best = vec![vec![None; self.nodes]; self.nodes];
        let offer = |known: &mut Option<_>, way: (Weight, usize, Node)| {
            *known = Some(known.map_or(way, |known| way.min(known)))
        };
        for (from, to, weight) in self.arcs() {
            offer(&mut best[from as usize][to as usize], (weight, 1, to));
        }
        for via in 0..self.nodes {
            for (from, to) in self.pairs().filter(|(from, to)| from != to) {
                if let (Some(there), Some(on)) = (best[from][via], best[via][to]) {
                    offer(
                        &mut best[from][to],
                        (there.0 + on.0, there.1 + on.1, there.2),
                    );
                }
            }
        }
        best
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.nodes).flat_map(|from| (0..self.nodes).map(move |to| (from, to)))
    }

    fn assert_right(&self, best: &Best, table: &HopTable) {
        for (from, to) in self.pairs() {
            assert_eq!(
                table.get(from as Node, to as Node),
                best[from][to].map(|way| way.2),
                "from {from} to {to}"
            );
        }
    }
}

/// From ties and zeros, through weights at the edge of each lane width, to those that fit neither.
fn cases(most_nodes: usize) -> impl Strategy<Value = Case> {
    let heaviest = prop::sample::select(vec![1_u128, 2, 1000, 1 << 25, 1 << 40, 1 << 57, 1 << 90]);
    (
        1..most_nodes,
        heaviest,
        prop::sample::select(vec![1, 2, 14]),
        any::<bool>(),
    )
        .prop_flat_map(|(nodes, heaviest, degree, directed)| {
            let edge = (0..nodes as Node, 0..nodes as Node, 0..=heaviest);
            prop::collection::vec(edge, nodes * degree - 1).prop_map(move |edges| Case {
                nodes,
                edges,
                directed,
            })
        })
}

/// The first block in lanes of one width, unless that width gives up.
fn first_block<L: Lane>(graph: &Graph) -> Option<Vec<[u16; LANES]>> {
    let mut hops = vec![[NO_HOP; LANES]; graph.nodes.len()];
    let targets = 0..hops.len().min(LANES) as Node;
    Relaxation::<L>::new(graph)?
        .solve(targets, MOST_SWEEPS, &mut hops)
        .then_some(hops)
}

proptest! {
    #![proptest_config(crate::testing::seeded(120))]

    #[test]
    fn every_method_gives_the_models_hops(case in cases(45)) {
        let (graph, best) = (case.graph(), case.best());
        case.assert_right(&best, &graph.hop_table().unwrap());
        // Without pruning; with some blocks running out of sweeps; and by Dijkstra's method alone.
        for sweeps in [MOST_SWEEPS, 3, 0] {
            case.assert_right(&best, &graph.solve_blocks(sweeps).unwrap());
        }
        let heaviest = case.edges.iter().map(|edge| edge.2).max().unwrap_or(0);
        for (block, must_fit) in [(first_block::<u32>(&graph), heaviest <= 1000), (first_block::<u64>(&graph), heaviest <= 1 << 40)] {
            prop_assert!(block.is_some() || !must_fit);
            for ((from, to), block) in case.pairs().filter(|&(_, to)| to < LANES).zip(block.iter().cycle()) {
                prop_assert_eq!(block[from][to], best[from][to].map_or(NO_HOP, |way| way.2 as u16));
            }
        }
        let outward = graph.tree_from(0).unwrap();
        for (to, way) in best[0].iter().enumerate().skip(1) {
            prop_assert_eq!(outward.distance(to as Node), way.map(|way| way.0));
        }
    }

    #[test]
    fn a_hop_is_accepted_exactly_when_it_starts_a_shortest_path(case in cases(8), choice in any::<[u8; 3]>()) {
        let [from, to, hop] = choice.map(|number| usize::from(number) % case.nodes);
        // A path never comes back to its start, so the rest of it lies in the graph without that node.
        let rest = Case { edges: case.edges.iter().copied().filter(|edge| ![edge.0, edge.1].contains(&(from as Node))).collect(), ..case.clone() };
        let onward = if hop == to { Some(0) } else { rest.best()[hop][to].map(|way| way.0) };
        let first = case.arcs().filter(|arc| (arc.0, arc.1) == (from as Node, hop as Node)).map(|arc| arc.2).min();
        let is_right = first.zip(onward).is_some_and(|(first, onward)| case.best()[from][to].is_some_and(|way| way.0 == first + onward));

        let graph = case.graph();
        let mut table = graph.hop_table().unwrap();
        table.set(from as Node, to as Node, hop as Node);
        let mistake = graph.first_mistake(&table).unwrap().map(|mistake| (mistake.source as usize, mistake.target as usize));
        prop_assert_eq!(mistake, (!is_right).then_some((from, to)));
    }
}

#[test]
fn a_path_too_long_for_narrow_lanes_is_not_taken_for_none() {
    let case = Case {
        nodes: 30,
        edges: (1..30).map(|node| (node - 1, node, 1 << 23)).collect(),
        directed: false,
    };
    assert!(
        Relaxation::<u32>::new(&case.graph()).is_some()
            && first_block::<u32>(&case.graph()).is_none()
    );
    case.assert_right(&case.best(), &case.graph().hop_table().unwrap());
}

#[test]
fn pruning_drops_edges_of_a_dense_graph() {
    let edges = (0..40).flat_map(|from| {
        (0..from).map(move |to| (from, to, Weight::from((from * 31 + to * 17) % 101)))
    });
    let graph = Case {
        nodes: 40,
        edges: edges.collect(),
        directed: false,
    }
    .graph();
    assert!(graph.pruned().unwrap().unwrap().edge_count() < graph.edge_count() / 2);
}

#[test]
fn decimals_are_read_and_written_exactly() {
    for (text, written) in [
        ("0.250", "0.25"),
        ("1e-9", "0.000000001"),
        ("12E2", "1200"),
        (".5", "0.5"),
        ("+7.", "7"),
        ("-0.0", "0"),
    ] {
        assert_eq!(Decimal::parse(text).unwrap().to_string(), written);
    }
    for text in ["", ".", "-1", "1e", "inf", "NaN", "1_000", "1e99999"] {
        assert!(Decimal::parse(text).is_err(), "{text}");
    }
}
