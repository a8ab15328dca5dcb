//! Keeps the steps that can be undone, or those that can be redone.
//!
//! A step is a list of changes. Applying a change returns its inverse, so a history only stores the
//! inverses. Undoing a step applies its changes from the newest to the oldest, and that produces
//! the step that redoes it. So one type serves as both the past and the future, and both undo and
//! redo move a step from one history to the other.
//!
//! While a command runs, its changes are "open": they lie on top of the past but belong to no step
//! yet. Committing the command makes them a step, and rolling it back applies them at once.
//!
//! Memory is limited by keeping the steps in two generations. When the newer generation is full,
//! the older one is dropped. So the newest step is always kept, however large it is.

use std::ops::Range;
use std::{iter, mem};

use super::Change;
use super::chunked_stack::ChunkedStack;
use crate::base::Cell;
use crate::book::Document;

/// A generation is full when it reaches either of these two limits.
const GENERATION_STEPS: usize = 10_000;
const GENERATION_BYTES: usize = 32 << 20;

/// Identifies the state of the document after a step. Later steps have larger revisions, and the
/// first state is revision 0.
pub(crate) type Revision = u64;

/// Describes a command that changed something.
pub(crate) struct Step {
    pub(crate) revision: Revision,
    /// The revision of the last step that changed the sheets. That may be this step or an earlier
    /// one.
    pub(super) book_revision: Revision,
    pub(crate) replay: Replay,
    /// The position of the sheet on which the command ran.
    pub(crate) sheet_position: usize,
    /// The position of the sheet that was current after the command.
    pub(crate) final_position: usize,
    pub(super) change_count: usize,
}

/// Says how a script can repeat a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Replay {
    ByItsCommand,
    /// The command used something that cannot be read again, such as standard input.
    Impossible,
    /// The step replaced the sheets with an empty table, which is how every script starts anyway.
    AsNewStart,
}

impl Step {
    /// Returns false for a step that changed only the grid or the graph.
    pub(crate) fn changes_sheets(&self) -> bool {
        self.book_revision == self.revision
    }
}

#[derive(Default)]
pub(super) struct History {
    older: Generation,
    newer: Generation,
    /// Counts the newest changes that belong to no step yet.
    open_changes: usize,
    /// The revision of the last step that was dropped.
    oldest_revision: Revision,
}

/// The steps of a generation share one list of changes and one text, so no step needs an allocation
/// of its own.
#[derive(Default)]
struct Generation {
    steps: Vec<StoredStep>,
    changes: ChunkedStack<Change>,
    lines: String,
    /// The memory that the changes take.
    bytes: usize,
}

struct StoredStep {
    step: Step,
    /// Says where the step's command lies in the generation's `lines`.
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

    /// Returns the open changes, newest first, without the `skipped` oldest ones.
    pub(super) fn open_since(&self, skipped: usize) -> impl Iterator<Item = &Change> {
        let count = self.open_changes - skipped;
        self.newer.changes.newest_first().take(count)
    }

    /// Shows `look` the document as it was after the first `kept` open changes. The later changes
    /// are undone for the call, and redone after it.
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

    /// Makes the open changes a step.
    pub(super) fn close(&mut self, step: Step, line: &str) {
        let start = self.newer.lines.len();
        self.newer.lines.push_str(line);
        let line = start..self.newer.lines.len();

        self.newer.steps.push(StoredStep { step, line });
        self.open_changes = 0;
    }

    /// Undoes the open changes.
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
        let Some(StoredStep { step, line }) = generation.steps.pop() else {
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

    /// Returns the revisions that undo can no longer reach after [`Self::drop_older`].
    pub(super) fn revisions_to_drop(&self) -> Range<Revision> {
        match self.older.newest() {
            Some(step) => self.oldest_revision..step.revision,
            None => self.oldest_revision..self.oldest_revision,
        }
    }

    pub(super) fn drop_older(&mut self) {
        self.oldest_revision = self.revisions_to_drop().end;
        self.older.clear();
        mem::swap(&mut self.older, &mut self.newer);
    }

    /// Returns each step with its command, oldest first.
    pub(super) fn steps(&self) -> impl DoubleEndedIterator<Item = (&Step, &str)> {
        self.older.steps().chain(self.newer.steps())
    }

    pub(super) fn newest(&self) -> Option<&Step> {
        self.newer.newest().or_else(|| self.older.newest())
    }

    /// Returns the changes that undo the newest step, in the order in which they are applied. No
    /// step may be open.
    pub(super) fn newest_changes(&self) -> impl Iterator<Item = &Change> {
        self.changes_of_newest(1)
    }

    /// Works like [`Self::newest_changes`], for the newest `count` steps.
    pub(super) fn changes_of_newest(&self, count: usize) -> impl Iterator<Item = &Change> {
        debug_assert_eq!(self.open_changes, 0, "a step is still open");

        let steps = self.steps().rev().take(count);
        let change_count = steps.map(|(step, _)| step.change_count).sum();

        let all = self
            .newer
            .changes
            .newest_first()
            .chain(self.older.changes.newest_first());
        all.take(change_count)
    }

    /// Returns a cell that the newest step edited, if its last change was an edit of a cell.
    pub(super) fn last_cell(&self) -> Option<Cell> {
        match self.newest_changes().next()? {
            Change::Edit(_, edit) => edit.cells().first().copied(),
            _ => None,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.older.steps.len() + self.newer.steps.len()
    }

    pub(super) fn oldest_revision(&self) -> Revision {
        self.oldest_revision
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

    /// Applies the last `count` changes, newest first, and passes their inverses to `keep`.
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
