//! Chooses column widths and row heights, and how much of a range fits a screen.

use std::ops::Range as Span;

use super::pieces::{Label, Pieces};
use crate::base::Result;
use crate::render::Screen;
use crate::sheet::{Cell, Range, Sheet, column_letters};

/// Between two columns' texts: a space, the line, a space.
const COLUMN_GAP: usize = 3;
/// Above and below the rows: the column labels and the top of the frame.
const HEAD_LINES: usize = 2;

/// The widths at which values wrap. On a screen, the first at which all columns fit is used.
const WRAP_UNBOUNDED: usize = 60;
const WRAP_TO_FIT: [usize; 5] = [40, 28, 20, 14, 10];
const WRAP_WHEN_NONE_FITS: usize = 16;

pub(super) struct Layout {
    pub(super) pieces: Pieces,
    pub(super) widths: Vec<usize>,
    pub(super) heights: Vec<usize>,
}

pub(super) fn column_label(column: u32) -> String {
    format!("{column} {}", column_letters(column))
}

impl Layout {
    pub(super) fn whole(sheet: &Sheet, range: Range) -> Result<Self> {
        let mut layout = Self::measure(sheet, range, WRAP_UNBOUNDED)?;
        layout.set_heights(usize::MAX);
        Ok(layout)
    }

    /// The top left part of `range` that fits, with at least one cell and at most `row_lines` lines a row.
    pub(super) fn fitted(
        sheet: &Sheet,
        range: Range,
        screen: Screen,
        row_lines: usize,
    ) -> Result<Self> {
        let mut window = cropped(
            range,
            screen.height.saturating_sub(HEAD_LINES) / 2,
            screen.width / (COLUMN_GAP + 3),
        );
        let mut layout = Self::measure(sheet, window, WRAP_WHEN_NONE_FITS)?;
        let fits_all = |&wrap_at: &usize| {
            layout.set_widths(wrap_at);
            layout.fitting_columns(screen) == range.width()
        };
        let wrap_at = WRAP_TO_FIT
            .into_iter()
            .find(fits_all)
            .unwrap_or(WRAP_WHEN_NONE_FITS);
        layout.set_widths(wrap_at);
        let row_lines = row_lines
            .min(screen.height.saturating_sub(HEAD_LINES + 1))
            .max(1);
        // Cropping cuts groups, whose values then need other room; so measure until it settles.
        loop {
            if let [only] = layout.widths[..] {
                layout.widths[0] = only
                    .min(layout.room(screen).saturating_sub(COLUMN_GAP))
                    .max(1);
            }
            layout.set_heights(row_lines);
            let rows = fitting(&layout.heights, 1, screen.height.saturating_sub(HEAD_LINES));
            let smaller = cropped(window, rows, layout.fitting_columns(screen));
            if smaller == window {
                return Ok(layout);
            }
            window = smaller;
            layout = Self::measure(sheet, window, wrap_at)?;
        }
    }

    /// The width of the row numbers, with a space on each side.
    pub(super) fn margin(&self) -> usize {
        self.pieces.window.last.row.ilog10() as usize + 3
    }

    pub(super) fn box_width(&self, label: &Label) -> usize {
        spanned(&self.widths, &label.columns, COLUMN_GAP)
    }

    pub(super) fn box_height(&self, label: &Label) -> usize {
        spanned(&self.heights, &label.rows, 1)
    }

    fn measure(sheet: &Sheet, window: Range, wrap_at: usize) -> Result<Self> {
        let mut layout = Self {
            pieces: Pieces::find(sheet, window)?,
            widths: Vec::new(),
            heights: Vec::new(),
        };
        layout.set_widths(wrap_at);
        Ok(layout)
    }

    fn set_widths(&mut self, wrap_at: usize) {
        self.widths = self
            .pieces
            .window
            .columns()
            .map(|column| column_label(column).len())
            .collect();
        let needs = self.pieces.labels.iter().map(|label| {
            (
                &label.columns,
                label.natural_width().min(wrap_at * label.columns.len()),
            )
        });
        make_room(&mut self.widths, needs, COLUMN_GAP);
    }

    fn set_heights(&mut self, row_lines: usize) {
        let mut heights = vec![1; self.pieces.window.height()];
        let lines = |label: &Label| match self.box_width(label) {
            width if label.natural_width() <= width => label.text.split('\n').count(),
            width => label.lines(width, usize::MAX).len(),
        };
        let most = |label: &Label| {
            row_lines
                .saturating_mul(label.rows.len())
                .saturating_add(label.rows.len() - 1)
        };
        make_room(
            &mut heights,
            self.pieces
                .labels
                .iter()
                .map(|label| (&label.rows, lines(label).min(most(label)))),
            1,
        );
        self.heights = heights;
    }

    /// The width left for the columns after the row numbers and the frame's left side.
    fn room(&self, screen: Screen) -> usize {
        screen.width.saturating_sub(self.margin() + 1)
    }

    fn fitting_columns(&self, screen: Screen) -> usize {
        fitting(&self.widths, COLUMN_GAP, self.room(screen))
    }
}

fn cropped(range: Range, rows: usize, columns: usize) -> Range {
    let (rows, columns) = (
        rows.clamp(1, range.height()) as u32,
        columns.clamp(1, range.width()) as u32,
    );
    Range {
        last: Cell::new(range.first.row + rows - 1, range.first.column + columns - 1),
        ..range
    }
}

fn fitting(sizes: &[usize], gap: usize, room: usize) -> usize {
    let mut used = 0;
    let fits = |size: &&usize| {
        used += **size + gap;
        used <= room
    };
    sizes.iter().take_while(fits).count()
}

fn spanned(sizes: &[usize], span: &Span<usize>, gap: usize) -> usize {
    sizes[span.clone()].iter().sum::<usize>() + gap * (span.len() - 1)
}

/// Grows the sizes until each span has the room it needs: single ones first, since wider ones may then fit.
fn make_room<'a>(
    sizes: &mut [usize],
    needs: impl Iterator<Item = (&'a Span<usize>, usize)>,
    gap: usize,
) {
    let mut wide = Vec::new();
    for (span, need) in needs {
        match span.len() {
            1 => sizes[span.start] = sizes[span.start].max(need),
            _ => wide.push((span, need)),
        }
    }
    wide.sort_by_key(|(span, _)| span.len());
    for (span, need) in wide {
        let short = need.saturating_sub(spanned(sizes, span, gap));
        for (index, size) in sizes[span.clone()].iter_mut().enumerate() {
            *size += short / span.len() + usize::from(index < short % span.len());
        }
    }
}
