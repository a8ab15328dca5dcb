//! Hiding and freezing rows and columns.

use std::ops::RangeInclusive;

use super::runs::Runs;
use super::{Edit, Editor, Log};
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

impl<L: Log> Editor<'_, L> {
    pub(crate) fn set_hidden(&mut self, axis: Axis, lines: RangeInclusive<u32>, is_hidden: bool) {
        let mut hidden = self.sheet.hidden.clone();
        if is_hidden {
            hidden.set(axis, lines, IsHidden);
        } else {
            hidden.unset(axis, lines);
        }

        if hidden != self.sheet.hidden {
            self.edit(Edit::Hidden(hidden.into()));
        }
    }

    /// Freezes the rows above a cell and the columns to its left.
    pub(crate) fn freeze(&mut self, corner: Cell) {
        if corner != self.sheet.frozen {
            self.edit(Edit::Frozen(corner));
        }
    }
}
