//! A value for whole rows and columns, stored once for each run of neighbours that share it.

use std::ops::RangeInclusive;

use crate::base::{Axis, Cell, RowSet, Shift, ShiftKind};

/// Each list is in order. Runs never overlap, and two runs that touch have different values.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Runs<T> {
    rows: Vec<Run<T>>,
    columns: Vec<Run<T>>,
}

/// The run may reach beyond the sheet's size.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Run<T> {
    pub(crate) lines: RangeInclusive<u32>,
    pub(crate) value: T,
}

impl<T> Default for Runs<T> {
    fn default() -> Self {
        Self {
            rows: Vec::new(),
            columns: Vec::new(),
        }
    }
}

impl<T: Clone + PartialEq> Runs<T> {
    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.columns.is_empty()
    }

    pub(crate) fn along(&self, axis: Axis) -> &[Run<T>] {
        match axis {
            Axis::Row => &self.rows,
            Axis::Column => &self.columns,
        }
    }

    pub(crate) fn of_line(&self, axis: Axis, line: u32) -> Option<&T> {
        let runs = self.along(axis);
        let run = runs.get(runs.partition_point(|run| *run.lines.end() < line))?;

        run.lines.contains(&line).then_some(&run.value)
    }

    /// Returns the value of the cell's row, or else the value of its column.
    #[inline]
    pub(crate) fn at(&self, cell: Cell) -> Option<&T> {
        if self.is_empty() {
            return None;
        }

        let of_row = self.of_line(Axis::Row, cell.row);
        of_row.or_else(|| self.of_line(Axis::Column, cell.column))
    }

    /// Gives rows or columns a value. Lines that no sheet can have are ignored.
    pub(super) fn set(&mut self, axis: Axis, lines: RangeInclusive<u32>, value: T) {
        let runs = self.along_mut(axis);
        let first = 1.max(*lines.start());
        let last = axis.of(Cell::LAST).min(*lines.end());
        if first > last {
            return;
        }

        // The runs that the new run overlaps or touches are replaced by at most three runs.
        let start = runs.partition_point(|run| run.lines.end() + 1 < first);
        let end = runs.partition_point(|run| *run.lines.start() <= last + 1);
        let touched = &runs[start..end];
        let before = touched.first().and_then(|run| run.within(1..=first - 1));
        let after = touched
            .last()
            .and_then(|run| run.within(last + 1..=u32::MAX));

        let lines = first..=last;
        let mut new: Vec<Run<T>> = [before, Some(Run { lines, value }), after]
            .into_iter()
            .flatten()
            .collect();
        new.dedup_by(|next, run| {
            let is_same = next.value == run.value;
            if is_same {
                run.lines = *run.lines.start()..=*next.lines.end();
            }
            is_same
        });
        runs.splice(start..end, new);
    }

    /// Takes the value away from these rows or columns.
    pub(super) fn unset(&mut self, axis: Axis, lines: RangeInclusive<u32>) {
        let runs = self.along_mut(axis);
        let before = runs
            .iter()
            .filter_map(|run| run.within(1..=lines.start() - 1));
        let after = runs
            .iter()
            .filter_map(|run| run.within(lines.end() + 1..=u32::MAX));

        *runs = before.chain(after).collect();
    }

    /// Takes the value away from the lines whose value is not wanted.
    pub(super) fn retain(&mut self, axis: Axis, is_wanted: impl Fn(&T) -> bool) {
        self.along_mut(axis).retain(|run| is_wanted(&run.value));
    }

    /// Replaces the value of each run. Runs that become equal are not joined.
    pub(super) fn update(&mut self, mut new_value: impl FnMut(&T) -> T) {
        for run in self.rows.iter_mut().chain(&mut self.columns) {
            run.value = new_value(&run.value);
        }
    }

    fn along_mut(&mut self, axis: Axis) -> &mut Vec<Run<T>> {
        match axis {
            Axis::Row => &mut self.rows,
            Axis::Column => &mut self.columns,
        }
    }

    pub(super) fn without_rows(&self, rows: &RowSet) -> Self {
        let mut left = Self {
            rows: Vec::new(),
            columns: self.columns.clone(),
        };

        for run in &self.rows {
            if let Some(lines) = rows.map_rows(run.lines.clone()) {
                left.set(Axis::Row, lines, run.value.clone());
            }
        }
        left
    }

    /// Inserted lines get the value of the line `model`, or no value if there is no model.
    pub(super) fn shifted(&self, shift: Shift, model: Option<u32>) -> Self {
        let axis = shift.axis;
        let mut moved = Self::default();
        for run in self.along(axis.other()) {
            moved.set(axis.other(), run.lines.clone(), run.value.clone());
        }

        for run in self.along(axis) {
            if let Some(before) = run.within(1..=shift.at - 1) {
                moved.set(axis, before.lines, before.value);
            }
            if let Some(after) = run.within(shift.at..=u32::MAX)
                && let Some(lines) = shift.map_lines(after.lines)
            {
                moved.set(axis, lines, after.value);
            }
        }

        if shift.kind == ShiftKind::Insert
            && let Some(value) = model.and_then(|line| self.of_line(axis, line))
        {
            moved.set(axis, shift.lines(), value.clone());
        }
        moved
    }
}

impl<T: Clone> Run<T> {
    /// Returns the part of the run that lies within these lines.
    fn within(&self, bounds: RangeInclusive<u32>) -> Option<Self> {
        let first = *self.lines.start().max(bounds.start());
        let last = *self.lines.end().min(bounds.end());

        (first <= last).then(|| Self {
            lines: first..=last,
            value: self.value.clone(),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn the_last_value_given_to_a_line_wins(settings in vec((0..12_u32, 0..12_u32, 0..2_u8), 0..8)) {
            let mut runs = Runs::default();
            let mut model = [None; 13];

            for (first, last, value) in settings {
                runs.set(Axis::Row, first..=last, value);
                for line in first.max(1)..=last {
                    model[line as usize] = Some(value);
                }
            }

            for (line, expected) in (0..).zip(model) {
                prop_assert_eq!(runs.of_line(Axis::Row, line).copied(), expected);
            }
            let run_count = model.chunk_by(PartialEq::eq).filter(|run| run[0].is_some()).count();
            prop_assert_eq!(runs.along(Axis::Row).len(), run_count);
        }
    }
}
