//! Operations on whole ranges. They stop at Ctrl-C, and leave rolling back to the log's keeper.

use super::cell_map::CellMap;
use super::forest::Forest;
use super::{Content, Editor, Log, Text};
use crate::base::phrase::counted;
use crate::base::{Axis, Cell, Range, Result, bail, memory, progress};

/// A text that a merge lost, and the cell at which it did.
pub(crate) struct Discarded {
    pub(crate) cell: Cell,
    pub(crate) text: Text,
}

impl<L: Log> Editor<'_, L> {
    pub(crate) fn set_range(&mut self, range: Range, text: &str) -> Result<()> {
        // The cells share one copy of a long text.
        let content = Content::text(text);
        if content.is_some() {
            self.reserve(range, 1, CellMap::<Content>::ENTRY_BYTES)?;
        }

        for_each_cell(range, |cell| {
            let first = self.sheet.forest.first(cell);
            self.set_content(first, content.clone());
        })
    }

    /// Merges the first cell with each other one.
    pub(crate) fn merge_range(&mut self, range: Range) -> Result<Vec<Discarded>> {
        self.reserve(range, 2, Forest::BYTES_PER_CELL)?;

        let mut discarded = Vec::new();
        for_each_cell(range, |cell| {
            if let Some(text) = self.merge(range.first, cell) {
                discarded.push(Discarded { cell, text });
            }
        })?;
        Ok(discarded)
    }

    /// Unmerges each cell, and counts the groups that this dissolves.
    pub(crate) fn unmerge_range(&mut self, range: Range) -> Result<usize> {
        let mut count = 0;
        for_each_cell(range, |cell| {
            if self.sheet.is_merged(cell) {
                self.unmerge(cell);
                count += 1;
            }
        })?;
        Ok(count)
    }

    /// Dissolves each group that has a cell here into copies of its value, and counts the groups.
    pub(crate) fn fill(&mut self, range: Range) -> Result<usize> {
        let mut count = 0;
        for_each_cell(range, |cell| {
            if !self.sheet.is_merged(cell) {
                return;
            }

            let members = self.sheet.forest.members(cell);
            self.unmerge(cell);
            for member in members {
                self.copy_value(cell, member);
            }
            count += 1;
        })?;
        Ok(count)
    }

    /// Merges each cell with an equal one in the next row or column, and counts the merges.
    pub(crate) fn merge_equal(&mut self, range: Range, axis: Axis) -> Result<usize> {
        let mut count = 0;
        for_each_cell(range, |cell| {
            let next = axis.moved(cell, axis.of(cell) + 1);
            if range.contains(next) && self.are_apart_but_equal(cell, next) {
                self.merge(cell, next);
                count += 1;
            }
        })?;
        Ok(count)
    }

    fn are_apart_but_equal(&self, a: Cell, b: Cell) -> bool {
        if self.sheet.forest.root(a) == self.sheet.forest.root(b) {
            return false;
        }

        match (self.sheet.value(a), self.sheet.value(b)) {
            (Some(a), Some(b)) => a.equals(b),
            _ => false,
        }
    }

    /// A short line can ask for gigabytes. Where they cannot be had, that must be an error.
    fn reserve(
        &mut self,
        range: Range,
        edits_per_cell: usize,
        bytes_per_cell: usize,
    ) -> Result<()> {
        let cells = range.cell_count();

        let has_room = self.log.try_reserve(cells * edits_per_cell)
            && memory::is_available(cells * bytes_per_cell);
        if !has_room {
            let cells = counted(cells, "cell");
            bail!("there is not enough memory for the {cells} of {range}");
        }
        Ok(())
    }
}

fn for_each_cell(range: Range, mut action: impl FnMut(Cell)) -> Result<()> {
    for (done, row) in range.rows().enumerate() {
        for cell in range.cells_in_row(row) {
            action(cell);
        }
        progress::report(done, range.height())?;
    }
    Ok(())
}
