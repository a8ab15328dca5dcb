//! Keeps frozen rows and columns in sight. They are drawn in place of the first lines of a scrolled
//! window, so the rest of the layout works as if nothing were frozen.

use crate::base::{Axis, Cell};

#[derive(Clone, Copy, Default)]
pub(crate) struct Panes {
    pub(super) rows: Frozen,
    pub(super) columns: Frozen,
}

/// The frozen rows, or columns, that are shown. The first ones may be skipped because there is no
/// room for them.
#[derive(Clone, Copy, Default)]
pub(super) struct Frozen {
    pub(super) skipped: u32,
    pub(super) count: u32,
}

impl Panes {
    pub(super) fn on(self, axis: Axis) -> Frozen {
        match axis {
            Axis::Row => self.rows,
            Axis::Column => self.columns,
        }
    }

    /// Returns the sheet's cell that is drawn at a place in a window which starts at
    /// `window_start`.
    pub(super) fn cell_at(self, place: Cell, window_start: Cell) -> Cell {
        Cell::new(
            self.rows.line_at(place.row, window_start.row),
            self.columns.line_at(place.column, window_start.column),
        )
    }

    /// Returns the last start of a window that still shows the cell, and does not hide it under the
    /// frozen lines.
    pub(super) fn last_start_for(self, cell: Cell) -> Cell {
        Cell::new(
            self.rows.last_start_for(cell.row),
            self.columns.last_start_for(cell.column),
        )
    }
}

impl Frozen {
    /// Freezes the lines before `line`. If there are more than `room`, only the last of them are
    /// shown.
    pub(super) fn before(line: u32, room: u32) -> Self {
        let count = room.min(line - 1);

        Self {
            skipped: line - 1 - count,
            count,
        }
    }

    fn line_at(self, place: u32, start: u32) -> u32 {
        if start > self.skipped && (start..start + self.count).contains(&place) {
            self.skipped + 1 + (place - start)
        } else {
            place
        }
    }

    /// Returns the first place that scrolls, in a window with this start.
    pub(super) fn end(self, start: u32) -> u32 {
        start.max(self.skipped + 1) + self.count
    }

    fn last_start_for(self, line: u32) -> u32 {
        if line <= self.skipped + self.count {
            line.min(self.skipped + 1)
        } else {
            line - self.count
        }
    }
}
