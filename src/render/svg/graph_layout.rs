//! Finds positions for a graph's nodes.
//!
//! The fjadra crate simulates nodes that repel each other and edges that pull like springs. Where
//! the simulation ends depends on where it starts, so it runs from several starts and the clearest
//! result is kept. The starts are seeded, so a graph always gets the same picture.

use fastrand::Rng;
use fjadra::{Collide, Link, ManyBody, Node, PositionX, PositionY, SimulationBuilder};
use itertools::Itertools;

use super::geometry::{Point, Rectangle, Segment};
use crate::base::{Result, progress};

const ATTEMPTS: usize = 24;
/// The room that an edge has for its weight, between the boxes of its nodes.
const FREE_EDGE_LENGTH: f64 = 70.0;
const REPULSION: f64 = -900.0;
/// A weak pull to the middle keeps the unconnected parts of a graph near each other.
const GRAVITY: f64 = 0.04;
const NODE_MARGIN: f64 = 8.0;
/// An edge that runs through another node looks like two edges, which is worse than a crossing.
const COST_OF_EDGE_THROUGH_NODE: usize = 8;

/// Moves the nodes' boxes to their places. An edge is a pair of positions in `boxes`.
pub(super) fn arrange(boxes: &[Rectangle], edges: &[(usize, usize)]) -> Result<Vec<Rectangle>> {
    let mut random = Rng::with_seed(1);
    let mut layouts = Vec::new();

    for attempt in 0..ATTEMPTS {
        progress::report(attempt, ATTEMPTS)?;
        layouts.push(simulate(boxes, edges, &mut random));
    }

    let clearest = layouts
        .into_iter()
        .min_by_key(|layout| clutter(layout, edges));
    Ok(clearest.unwrap_or_default())
}

fn simulate(boxes: &[Rectangle], edges: &[(usize, usize)], random: &mut Rng) -> Vec<Rectangle> {
    let spread = FREE_EDGE_LENGTH * (boxes.len() as f64).sqrt();
    let mut coordinate = || spread * (2.0 * random.f64() - 1.0);
    let starts = boxes
        .iter()
        .map(|_| Node::default().position(coordinate(), coordinate()));

    let radii: Vec<f64> = boxes.iter().map(|node| node.width / 2.0).collect();
    let lengths: Vec<f64> = edges
        .iter()
        .map(|&(a, b)| radii[a] + radii[b] + FREE_EDGE_LENGTH)
        .collect();
    let springs =
        Link::new(edges.iter().copied()).distance(move |_: &_, edge: usize| lengths[edge]);

    let mut simulation = SimulationBuilder::new()
        .build(starts)
        .add_force("springs", springs)
        .add_force("repulsion", ManyBody::new().strength(REPULSION))
        .add_force(
            "collisions",
            Collide::new().radius(move |node| radii[node] + NODE_MARGIN),
        )
        .add_force("gravity x", PositionX::new().strength(GRAVITY))
        .add_force("gravity y", PositionY::new().strength(GRAVITY));
    simulation.step();

    let placed = boxes.iter().zip(simulation.positions());
    placed
        .map(|(node, [x, y])| Rectangle::around(Point::new(x, y), node.width, node.height))
        .collect()
}

/// Measures how hard a layout is to read.
fn clutter(boxes: &[Rectangle], edges: &[(usize, usize)]) -> usize {
    let line_of = |&(a, b): &(usize, usize)| Segment::new(boxes[a].centre, boxes[b].centre);

    let pairs = edges.iter().map(line_of).array_combinations();
    let crossings = pairs
        .filter(|&[first, second]| first.crosses(second))
        .count();

    let mut edges_through_nodes = 0;
    for (edge, (node, rectangle)) in edges.iter().cartesian_product(boxes.iter().enumerate()) {
        let is_end = node == edge.0 || node == edge.1;
        if !is_end && rectangle.grown_by(NODE_MARGIN).is_crossed_by(line_of(edge)) {
            edges_through_nodes += 1;
        }
    }
    crossings + COST_OF_EDGE_THROUGH_NODE * edges_through_nodes
}
