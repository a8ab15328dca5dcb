//! The route table in the view. Only the visible columns are computed, so the graph can be of any
//! size.

use itertools::Itertools;

use super::scene::{Drawing, Scene};
use super::viewport::Viewport;
use crate::base::{Cell, Range, Result};
use crate::command::words;
use crate::render::{Pair, RouteMatrix, Screen};
use crate::route::{Graph, Quantity};

/// A path is cut after this many nodes, which is more than a status line can show.
const MOST_STOPS: usize = 500;
/// The width of a column with one character, including the gap.
const NARROWEST_COLUMN: usize = 4;

pub(super) struct RouteScene<'a> {
    graph: &'a Graph,
    matrix: RouteMatrix<'a>,
}

impl<'a> RouteScene<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        let matrix = RouteMatrix::new(graph, Quantity::Hop);
        Self { graph, matrix }
    }
}

fn pair_at(cell: Cell) -> Pair {
    Pair {
        source: cell.row - 1,
        target: cell.column - 1,
    }
}

impl Scene for RouteScene<'_> {
    fn last_cell(&self) -> Cell {
        let count = self.graph.nodes().len() as u32;
        Cell::new(count, count)
    }

    fn draw(&mut self, viewport: &Viewport, screen: Screen) -> Result<Drawing> {
        let cursor = viewport.cursor;
        let mut first = viewport.corner_for(
            RouteMatrix::rows_on(screen),
            screen.width / NARROWEST_COLUMN,
        );

        // The number of columns that fit is only known after measuring them.
        let mut window = self.matrix.window(pair_at(first), screen)?;
        while cursor.column > window.targets.end {
            first.column += cursor.column - window.targets.end;
            window = self.matrix.window(pair_at(first), screen)?;
        }

        window.highlight(pair_at(cursor));
        Ok(Drawing {
            shown: Range::spanning(first, Cell::new(window.sources.end, window.targets.end)),
            hit_map: window.hit_map(),
            lines: window.lines,
        })
    }

    fn status(&mut self, cursor: Cell) -> Result<String> {
        let Pair { source, target } = pair_at(cursor);
        let nodes = self.graph.nodes();
        let tree = self.matrix.tree_to(target)?;

        let way = match tree.distance(source) {
            Some(distance) => {
                let mut stops = tree
                    .path(source)
                    .take(MOST_STOPS)
                    .map(|node| nodes.name(node));
                format!("{}: {}", self.graph.decimal(distance), stops.join(" > "))
            }
            None => "unreachable".to_owned(),
        };
        Ok(format!(
            " {} to {}  {way}",
            nodes.name(source),
            nodes.name(target)
        ))
    }

    /// Accepts two nodes, or one node for the start of that node's row.
    fn locate(&self, text: &str) -> Option<Cell> {
        let nodes = self.graph.nodes();
        if let Some(source) = nodes.find(text) {
            return Some(Cell::new(source + 1, 1));
        }

        let (words, _) = words::split_leniently(text);
        let source = nodes.find(&words.first()?.text)?;
        let target = nodes.find(&words.get(1)?.text)?;
        Some(Cell::new(source + 1, target + 1))
    }
}
