//! Cells and ranges together with their sheet.

use crate::base::{Cell, Range};

/// A cell of a workbook. Sheets are counted from 0, in their order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    pub(crate) sheet: usize,
    pub(crate) cell: Cell,
}

/// A range of a workbook.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Reference {
    pub(crate) sheet: usize,
    pub(crate) range: Range,
}

impl Place {
    pub(crate) fn new(sheet: usize, cell: Cell) -> Self {
        Self { sheet, cell }
    }
}

impl Reference {
    pub(crate) fn new(sheet: usize, range: Range) -> Self {
        Self { sheet, range }
    }

    pub(crate) fn first(self) -> Place {
        Place {
            sheet: self.sheet,
            cell: self.range.first,
        }
    }

    pub(crate) fn contains(self, place: Place) -> bool {
        place.sheet == self.sheet && self.range.contains(place.cell)
    }

    pub(super) fn is_one_cell(self) -> bool {
        self.range.first == self.range.last
    }

    /// Returns some of the rows and columns, which are counted from 0 inside the range.
    pub(super) fn part(
        self,
        rows: std::ops::Range<usize>,
        columns: std::ops::Range<usize>,
    ) -> Self {
        let Cell { row, column } = self.range.first;
        let range = Range {
            first: Cell::new(row + rows.start as u32, column + columns.start as u32),
            last: Cell::new(row + rows.end as u32 - 1, column + columns.end as u32 - 1),
        };
        Self { range, ..self }
    }

    /// Keeps the first cell and takes the size of the other range, as far as a sheet reaches.
    pub(super) fn with_size_of(self, other: Self) -> Self {
        let mut resized = self.part(0..other.range.height(), 0..other.range.width());
        resized.range.last = resized.range.last.nearest(Cell::LAST);
        resized
    }

    /// Returns the cell that a plain formula in `own` takes from this range. That is the cell in
    /// the formula's row if the range has several rows, and in its column if it has several
    /// columns.
    pub(super) fn intersection_with(self, own: Cell) -> Option<Place> {
        let mut place = self.first();

        if self.range.height() > 1 {
            place.cell.row = own.row;
        }
        if self.range.width() > 1 {
            place.cell.column = own.column;
        }
        self.range.contains(place.cell).then_some(place)
    }
}

impl From<Place> for Reference {
    fn from(place: Place) -> Self {
        Self::new(place.sheet, place.cell.into())
    }
}
