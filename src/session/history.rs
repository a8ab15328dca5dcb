//! A stack of steps within a budget. The past is one and the future another; undo and redo both
//! move a step from one to the other.

use std::ops::Range;
use std::{iter, mem};

use super::Change;
use super::chunked_stack::ChunkedStack;
use crate::base::Cell;
use crate::book::Document;

/// A generation is full at either of these.
const GENERATION_STEPS: usize = 10_000;
const GENERATION_BYTES: usize = 32 << 20;

/// Names the state after a step. Later steps have larger ones, and the start is 0.
pub(crate) type Revision = u64;

/// What it takes to make a step again, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Replay {
    FromLine,
    /// Its line, and the files that this names or the clock.
    FromFiles,
    /// It used something that cannot be read again, such as standard input.
    Impossible,
}

/// A command that changed something.
pub(crate) struct Step {
    pub(crate) revision: Revision,
    /// That of the last step, up to this one, which changed the sheets.
    pub(super) book_revision: Revision,
    pub(crate) replay: Replay,
    /// Of the sheet on which the command was given.
    pub(crate) sheet_position: usize,
    /// Of the sheet that was current afterwards.
    pub(crate) final_position: usize,
    pub(super) change_count: usize,
}

/// The steps are in two generations. Once the newer is full, the older is dropped. So a step of
/// any size outlives many small ones.
#[derive(Default)]
pub(super) struct History {
    older: Generation,
    newer: Generation,
    /// How many of the newest changes belong to no step yet.
    open_changes: usize,
    /// The revision of the last step that was dropped.
    floor: Revision,
}

/// Its steps share one list of changes and one text, so that none needs an allocation of its own.
#[derive(Default)]
struct Generation {
    steps: Vec<HeldStep>,
    changes: ChunkedStack<Change>,
    lines: String,
    /// Of the changes.
    bytes: usize,
}

struct HeldStep {
    step: Step,
    /// Its part of the generation's lines.
    line: Range<usize>,
}

impl History {
    /// Adds a change to the step that is being made.
    pub(super) fn push(&mut self, inverse: Change) {
        self.open_changes += 1;
        self.newer.bytes += inverse.bytes();
        self.newer.changes.push(inverse);
    }

    pub(super) fn open_changes(&self) -> usize {
        self.open_changes
    }

    /// The inverses of the step that is being made, but for the first so many.
    pub(super) fn open_since(&self, skipped: usize) -> impl Iterator<Item = &Change> {
        let count = self.open_changes - skipped;
        self.newer.changes.newest_first().take(count)
    }

    /// Lends `look` the document as it was after the first so many changes of that step.
    pub(super) fn looking_back<T>(
        &mut self,
        kept: usize,
        document: &mut Document,
        look: impl FnOnce(&Document) -> T,
    ) -> T {
        debug_assert!(
            kept <= self.open_changes,
            "only the open step can be looked behind"
        );

        let mut undone = Vec::new();
        self.newer
            .unwind(self.open_changes - kept, document, |change| {
                undone.push(change)
            });
        self.open_changes = kept;

        let seen = look(document);
        while let Some(change) = undone.pop() {
            self.push(change.apply(document));
        }
        seen
    }

    /// Ends the step that is being made.
    pub(super) fn close(&mut self, step: Step, line: &str) {
        let start = self.newer.lines.len();
        self.newer.lines.push_str(line);
        let line = start..self.newer.lines.len();

        self.newer.steps.push(HeldStep { step, line });
        self.open_changes = 0;
    }

    /// Takes back the step that is being made.
    pub(super) fn roll_back(&mut self, document: &mut Document) {
        let count = mem::take(&mut self.open_changes);
        self.newer.unwind(count, document, drop);
    }

    /// Applies the newest step, if there is one, and gives its inverse to `other`.
    pub(super) fn move_step(&mut self, other: &mut Self, document: &mut Document) {
        debug_assert_eq!(
            (self.open_changes, other.open_changes),
            (0, 0),
            "a step is still open"
        );

        let generation = if self.newer.steps.is_empty() {
            &mut self.older
        } else {
            &mut self.newer
        };
        let Some(HeldStep { step, line }) = generation.steps.pop() else {
            return;
        };

        generation.unwind(step.change_count, document, |inverse| other.push(inverse));
        other.close(step, &generation.lines[line.clone()]);
        generation.lines.truncate(line.start);
    }

    pub(super) fn is_full(&self) -> bool {
        let bytes = self.newer.bytes + self.newer.lines.len();
        self.newer.steps.len() >= GENERATION_STEPS || bytes > GENERATION_BYTES
    }

    /// Those to which undo can no longer go back after [`Self::drop_older`].
    pub(super) fn revisions_to_drop(&self) -> Range<Revision> {
        match self.older.newest() {
            Some(step) => self.floor..step.revision,
            None => self.floor..self.floor,
        }
    }

    pub(super) fn drop_older(&mut self) {
        self.floor = self.revisions_to_drop().end;
        self.older.clear();
        mem::swap(&mut self.older, &mut self.newer);
    }

    /// Each with its line, oldest first.
    pub(super) fn steps(&self) -> impl DoubleEndedIterator<Item = (&Step, &str)> {
        self.older.steps().chain(self.newer.steps())
    }

    pub(super) fn newest(&self) -> Option<&Step> {
        self.newer.newest().or_else(|| self.older.newest())
    }

    /// The changes that undo the newest step, in their order. No step may be in the making.
    pub(super) fn newest_changes(&self) -> impl Iterator<Item = &Change> {
        debug_assert_eq!(self.open_changes, 0, "a step is still open");

        let all = self
            .newer
            .changes
            .newest_first()
            .chain(self.older.changes.newest_first());
        all.take(self.newest().map_or(0, |step| step.change_count))
    }

    /// A cell that the step last given to it edited, if that edited any.
    pub(super) fn last_cell(&self) -> Option<Cell> {
        match self.newest_changes().next()? {
            Change::Edit(_, edit) => edit.cells().first().copied(),
            _ => None,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.older.steps.len() + self.newer.steps.len()
    }

    pub(super) fn floor(&self) -> Revision {
        self.floor
    }
}

impl Generation {
    fn steps(&self) -> impl DoubleEndedIterator<Item = (&Step, &str)> {
        let steps = self.steps.iter();
        steps.map(|held| (&held.step, &self.lines[held.line.clone()]))
    }

    fn newest(&self) -> Option<&Step> {
        self.steps.last().map(|held| &held.step)
    }

    /// Applies the last changes, the newest first, and hands on their inverses.
    fn unwind(&mut self, count: usize, document: &mut Document, mut keep: impl FnMut(Change)) {
        for change in iter::from_fn(|| self.changes.pop()).take(count) {
            self.bytes = self.bytes.saturating_sub(change.bytes());
            keep(change.apply(document));
        }
    }

    fn clear(&mut self) {
        self.steps.clear();
        self.changes.clear();
        self.lines.clear();
        self.bytes = 0;
    }
}
