//! The picture of a sheet, with groups of any shape drawn as merged.
//! `:show`, the redraw after an edit and the view all draw a window of the sheet through it.

mod canvas;
mod layout;
mod pieces;

use canvas::Canvas;
use layout::Layout;

use super::{Line, Screen};
use crate::base::Result;
use crate::sheet::{Cell, GroupId, Range, Sheet, column_letters};

/// The most lines that a row takes in `:show` on a screen.
const ROW_LINES: usize = 4;
/// The scale, in cells, of the neighbourhood that is drawn after an edit.
const REACH: u32 = 5;

pub(crate) struct Picture {
    layout: Layout,
    cursor: Option<Cursor>,
}

/// A cell, lit up with the rest of its group.
#[derive(Clone, Copy)]
struct Cursor {
    cell: Cell,
    group: Option<GroupId>,
    marked: Option<Range>,
}

impl Picture {
    /// All of `range`, or on a screen as much of its top left as fits.
    pub(crate) fn new(sheet: &Sheet, range: Range, screen: Option<Screen>) -> Result<Self> {
        let layout = match screen {
            Some(screen) => Layout::fitted(sheet, range, screen, ROW_LINES)?,
            None => Layout::whole(sheet, range)?,
        };
        Ok(Self {
            layout,
            cursor: None,
        })
    }

    /// A window on `range` at a line a row, scrolled just far enough to show `focus`.
    pub(crate) fn showing(
        sheet: &Sheet,
        mut range: Range,
        focus: Cell,
        screen: Screen,
    ) -> Result<Self> {
        loop {
            range.first.row = range.first.row.min(focus.row);
            range.first.column = range.first.column.min(focus.column);
            let layout = Layout::fitted(sheet, range, screen, 1)?;
            let last = layout.pieces.window.last;
            if last.farthest(focus) == last {
                return Ok(Self {
                    layout,
                    cursor: None,
                });
            }
            range.first.row += focus.row.saturating_sub(last.row);
            if focus.column > last.column {
                let most_columns = (screen.width / 6) as u32;
                range.first.column =
                    (range.first.column + 1).max(focus.column.saturating_sub(most_columns));
            }
        }
    }

    /// The used cells round an edit. Only that neighbourhood is looked at, whatever the sheet's size.
    pub(crate) fn near(sheet: &Sheet, edited: Cell, screen: Screen) -> Result<Self> {
        let start = |at: u32| if at <= 2 * REACH { 1 } else { at - REACH / 2 };
        let (first, corner) = (
            Cell::new(start(edited.row), start(edited.column)),
            sheet.size().range().last,
        );
        let focus = Cell::new(edited.row.min(corner.row), edited.column.min(corner.column));
        let first = Cell::new(first.row.min(focus.row), first.column.min(focus.column));
        let last = Cell::new(
            corner.row.min(first.row + 4 * REACH),
            corner.column.min(first.column + 4 * REACH),
        );
        let used = Range { first, last }
            .cells()
            .filter(|&cell| sheet.is_used(cell));
        Self::showing(
            sheet,
            Range {
                first,
                last: used.fold(focus, Cell::farthest),
            },
            focus,
            screen,
        )
    }

    /// With a cursor, and the range from a mark to it.
    pub(crate) fn with_cursor(self, sheet: &Sheet, cell: Cell, mark: Option<Cell>) -> Self {
        let marked = mark.map(|mark| Range::spanning(mark, cell));
        Self {
            cursor: Some(Cursor {
                cell,
                group: sheet.group_id(cell),
                marked,
            }),
            ..self
        }
    }

    pub(crate) fn window(&self) -> Range {
        self.layout.pieces.window
    }

    /// Names the rows and columns of `range` that lie beyond the window.
    pub(crate) fn left_out(&self, range: Range) -> Option<String> {
        let span =
            |noun, first: u32, last: u32, name: fn(u32) -> String| match last.checked_sub(first)? {
                0 => Some(format!("{noun} {}", name(last))),
                _ => Some(format!("{noun}s {}-{}", name(first), name(last))),
            };
        let shown = self.window().last;
        let rows = span("row", shown.row + 1, range.last.row, |row| row.to_string());
        let columns = span(
            "column",
            shown.column + 1,
            range.last.column,
            column_letters,
        );
        rows.into_iter()
            .chain(columns)
            .reduce(|rows, columns| format!("{rows} and {columns}"))
    }

    /// Drawn one at a time, since a picture for a pipe can have millions.
    pub(crate) fn lines(self) -> impl Iterator<Item = Line> {
        Canvas::new(self)
    }
}
