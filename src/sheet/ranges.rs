//! Operations on whole ranges. They stop at Ctrl-C, and leave rolling back to whoever keeps the log.

use super::texts::NO_TEXT;
use super::{Axis, Cell, Log, NodeId, Range, Sheet, Text};
use crate::base::phrase::counted;
use crate::base::progress;
use crate::base::{Error, Result};

fn for_each_cell(range: Range, mut action: impl FnMut(Cell)) -> Result<()> {
    for (done, row) in range.rows().enumerate() {
        range
            .columns()
            .for_each(|column| action(Cell::new(row, column)));
        progress::report(done, range.height())?;
    }
    Ok(())
}

impl Sheet {
    pub(crate) fn set_range(&mut self, range: Range, text: &str, log: &mut impl Log) -> Result<()> {
        if !text.is_empty() {
            self.make_room(range, 1, log)?;
        }
        let text = self.texts.intern(text);
        for_each_cell(range, |cell| self.set_interned(cell, text, log))
    }

    /// Merges the first cell with each other one, and tells `discard` of each text that this loses.
    pub(crate) fn merge_range(
        &mut self,
        range: Range,
        log: &mut impl Log,
        mut discard: impl FnMut(Cell, Text),
    ) -> Result<()> {
        self.make_room(range, 2, log)?;
        for_each_cell(range, |cell| {
            if let Some(text) = self.merge(range.first, cell, log) {
                discard(cell, text);
            }
        })
    }

    /// Unmerges each cell, and counts the groups that this dissolves.
    pub(crate) fn unmerge_range(&mut self, range: Range, log: &mut impl Log) -> Result<usize> {
        self.for_each_merged(range, |sheet, cell| sheet.unmerge(cell, log))
    }

    /// Dissolves each group that has a cell here into copies of its value, and counts the groups.
    pub(crate) fn fill(&mut self, range: Range, log: &mut impl Log) -> Result<usize> {
        self.for_each_merged(range, |sheet, cell| {
            let root = sheet.root_at(cell);
            sheet.dissolve(root, log, |sheet, member, log| {
                sheet.copy_value(root, member, log)
            });
        })
    }

    /// Merges each cell with the next one along `axis` that holds the same value, and counts the merges.
    pub(crate) fn merge_equal(
        &mut self,
        range: Range,
        axis: Axis,
        log: &mut impl Log,
    ) -> Result<usize> {
        let mut merges = 0;
        for_each_cell(range, |cell| {
            let next = axis.moved(cell, axis.of(cell) + 1);
            if range.contains(next)
                && self.are_apart_but_equal(self.root_at(cell), self.root_at(next))
            {
                self.merge(cell, next, log);
                merges += 1;
            }
        })?;
        Ok(merges)
    }

    /// A short line can ask for gigabytes. Where they cannot be had, that is an error and not the end.
    fn make_room(&mut self, range: Range, edits_per_cell: usize, log: &mut impl Log) -> Result<()> {
        let cells = range.height() * range.width();
        let reserved = log
            .try_reserve(cells * edits_per_cell)
            .and_then(|()| self.nodes.try_reserve(cells));
        reserved.map_err(|_| {
            Error::new(format_args!(
                "there is not enough memory for the {} of {range}",
                counted(cells, "cell")
            ))
        })
    }

    fn are_apart_but_equal(&self, a: NodeId, b: NodeId) -> bool {
        let stored = |root| {
            (
                self.node(root).text,
                self.typed(root)
                    .map(|typed| (typed.number, typed.format.kind)),
            )
        };
        a != b && self.node(a).text != NO_TEXT && stored(a) == stored(b)
    }

    fn for_each_merged(
        &mut self,
        range: Range,
        mut action: impl FnMut(&mut Self, Cell),
    ) -> Result<usize> {
        let mut count = 0;
        for_each_cell(range, |cell| {
            if self.group_id(cell).is_some() {
                action(self, cell);
                count += 1;
            }
        })?;
        Ok(count)
    }
}
