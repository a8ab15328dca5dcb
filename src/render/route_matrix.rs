//! Draws a window on the route table, labelled with the nodes. Only the columns that are shown are
//! computed.

use std::collections::hash_map::Entry;
use std::ops::Range;

use foldhash::HashMap;

use super::{HitMap, Screen, Style, StyledLine, list};
use crate::base::phrase::counted;
use crate::base::{Result, text};
use crate::route::{Graph, Node, Quantity, Tree};

const WIDEST_ENTRY: usize = 20;
/// Beside a column's text stand two spaces and a line.
const COLUMN_GAP: usize = 3;

/// An entry of the table.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pair {
    pub(crate) source: Node,
    pub(crate) target: Node,
}

pub(crate) struct RouteMatrix<'a> {
    graph: &'a Graph,
    quantity: Quantity,
    /// Holds the shortest paths for the columns in sight, by their targets.
    trees: HashMap<Node, Tree>,
}

/// Holds the drawn lines, and the nodes that they cover.
pub(crate) struct Window {
    pub(crate) lines: Vec<StyledLine>,
    pub(crate) sources: Range<Node>,
    pub(crate) targets: Range<Node>,
    /// The widths include their gaps. The first column holds the sources' names.
    column_widths: Vec<usize>,
}

impl<'a> RouteMatrix<'a> {
    pub(crate) fn new(graph: &'a Graph, quantity: Quantity) -> Self {
        Self {
            graph,
            quantity,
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

    /// Draws the top left of the table, with a remark on what does not fit.
    pub(crate) fn overview(&mut self, screen: Screen) -> Result<Vec<StyledLine>> {
        let mut window = self.window(Pair::default(), screen.less(2))?;
        let rows_left = self.graph.nodes().len() - window.sources.len();
        let columns_left = self.graph.nodes().len() - window.targets.len();

        if rows_left > 0 || columns_left > 0 {
            let rows = counted(rows_left, "row");
            let columns = counted(columns_left, "column");
            let remark = format!("Not shown: {rows} and {columns}. :view route shows all.");
            window.lines.extend(screen.wrapped(&remark, Style::DIM));
        }
        Ok(window.lines)
    }

    /// Draws as much as fits from `corner` on, and at least that one entry.
    pub(crate) fn window(&mut self, corner: Pair, screen: Screen) -> Result<Window> {
        let nodes = self.graph.nodes();
        let end = nodes.all().end;
        let sources = corner.source..end.min(corner.source + Self::rows_on(screen) as Node);

        let mut names = vec![shortened("from\\to", screen)];
        names.extend(
            sources
                .clone()
                .map(|source| shortened(&nodes.name(source), screen)),
        );
        let mut used_width = 1 + width_of(&names);
        let mut columns = vec![names];

        let mut targets = corner.target..corner.target;
        for target in corner.target..end {
            let column = self.column(target, sources.clone(), screen)?;
            used_width += width_of(&column);
            if used_width > screen.width && !targets.is_empty() {
                break;
            }

            columns.push(column);
            targets.end += 1;
        }

        // The column that did not fit is kept, because it is likely to be needed next.
        self.trees
            .retain(|target, _| (targets.start..=targets.end).contains(target));

        let rows = (1..=sources.len()).map(|index| row_of(&columns, index));
        Ok(Window {
            lines: list::whole(&row_of(&columns, 0), rows, None)?,
            sources,
            targets,
            column_widths: columns.iter().map(|column| width_of(column)).collect(),
        })
    }

    /// Returns the target's name followed by its entries.
    fn column(
        &mut self,
        target: Node,
        sources: Range<Node>,
        screen: Screen,
    ) -> Result<Vec<String>> {
        let graph = self.graph;
        let quantity = self.quantity;
        let tree = self.tree_to(target)?;

        let mut column = vec![shortened(&graph.nodes().name(target), screen)];
        for source in sources {
            column.push(shortened(&graph.entry(quantity, tree, source), screen));
        }
        Ok(column)
    }
}

impl Window {
    pub(crate) fn hit_map(&self) -> HitMap {
        let rows = self.sources.clone().map(|source| (source + 1, 1));
        let columns = self.targets.clone().map(|target| target + 1);
        let widths = self.column_widths[1..].iter().copied();

        HitMap::new(
            list::HEAD_LINES,
            rows,
            1 + self.column_widths[0],
            columns.zip(widths),
        )
    }

    /// Highlights an entry, if it is in sight.
    pub(crate) fn highlight(&mut self, pair: Pair) {
        if !self.sources.contains(&pair.source) || !self.targets.contains(&pair.target) {
            return;
        }

        let row = list::HEAD_LINES + (pair.source - self.sources.start) as usize;
        let column = 1 + (pair.target - self.targets.start) as usize;
        let left = 1 + self.column_widths[..column].iter().sum::<usize>();
        let width = self.column_widths[column] - 1;

        let line = self.lines[row].text();
        let (before, rest) = line.split_at(text::fitting_prefix(line, left).len());
        let (entry, after) = rest.split_at(text::fitting_prefix(rest, width).len());
        self.lines[row] = StyledLine::plain(before)
            .and(entry, Style::REVERSE)
            .and(after, Style::PLAIN);
    }
}

/// Cuts an entry so that at least two columns fit the screen.
fn shortened(entry: &str, screen: Screen) -> String {
    let room = screen.width.saturating_sub(2 * COLUMN_GAP + 1) / 2;
    text::cut(&text::one_line(entry), room.clamp(1, WIDEST_ENTRY)).into_owned()
}

fn width_of(column: &[String]) -> usize {
    let widest = column.iter().map(|entry| text::width(entry)).max();
    widest.unwrap_or(0) + COLUMN_GAP
}

fn row_of(columns: &[Vec<String>], index: usize) -> Vec<String> {
    columns.iter().map(|column| column[index].clone()).collect()
}
