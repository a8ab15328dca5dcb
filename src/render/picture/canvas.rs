//! Draws a picture line by line. The character at each corner depends on the four cells around that
//! corner.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::label::Label;
use super::layout::{COLUMN_GAP, Layout};
use super::{Cursor, Highlight, looks};
use crate::base::{Axis, Cell, Range, text};
use crate::render::{Style, StyledLine};
use crate::sheet::Alignment;

// These are the arms of a junction. The sum of its arms is its position in `JUNCTIONS`.
const UP: usize = 1;
const RIGHT: usize = 2;
const DOWN: usize = 4;
const LEFT: usize = 8;
const JUNCTIONS: [char; 16] = [
    ' ', '╵', '╶', '└', '╷', '│', '┌', '├', '╴', '┘', '─', '┴', '┐', '┤', '┬', '┼',
];

// These pale backgrounds go under black text. A group in one piece gets the first, and the pieces
// of a split group share one of the others.
const WHOLE_TINT: u8 = 153;
const SPLIT_TINTS: [u8; 6] = [223, 157, 218, 229, 183, 123];
const BLACK: u8 = 16;

/// Reverse video alone is easily missed among dark fills, so the cursor also has this mark.
const CURSOR_MARK: char = '▸';

pub(super) struct Canvas {
    layout: Layout,
    cursor: Option<Cursor>,
    highlight: Highlight,
    marks: HashMap<Cell, char>,
    next_row: u32,
    /// Holds the lines that are drawn but have not been handed out yet.
    lines: VecDeque<StyledLine>,
    labels_opened: usize,
    /// Holds the open labels by the columns at which they start.
    open_labels: HashMap<u32, OpenLabel>,
}

/// Says which of a row's screen lines is being drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Band {
    RuleAbove,
    FirstLine,
    LaterLine,
}

/// A label that may have more lines to show. Its lines continue across the rules inside its area.
struct OpenLabel {
    lines: std::vec::IntoIter<String>,
    area: Range,
    alignment: Alignment,
    indent: usize,
}

impl Iterator for Canvas {
    type Item = StyledLine;

    fn next(&mut self) -> Option<StyledLine> {
        // The bottom of the frame is the rule above the row after the last.
        if self.lines.is_empty() && self.next_row <= self.layout.window().last.row + 1 {
            self.draw_row(self.next_row);
            self.next_row += 1;
        }
        self.lines.pop_front()
    }
}

impl Canvas {
    pub(super) fn new(
        layout: Layout,
        cursor: Option<Cursor>,
        highlight: Highlight,
        marks: HashMap<Cell, char>,
    ) -> Self {
        let mut canvas = Self {
            next_row: layout.window().first.row,
            layout,
            cursor,
            highlight,
            marks,
            lines: VecDeque::new(),
            labels_opened: 0,
            open_labels: HashMap::default(),
        };

        canvas.lines.push_back(canvas.column_labels());
        canvas
    }

    fn column_labels(&self) -> StyledLine {
        let window = self.layout.window();
        let mut line = StyledLine::default();
        let mut indent = self.layout.margin + 2;

        for cell in window.cells_in_row(window.first.row) {
            let label = self.layout.column_heading(cell.column);
            line.repeat(' ', indent, Style::PLAIN);
            line.push(label, self.heading_style(Axis::Column, cell.column));

            indent =
                (self.layout.width_of(cell.into()) + COLUMN_GAP).saturating_sub(text::width(label));
        }
        line
    }

    fn draw_row(&mut self, row: u32) {
        if self.layout.has_rule_above(row) {
            self.draw_line(row, Band::RuleAbove);
        }

        let first = Cell::new(row, self.layout.window().first.column);
        if !self.layout.window().contains(first) {
            return;
        }

        self.open_labels_of(row);
        self.draw_line(row, Band::FirstLine);
        for _ in 1..self.layout.height_of(first.into()) {
            self.draw_line(row, Band::LaterLine);
        }
    }

    fn open_labels_of(&mut self, row: u32) {
        while let Some(label) = self.layout.pieces.labels.get(self.labels_opened)
            && label.area.first.row == row
        {
            let area = self.clear_of_cursor(self.layout.text_area(self.labels_opened), label);
            let width = self.layout.width_of(area);
            let height = self.layout.height_of(area);
            let open = OpenLabel {
                lines: label.lines(width, height).into_iter(),
                area,
                alignment: label.alignment,
                indent: label.indent_at(width),
            };

            self.open_labels.insert(label.area.first.column, open);
            self.labels_opened += 1;
        }
    }

    /// Shortens a text's area so that the text does not spill over the cursor.
    fn clear_of_cursor(&self, mut area: Range, label: &Label) -> Range {
        if let Some(Cursor { cell, .. }) = self.cursor
            && area.contains(cell)
            && !label.area.contains(cell)
        {
            area.last = cell.left();
        }
        area
    }

    fn draw_line(&mut self, row: u32, band: Band) {
        let window = self.layout.window();
        let mut line = self.row_label(row, band);
        let mut cell = Cell::new(row, window.first.column);

        self.draw_junction(cell, band, &mut line);
        while cell.column <= window.last.column {
            cell.column += self.draw_inside(cell, band, &mut line);
            self.draw_junction(cell, band, &mut line);
        }
        self.lines.push_back(line);
    }

    fn row_label(&self, row: u32, band: Band) -> StyledLine {
        let number = match band {
            Band::FirstLine => self.layout.row_heading(row),
            _ => "",
        };

        let mut line = StyledLine::default();
        line.repeat(
            ' ',
            self.layout.margin - 1 - text::width(number),
            Style::PLAIN,
        );
        line.push(number, self.heading_style(Axis::Row, row));
        line.push(" ", Style::PLAIN);
        line
    }

    /// Draws the character to the left of a cell.
    fn draw_junction(&self, cell: Cell, band: Band, line: &mut StyledLine) {
        let pieces = &self.layout.pieces;

        let mut arms = 0;
        if pieces.divides(cell.left(), cell) {
            arms += if band == Band::RuleAbove {
                DOWN
            } else {
                UP + DOWN
            };
        }
        if band == Band::RuleAbove {
            let diagonal = cell.above().left();
            if pieces.divides(diagonal, cell.above()) {
                arms += UP;
            }
            if pieces.divides(cell.above(), cell) {
                arms += RIGHT;
            }
            if pieces.divides(diagonal, cell.left()) {
                arms += LEFT;
            }
        }

        let style = match arms {
            0 => self.background(cell),
            _ if band == Band::RuleAbove => Style::PLAIN,
            _ => self.style_between(cell.left(), cell),
        };
        line.repeat(JUNCTIONS[arms], 1, style);
    }

    /// Draws from a cell up to the next junction, and returns how many columns it has covered.
    fn draw_inside(&mut self, cell: Cell, band: Band, line: &mut StyledLine) -> u32 {
        let top = Cell::new(self.layout.window().first.row, cell.column);
        let padded_width = self.layout.width_of(top.into()) + 2;
        if band == Band::RuleAbove && self.layout.pieces.divides(cell.above(), cell) {
            line.repeat('─', padded_width, Style::PLAIN);
            return 1;
        }

        let background = self.background(cell);
        let [left_edge, right_edge] = self.edges(cell, band);
        line.repeat(left_edge, 1, background);

        let mut columns_covered = 1;
        if let Some(label) = self.open_labels.get_mut(&cell.column)
            && label.area.last.row >= cell.row
            && let Some(text) = label.lines.next()
        {
            let padding = self
                .layout
                .width_of(label.area)
                .saturating_sub(text::width(&text));
            let before = label.padding_before(padding);
            let look = self.layout.pieces.look(cell);

            line.repeat(' ', before, background);
            line.push(&text, looks::emphasised(background, look));
            line.repeat(' ', padding - before, background);
            columns_covered = label.area.width() as u32;
        } else {
            line.repeat(' ', padded_width - 2, background);
        }

        line.repeat(right_edge, 1, background);
        columns_covered
    }

    /// Returns the characters at the two sides of a cell's text. They are spaces unless the cell
    /// has a mark.
    fn edges(&self, cell: Cell, band: Band) -> [char; 2] {
        if band != Band::FirstLine {
            return [' ', ' '];
        }

        let starts_label = self
            .open_labels
            .get(&cell.column)
            .is_some_and(|label| label.area.first == cell);
        let is_single = self.layout.pieces.group(cell).is_none();
        let has_cursor_mark = self.has_cursor(cell) && (is_single || starts_label);

        let left = if has_cursor_mark { CURSOR_MARK } else { ' ' };
        [left, self.marks.get(&cell).copied().unwrap_or(' ')]
    }

    fn has_cursor(&self, cell: Cell) -> bool {
        let group = self.layout.pieces.group(cell);
        self.cursor
            .is_some_and(|cursor| cursor.cell == cell || (group.is_some() && cursor.group == group))
    }

    /// The cursor, the marked range and the tints of split groups all go before a cell's own fill.
    fn background(&self, cell: Cell) -> Style {
        let pieces = &self.layout.pieces;
        let group = pieces.group(cell);

        let marked = self.cursor.and_then(|cursor| cursor.marked);
        let is_highlighted = self.highlight.cells.contains(&cell)
            || group.is_some_and(|group| self.highlight.groups.contains(&group));

        if self.has_cursor(cell) {
            return Style::REVERSE;
        }
        if is_highlighted || marked.is_some_and(|marked| marked.contains(cell)) {
            return Style::MARKED;
        }

        match group {
            Some(group) if let Some(tag) = pieces.tags.get(&group) => {
                Style::colours(BLACK, SPLIT_TINTS[(tag - 1) % SPLIT_TINTS.len()])
            }
            Some(group) if !pieces.styled_groups.contains(&group) => {
                Style::colours(BLACK, WHOLE_TINT)
            }
            _ => looks::background(pieces.look(cell)),
        }
    }

    /// The line between two cells with the same fill gets that fill too, so that a band has no
    /// gaps.
    fn style_between(&self, left: Cell, right: Cell) -> Style {
        let [left, right] =
            [left, right].map(|cell| looks::background(self.layout.pieces.look(cell)));

        if left.background().is_some() && left.background() == right.background() {
            left
        } else {
            Style::PLAIN
        }
    }

    /// The headings of the marked range stand out, because its colour may resemble a fill.
    fn heading_style(&self, axis: Axis, line: u32) -> Style {
        let Some(cursor) = self.cursor else {
            return Style::DIM;
        };

        match cursor.marked {
            Some(marked) if axis.lines_of(marked).contains(&line) => Style::MARKED,
            _ if axis.of(cursor.cell) == line => Style::BOLD,
            _ => Style::DIM,
        }
    }
}

impl OpenLabel {
    /// Returns how many of a line's spare spaces go before its text.
    fn padding_before(&self, padding: usize) -> usize {
        let indent = self.indent.min(padding);

        match self.alignment {
            Alignment::General | Alignment::Left => indent,
            Alignment::Centre => padding / 2,
            Alignment::Right => padding - indent,
        }
    }
}
