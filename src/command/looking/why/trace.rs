//! Follows a cell's group and value back through the history.

use foldhash::{HashMap, HashSet};

use crate::base::phrase::{counted, excerpt};
use crate::base::{Cell, Naming, Renumbering, Result, interrupt};
use crate::book::{Book, SheetId};
use crate::command::{formula_shown_in, parsing::words};
use crate::formula::Place;
use crate::session::{Change, Rewind};
use crate::sheet::{Edit, Sheet, Text};

/// Holds what still has to be explained. Its addresses are those of the moment that the trace has
/// gone back to.
pub(super) struct Trace {
    sheet: SheetId,
    cell: Option<Cell>,
    /// The members of the cell's group whose merging has not been explained yet.
    members: HashSet<Cell>,
    /// The cell that held the traced value at this moment, or `None` once the value's origin is
    /// found.
    holder: Option<Cell>,
    naming: Naming,
}

/// The changes that one step made to the traced sheet.
#[derive(Default)]
struct StepChanges {
    edited: Vec<Cell>,
    /// Moves the cells back to where they were before the step.
    shift: Option<Renumbering>,
    makes_sheet: bool,
}

/// The state of a cell's group at one moment.
#[derive(PartialEq)]
struct State {
    /// The group's formula, or its value if it has no formula.
    entry: Option<Text>,
    size: usize,
}

impl Trace {
    pub(super) fn new(book: &Book, Place { sheet, cell }: Place, naming: Naming) -> Self {
        let tab = &book.tabs()[sheet];

        Self {
            sheet: tab.id,
            cell: Some(cell),
            members: tab.sheet.group(cell).cells.into_iter().collect(),
            holder: Some(cell),
            naming,
        }
    }

    /// Returns whether the value's origin has not been found yet.
    pub(super) fn is_open(&self) -> bool {
        self.holder.is_some()
    }

    /// Returns the steps that affected the cell, each with its effect. The oldest step comes first.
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

    /// Goes back over one step, and returns the step's effect if it affected the cell.
    fn go_back(&mut self, past: &mut Rewind, is_replace: bool) -> Option<String> {
        let changes = self.changes(past);
        let sheet = self.sheet_in(past.book());

        if changes.makes_sheet {
            self.members.clear();
            let cell = self.holder.take().or(self.cell)?;
            return Some(State::of(sheet, cell).describe(self.naming.cell(cell)));
        }
        if let Some(shift) = changes.shift {
            past.back();
            return self.go_back_over_shift(&shift);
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
            .map(|cell| after[&cell].describe(self.naming.cell(cell)))
    }

    /// Returns a member that the step merged into the group, or the cell itself if the step
    /// unmerged it.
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

    /// Returns the holder of the value if the step changed that cell. Also finds the cell that held
    /// the value before the step.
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

        // After a replacement, the old value needs an explanation too. Any other new value may have
        // come from another cell that the step touched.
        if old.entry != new.entry && !is_replace {
            let mut sources = changes.edited.iter().copied();
            self.holder =
                sources.find(|&cell| new.entry.is_some() && entry(before, cell) == new.entry);
        }
        Some(holder)
    }

    /// Goes back over an insertion or a deletion, and says how that step moved the traced cell.
    /// `undoing_shift` maps the addresses after the step to the addresses before it.
    fn go_back_over_shift(&mut self, undoing_shift: &Renumbering) -> Option<String> {
        let address_before = |cell: Cell| undoing_shift.map(cell);
        let traced_cell = self.holder.or(self.cell);

        // A cell that the step inserted has no earlier address, so its trace ends here.
        self.members = self.members.drain().filter_map(address_before).collect();
        self.holder = self.holder.and_then(address_before);
        self.cell = self.cell.and_then(address_before);

        let after = traced_cell?;
        let name = self.naming.cell(after);
        match address_before(after) {
            Some(before) if before == after => None,
            Some(before) => Some(format!("{} becomes {name}", self.naming.cell(before))),
            None => Some(format!("{name} is new")),
        }
    }

    fn changes(&self, past: &Rewind) -> StepChanges {
        let mut changes = StepChanges::default();

        for change in past.changes() {
            match change {
                Change::Edit(id, _) | Change::RemoveSheet(id) if *id != self.sheet => {}
                Change::Edit(_, Edit::Renumber(shift)) => changes.shift = Some(shift.clone()),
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

    fn describe(&self, cell: String) -> String {
        let subject = match self.size {
            1 => cell,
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

/// Returns whether a command makes a cell's new value from its old value.
fn is_replace(line: &str) -> bool {
    let (words, _) = words::split_leniently(line);

    match &words[..] {
        [name, _, _] if name.text.eq_ignore_ascii_case("UPDATE") => true,
        [name, ..] => [":format", ":apply", ":replace"]
            .iter()
            .any(|command| name.text.eq_ignore_ascii_case(command)),
        [] => false,
    }
}
