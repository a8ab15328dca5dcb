//! Holds the document that commands work on, together with the history of its changes.
//!
//! A command runs between [`Session::begin`] and [`Session::commit`]. It changes the document only
//! through the session, which keeps the inverse of each change. If the command fails,
//! [`Session::roll_back`] applies those inverses, so a failed command changes nothing.
//!
//! | File | Job |
//! |---|---|
//! | `change`, `history` | the changes, and the steps that undo and redo them |
//! | `annotations`, `blocks`, `insertion`, `references`, `sheet_copy`, `table_growth`, `tables`, `transfers` | the edits that formulas, rules and tables must follow |
//! | `recalculation` | brings the formulas up to date before a step is committed |
//! | `rewind`, `footprint`, `saved` | look at the past; say where steps have changed the document; know which state is in a file |

mod annotations;
mod blocks;
mod change;
mod chunked_stack;
mod footprint;
mod history;
mod insertion;
mod recalculation;
mod references;
mod rewind;
mod saved;
mod sheet_copy;
mod table_growth;
mod tables;
#[cfg(test)]
mod tests;
mod transfers;

pub(crate) use annotations::Carried;
pub(crate) use change::Change;
use history::History;
pub(crate) use history::{Replay, Revision, Step};
pub(crate) use recalculation::{Consequence, Effect};
pub(crate) use rewind::Rewind;

use crate::base::phrase::counted;
use crate::base::{Cell, Result, Size, bail};
use crate::book::{Book, Document, Loaded, SheetId, Tab};
use crate::formula::Place;
use crate::numbers::fields::Conventions;
use crate::route::{Graph, GraphEdit};
use crate::sheet::{Edit, Editor, Log, Sheet, Text};
use crate::walls::{Flips, Grid};

pub(crate) struct Session {
    document: Document,
    running: RunningCommand,
    past: History,
    future: History,
    /// The revision that the running command's changes will have.
    next_revision: Revision,
    /// The size that the first sheet had when the session began.
    first_size: Size,
}

/// Describes the running command. It becomes a step if the command changes anything.
struct RunningCommand {
    replay: Replay,
    sheet_position: usize,
    /// Counts the command's changes to the grid and the graph.
    map_changes: usize,
    /// Counts the changes that recalculation has already dealt with.
    followed_changes: usize,
    /// Holds the formulas that the next recalculation must calculate, whatever else is edited.
    scheduled: Vec<Place>,
    consequences: Vec<Consequence>,
}

/// Adds the inverses of one sheet's edits to the running command's changes.
pub(crate) struct SheetLog<'a> {
    sheet: SheetId,
    past: &'a mut History,
}

impl Log for SheetLog<'_> {
    const BYTES_PER_EDIT: usize = size_of::<Change>();

    fn record(&mut self, inverse: Edit) {
        self.past.push(Change::Edit(self.sheet, inverse));
    }
}

/// Describes a step that was undone or redone.
pub(crate) struct StepSummary {
    pub(crate) line: Text,
    /// A cell near which the step changed the sheets. It is `None` if the step left the sheets
    /// alone.
    pub(crate) cell: Option<Cell>,
}

impl StepSummary {
    fn of_newest(history: &History) -> Self {
        let (step, line) = newest(history);
        let mut cell = None;
        if step.changes_sheets() {
            cell = history.last_cell().or(Some(Cell::A1));
        }

        Self {
            line: line.into(),
            cell,
        }
    }
}

impl Session {
    pub(crate) fn new(document: Document) -> Self {
        Self {
            running: RunningCommand {
                replay: Replay::ByItsCommand,
                sheet_position: 0,
                map_changes: 0,
                followed_changes: 0,
                scheduled: Vec::new(),
                consequences: Vec::new(),
            },
            past: History::default(),
            future: History::default(),
            next_revision: 1,
            first_size: document.book.current().sheet.size(),
            document,
        }
    }

    pub(crate) fn document(&self) -> &Document {
        &self.document
    }

    pub(crate) fn into_document(self) -> Document {
        self.document
    }

    pub(crate) fn book(&self) -> &Book {
        &self.document.book
    }

    pub(crate) fn sheet(&self, position: usize) -> &Sheet {
        self.book().sheet(position)
    }

    /// Returns the sheet that the user is on.
    pub(crate) fn current_sheet(&self) -> &Sheet {
        &self.book().current().sheet
    }

    pub(crate) fn current_position(&self) -> usize {
        self.book().current_position()
    }

    fn sheet_name(&self, position: usize) -> String {
        self.book().tabs()[position].name.to_string()
    }

    /// Makes another sheet current. This does not change the document, so it is not an undo step.
    pub(crate) fn switch_to(&mut self, position: usize) {
        self.document.book.switch_to(position);
    }

    /// Starts a command, which ends with [`Self::commit`] or [`Self::roll_back`].
    pub(crate) fn begin(&mut self) {
        self.running.replay = Replay::ByItsCommand;
        self.running.sheet_position = self.book().current_position();
        self.running.map_changes = 0;
        self.running.followed_changes = 0;
        self.running.scheduled.clear();
        self.running.consequences.clear();
    }

    /// Notes that a script could not repeat the running command by its line.
    pub(crate) fn mark_replay(&mut self, replay: Replay) {
        self.running.replay = replay;
    }

    /// Edits a sheet as part of the running command.
    pub(crate) fn editor(&mut self, sheet: usize) -> Editor<'_, SheetLog<'_>> {
        self.editor_of(self.book().tabs()[sheet].id)
    }

    fn editor_of(&mut self, id: SheetId) -> Editor<'_, SheetLog<'_>> {
        let log = SheetLog {
            sheet: id,
            past: &mut self.past,
        };

        self.document.book.tab_mut(id).sheet.editor(log)
    }

    /// Makes a change that is not an edit of cells, as part of the running command.
    pub(crate) fn apply(&mut self, change: Change) {
        self.running.map_changes += usize::from(change.is_of_grid_or_graph());

        let inverse = change.apply(&mut self.document);
        self.past.push(inverse);
    }

    pub(crate) fn load_grid(&mut self, mut grid: Loaded<Grid>) {
        grid.loaded_at = self.next_revision;
        self.apply(Change::ReplaceGrid(Some(Box::new(grid))));
    }

    pub(crate) fn load_graph(&mut self, mut graph: Loaded<Graph>) {
        graph.loaded_at = self.next_revision;
        self.apply(Change::ReplaceGraph(Some(Box::new(graph))));
    }

    /// Flips cells of the grid, which must be loaded.
    pub(crate) fn edit_grid(&mut self, flips: Flips) {
        self.apply(Change::EditGrid(Box::new(flips), self.next_revision));
    }

    /// Changes an edge of the graph, which must be loaded.
    pub(crate) fn edit_graph(&mut self, edit: GraphEdit) {
        self.apply(Change::EditGraph(Box::new(edit), self.next_revision));
    }

    /// Adds a sheet at the end and switches to it.
    pub(crate) fn add_sheet(&mut self, name: &str, sheet: Sheet) -> Result<()> {
        self.recalculate()?;

        // A formula such as `INDIRECT("New!A1")` may have been waiting for this sheet.
        let mut reached = Vec::new();
        if self.book().may_have_formulas {
            reached = self.document.book.reached_by_edits(&[])?;
            self.book().verify(&reached)?;
        }

        let position = self.book().tabs().len();
        let tab = Box::new(self.document.book.new_tab(name, sheet));
        self.apply(Change::InsertSheet { position, tab });
        self.schedule(reached);
        Ok(())
    }

    /// Reads the ambiguous texts of a book that has just been opened with the conventions that the
    /// user has stated. These are edits, so the formulas that were waiting for them are calculated.
    pub(crate) fn adopt_conventions(&mut self, stated: Conventions) -> Result<()> {
        if stated == Conventions::UNKNOWN {
            return Ok(());
        }

        // The next recalculation must not look back to before the book was opened.
        self.recalculate()?;

        for id in Vec::from_iter(self.book().tabs().iter().map(|tab| tab.id)) {
            let sheet = &mut self.document.book.tab_mut(id).sheet;
            sheet.conventions = stated.or(sheet.conventions);

            let cells = sheet.ambiguous_cells().collect();
            self.editor_of(id).read_as_fields(cells, |_| stated)?;
        }
        Ok(())
    }

    /// Returns whether the running command has added, renamed or deleted a sheet.
    pub(crate) fn has_changed_sheet_list(&self) -> bool {
        self.past.open_since(0).any(|change| {
            matches!(
                change,
                Change::InsertSheet { .. } | Change::RemoveSheet(_) | Change::RenameSheet(..)
            )
        })
    }

    /// Returns the protected sheets that the running command has edited.
    pub(crate) fn edited_protected_sheets(&self) -> impl Iterator<Item = &Tab> {
        let protected = self.book().tabs().iter().filter(|tab| tab.is_protected);

        protected.filter(|tab| {
            let mut changes = self.past.open_since(0);
            changes.any(|change| matches!(change, Change::Edit(id, _) if *id == tab.id))
        })
    }

    pub(crate) fn has_uncommitted_changes(&self) -> bool {
        self.past.open_changes() > 0
    }

    /// Recalculates, and makes the running command's changes one undo step if there are any. If
    /// recalculation fails, the changes are rolled back.
    pub(crate) fn commit(&mut self, line: &str) -> Result<()> {
        if !self.has_uncommitted_changes() {
            return Ok(());
        }
        if let Err(error) = self.recalculate() {
            self.roll_back();
            return Err(error);
        }

        let step = Step {
            revision: self.next_revision,
            book_revision: self.book_revision(),
            replay: self.running.replay,
            sheet_position: self.running.sheet_position,
            final_position: self.book().current_position(),
            change_count: self.past.open_changes(),
        };
        self.past.close(step, line);

        self.next_revision += 1;
        if self.future.len() > 0 {
            self.future = History::default();
        }
        if self.past.is_full() {
            self.drop_older_steps();
        }
        Ok(())
    }

    #[cold]
    fn drop_older_steps(&mut self) {
        self.keep_baseline(self.past.revisions_to_drop());
        self.past.drop_older();
    }

    /// Takes back the running command's changes.
    pub(crate) fn roll_back(&mut self) {
        if !self.has_uncommitted_changes() {
            return;
        }

        self.past.roll_back(&mut self.document);
        self.switch_to(self.running.sheet_position);

        // The revision that this command would have had may already be marked as saved.
        self.next_revision += 1;
    }

    /// Undoes `count` steps, and describes the last step that was undone. `count` must be at least
    /// 1.
    pub(crate) fn undo(&mut self, count: usize) -> Result<StepSummary> {
        check_enough_steps(self.past.len(), count, "undo")?;

        for _ in 0..count {
            self.keep_baseline_past_undo();
            self.past.move_step(&mut self.future, &mut self.document);

            let (step, _) = newest(&self.future);
            self.document.book.switch_to(step.sheet_position);
        }
        Ok(StepSummary::of_newest(&self.future))
    }

    /// Redoes `count` steps, and describes the last step that was redone. `count` must be at least
    /// 1.
    pub(crate) fn redo(&mut self, count: usize) -> Result<StepSummary> {
        check_enough_steps(self.future.len(), count, "redo")?;

        for _ in 0..count {
            self.future.move_step(&mut self.past, &mut self.document);

            let (step, _) = newest(&self.past);
            self.document.book.switch_to(step.final_position);
        }
        Ok(StepSummary::of_newest(&self.past))
    }

    /// Returns the steps that can still be undone, each with its command, oldest first.
    pub(crate) fn steps(&self) -> impl DoubleEndedIterator<Item = (&Step, &str)> {
        self.past.steps()
    }

    /// Returns the oldest revision that undo can reach. It is 0 unless old steps have been dropped.
    pub(crate) fn oldest_revision(&self) -> Revision {
        self.past.oldest_revision()
    }

    pub(crate) fn revision(&self) -> Revision {
        match self.past.newest() {
            Some(step) => step.revision,
            None => self.past.oldest_revision(),
        }
    }

    /// Returns the revision that the document will have when the running command is committed.
    pub(crate) fn coming_revision(&self) -> Revision {
        if self.has_uncommitted_changes() {
            self.next_revision
        } else {
            self.revision()
        }
    }
}

fn newest(history: &History) -> (&Step, &str) {
    history
        .steps()
        .next_back()
        .expect("a step has just been moved here")
}

fn check_enough_steps(held: usize, wanted: usize, verb: &str) -> Result<()> {
    match held {
        _ if held >= wanted => Ok(()),
        0 => bail!("there is nothing to {verb}"),
        1 => bail!("there is only 1 step to {verb}"),
        _ => bail!("there are only {} to {verb}", counted(held, "step")),
    }
}
