//! Draws a picture line by line. Each corner's character follows from the four cells round it.

use super::layout::column_label;
use super::{Cursor, Picture};
use crate::render::{Line, Style, text};

/// Indexed by a corner's arms: 1 up, 2 right, 4 down, 8 left.
const JUNCTIONS: [char; 16] = [
    ' ', '╵', '╶', '└', '╷', '│', '┌', '├', '╴', '┘', '─', '┴', '┐', '┤', '┬', '┼',
];

/// Pale backgrounds under black text: one for all groups in one piece, and others to pair up split ones.
const WHOLE_TINT: u8 = 153;
const SPLIT_TINTS: [u8; 6] = [223, 157, 218, 229, 183, 123];
const BLACK: u8 = 16;

pub(super) struct Canvas {
    picture: Picture,
    /// `None` until the column labels are drawn.
    band: Option<Band>,
    labels_begun: usize,
    /// By the column at which each starts.
    open_labels: Vec<Option<OpenLabel>>,
}

/// A line of the screen: the rule above a row, or one of that row's lines.
#[derive(Clone, Copy)]
struct Band {
    row: usize,
    line: Option<usize>,
}

/// A label that still has lines to show.
struct OpenLabel {
    lines: std::vec::IntoIter<String>,
    columns: usize,
    width: usize,
    right_aligned: bool,
}

impl Iterator for Canvas {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let Some(band) = self.band else {
            self.band = Some(Band { row: 0, line: None });
            return Some(self.column_labels());
        };
        let next_line = band.line.map_or(0, |line| line + 1);
        self.band = match self.picture.layout.heights.get(band.row) {
            None if band.line.is_some() => return None,
            Some(&height) if next_line == height => Some(Band {
                row: band.row + 1,
                line: None,
            }),
            _ => Some(Band {
                line: Some(next_line),
                ..band
            }),
        };
        if band.line == Some(0) {
            self.open_labels_of(band.row);
        }
        Some(self.draw(band))
    }
}

impl Canvas {
    pub(super) fn new(picture: Picture) -> Self {
        let open_labels = picture.layout.widths.iter().map(|_| None).collect();
        Self {
            picture,
            band: None,
            labels_begun: 0,
            open_labels,
        }
    }

    fn column_labels(&self) -> Line {
        let layout = &self.picture.layout;
        let (mut line, mut indent) = (Line::default(), layout.margin() + 2);
        for (column, &width) in layout.pieces.window.columns().zip(&layout.widths) {
            let label = column_label(column);
            line.repeat(' ', indent, Style::PLAIN);
            line.push(
                &label,
                self.label_style(|cursor| cursor.cell.column == column),
            );
            indent = (width + 3).saturating_sub(label.len());
        }
        line
    }

    fn open_labels_of(&mut self, row: usize) {
        let layout = &self.picture.layout;
        for label in layout.pieces.labels[self.labels_begun..]
            .iter()
            .take_while(|label| label.rows.start == row)
        {
            let width = layout.box_width(label);
            let lines = label.lines(width, layout.box_height(label)).into_iter();
            let open = OpenLabel {
                lines,
                columns: label.columns.len(),
                width,
                right_aligned: label.is_number,
            };
            self.open_labels[label.columns.start] = Some(open);
            self.labels_begun += 1;
        }
    }

    fn draw(&mut self, band: Band) -> Line {
        let mut line = self.row_label(band);
        let mut column = 0;
        loop {
            let junction = self.junction(band, column);
            line.repeat(
                junction,
                1,
                if junction == ' ' {
                    self.fill(band.row, column)
                } else {
                    Style::PLAIN
                },
            );
            let Some(&width) = self.picture.layout.widths.get(column) else {
                return line;
            };
            let fill = self.fill(band.row, column);
            let is_ruled = band.line.is_none()
                && self
                    .picture
                    .layout
                    .pieces
                    .divides((band.row.wrapping_sub(1), column), (band.row, column));
            if is_ruled {
                line.repeat('─', width + 2, Style::PLAIN);
            } else if let Some(label) = &mut self.open_labels[column]
                && let Some(text) = label.lines.next()
            {
                let padding = label.width.saturating_sub(text::width(&text));
                let before = if label.right_aligned { padding } else { 0 };
                line.repeat(' ', 1 + before, fill);
                line.push(&text, fill);
                line.repeat(' ', 1 + padding - before, fill);
                column += label.columns - 1;
            } else {
                line.repeat(' ', width + 2, fill);
            }
            column += 1;
        }
    }

    fn row_label(&self, band: Band) -> Line {
        let (layout, mut line) = (&self.picture.layout, Line::default());
        let row = layout.pieces.cell(band.row, 0).row;
        let number = if band.line == Some(0) {
            row.to_string()
        } else {
            String::new()
        };
        line.repeat(' ', layout.margin() - 1 - number.len(), Style::PLAIN);
        line.and(number, self.label_style(|cursor| cursor.cell.row == row))
            .and(" ", Style::PLAIN)
    }

    /// The character to the left of a column.
    fn junction(&self, Band { row, line }: Band, column: usize) -> char {
        let divides = |a, b| usize::from(self.picture.layout.pieces.divides(a, b));
        let (above, left) = (
            if line.is_none() {
                row.wrapping_sub(1)
            } else {
                row
            },
            column.wrapping_sub(1),
        );
        let upright =
            divides((above, left), (above, column)) + 4 * divides((row, left), (row, column));
        let level = || {
            2 * divides((above, column), (row, column)) + 8 * divides((above, left), (row, left))
        };
        JUNCTIONS[upright + if line.is_none() { level() } else { 0 }]
    }

    fn fill(&self, row: usize, column: usize) -> Style {
        let pieces = &self.picture.layout.pieces;
        let group = pieces.group(row, column);
        let (cell, cursor) = (pieces.cell(row, column), self.picture.cursor);
        if cursor
            .is_some_and(|cursor| cursor.cell == cell || (group.is_some() && cursor.group == group))
        {
            Style::REVERSE
        } else if cursor
            .and_then(|cursor| cursor.marked)
            .is_some_and(|marked| marked.contains(cell))
        {
            Style::MARKED
        } else {
            let tint = |group| {
                pieces
                    .tags
                    .get(&group)
                    .map_or(WHOLE_TINT, |tag| SPLIT_TINTS[(tag - 1) % SPLIT_TINTS.len()])
            };
            group.map_or(Style::PLAIN, |group| Style::painted(BLACK, tint(group)))
        }
    }

    fn label_style(&self, is_at: impl Fn(Cursor) -> bool) -> Style {
        if self.picture.cursor.is_some_and(is_at) {
            Style::BOLD
        } else {
            Style::DIM
        }
    }
}
