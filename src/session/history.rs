//! A stack of undoable steps. The past is one and the future another; undo and redo both move a
//! step from one to the other.

use std::collections::TryReserveError;
use std::mem;

use super::{Change, Contents, Travelled};
use crate::sheet::{Edit, Log};

/// A generation is full at either of these. The history is the last full one and the one after it.
const GENERATION_STEPS: usize = 10_000;
const GENERATION_BYTES: usize = 32 << 20;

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

/// A command that changed something.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub(crate) revision: Revision,
    pub(crate) origin: Origin,
    /// The position of the sheet on which the command was given.
    pub(crate) sheet_before: u32,
    /// That sheet's name, if the step before ended on another.
    pub(crate) switched_to: Option<&'a str>,
    pub(crate) line: &'a str,
}

/// A step as its generation keeps it.
#[derive(Clone, Copy)]
struct Record {
    revision: Revision,
    origin: Origin,
    sheet_before: u32,
    /// The sheet that must be current for its changes to apply.
    sheet_after: u32,
    changes: u32,
    name_bytes: u32,
    line_bytes: u32,
}

impl Record {
    /// Takes its texts off the end of `texts`.
    fn step<'a>(&self, texts: &mut &'a str) -> Step<'a> {
        let (rest, line) = texts.split_at(texts.len() - self.line_bytes as usize);
        let name;
        (*texts, name) = rest.split_at(rest.len() - self.name_bytes as usize);
        let Self {
            revision,
            origin,
            sheet_before,
            ..
        } = *self;
        Step {
            revision,
            origin,
            sheet_before,
            switched_to: Some(name).filter(|name| !name.is_empty()),
            line,
        }
    }
}

/// The changes and texts of its steps share two buffers, so a step allocates nothing.
#[derive(Default)]
struct Generation {
    steps: Vec<Record>,
    changes: Vec<Change>,
    texts: String,
    /// What the changes keep alive outside the buffers.
    heap_bytes: usize,
}

#[derive(Default)]
pub(super) struct Stack {
    older: Generation,
    newer: Generation,
    /// How many changes were pushed since the last step was closed.
    open_changes: u32,
    floor: Revision,
}

impl Log for Stack {
    #[inline(always)]
    fn record(&mut self, edit: impl FnOnce() -> Edit) {
        // With the room made first, the inverse need not wait on the stack.
        self.newer.changes.reserve(1);
        self.push(Change::Edit(edit()));
    }

    fn try_reserve(&mut self, edits: usize) -> Result<(), TryReserveError> {
        self.newer.changes.try_reserve(edits)
    }
}

impl Stack {
    #[inline(always)]
    pub(super) fn push(&mut self, inverse: Change) {
        self.open_changes += 1;
        self.newer.heap_bytes += inverse.heap_bytes();
        self.newer.changes.push(inverse);
    }

    #[inline]
    pub(super) fn has_open_changes(&self) -> bool {
        self.open_changes > 0
    }

    /// Makes the open changes a step, which ended with `sheet` current.
    #[inline(always)]
    pub(super) fn close(
        &mut self,
        Step {
            revision,
            origin,
            sheet_before,
            switched_to,
            line,
        }: Step,
        sheet: usize,
    ) {
        let (name_bytes, line_bytes) = (switched_to.map_or(0, str::len) as u32, line.len() as u32);
        let changes = mem::take(&mut self.open_changes);
        self.newer.steps.push(Record {
            revision,
            origin,
            sheet_before,
            sheet_after: sheet as u32,
            changes,
            name_bytes,
            line_bytes,
        });
        if let Some(name) = switched_to {
            self.newer.texts.push_str(name);
        }
        self.newer.texts.push_str(line);
    }

    /// Drops the older generation once the newer is full.
    #[inline(always)]
    pub(super) fn trim(&mut self) {
        if self.newer.steps.len() >= GENERATION_STEPS || self.newer.bytes() > GENERATION_BYTES {
            self.floor = self
                .older
                .steps
                .last()
                .map_or(self.floor, |step| step.revision);
            self.older.clear();
            mem::swap(&mut self.older, &mut self.newer);
        }
    }

    pub(super) fn roll_back(&mut self, contents: &mut Contents) {
        self.newer
            .unwind(mem::take(&mut self.open_changes), contents, drop);
    }

    /// Applies the newest step and gives its inverse to `other`.
    pub(super) fn move_step(
        &mut self,
        other: &mut Self,
        contents: &mut Contents,
    ) -> Option<Travelled> {
        let generation = if self.newer.steps.is_empty() {
            &mut self.older
        } else {
            &mut self.newer
        };
        let record = generation.steps.pop()?;
        contents.book.current = record.sheet_after as usize;
        generation.unwind(record.changes, contents, |inverse| other.push(inverse));
        let mut earlier = generation.texts.as_str();
        let step = record.step(&mut earlier);
        other.close(step, contents.book.current);
        let line = step.line.to_owned();
        generation.texts.truncate(earlier.len());
        let cell = match other.newer.changes.last() {
            Some(Change::Edit(edit)) => Some(contents.book.current().sheet.cell_of(edit)),
            _ => None,
        };
        Some(Travelled { line, cell })
    }

    pub(super) fn newest_first(&self) -> impl Iterator<Item = Step<'_>> {
        self.newer.newest_first().chain(self.older.newest_first())
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.older.steps.len() + self.newer.steps.len()
    }

    pub(super) fn floor(&self) -> Revision {
        self.floor
    }

    pub(super) fn revision(&self) -> Revision {
        self.newest().map_or(self.floor, |step| step.revision)
    }

    /// The sheet that was current after the newest step.
    #[inline]
    pub(super) fn last_sheet(&self) -> usize {
        self.newest().map_or(0, |step| step.sheet_after as usize)
    }

    #[inline]
    fn newest(&self) -> Option<&Record> {
        self.newer.steps.last().or_else(|| self.older.steps.last())
    }
}

impl Generation {
    #[inline]
    fn bytes(&self) -> usize {
        size_of_val(&*self.changes) + self.texts.len() + self.heap_bytes
    }

    /// Keeps the buffers for the next steps, unless one large step has swollen them.
    #[cold]
    fn clear(&mut self) {
        self.steps.clear();
        self.texts.clear();
        if self.heap_bytes == 0 {
            // They own nothing, and finding that out one by one would slow a long script.
            self.changes.drain(..).for_each(mem::forget);
        }
        self.changes.clear();
        self.changes
            .shrink_to(GENERATION_BYTES / size_of::<Change>());
        self.heap_bytes = 0;
    }

    fn unwind(&mut self, count: u32, contents: &mut Contents, mut keep: impl FnMut(Change)) {
        for change in self
            .changes
            .drain(self.changes.len() - count as usize..)
            .rev()
        {
            self.heap_bytes -= change.heap_bytes();
            keep(change.apply(contents));
        }
    }

    fn newest_first(&self) -> impl Iterator<Item = Step<'_>> {
        self.steps
            .iter()
            .rev()
            .scan(self.texts.as_str(), |texts, record| {
                Some(record.step(texts))
            })
    }
}
