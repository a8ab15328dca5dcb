//! Describes deleting scattered rows all at once. Deleting them run by run would take quadratic
//! time.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Axis, Cell, Range, Shift, ShiftKind};

/// Some rows of a sheet, by the numbers that they have before they are deleted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct RowSet {
    /// The rows are in order, and there is at least one.
    rows: Arc<Vec<u32>>,
}

/// Says where every cell goes when rows or columns are inserted or deleted.
#[derive(Debug, Clone)]
pub(crate) enum Renumbering {
    Shift(Shift),
    Remove(RowSet),
    /// Makes room again for rows that were removed.
    Restore(RowSet),
}

impl RowSet {
    /// Returns `None` if there are no rows.
    pub(crate) fn new(mut rows: Vec<u32>) -> Option<Self> {
        rows.sort_unstable();
        rows.dedup();
        (!rows.is_empty()).then(|| Self {
            rows: Arc::new(rows),
        })
    }

    pub(crate) fn rows(&self) -> &[u32] {
        &self.rows
    }

    /// Returns deletions that have the same effect. They go upwards, so that no deletion changes
    /// the numbers in a later one.
    pub(crate) fn shifts(&self) -> impl Iterator<Item = Shift> {
        let runs = self.rows.chunk_by(|row, next| row + 1 == *next);

        runs.rev().map(|run| Shift {
            kind: ShiftKind::Delete,
            axis: Axis::Row,
            at: run[0],
            count: run.len() as u32,
        })
    }

    pub(crate) fn has_row_in(&self, rows: RangeInclusive<u32>) -> bool {
        self.count_before(*rows.start()) < self.count_before(rows.end().saturating_add(1))
    }

    /// Returns a row's new number, or `None` if the row is deleted.
    pub(crate) fn map_row(&self, row: u32) -> Option<u32> {
        let deleted_before = self.rows.binary_search(&row).err()?;
        Some(row - deleted_before as u32)
    }

    /// Returns the new numbers of those rows of a run that are left.
    pub(crate) fn map_rows(&self, rows: RangeInclusive<u32>) -> Option<RangeInclusive<u32>> {
        let first = rows.start() - self.count_before(*rows.start());
        let last = rows.end() - self.count_before(rows.end().saturating_add(1));

        (first <= last).then_some(first..=last)
    }

    /// Returns the number that a row had before the deletion.
    fn old_row(&self, new_row: u32) -> u32 {
        // Subtracting its position from a deleted row gives the new number of the row after it.
        let mut low = 0;
        let mut high = self.rows.len();
        while low < high {
            let middle = low.midpoint(high);
            if self.rows[middle] - middle as u32 <= new_row {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        new_row + low as u32
    }

    fn count_before(&self, row: u32) -> u32 {
        self.rows.partition_point(|&deleted| deleted < row) as u32
    }
}

impl Renumbering {
    pub(crate) fn axis(&self) -> Axis {
        match self {
            Self::Shift(shift) => shift.axis,
            Self::Remove(_) | Self::Restore(_) => Axis::Row,
        }
    }

    /// Returns the renumbering that puts every remaining cell back.
    pub(crate) fn inverse(self) -> Self {
        match self {
            Self::Shift(shift) => Self::Shift(shift.inverse()),
            Self::Remove(rows) => Self::Restore(rows),
            Self::Restore(rows) => Self::Remove(rows),
        }
    }

    /// Returns the new number of a row or a column, or `None` if it is deleted.
    pub(crate) fn map_line(&self, line: u32) -> Option<u32> {
        match self {
            Self::Shift(shift) => shift.map_line(line),
            Self::Remove(rows) => rows.map_row(line),
            Self::Restore(rows) => Some(rows.old_row(line)),
        }
    }

    /// Returns the new numbers of a run of lines, or `None` if none of them is left.
    pub(crate) fn map_lines(&self, lines: RangeInclusive<u32>) -> Option<RangeInclusive<u32>> {
        match self {
            _ if lines.is_empty() => None,
            Self::Shift(shift) => shift.map_lines(lines),
            Self::Remove(rows) => rows.map_rows(lines),
            Self::Restore(rows) => Some(rows.old_row(*lines.start())..=rows.old_row(*lines.end())),
        }
    }

    pub(crate) fn map_range(&self, range: Range) -> Option<Range> {
        let axis = self.axis();
        let lines = self.map_lines(axis.lines_of(range))?;
        Some(axis.with_lines(range, lines))
    }

    pub(crate) fn map(&self, cell: Cell) -> Option<Cell> {
        let axis = self.axis();
        Some(axis.moved(cell, self.map_line(axis.of(cell))?))
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(1000))]

        #[test]
        fn a_set_of_rows_acts_like_its_shifts(rows in vec(1..12_u32, 1..8), first in 1..14_u32, length in 0..6_u32) {
            let set = RowSet::new(rows).unwrap();
            let run = first..=first + length;

            let row = set.shifts().try_fold(first, |row, shift| shift.map_line(row));
            prop_assert_eq!(set.map_row(first), row);
            prop_assert_eq!(row.map(|row| set.old_row(row)), row.and(Some(first)));

            let rows = set.shifts().try_fold(run.clone(), |run, shift| shift.map_lines(run));
            prop_assert_eq!(set.map_rows(run), rows);
        }
    }
}
