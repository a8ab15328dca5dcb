//! The route table in the view. It works on any graph, since only the columns in sight are computed.

use super::{Scene, scrolled};
use crate::base::Result;
use crate::command::words::Words;
use crate::render::RouteMatrix;
use crate::render::{Line, Pair, Screen};
use crate::route::Quantity;
use crate::route::{Graph, Node};
use crate::sheet::{Cell, Range};

/// More stops than a status line could show.
const MOST_STOPS: usize = 500;

pub(super) struct RouteScene<'a> {
    graph: &'a Graph,
    matrix: RouteMatrix<'a>,
}

impl<'a> RouteScene<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            matrix: RouteMatrix::new(graph, Quantity::Hop),
        }
    }
}

fn pair(cell: Cell) -> (Node, Node) {
    (cell.row - 1, cell.column - 1)
}

impl Scene for RouteScene<'_> {
    fn last_cell(&self) -> Cell {
        Cell::new(
            self.graph.nodes().len() as u32,
            self.graph.nodes().len() as u32,
        )
    }

    fn draw(&mut self, corner: Cell, cursor: Cell, screen: Screen) -> Result<(Vec<Line>, Range)> {
        let row = scrolled(corner.row, cursor.row, RouteMatrix::rows_on(screen));
        let mut first = Cell::new(
            row,
            scrolled(corner.column, cursor.column, screen.width / 4),
        );
        loop {
            let mut window = self.matrix.window(
                Pair {
                    source: first.row - 1,
                    target: first.column - 1,
                },
                screen,
            )?;
            window.highlight(Pair {
                source: cursor.row - 1,
                target: cursor.column - 1,
            });
            if cursor.column <= window.targets.end {
                return Ok((
                    window.lines,
                    Range {
                        first,
                        last: Cell::new(window.sources.end, window.targets.end),
                    },
                ));
            }
            first.column += cursor.column - window.targets.end;
        }
    }

    fn status(&mut self, cursor: Cell) -> Result<String> {
        let ((source, target), nodes) = (pair(cursor), self.graph.nodes());
        let tree = self.matrix.tree_to(target)?;
        let stops: Vec<_> = tree
            .path(source)
            .take(MOST_STOPS)
            .map(|node| nodes.name(node))
            .collect();
        let way = tree
            .distance(source)
            .map_or("unreachable".into(), |distance| {
                format!("{}: {}", self.graph.decimal(distance), stops.join(" > "))
            });
        Ok(format!(
            " {} to {}  {way}",
            nodes.name(source),
            nodes.name(target)
        ))
    }

    /// Two nodes, or one for the start of its row.
    fn locate(&self, text: &str) -> Option<Cell> {
        let nodes = self.graph.nodes();
        if let Some(source) = nodes.find(text) {
            return Some(Cell::new(source + 1, 1));
        }
        let words = Words::new(text);
        let place = |index: usize| Some(nodes.find(words.iter().nth(index)?.text)? + 1);
        Some(Cell::new(place(0)?, place(1)?))
    }
}
