//! The steps that can be undone, within a budget.

use std::mem;

use super::Change;
use crate::base::Cell;
use crate::book::Document;
use crate::sheet::Text;

/// A generation is full at either of these.
const GENERATION_STEPS: usize = 10_000;
const GENERATION_BYTES: usize = 32 << 20;

/// Names the state after a step. Later steps have larger ones, and the start is 0.
pub(crate) type Revision = u64;

/// What it takes to make a step again, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Replay {
    FromLine,
    /// Its line and the files that this names.
    FromFiles,
    /// It used something that cannot be read again, such as standard input.
    Impossible,
}

/// A command that changed something.
pub(crate) struct Step {
    pub(crate) revision: Revision,
    pub(crate) line: Text,
    pub(crate) replay: Replay,
    /// Of the sheet on which the command was given.
    pub(crate) sheet_position: usize,
    /// That sheet's name, if the step before ended on another.
    pub(crate) switched_to: Option<Text>,
    /// Of the sheet that was current afterwards.
    pub(super) final_position: usize,
    /// Applied from the last to the first, these undo the step, or redo it if it is undone.
    pub(super) changes: Vec<Change>,
}

impl Step {
    /// Undoes the step, or redoes it if it is undone.
    pub(super) fn toggle(&mut self, document: &mut Document) {
        self.changes.reverse();

        // Collecting reuses the memory, which matters when a step has millions of changes.
        let changes = mem::take(&mut self.changes).into_iter();
        self.changes = changes.map(|change| change.apply(document)).collect();
    }

    /// A cell that it changed, if it edited any.
    pub(crate) fn cell(&self) -> Option<Cell> {
        match self.changes.last()? {
            Change::Edit(_, edit) => edit.cell(),
            _ => None,
        }
    }

    fn bytes(&self) -> usize {
        let changes: usize = self.changes.iter().map(Change::bytes).sum();
        changes + self.line.len()
    }
}

/// The steps in effect, in two generations. Once the newer is full, the older is dropped. So a
/// step of any size outlives many small ones.
#[derive(Default)]
pub(super) struct History {
    older: Vec<Step>,
    newer: Vec<Step>,
    newer_bytes: usize,
    /// The revision of the last step that was dropped.
    floor: Revision,
}

impl History {
    pub(super) fn push(&mut self, step: Step) {
        self.newer_bytes += step.bytes();
        self.newer.push(step);
    }

    pub(super) fn pop(&mut self) -> Option<Step> {
        let Some(step) = self.newer.pop() else {
            return self.older.pop();
        };

        self.newer_bytes = self.newer_bytes.saturating_sub(step.bytes());
        Some(step)
    }

    /// Drops the older generation if the newer is full.
    pub(super) fn trim(&mut self) {
        if self.newer.len() < GENERATION_STEPS && self.newer_bytes <= GENERATION_BYTES {
            return;
        }

        if let Some(last_dropped) = self.older.last() {
            self.floor = last_dropped.revision;
        }
        self.older.clear();
        mem::swap(&mut self.older, &mut self.newer);
        self.newer_bytes = 0;
    }

    /// Oldest first.
    pub(super) fn steps(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.older.iter().chain(&self.newer)
    }

    pub(super) fn newest(&self) -> Option<&Step> {
        self.steps().next_back()
    }

    pub(super) fn len(&self) -> usize {
        self.older.len() + self.newer.len()
    }

    pub(super) fn floor(&self) -> Revision {
        self.floor
    }
}
