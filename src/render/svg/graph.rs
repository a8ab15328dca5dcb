//! Draws a graph with its names and weights, and highlights one path.

use super::canvas::{Anchor, Canvas, Font, INK, PAPER, Pen};
use super::geometry::{Point, Rectangle, Segment};
use super::graph_layout;
use crate::base::phrase::counted;
use crate::base::{Error, Result, text};
use crate::route::{Edge, Graph, Node, PathParts};

const MOST_NODES: usize = 100;
const MOST_EDGES: usize = 300;
const LONGEST_NAME: usize = 40;

const NAME_FONT: Font = Font::plain(14.0, INK);
const WEIGHT_SIZE: f64 = 12.0;
const NODE_HEIGHT: f64 = 30.0;
const NODE_FILL: &str = "#e8f0fe";
const PATH_FILL: &str = "#ffe3b3";
const PEN: Pen = Pen {
    colour: "#4a545e",
    width: 1.2,
};
const PATH_PEN: Pen = Pen {
    colour: "#d9480f",
    width: 3.0,
};
const ARROW_LENGTH: f64 = 11.0;
/// The two edges between the same nodes of a directed graph are each moved aside by this much.
const LANE_OFFSET: f64 = 6.0;
/// The places that are tried for a weight, as shares of its edge. The best place comes first.
const WEIGHT_PLACES: [f64; 7] = [0.5, 0.42, 0.58, 0.34, 0.66, 0.27, 0.73];

struct DrawnEdge {
    /// The line runs between the centres of the two nodes.
    line: Segment,
    target: Rectangle,
    weight: String,
    pen: Pen,
}

/// Returns the picture, with `path` highlighted. Of parallel edges, only the lightest is drawn.
pub(crate) fn graph_to_svg(graph: &Graph, path: &PathParts) -> Result<String> {
    let edges = graph.canonical_edges();
    check_size(graph.nodes().len(), edges.len())?;

    let names: Vec<String> = graph
        .nodes()
        .all()
        .map(|node| shown_name(graph, node))
        .collect();
    let sizes: Vec<Rectangle> = names.iter().map(|name| box_for(name)).collect();
    let ends: Vec<(usize, usize)> = edges
        .iter()
        .map(|edge| (edge.from as usize, edge.to as usize))
        .collect();
    let boxes = graph_layout::arrange(&sizes, &ends)?;

    let drawn: Vec<DrawnEdge> = edges
        .iter()
        .map(|edge| place_edge(edge, graph, &boxes, path))
        .collect();
    let mut canvas = Canvas::default();

    // Later elements cover earlier ones, so no line runs over a weight or a name.
    for edge in &drawn {
        draw_line(edge, graph.is_directed(), &mut canvas);
    }
    draw_weights(&drawn, &boxes, &mut canvas);

    for (node, (name, &rectangle)) in graph.nodes().all().zip(names.iter().zip(&boxes)) {
        if path.has_node(node) {
            canvas.rounded_box(rectangle, PATH_FILL, PATH_PEN);
        } else {
            canvas.rounded_box(rectangle, NODE_FILL, PEN);
        }
        canvas.text(name, rectangle.centre, Anchor::Middle, NAME_FONT);
    }
    Ok(canvas.finish())
}

fn check_size(nodes: usize, edges: usize) -> Result<()> {
    if nodes <= MOST_NODES && edges <= MOST_EDGES {
        return Ok(());
    }

    let message = format!(
        "a graph of {} and {} is past the limit of {MOST_NODES} nodes and {MOST_EDGES} edges for a \
         picture",
        counted(nodes, "node"),
        counted(edges, "edge")
    );
    Err(Error::new(message).with_hint("write a .dot file, and draw that with Graphviz"))
}

fn shown_name(graph: &Graph, node: Node) -> String {
    text::cut(&text::one_line(&graph.nodes().name(node)), LONGEST_NAME).into_owned()
}

fn box_for(name: &str) -> Rectangle {
    let width = NODE_HEIGHT.max(NAME_FONT.width_of(name) + NODE_HEIGHT / 2.0);
    Rectangle::around(Point::new(0.0, 0.0), width, NODE_HEIGHT)
}

fn place_edge(edge: &Edge, graph: &Graph, boxes: &[Rectangle], path: &PathParts) -> DrawnEdge {
    let target = boxes[edge.to as usize];
    let mut line = Segment::new(boxes[edge.from as usize].centre, target.centre);

    let has_opposite = graph.is_directed() && graph.weight(edge.to, edge.from).is_some();
    if has_opposite {
        line = line.moved_sideways(LANE_OFFSET);
    }

    DrawnEdge {
        line,
        target,
        weight: graph.decimal(edge.weight).to_string(),
        pen: if path.has_edge(edge) { PATH_PEN } else { PEN },
    }
}

fn draw_line(edge: &DrawnEdge, has_arrow: bool, canvas: &mut Canvas) {
    if !has_arrow {
        canvas.line(edge.line, edge.pen);
        return;
    }

    let line = edge.line.stopping_at(edge.target);
    let arrow_base = line.at(1.0 - ARROW_LENGTH / line.length().max(ARROW_LENGTH));
    canvas.line(Segment::new(line.start, arrow_base), edge.pen);

    let arrow = Segment::new(arrow_base, line.end);
    let left = arrow.moved_sideways(-ARROW_LENGTH / 2.5).start;
    let right = arrow.moved_sideways(ARROW_LENGTH / 2.5).start;
    canvas.triangle([left, arrow.end, right], edge.pen.colour);
}

/// Puts each weight on its edge, at the place where it touches the fewest other things.
fn draw_weights(edges: &[DrawnEdge], nodes: &[Rectangle], canvas: &mut Canvas) {
    let mut taken = nodes.to_vec();

    for edge in edges {
        let font = Font::plain(WEIGHT_SIZE, edge.pen.colour);
        let width = font.width_of(&edge.weight) + 4.0;
        let places = WEIGHT_PLACES
            .map(|share| Rectangle::around(edge.line.at(share), width, WEIGHT_SIZE + 2.0));

        let conflicts = |place: &Rectangle| {
            let covered = taken.iter().filter(|other| other.overlaps(*place)).count();
            let lines = edges
                .iter()
                .filter(|other| place.is_crossed_by(other.line))
                .count();
            (covered, lines)
        };
        let place = places
            .into_iter()
            .min_by_key(conflicts)
            .unwrap_or(places[0]);

        canvas.fill(place, PAPER);
        canvas.text(&edge.weight, place.centre, Anchor::Middle, font);
        taken.push(place);
    }
}
