//! The cursor, and the visible part of a scene.

use crate::base::{Cell, Range};

pub(super) struct Viewport {
    pub(super) cursor: Cell,
    /// The range that was drawn last. The next drawing starts from its first cell.
    pub(super) shown: Range,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            cursor: Cell::A1,
            shown: Cell::A1.into(),
        }
    }
}

impl Viewport {
    /// Moves the cursor, but not beyond `last`, which is the scene's last cell.
    pub(super) fn move_cursor(&mut self, rows: i32, columns: i32, last: Cell) {
        self.cursor = moved(self.cursor, rows, columns, last);
    }

    /// Moves both the cursor and the window by whole screens.
    pub(super) fn turn_pages(&mut self, down: i32, right: i32, last: Cell) {
        let height = self.shown.height() as i32;
        let width = self.shown.width() as i32;
        self.scroll(down * height, right * width, last);
    }

    /// Moves both the cursor and the window by some rows and columns.
    pub(super) fn scroll(&mut self, rows: i32, columns: i32, last: Cell) {
        let height = self.shown.height() as i32;
        let width = self.shown.width() as i32;
        self.move_cursor(rows, columns, last);

        // The last page stays full.
        let last_corner = moved(last, 1 - height, 1 - width, last).farthest(self.shown.first);
        let corner = moved(self.shown.first, rows, columns, last_corner);
        self.shown = Range::spanning(corner, moved(corner, height - 1, width - 1, last));
    }

    /// Moves the cursor to a cell. If the cell is not visible, it is scrolled to the middle of the
    /// screen.
    pub(super) fn jump(&mut self, cell: Cell) {
        if !self.shown.contains(cell) {
            let half_height = self.shown.height() as i32 / 2;
            let half_width = self.shown.width() as i32 / 2;
            self.shown = moved(cell, -half_height, -half_width, cell).into();
        }
        self.cursor = cell;
    }

    /// Returns the window's first cell, moved just far enough for a window of this size to include
    /// the cursor.
    pub(super) fn corner_for(&self, rows: usize, columns: usize) -> Cell {
        Cell::new(
            scrolled(self.shown.first.row, self.cursor.row, rows),
            scrolled(self.shown.first.column, self.cursor.column, columns),
        )
    }
}

/// Returns the moved cell, kept between A1 and `last`.
fn moved(cell: Cell, rows: i32, columns: i32, last: Cell) -> Cell {
    let row = cell.row.saturating_add_signed(rows);
    let column = cell.column.saturating_add_signed(columns);
    Cell::new(row, column).farthest(Cell::A1).nearest(last)
}

fn scrolled(first: u32, cursor: u32, room: usize) -> u32 {
    let earliest = (cursor + 1).saturating_sub(room.max(1) as u32);
    first.clamp(earliest, cursor)
}
