//! A window on the route table, labelled with the nodes. Only the columns shown are computed.

use std::collections::hash_map::Entry;
use std::ops::Range;

use foldhash::HashMap;

use super::{Line, Screen, Style, list, text};
use crate::base::Result;
use crate::route::{Graph, Node, Quantity, Tree};

const WIDEST_ENTRY: usize = 20;
/// Beside a column's text: two spaces and a line.
const COLUMN_GAP: usize = 3;

pub(crate) struct RouteMatrix<'a> {
    graph: &'a Graph,
    entries: Quantity,
    trees: HashMap<Node, Tree>,
}

/// The drawn lines, and the nodes that they cover.
pub(crate) struct Window {
    pub(crate) lines: Vec<Line>,
    pub(crate) sources: Range<Node>,
    pub(crate) targets: Range<Node>,
}

impl<'a> RouteMatrix<'a> {
    pub(crate) fn new(graph: &'a Graph, entries: Quantity) -> Self {
        Self {
            graph,
            entries,
            trees: HashMap::default(),
        }
    }

    pub(crate) fn rows_on(screen: Screen) -> usize {
        screen.less(list::FRAME_LINES).height.max(1)
    }

    pub(crate) fn tree_to(&mut self, target: Node) -> Result<&Tree> {
        Ok(match self.trees.entry(target) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => vacant.insert(self.graph.tree_to(target)?),
        })
    }

    /// As much as fits from the pair `corner` on, with the pair `cursor` lit up.
    pub(crate) fn window(
        &mut self,
        corner: (Node, Node),
        cursor: Option<(Node, Node)>,
        screen: Screen,
    ) -> Result<Window> {
        let (nodes, widest) = (
            self.graph.nodes(),
            WIDEST_ENTRY.min(screen.width.saturating_sub(7) / 2).max(1),
        );
        let (graph, entries, count) = (self.graph, self.entries, nodes.len() as Node);
        let sources = corner.0..count.min(corner.0 + Self::rows_on(screen) as Node);
        let short = |entry: &str| text::cut(&text::one_line(entry), widest).into_owned();
        let width = |column: &[String]| {
            column
                .iter()
                .map(|entry| text::width(entry))
                .max()
                .unwrap_or(0)
                + COLUMN_GAP
        };

        let names = sources.clone().map(|source| short(&nodes.name(source)));
        let mut columns = vec![
            [short("from\\to")]
                .into_iter()
                .chain(names)
                .collect::<Vec<_>>(),
        ];
        let mut used = 1 + width(&columns[0]);
        for target in corner.1..count {
            let mut column = vec![short(&nodes.name(target))];
            let tree = self.tree_to(target)?;
            column.extend(
                sources
                    .clone()
                    .map(|source| short(&graph.entry(entries, tree, source))),
            );
            used += width(&column);
            if used > screen.width && columns.len() > 1 {
                break;
            }
            columns.push(column);
        }
        let targets = corner.1..corner.1 + columns.len() as Node - 1;
        self.trees
            .retain(|target, _| (targets.start..=targets.end).contains(target));

        let row = |row: usize| columns.iter().map(move |column| &column[row]);
        let mut table = list::table(row(0));
        table.add_rows((1..=sources.len()).map(|source| list::row(row(source))));
        let mut lines: Vec<Line> = table.lines().map(Line::plain).collect();
        if let Some((source, target)) =
            cursor.filter(|(source, target)| sources.contains(source) && targets.contains(target))
        {
            let (line, column) = (
                list::FRAME_LINES - 1 + (source - corner.0) as usize,
                1 + (target - corner.1) as usize,
            );
            let left = 1 + columns[..column]
                .iter()
                .map(|column| width(column))
                .sum::<usize>();
            lines[line] = lit(lines[line].text(), left, width(&columns[column]) - 1);
        }
        Ok(Window {
            lines,
            sources,
            targets,
        })
    }
}

fn lit(line: &str, left: usize, width: usize) -> Line {
    let (before, rest) = line.split_at(text::fitting_prefix(line, left).len());
    let (cell, after) = rest.split_at(text::fitting_prefix(rest, width).len());
    Line::plain(before)
        .and(cell, Style::REVERSE)
        .and(after, Style::PLAIN)
}
