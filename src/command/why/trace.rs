//! Follows a cell's group and value back through the history.

use foldhash::{HashMap, HashSet};

use crate::base::phrase::{counted, excerpt};
use crate::base::{Cell, Result, Shift, interrupt};
use crate::book::{Book, SheetId};
use crate::command::{formula_shown_in, words};
use crate::session::{Change, Rewind};
use crate::sheet::{Edit, Sheet, Text};

/// What is still to be explained, in the addresses of the moment to which it has gone back.
pub(super) struct Trace {
    sheet: SheetId,
    cell: Option<Cell>,
    /// Those of the cell's group, as far back as each has not been unmerged.
    members: HashSet<Cell>,
    /// A cell that has the value from which the cell's came.
    holder: Option<Cell>,
}

/// What a step did to the traced sheet.
#[derive(Default)]
struct StepChanges {
    edited: Vec<Cell>,
    /// It moves the cells back.
    shift: Option<Shift>,
    makes_sheet: bool,
}

/// A cell's group at one moment.
#[derive(PartialEq)]
struct State {
    /// Its formula, or else its value.
    entry: Option<Text>,
    size: usize,
}

impl Trace {
    pub(super) fn new(book: &Book, cell: Cell) -> Self {
        let tab = book.current();

        Self {
            sheet: tab.id,
            cell: Some(cell),
            members: tab.sheet.group(cell).cells.into_iter().collect(),
            holder: Some(cell),
        }
    }

    /// Whether the value's origin has not been found.
    pub(super) fn is_open(&self) -> bool {
        self.holder.is_some()
    }

    /// The steps that matter and their effects, oldest first.
    pub(super) fn follow(&mut self, past: &mut Rewind) -> Result<Vec<[String; 2]>> {
        let mut rows = Vec::new();

        while let Some((_, line)) = past.step()
            && (self.holder.is_some() || !self.members.is_empty())
        {
            interrupt::check()?;
            let line = line.trim().to_owned();

            if let Some(effect) = self.go_back(past, is_replace(&line)) {
                rows.push([line, effect]);
            }
        }

        rows.reverse();
        Ok(rows)
    }

    /// Goes back over one step, and returns its effect if it matters.
    fn go_back(&mut self, past: &mut Rewind, is_replace: bool) -> Option<String> {
        let changes = self.changes(past);
        let sheet = self.sheet_in(past.book());

        if changes.makes_sheet {
            self.members.clear();
            let cell = self.holder.take().or(self.cell)?;
            return Some(State::of(sheet, cell).describe(cell));
        }
        if let Some(shift) = changes.shift {
            past.back();
            return self.move_back(shift);
        }

        let touched = changes
            .edited
            .iter()
            .copied()
            .filter(|cell| self.members.contains(cell));
        let after: HashMap<Cell, State> = touched
            .chain(self.holder)
            .map(|cell| (cell, State::of(sheet, cell)))
            .collect();
        past.back();

        let sheet = self.sheet_in(past.book());
        let regrouped = self.follow_members(sheet, &after);
        let revalued = self.follow_value(sheet, &after, &changes, is_replace);
        revalued
            .or(regrouped)
            .map(|cell| after[&cell].describe(cell))
    }

    /// Returns a member that the step merged, or the cell itself if it unmerged that.
    fn follow_members(&mut self, before: &Sheet, after: &HashMap<Cell, State>) -> Option<Cell> {
        let mut witnesses = Vec::new();

        for (&cell, state) in after {
            let old_size = before.group_size(cell);
            let was_merged = old_size < state.size && self.members.contains(&cell);
            let was_unmerged = old_size > state.size && self.members.remove(&cell);

            if was_merged || (was_unmerged && Some(cell) == self.cell) {
                witnesses.push(cell);
            }
        }
        witnesses.into_iter().min()
    }

    /// Returns the holder if the step changed it, and finds the holder before.
    fn follow_value(
        &mut self,
        before: &Sheet,
        after: &HashMap<Cell, State>,
        changes: &StepChanges,
        is_replace: bool,
    ) -> Option<Cell> {
        let holder = self.holder?;
        let new = &after[&holder];
        let old = State::of(before, holder);
        if old == *new || (old.entry.is_none() && new.entry.is_none()) {
            return None;
        }

        // A replace needs the old value explained too. Any other new value may have come from
        // another cell that the step touched.
        if old.entry != new.entry && !is_replace {
            let mut sources = changes.edited.iter().copied();
            self.holder =
                sources.find(|&cell| new.entry.is_some() && entry(before, cell) == new.entry);
        }
        Some(holder)
    }

    fn move_back(&mut self, shift: Shift) -> Option<String> {
        let after = self.holder.or(self.cell);

        self.members = self
            .members
            .iter()
            .filter_map(|&cell| shift.map(cell))
            .collect();
        self.holder = self.holder.and_then(|cell| shift.map(cell));
        self.cell = self.cell.and_then(|cell| shift.map(cell));

        let after = after?;
        match shift.map(after) {
            Some(before) if before == after => None,
            Some(before) => Some(format!("{before} becomes {after}")),
            None => Some(format!("{after} is new")),
        }
    }

    fn changes(&self, past: &Rewind) -> StepChanges {
        let mut changes = StepChanges::default();

        for change in past.changes() {
            match change {
                Change::Edit(id, _) | Change::RemoveSheet(id) if *id != self.sheet => {}
                Change::Edit(_, Edit::Shift(shift)) => changes.shift = Some(*shift),
                Change::Edit(_, edit) => changes.edited.extend(edit.cells()),
                Change::RemoveSheet(_) | Change::ReplaceBook(_) => changes.makes_sheet = true,
                _ => {}
            }
        }
        changes
    }

    fn sheet_in<'a>(&self, book: &'a Book) -> &'a Sheet {
        &book.tabs()[book.position_of(self.sheet)].sheet
    }
}

impl State {
    fn of(sheet: &Sheet, cell: Cell) -> Self {
        Self {
            entry: entry(sheet, cell),
            size: sheet.group_size(cell),
        }
    }

    fn describe(&self, cell: Cell) -> String {
        let subject = match self.size {
            1 => cell.to_string(),
            size => format!("{cell}'s group of {}", counted(size, "cell")),
        };

        match &self.entry {
            Some(entry) => format!("{subject} holds {}", excerpt(entry)),
            None => format!("{subject} is empty"),
        }
    }
}

fn entry(sheet: &Sheet, cell: Cell) -> Option<Text> {
    match formula_shown_in(sheet, cell) {
        Some(formula) => Some(formula.into()),
        None => sheet.text(cell),
    }
}

fn is_replace(line: &str) -> bool {
    let (words, _) = words::split_leniently(line);
    matches!(&words[..], [name, _, _] if name.text.eq_ignore_ascii_case("UPDATE"))
}
