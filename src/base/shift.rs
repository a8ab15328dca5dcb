//! Describes inserting or deleting rows or columns as a value, which says where every cell goes. In
//! cellsh, a "line" of a sheet is a row or a column.

use std::ops::RangeInclusive;

use super::{Cell, Range, column_letters};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Axis {
    Row,
    Column,
}

impl Axis {
    pub(crate) const BOTH: [Self; 2] = [Self::Row, Self::Column];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Row => "row",
            Self::Column => "column",
        }
    }

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Row => Self::Column,
            Self::Column => Self::Row,
        }
    }

    /// Returns all the cells of these rows or columns.
    pub(crate) fn lines(self, lines: RangeInclusive<u32>) -> Range {
        self.with_lines(Range::up_to(Cell::LAST), lines)
    }

    /// Returns the range with other rows but the same columns, or the other way around.
    pub(crate) fn with_lines(self, range: Range, lines: RangeInclusive<u32>) -> Range {
        Range {
            first: self.moved(range.first, *lines.start()),
            last: self.moved(range.last, *lines.end()),
        }
    }

    /// Returns a row's number or a column's letters.
    pub(crate) fn label(self, line: u32) -> String {
        match self {
            Self::Row => line.to_string(),
            Self::Column => column_letters(line),
        }
    }

    /// Returns the cell's row or column.
    pub(crate) fn of(self, cell: Cell) -> u32 {
        match self {
            Self::Row => cell.row,
            Self::Column => cell.column,
        }
    }

    /// Returns the range's rows or columns.
    pub(crate) fn lines_of(self, range: Range) -> RangeInclusive<u32> {
        self.of(range.first)..=self.of(range.last)
    }

    /// Returns the cell with its row, or its column, changed to `to`.
    pub(crate) fn moved(self, cell: Cell, to: u32) -> Cell {
        match self {
            Self::Row => Cell::new(to, cell.column),
            Self::Column => Cell::new(cell.row, to),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ShiftKind {
    Insert,
    Delete,
}

/// Inserts or deletes `count` rows or columns. The first of them has the number `at`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shift {
    pub(crate) kind: ShiftKind,
    pub(crate) axis: Axis,
    pub(crate) at: u32,
    pub(crate) count: u32,
}

impl Shift {
    /// Returns the lines that are inserted or deleted.
    pub(crate) fn lines(self) -> RangeInclusive<u32> {
        self.at..=self.at + self.count - 1
    }

    /// Returns the shift that puts every remaining cell back.
    pub(crate) fn inverse(self) -> Self {
        let kind = match self.kind {
            ShiftKind::Insert => ShiftKind::Delete,
            ShiftKind::Delete => ShiftKind::Insert,
        };
        Self { kind, ..self }
    }

    /// Returns the new number of a row or a column, or `None` if it is deleted.
    pub(crate) fn map_line(self, line: u32) -> Option<u32> {
        match self.kind {
            _ if line < self.at => Some(line),
            ShiftKind::Insert => Some(line + self.count),
            ShiftKind::Delete if line - self.at < self.count => None,
            ShiftKind::Delete => Some(line - self.count),
        }
    }

    /// Returns the new numbers of a run of lines. The run grows around an insertion, and shrinks to
    /// the lines that are not deleted.
    pub(crate) fn map_lines(self, lines: RangeInclusive<u32>) -> Option<RangeInclusive<u32>> {
        let first = self.map_line(*lines.start()).unwrap_or(self.at);
        let last = self.map_line(*lines.end()).unwrap_or(self.at - 1);

        if lines.is_empty() || first > last {
            return None;
        }
        Some(first..=last)
    }

    pub(crate) fn map(self, cell: Cell) -> Option<Cell> {
        let line = self.map_line(self.axis.of(cell))?;
        Some(self.axis.moved(cell, line))
    }

    pub(crate) fn map_range(self, range: Range) -> Option<Range> {
        let lines = self.map_lines(self.axis.lines_of(range))?;
        Some(self.axis.with_lines(range, lines))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample;

    use super::*;

    fn shifts() -> impl Strategy<Value = Shift> {
        let kinds = sample::select(vec![ShiftKind::Insert, ShiftKind::Delete]);
        let axes = sample::select(vec![Axis::Row, Axis::Column]);

        (kinds, axes, 1..8_u32, 1..4_u32).prop_map(|(kind, axis, at, count)| Shift {
            kind,
            axis,
            at,
            count,
        })
    }

    fn cells() -> impl Strategy<Value = Cell> {
        (1..8_u32, 1..8_u32).prop_map(|(row, column)| Cell::new(row, column))
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn the_inverse_brings_back_what_is_not_deleted(shift in shifts(), cell in cells()) {
            match shift.map(cell) {
                Some(moved) => prop_assert_eq!(shift.inverse().map(moved), Some(cell)),
                None => prop_assert_eq!(shift.kind, ShiftKind::Delete),
            }
        }

        #[test]
        fn a_range_goes_where_its_cells_go(shift in shifts(), a in cells(), b in cells()) {
            let range = Range::spanning(a, b);
            let moved: Vec<Cell> = range.cells().filter_map(|cell| shift.map(cell)).collect();

            let expected = match moved[..] {
                [] => None,
                [only] => Some(Range::from(only)),
                [first, .., last] => Some(Range { first, last }),
            };
            prop_assert_eq!(shift.map_range(range), expected);
        }
    }
}
