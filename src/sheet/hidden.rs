//! The rows and columns that a workbook hides.

use super::runs::Runs;
use crate::base::{Axis, Cell, Range};

pub(crate) type Hidden = Runs<IsHidden>;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct IsHidden;

impl Hidden {
    pub(crate) fn contains(&self, axis: Axis, line: u32) -> bool {
        self.of_line(axis, line).is_some()
    }

    /// Returns the hidden rows or columns of a range.
    pub(crate) fn within(&self, axis: Axis, range: Range) -> impl Iterator<Item = u32> {
        let first = axis.of(range.first);
        let last = axis.of(range.last);

        let runs = self.along(axis).iter();
        runs.flat_map(move |run| first.max(*run.lines.start())..=last.min(*run.lines.end()))
    }

    /// Returns the rows that only one of the two hides.
    pub(crate) fn rows_that_differ_from(&self, other: &Self) -> impl Iterator<Item = u32> {
        let only_in = |one: &Self, another: &Self| {
            let rows = one.within(Axis::Row, Range::up_to(Cell::LAST));
            Vec::from_iter(rows.filter(|&row| !another.contains(Axis::Row, row)))
        };
        only_in(self, other).into_iter().chain(only_in(other, self))
    }

    /// Returns the rows or columns of a range that are not hidden.
    pub(crate) fn visible(&self, axis: Axis, range: Range) -> Vec<u32> {
        let lines = axis.lines_of(range);
        lines.filter(|&line| !self.contains(axis, line)).collect()
    }
}
