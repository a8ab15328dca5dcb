//! A stack of undoable steps. The past is one and the future another; undo and redo both move a
//! step from one to the other.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Change, Contents, Travelled};
use crate::sheet::{Edit, Log};

const MOST_STEPS: usize = 20_000;
/// For all steps but the newest, which is always kept.
const BUDGET_BYTES: usize = 64 << 20;

/// Names the state after a step. Later steps have larger ones, and the start is 0.
pub(crate) type Revision = u64;

/// What it takes to make a step again, from the least to the most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    /// Only its line.
    #[default]
    Line,
    /// Its line and the files that this names.
    File,
    /// Something that cannot be read again, such as standard input.
    Fleeting,
}

#[derive(Default)]
pub(crate) struct Step {
    pub(crate) revision: Revision,
    pub(crate) origin: Origin,
    /// The position of the sheet on which the command was given.
    pub(crate) sheet_before: u32,
    /// That sheet's name, if the step before ended on another.
    pub(crate) switched_to: Option<Arc<str>>,
    pub(super) extent: Extent,
}

/// Where a step lies in its stack.
#[derive(Default)]
pub(super) struct Extent {
    /// The sheet that must be current for its changes to apply.
    sheet: u32,
    line_bytes: u32,
    changes: usize,
    cost: usize,
}

/// The changes and lines of all steps share two queues, so a step allocates nothing.
#[derive(Default)]
pub(super) struct Stack {
    steps: VecDeque<Step>,
    changes: VecDeque<Change>,
    lines: VecDeque<u8>,
    /// The changes pushed since the last step was closed.
    open: Extent,
    cost: usize,
    floor: Revision,
}

impl Log for Stack {
    #[inline]
    fn record(&mut self, inverse: Edit) {
        self.push(Change::Edit(inverse));
    }
}

impl Stack {
    #[inline]
    pub(super) fn push(&mut self, inverse: Change) {
        self.open.changes += 1;
        self.open.cost += inverse.cost();
        self.changes.push_back(inverse);
    }

    #[inline]
    pub(super) fn has_open_changes(&self) -> bool {
        self.open.changes > 0
    }

    /// Makes the open changes a step, which ended with `sheet` current.
    #[inline]
    pub(super) fn close(&mut self, step: Step, line: &[u8], sheet: usize) {
        let Extent { changes, cost, .. } = std::mem::take(&mut self.open);
        let extent =
            Extent { sheet: sheet as u32, line_bytes: line.len() as u32, changes, cost: cost + line.len() };
        self.cost += extent.cost;
        self.lines.extend(line);
        self.steps.push_back(Step { extent, ..step });
    }

    /// Drops the oldest steps that are over the budget.
    #[inline]
    pub(super) fn trim(&mut self) {
        let newest = self.steps.back().map_or(0, |step| step.extent.cost);
        while (self.steps.len() > MOST_STEPS || self.cost - newest > BUDGET_BYTES)
            && let Some(Step { revision, extent, .. }) = self.steps.pop_front()
        {
            for _ in 0..extent.changes {
                self.changes.pop_front();
            }
            self.lines.drain(..extent.line_bytes as usize);
            self.cost -= extent.cost;
            self.floor = revision;
        }
    }

    pub(super) fn roll_back(&mut self, contents: &mut Contents) {
        let open = std::mem::take(&mut self.open);
        self.unwind(open.changes, contents, drop);
    }

    /// Applies the newest step and gives its inverse to `other`.
    pub(super) fn move_step(&mut self, other: &mut Self, contents: &mut Contents) -> Option<Travelled> {
        let step = self.steps.pop_back()?;
        self.cost -= step.extent.cost;
        contents.book.current = step.extent.sheet as usize;
        self.unwind(step.extent.changes, contents, |inverse| other.push(inverse));
        let line: Vec<u8> = self.lines.drain(self.lines.len() - step.extent.line_bytes as usize..).collect();
        other.close(step, &line, contents.book.current);
        let cell = match other.changes.back() {
            Some(Change::Edit(edit)) => Some(contents.book.current().sheet.cell_of(edit)),
            _ => None,
        };
        Some(Travelled { line: String::from_utf8(line).ok()?, cell })
    }

    fn unwind(&mut self, count: usize, contents: &mut Contents, keep: impl FnMut(Change)) {
        self.changes
            .drain(self.changes.len() - count..)
            .rev()
            .map(|change| change.apply(contents))
            .for_each(keep);
    }

    pub(super) fn newest_first(&self) -> impl Iterator<Item = (&Step, String)> {
        self.steps.iter().rev().scan(self.lines.len(), |end, step| {
            let start = *end - step.extent.line_bytes as usize;
            let line: Vec<u8> = self.lines.range(start..*end).copied().collect();
            *end = start;
            Some((step, String::from_utf8(line).ok()?))
        })
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.steps.len()
    }

    pub(super) fn floor(&self) -> Revision {
        self.floor
    }

    pub(super) fn revision(&self) -> Revision {
        self.steps.back().map_or(self.floor, |step| step.revision)
    }

    /// The sheet that was current after the newest step.
    #[inline]
    pub(super) fn last_sheet(&self) -> usize {
        self.steps.back().map_or(0, |step| step.extent.sheet as usize)
    }
}
