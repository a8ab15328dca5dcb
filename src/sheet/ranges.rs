//! Edits whole ranges. Ctrl-C stops these operations halfway, and the owner of the log then rolls
//! them back.

use foldhash::HashSet;

use super::cell_map::CellMap;
use super::forest::Forest;
use super::{Content, Editor, Log, Sheet, Text};
use crate::base::{Axis, Cell, Range, Result, bail, interrupt, memory, progress};

/// A text that a merge discarded, with the cell that held it.
pub(crate) struct Discarded {
    pub(crate) cell: Cell,
    pub(crate) text: Text,
}

impl<L: Log> Editor<'_, L> {
    pub(crate) fn set_range(&mut self, range: Range, text: &str) -> Result<()> {
        // The cells share one copy of a long text.
        let content = Content::text(text);
        if content.is_some() {
            Self::require_values(range.cell_count()).map_err(|error| error.within(range))?;
        }

        for_each_cell(range, |cell| {
            let first = self.sheet.forest.first(cell);
            self.set_content(first, content.clone());
            Ok(())
        })
    }

    /// Each cell must be the first of its group.
    pub(crate) fn set_contents(&mut self, contents: Vec<(Cell, Option<Content>)>) -> Result<()> {
        Self::require_values(contents.len())?;

        for (cell, content) in contents {
            interrupt::check()?;
            self.set_content(cell, content);
        }
        Ok(())
    }

    /// Merges the range's first cell with each of its other cells. Returns the texts that were
    /// lost.
    pub(crate) fn merge_range(&mut self, range: Range) -> Result<Vec<Discarded>> {
        Self::require_merges(range.cell_count()).map_err(|error| error.within(range))?;

        let mut discarded = Vec::new();
        for_each_cell(range, |cell| {
            if let Some(text) = self.sheet.lost_by_merge(range.first, cell) {
                discarded.push(Discarded { cell, text });
            }
            self.merge(range.first, cell);
            Ok(())
        })?;
        Ok(discarded)
    }

    /// Unmerges each cell, and counts the groups that this dissolves.
    pub(crate) fn unmerge_range(&mut self, range: Range) -> Result<usize> {
        let mut count = 0;
        for_each_cell(range, |cell| {
            if self.sheet.is_merged(cell) {
                self.unmerge(cell)?;
                count += 1;
            }
            Ok(())
        })?;
        Ok(count)
    }

    /// Splits each group that has a cell in the range, and gives every member the group's value.
    /// Returns the number of groups.
    pub(crate) fn fill(&mut self, range: Range) -> Result<usize> {
        let mut count = 0;
        for_each_cell(range, |cell| {
            if !self.sheet.is_merged(cell) {
                return Ok(());
            }

            let members = self.sheet.forest.members(cell);
            self.unmerge(cell)?;
            Self::require_values(members.len())?;
            for member in members {
                self.copy_value(cell, member);
            }

            count += 1;
            Ok(())
        })?;
        Ok(count)
    }

    /// Gives each blank group the nearest value in an earlier row or column of the range, and
    /// counts those groups.
    pub(crate) fn fill_blanks(&mut self, range: Range, from_earlier: Axis) -> Result<usize> {
        self.sheet.whole_groups_in(range)?;
        let across = from_earlier.other();
        let line_count = across.of(range.last) - across.of(range.first) + 1;
        let mut nearest: Vec<Option<Cell>> = vec![None; line_count as usize];
        let mut count = 0;

        for_each_cell(range, |cell| {
            let first = self.sheet.first(cell);
            let source = &mut nearest[(across.of(cell) - across.of(range.first)) as usize];

            if let Some(source) = *source
                && self.sheet.content(first).is_none()
            {
                self.repeat_value(source, first);
                count += 1;
            }
            if self.sheet.value(first).is_some() {
                *source = Some(first);
            }
            Ok(())
        })?;
        Ok(count)
    }

    /// Copies the value of `source` to `target`. Each must be the first cell of its group. If the
    /// source has a formula, only the result is copied.
    pub(crate) fn repeat_value(&mut self, source: Cell, target: Cell) {
        let value = match self.sheet.content(source) {
            Some(Content::Formula(formula)) => formula.result.clone(),
            other => other.cloned(),
        };

        self.copy_value(source, target);
        self.set_content(target, value);
    }

    /// Merges each cell with an equal one in the next row or column, and counts the merges.
    /// Nested merges stop where an earlier column or row changes its value.
    pub(crate) fn merge_equal(
        &mut self,
        range: Range,
        axis: Axis,
        is_nested: bool,
    ) -> Result<usize> {
        if is_nested {
            self.sheet.whole_groups_in(range)?;
        }

        // These are the rows or columns after which every merge must end.
        let mut breaks = HashSet::default();
        let mut count = 0;
        for_each_cell(range, |cell| {
            let next = axis.moved(cell, axis.of(cell) + 1);
            if !range.contains(next) || breaks.contains(&axis.of(cell)) {
                return Ok(());
            }

            if self.are_apart_but_equal(cell, next) {
                self.merge(cell, next);
                count += 1;
            } else if is_nested && self.has_other_value(cell, next) {
                breaks.insert(axis.of(cell));
            }
            Ok(())
        })?;
        Ok(count)
    }

    fn has_other_value(&self, a: Cell, b: Cell) -> bool {
        match (self.sheet.value(a), self.sheet.value(b)) {
            (Some(a), Some(b)) => !a.equals(b),
            (a, b) => a.is_some() || b.is_some(),
        }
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

    /// Fails unless there is enough memory to give this many cells a value.
    pub(super) fn require_values(cells: usize) -> Result<()> {
        memory::require(cells * (L::BYTES_PER_EDIT + CellMap::<Content>::ENTRY_BYTES))
    }

    /// Fails unless there is enough memory for this many formulas. Each takes about as much as five
    /// values.
    pub(super) fn require_formulas(cells: usize) -> Result<()> {
        Self::require_values(5 * cells)
    }

    /// Fails unless there is enough memory to merge this many cells, which takes two edits for each
    /// cell.
    pub(super) fn require_merges(cells: usize) -> Result<()> {
        memory::require(cells * (2 * L::BYTES_PER_EDIT + Forest::BYTES_PER_CELL))
    }
}

impl Sheet {
    /// Fails if [`Editor::fill_blanks`] would copy the old result of a stale formula.
    pub(crate) fn check_fills_no_stale_value(&self, range: Range, axis: Axis) -> Result<()> {
        for (first, _) in self.formulas().filter(|&(cell, _)| range.contains(cell)) {
            for cell in self.forest.members(first) {
                let next = axis.moved(cell, axis.of(cell) + 1);

                if let Some(cause) = self.stale_cause(cell)
                    && range.contains(next)
                    && self.content(next).is_none()
                {
                    bail!("{next} cannot be filled, because {first} is stale: it has {cause}");
                }
            }
        }
        Ok(())
    }
}

pub(super) fn for_each_cell(
    range: Range,
    mut action: impl FnMut(Cell) -> Result<()>,
) -> Result<()> {
    for (done, row) in range.rows().enumerate() {
        for cell in range.cells_in_row(row) {
            action(cell)?;
        }
        progress::report(done, range.height())?;
    }
    Ok(())
}
