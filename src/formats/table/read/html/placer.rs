//! Finds each cell's place, beside the cells that span down from the rows above.

use crate::base::{Cell, Range};
use crate::formats::table::web_page::{MOST_COLSPAN, MOST_ROWSPAN};

#[derive(Default)]
pub(super) struct Placer {
    next: Cell,
    /// No cell spans past the end of its row group.
    last_row_of_section: u32,
    /// Holds, for each column, the last row that is taken.
    taken_until: Vec<u32>,
}

impl Placer {
    pub(super) fn start_section(&mut self, row_count: usize) {
        self.last_row_of_section = self.next.row + row_count as u32;
    }

    /// Starts the next row, and returns its number.
    pub(super) fn start_row(&mut self) -> u32 {
        self.next = Cell::new(self.next.row + 1, 1);
        self.next.row
    }

    pub(super) fn place(&mut self, rowspan: u32, colspan: u32) -> Range {
        let mut first = self.next;
        while self.is_taken(first) {
            first.column += 1;
        }

        let bottom = match rowspan {
            0 => self.last_row_of_section,
            _ => self
                .last_row_of_section
                .min(first.row + rowspan.min(MOST_ROWSPAN) - 1),
        };
        let right = first.column + colspan.clamp(1, MOST_COLSPAN) - 1;
        let area = Range::spanning(first, Cell::new(bottom, right));

        if self.taken_until.len() <= right as usize {
            self.taken_until.resize(right as usize + 1, 0);
        }
        for column in area.columns() {
            let until = &mut self.taken_until[column as usize];
            *until = bottom.max(*until);
        }

        self.next.column = right + 1;
        area
    }

    fn is_taken(&self, cell: Cell) -> bool {
        let until = self.taken_until.get(cell.column as usize);
        until.is_some_and(|&until| until >= cell.row)
    }
}
