//! The rows and columns that a workbook hides.

use std::ops::RangeInclusive;

use super::Sheet;
use crate::base::{Axis, Cell, Range, Result, Shift, Size, interrupt};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Hidden {
    rows: Stretches,
    columns: Stretches,
}

/// In order, and none touching the next. They may reach beyond the sheet.
type Stretches = Vec<RangeInclusive<u32>>;

impl Hidden {
    /// Adds rows or columns, as far as any sheet could have them.
    pub(super) fn add(&mut self, axis: Axis, lines: RangeInclusive<u32>) {
        let (stretches, most) = match axis {
            Axis::Row => (&mut self.rows, Size::MAX_ROWS),
            Axis::Column => (&mut self.columns, Size::MAX_COLUMNS),
        };
        let mut first = 1.max(*lines.start());
        let mut last = most.min(*lines.end());
        if first > last {
            return;
        }

        // It takes in those that it touches.
        let start = stretches.partition_point(|other| other.end() + 1 < first);
        let end = stretches.partition_point(|other| *other.start() <= last + 1);
        for touched in stretches.drain(start..end) {
            first = first.min(*touched.start());
            last = last.max(*touched.end());
        }
        stretches.insert(start, first..=last);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.columns.is_empty()
    }

    pub(crate) fn stretches(&self, axis: Axis) -> &[RangeInclusive<u32>] {
        match axis {
            Axis::Row => &self.rows,
            Axis::Column => &self.columns,
        }
    }

    pub(crate) fn contains(&self, axis: Axis, line: u32) -> bool {
        let stretches = self.stretches(axis);
        let next = stretches.partition_point(|stretch| *stretch.end() < line);
        stretches.get(next).is_some_and(|next| next.contains(&line))
    }

    /// Whether the cell's row or column is hidden.
    pub(crate) fn covers(&self, cell: Cell) -> bool {
        self.contains(Axis::Row, cell.row) || self.contains(Axis::Column, cell.column)
    }

    /// The hidden rows or columns of a range.
    pub(crate) fn within(&self, axis: Axis, range: Range) -> impl Iterator<Item = u32> {
        let first = axis.of(range.first);
        let last = axis.of(range.last);

        let stretches = self.stretches(axis).iter();
        stretches.flat_map(move |stretch| first.max(*stretch.start())..=last.min(*stretch.end()))
    }

    /// Where a cell is once the hidden rows and columns before it are gone.
    pub(crate) fn close_up(&self, cell: Cell) -> Cell {
        let before = Range::up_to(cell.above().left());
        let rows = self.within(Axis::Row, before).count();
        let columns = self.within(Axis::Column, before).count();

        Cell::new(cell.row - rows as u32, cell.column - columns as u32)
    }

    /// For each row or column from 0 to `last`, how many visible ones there are up to it.
    fn new_numbers(&self, axis: Axis, last: u32) -> Vec<u32> {
        let mut numbers = vec![0];
        let mut visible = 0;
        for line in 1..=last {
            visible += u32::from(!self.contains(axis, line));
            numbers.push(visible);
        }
        numbers
    }

    /// New rows and columns are never hidden.
    pub(super) fn shifted(&self, shift: Shift) -> Self {
        let mut moved = Self::default();

        for axis in Axis::BOTH {
            for stretch in self.stretches(axis) {
                if axis != shift.axis {
                    moved.add(axis, stretch.clone());
                    continue;
                }

                moved.add(axis, *stretch.start()..=(shift.at - 1).min(*stretch.end()));
                if let Some(after) =
                    shift.map_lines(shift.at.max(*stretch.start())..=*stretch.end())
                {
                    moved.add(axis, after);
                }
            }
        }
        moved
    }
}

impl Sheet {
    /// A copy that is as if the hidden rows and columns had been deleted.
    pub(crate) fn without_hidden(&self) -> Result<Self> {
        let last = self.size.last_cell();
        let [rows, columns] = Axis::BOTH.map(|axis| self.hidden.new_numbers(axis, axis.of(last)));
        let past_end = self.hidden.close_up(last.below().right());
        let mut copy = Self::new(Size::ending_at(past_end.above().left().farthest(Cell::A1))?);

        for group in self.groups() {
            interrupt::check()?;

            let visible = group
                .cells
                .iter()
                .filter(|&&cell| !self.hidden.covers(cell));
            let mut members = visible
                .map(|cell| Cell::new(rows[cell.row as usize], columns[cell.column as usize]));
            let Some(first) = members.next() else {
                continue;
            };

            if let Some(content) = self.contents.get(group.first()) {
                let style = self.style(group.first()).cloned();
                copy.builder().put(first, content.clone(), style);
            }
            for member in members {
                copy.builder().merge(first, member);
            }
        }
        Ok(copy)
    }
}
