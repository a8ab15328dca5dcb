//! Inserting or deleting rows or columns, as a value that says where everything goes.

use super::{Cell, Range};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Axis {
    Row,
    Column,
}

impl Axis {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Row => "row",
            Self::Column => "column",
        }
    }

    /// The cell's row or column.
    pub(crate) fn of(self, cell: Cell) -> u32 {
        match self {
            Self::Row => cell.row,
            Self::Column => cell.column,
        }
    }

    /// The cell in another row or column.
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

/// `count` rows or columns come or go, of which the first has the number `at`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shift {
    pub(crate) kind: ShiftKind,
    pub(crate) axis: Axis,
    pub(crate) at: u32,
    pub(crate) count: u32,
}

impl Shift {
    /// The shift that puts every remaining cell back.
    pub(crate) fn inverse(self) -> Self {
        let kind = match self.kind {
            ShiftKind::Insert => ShiftKind::Delete,
            ShiftKind::Delete => ShiftKind::Insert,
        };
        Self { kind, ..self }
    }

    /// Where a cell goes; `None` if it is deleted.
    pub(crate) fn map(self, cell: Cell) -> Option<Cell> {
        let line = self.axis.of(cell);
        if line < self.at {
            return Some(cell);
        }

        let new_line = match self.kind {
            ShiftKind::Insert => line + self.count,
            ShiftKind::Delete if line - self.at < self.count => return None,
            ShiftKind::Delete => line - self.count,
        };
        Some(self.axis.moved(cell, new_line))
    }

    /// Where a range goes. It grows round an insertion, and shrinks to what a deletion leaves.
    pub(crate) fn map_range(self, range: Range) -> Option<Range> {
        let first = match self.map(range.first) {
            Some(first) => first,
            None => self.axis.moved(range.first, self.at),
        };
        let last = match self.map(range.last) {
            Some(last) => last,
            None => self.axis.moved(range.last, self.at - 1),
        };

        if self.axis.of(first) > self.axis.of(last) {
            return None;
        }
        Some(Range { first, last })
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
