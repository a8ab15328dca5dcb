//! The rows and columns that a workbook hides.

use super::Sheet;
use super::runs::Runs;
use crate::base::{Axis, Cell, Range, Result, Size, interrupt};

pub(crate) type Hidden = Runs<IsHidden>;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct IsHidden;

impl Hidden {
    pub(crate) fn contains(&self, axis: Axis, line: u32) -> bool {
        self.of_line(axis, line).is_some()
    }

    /// Returns whether the cell's row or column is hidden.
    pub(crate) fn covers(&self, cell: Cell) -> bool {
        self.contains(Axis::Row, cell.row) || self.contains(Axis::Column, cell.column)
    }

    /// Returns the hidden rows or columns of a range.
    pub(crate) fn within(&self, axis: Axis, range: Range) -> impl Iterator<Item = u32> {
        let first = axis.of(range.first);
        let last = axis.of(range.last);

        let runs = self.along(axis).iter();
        runs.flat_map(move |run| first.max(*run.lines.start())..=last.min(*run.lines.end()))
    }

    /// Returns the address that a cell has once the hidden rows and columns before it are removed.
    pub(crate) fn close_up(&self, cell: Cell) -> Cell {
        let before = Range::up_to(cell.above().left());
        let rows = self.within(Axis::Row, before).count();
        let columns = self.within(Axis::Column, before).count();

        Cell::new(cell.row - rows as u32, cell.column - columns as u32)
    }

    /// Returns a list that gives, for each row or column from 0 to `last`, the number of visible
    /// lines up to it.
    fn new_numbers(&self, axis: Axis, last: u32) -> Vec<u32> {
        let mut numbers = vec![0];
        let mut visible = 0;
        for line in 1..=last {
            visible += u32::from(!self.contains(axis, line));
            numbers.push(visible);
        }
        numbers
    }
}

impl Sheet {
    /// Returns a copy of the sheet without its hidden rows and columns.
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
