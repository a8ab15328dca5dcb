//! Chooses column widths and row heights, and how much of a range fits a screen.

use super::label::Label;
use super::pieces::Pieces;
use crate::base::{Axis, Cell, Range, Result, column_letters};
use crate::render::Screen;
use crate::sheet::Sheet;

/// Between two columns' texts: a space, the line, a space.
pub(super) const COLUMN_GAP: usize = 3;
/// Between two rows' texts: the line.
const ROW_GAP: usize = 1;
/// With its gap, for the label `1 A`.
pub(super) const NARROWEST_COLUMN: usize = 3 + COLUMN_GAP;
/// Above the rows: the column labels and the top of the frame.
const HEAD_LINES: usize = 2;

// The widths at which values wrap. On a screen, the first at which all columns fit is used.
const WRAP_UNBOUNDED: usize = 60;
const WRAP_TO_FIT: [usize; 5] = [40, 28, 20, 14, 10];
const WRAP_WHEN_NONE_FITS: usize = 16;

/// Positions among the window's rows or columns, counted from 0.
type Span = std::ops::Range<usize>;

pub(super) struct Layout {
    pub(super) pieces: Pieces,
    /// Those of the window, in order.
    pub(super) hidden_rows: Vec<u32>,
    pub(super) hidden_columns: Vec<u32>,
    widths: Vec<usize>,
    heights: Vec<usize>,
}

/// The room that a label needs across some rows or columns.
struct Need {
    span: Span,
    size: usize,
}

impl Layout {
    pub(super) fn whole(sheet: &Sheet, range: Range) -> Result<Self> {
        let mut layout = Self::measure(sheet, range, WRAP_UNBOUNDED)?;
        layout.set_heights(usize::MAX);
        Ok(layout)
    }

    /// The top left of `range` that fits, but at least a cell. A row gets up to `row_lines` lines.
    pub(super) fn fitted(
        sheet: &Sheet,
        range: Range,
        screen: Screen,
        row_lines: usize,
    ) -> Result<Self> {
        let body_height = screen.less(HEAD_LINES).height;
        let row_lines = row_lines.min(body_height.saturating_sub(ROW_GAP)).max(1);

        let most_rows = body_height / (1 + ROW_GAP);
        let most_columns = screen.width / NARROWEST_COLUMN;
        let mut window = cropped(range, most_rows, most_columns);
        let mut layout = Self::measure(sheet, window, WRAP_WHEN_NONE_FITS)?;
        let wrap_at = layout.wrap_to_fit(range.width(), screen);

        // Cropping cuts groups, whose values then need other room; so measure until it settles.
        loop {
            let room = layout.room(screen);
            if let [only] = layout.widths.as_mut_slice() {
                *only = room.saturating_sub(COLUMN_GAP).clamp(1, *only);
            }
            layout.set_heights(row_lines);

            let rows = count_fitting(&layout.heights, ROW_GAP, body_height);
            let smaller = cropped(window, rows, layout.fitting_columns(screen));
            if smaller == window {
                return Ok(layout);
            }

            window = smaller;
            layout = Self::measure(sheet, window, wrap_at)?;
        }
    }

    pub(super) fn window(&self) -> Range {
        self.pieces.window
    }

    /// The width of the row numbers, with a space on each side.
    pub(super) fn margin(&self) -> usize {
        let last_rows = self
            .hidden_rows
            .last()
            .into_iter()
            .copied()
            .chain([self.window().last.row]);
        let widths = last_rows.map(|row| self.row_label(row).len());
        widths.max().unwrap_or(0) + 2
    }

    pub(super) fn row_label(&self, row: u32) -> String {
        marked(
            row.to_string(),
            self.hidden_rows.binary_search(&row).is_ok(),
        )
    }

    pub(super) fn column_label(&self, column: u32) -> String {
        let label = format!("{column} {}", column_letters(column));
        marked(label, self.hidden_columns.binary_search(&column).is_ok())
    }

    /// The width of the text that an area has room for.
    pub(super) fn width_of(&self, area: Range) -> usize {
        spanned(&self.widths, self.column_span(area), COLUMN_GAP)
    }

    /// How many lines of text an area has room for.
    pub(super) fn height_of(&self, area: Range) -> usize {
        spanned(&self.heights, self.row_span(area), ROW_GAP)
    }

    fn column_span(&self, area: Range) -> Span {
        let start = (area.first.column - self.window().first.column) as usize;
        start..start + area.width()
    }

    fn row_span(&self, area: Range) -> Span {
        let start = (area.first.row - self.window().first.row) as usize;
        start..start + area.height()
    }

    fn measure(sheet: &Sheet, window: Range, wrap_at: usize) -> Result<Self> {
        let mut layout = Self {
            pieces: Pieces::find(sheet, window)?,
            hidden_rows: sheet.hidden().within(Axis::Row, window).collect(),
            hidden_columns: sheet.hidden().within(Axis::Column, window).collect(),
            widths: Vec::new(),
            heights: Vec::new(),
        };
        layout.set_widths(wrap_at);
        Ok(layout)
    }

    /// Sets the widths so that this many columns fit, if any can, and returns where values wrap.
    fn wrap_to_fit(&mut self, columns: usize, screen: Screen) -> usize {
        for wrap_at in WRAP_TO_FIT {
            self.set_widths(wrap_at);
            if self.fitting_columns(screen) == columns {
                return wrap_at;
            }
        }

        self.set_widths(WRAP_WHEN_NONE_FITS);
        WRAP_WHEN_NONE_FITS
    }

    fn set_widths(&mut self, wrap_at: usize) {
        let columns = self.window().columns();
        let mut widths: Vec<usize> = columns
            .map(|column| self.column_label(column).len())
            .collect();

        let needs = self.pieces.labels.iter().map(|label| Need {
            span: self.column_span(label.area),
            size: label.natural_width().min(wrap_at * label.area.width()),
        });
        grow(&mut widths, needs, COLUMN_GAP);
        self.widths = widths;
    }

    fn set_heights(&mut self, row_lines: usize) {
        let mut heights = vec![1; self.window().height()];

        let labels = self.pieces.labels.iter();
        let needs = labels.map(|label| self.height_needed(label, row_lines));
        grow(&mut heights, needs, ROW_GAP);
        self.heights = heights;
    }

    fn height_needed(&self, label: &Label, row_lines: usize) -> Need {
        let rows = label.area.height();
        let most = row_lines
            .saturating_mul(rows)
            .saturating_add((rows - 1) * ROW_GAP);

        Need {
            span: self.row_span(label.area),
            size: label.height_at(self.width_of(label.area)).min(most),
        }
    }

    /// The width left for the columns after the row numbers and the frame's left side.
    fn room(&self, screen: Screen) -> usize {
        screen.width.saturating_sub(self.margin() + 1)
    }

    fn fitting_columns(&self, screen: Screen) -> usize {
        count_fitting(&self.widths, COLUMN_GAP, self.room(screen))
    }
}

fn marked(label: String, is_hidden: bool) -> String {
    if is_hidden {
        format!("({label})")
    } else {
        label
    }
}

/// The top left of a range, but at least one cell.
fn cropped(range: Range, rows: usize, columns: usize) -> Range {
    let rows = rows.clamp(1, range.height()) as u32;
    let columns = columns.clamp(1, range.width()) as u32;

    let last = Cell::new(range.first.row + rows - 1, range.first.column + columns - 1);
    Range::spanning(range.first, last)
}

fn count_fitting(sizes: &[usize], gap: usize, room: usize) -> usize {
    let mut used = 0;
    for (count, size) in sizes.iter().enumerate() {
        used += size + gap;
        if used > room {
            return count;
        }
    }
    sizes.len()
}

/// The sizes of a span, with the gaps between them.
fn spanned(sizes: &[usize], span: Span, gap: usize) -> usize {
    let gaps = gap * (span.len() - 1);
    sizes[span].iter().sum::<usize>() + gaps
}

/// Grows the sizes until each need is met: short spans first, since longer ones may then fit.
fn grow(sizes: &mut [usize], needs: impl Iterator<Item = Need>, gap: usize) {
    let mut longer = Vec::new();
    for need in needs {
        match &mut sizes[need.span.clone()] {
            [only] => *only = need.size.max(*only),
            _ => longer.push(need),
        }
    }

    longer.sort_by_key(|need| need.span.len());
    for Need { span, size } in longer {
        let lacking = size.saturating_sub(spanned(sizes, span.clone(), gap));
        let share = lacking / span.len();
        let remainder = lacking % span.len();

        for (index, size) in sizes[span].iter_mut().enumerate() {
            *size += if index < remainder { share + 1 } else { share };
        }
    }
}
