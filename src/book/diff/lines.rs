//! Decides which rows and columns of two versions of a sheet correspond to each other.

use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use foldhash::fast::FixedState;

use super::align::{Keys, Link, align, twins};
use crate::base::{Axis, Cell, Renumbering, Result, interrupt};
use crate::sheet::Sheet;

/// Describes how the rows, or the columns, of two versions correspond. Lines count from 1.
#[derive(Default)]
pub(crate) struct Lines {
    /// Holds the old and the new number of each line that both versions have, in order. Both
    /// versions are blank beyond the last of these lines.
    pub(crate) kept: Vec<(u32, u32)>,
    pub(super) deleted: Vec<u32>,
    pub(super) inserted: Vec<u32>,
}

/// A cell with the hash of its text.
type Entry = (Cell, u64);

/// Says which old row and column each line of a sheet came from, even after a sort.
pub(crate) struct Traces {
    /// The old number of each new row whose values occur exactly once in each version.
    pub(crate) twins: Vec<Option<u32>>,
    /// The alignment is only meant for the rows that have no twin.
    pub(crate) rows: Lines,
    pub(crate) columns: Lines,
}

pub(crate) fn trace_lines(old: &Sheet, new: &Sheet) -> Result<Traces> {
    let versions = Versions::of(old, new)?;
    let columns = versions.align_columns()?;
    let (mut old_rows, mut new_rows) = versions.row_keys(&columns);
    let twins = twins(&old_rows, &new_rows);

    // Rows that have changed their order would only mislead the alignment, and make it slow.
    if !twins.iter().flatten().is_sorted() {
        for (new_row, twin) in twins.iter().enumerate() {
            if let Some(old_row) = *twin {
                old_rows[old_row].clear();
                new_rows[new_row].clear();
            }
        }
    }

    Ok(Traces {
        twins: twins
            .into_iter()
            .map(|twin| Some(twin? as u32 + 1))
            .collect(),
        rows: Lines::of(align(&old_rows, &new_rows)?, old, new, Axis::Row),
        columns,
    })
}

/// Returns the alignment of the rows, and then that of the columns. `undoing` lists the known
/// insertions and deletions that lead from the new sheet back to the old one. An axis on which
/// there were none is aligned by its values.
pub(super) fn align_with_history(
    old: &Sheet,
    new: &Sheet,
    undoing: &[Renumbering],
) -> Result<[Lines; 2]> {
    let known = |axis| Lines::from_history(old, new, axis, undoing);
    let versions = Versions::of(old, new)?;

    let columns = match known(Axis::Column) {
        Some(columns) => columns,
        None => versions.align_columns()?,
    };
    if let Some(rows) = known(Axis::Row) {
        return Ok([rows, columns]);
    }

    let (old_rows, new_rows) = versions.row_keys(&columns);
    let rows = Lines::of(align(&old_rows, &new_rows)?, old, new, Axis::Row);
    Ok([rows, columns])
}

struct Versions<'a> {
    old: &'a Sheet,
    new: &'a Sheet,
    old_entries: Vec<Entry>,
    new_entries: Vec<Entry>,
}

impl<'a> Versions<'a> {
    fn of(old: &'a Sheet, new: &'a Sheet) -> Result<Self> {
        let (old_entries, new_entries) = rayon::join(|| entries(old), || entries(new));

        Ok(Self {
            old,
            new,
            old_entries: old_entries?,
            new_entries: new_entries?,
        })
    }

    /// Columns are compared by their values alone, so it does not matter how the rows have moved.
    fn align_columns(&self) -> Result<Lines> {
        let by_value = |&(cell, hash): &Entry| (cell.column, hash);
        let (old_columns, new_columns) = rayon::join(
            || {
                keys(
                    self.old,
                    Axis::Column,
                    self.old_entries.iter().map(by_value),
                )
            },
            || {
                keys(
                    self.new,
                    Axis::Column,
                    self.new_entries.iter().map(by_value),
                )
            },
        );

        let links = align(&old_columns, &new_columns)?;
        Ok(Lines::of(links, self.old, self.new, Axis::Column))
    }

    /// Returns the keys of the old rows and of the new rows, in the columns that both versions have.
    fn row_keys(&self, columns: &Lines) -> (Vec<Keys>, Vec<Keys>) {
        let in_column = |cell: Cell, hash: u64, column: u32| {
            (cell.row, FixedState::default().hash_one((hash, column)))
        };
        let old_kept = self.old_entries.iter().filter_map(|&(cell, hash)| {
            Some(in_column(cell, hash, columns.new_number(cell.column)?))
        });
        let new_kept = self
            .new_entries
            .iter()
            .filter(|(cell, _)| !columns.is_inserted(cell.column));
        let new_kept = new_kept.map(|&(cell, hash)| in_column(cell, hash, cell.column));

        rayon::join(
            || keys(self.old, Axis::Row, old_kept),
            || keys(self.new, Axis::Row, new_kept),
        )
    }
}

fn entries(sheet: &Sheet) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();

    for cell in sheet.find(|_| true) {
        interrupt::check()?;
        entries.push((cell, FixedState::default().hash_one(sheet.text(cell))));
    }
    Ok(entries)
}

/// Returns the keys of each line, up to the last line that is used.
fn keys(sheet: &Sheet, axis: Axis, hashes: impl Iterator<Item = (u32, u64)>) -> Vec<Keys> {
    let count = sheet.far_corner().map_or(0, |corner| axis.of(corner));
    let mut lines = vec![Keys::new(); count as usize];

    for (line, hash) in hashes {
        lines[line as usize - 1].push(hash);
    }
    for line in &mut lines {
        line.sort_unstable();
    }
    lines
}

impl Lines {
    /// Returns `None` if the known insertions and deletions have moved no line that is in use.
    fn from_history(old: &Sheet, new: &Sheet, axis: Axis, undoing: &[Renumbering]) -> Option<Self> {
        let steps: Vec<&Renumbering> = undoing.iter().filter(|step| step.axis() == axis).collect();
        if steps.is_empty() {
            return None;
        }

        let last_used_line = |sheet: &Sheet| sheet.far_corner().map_or(0, |corner| axis.of(corner));
        let old_end = last_used_line(old);
        let new_end = last_used_line(new);

        let mut lines = Self::default();
        let mut last_old = 0;
        let mut line = 0;
        while line < new_end || last_old < old_end {
            line += 1;

            let origin = steps
                .iter()
                .try_fold(line, |line, step| step.map_line(line));
            match origin {
                Some(old_line) => {
                    lines.deleted.extend(last_old + 1..old_line);
                    lines.kept.push((old_line, line));
                    last_old = old_line;
                }
                None => lines.inserted.push(line),
            }
        }

        // Blank lines after the last used line make no difference.
        lines.deleted.retain(|&line| line <= old_end);
        lines.inserted.retain(|&line| line <= new_end);
        (!lines.are_unmoved()).then_some(lines)
    }

    /// Lines without a partner at the end count as filled in or cleared. They only count as
    /// inserted or deleted if the sheet's size has changed by their number.
    fn of(links: Vec<Link>, old: &Sheet, new: &Sheet, axis: Axis) -> Self {
        let length = |sheet: &Sheet| axis.of(sheet.size().last_cell()) as usize;
        let first_left_over = links
            .iter()
            .rposition(Link::is_both)
            .map_or(0, |last| last + 1);

        let count = links.len();
        let mut lines = Self::default();
        let mut last_old = 0;
        let mut last_new = 0;
        for (position, link) in links.into_iter().enumerate() {
            let old_length = length(old) + lines.inserted.len();
            let new_length = length(new) + lines.deleted.len();
            let remaining = count - position;
            let is_left_over = position >= first_left_over;

            match link {
                Link::Left(_) if !is_left_over || old_length == new_length + remaining => {
                    last_old += 1;
                    lines.deleted.push(last_old);
                }
                Link::Right(_) if !is_left_over || new_length == old_length + remaining => {
                    last_new += 1;
                    lines.inserted.push(last_new);
                }
                _ => {
                    last_old += 1;
                    last_new += 1;
                    lines.kept.push((last_old, last_new));
                }
            }
        }
        lines
    }

    /// Returns `None` for a deleted line.
    pub(super) fn new_number(&self, old: u32) -> Option<u32> {
        let position = self.kept.binary_search_by_key(&old, |&(old, _)| old).ok()?;
        let (_, new) = self.kept[position];
        Some(new)
    }

    /// Returns the new numbers of the lines that a reference names, or `None` if all are deleted. As
    /// in a formula, a run that reaches the edge of the sheet keeps reaching it.
    pub(super) fn new_run(
        &self,
        axis: Axis,
        old: RangeInclusive<u32>,
    ) -> Option<RangeInclusive<u32>> {
        let edge = axis.of(Cell::LAST);
        if old == (1..=edge) {
            return Some(old);
        }

        let new_number = |line: u32| {
            if line as usize <= self.kept.len() + self.deleted.len() {
                return self.new_number(line);
            }
            Some(edge.min(line + self.inserted.len() as u32 - self.deleted.len() as u32))
        };
        let first = old.clone().find_map(new_number)?;
        let last = if *old.end() == edge {
            edge
        } else {
            old.rev().find_map(new_number)?
        };
        Some(first..=last)
    }

    /// Returns `None` for an inserted line.
    pub(crate) fn old_number(&self, new: u32) -> Option<u32> {
        let aligned_count = (self.kept.len() + self.inserted.len()) as u32;
        if new > aligned_count {
            return Some(new - self.inserted.len() as u32 + self.deleted.len() as u32);
        }

        let position = self.kept.binary_search_by_key(&new, |&(_, new)| new).ok()?;
        let (old, _) = self.kept[position];
        Some(old)
    }

    pub(super) fn is_inserted(&self, new: u32) -> bool {
        self.inserted.binary_search(&new).is_ok()
    }

    pub(super) fn are_unmoved(&self) -> bool {
        self.deleted.is_empty() && self.inserted.is_empty()
    }
}
