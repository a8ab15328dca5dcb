//! Recalculates the formulas that a command's edits reach, within the command's own undo step.
//!
//! [`Session::recalculate`] is the only entry, and committing a step always calls it. So no
//! command can leave a total out of date. A command only calls it earlier if it needs the results,
//! and a second call without new edits does nothing.
//!
//! The edited cells are read from the open undo step. A change that edits no cell, such as an
//! insertion, names the formulas that it reaches through [`Session::schedule`] instead.

use std::mem;

use super::{Change, Session};
use crate::base::{Axis, Result};
use crate::formula::Place;
use crate::sheet::{Content, Edit, Formula, Sheet, format_of};

/// Records what the running command has done to a formula.
pub(crate) struct Consequence {
    pub(crate) place: Place,
    /// What the cell held before.
    pub(crate) old: Content,
    pub(crate) effect: Effect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    Recalculated,
    /// A plain value has replaced the formula.
    Overwritten,
    /// One of the formula's references has become `#REF!`.
    LostReference,
}

impl Session {
    /// Returns whether the running command has changed sheets that have formulas or came from a
    /// workbook.
    pub(crate) fn has_edited_a_workbook(&self) -> bool {
        let book = self.book();
        if !book.may_have_formulas && book.provenance.is_none() {
            return false;
        }

        let mut changes = self.past.open_since(0);
        changes.any(|change| {
            matches!(
                change,
                Change::Edit(..)
                    | Change::RecordMove(_)
                    | Change::InsertSheet { .. }
                    | Change::RemoveSheet(_)
            )
        })
    }

    /// Brings every formula, and the columns of every table, up to date with the edits so far.
    #[inline]
    pub(crate) fn recalculate(&mut self) -> Result<()> {
        if self.book().has_unread_formulas {
            self.outdate_unread_results();
        }
        if self.book().has_references() {
            self.follow_new_edits()?;
        }
        Ok(())
    }

    /// Makes the results of unread formulas stale, if their inputs may have changed.
    fn outdate_unread_results(&mut self) {
        let tabs = self.book().tabs();
        let balances = tabs.iter().map(|tab| tab.sheet.balance_of_inputs());
        if balances.fold(0, u64::wrapping_add) == 0 {
            return;
        }

        let with_results = tabs.iter().filter(|tab| tab.sheet.has_unread_results());
        for id in Vec::from_iter(with_results.map(|tab| tab.id)) {
            self.document.book.may_have_formulas = true;
            self.editor_of(id).outdate_unread_results();
        }
    }

    fn follow_new_edits(&mut self) -> Result<()> {
        if self.book().may_have_formulas {
            self.clear_orphans_of_edits();
        }

        let edited = self.new_edits();
        let mut reached = mem::take(&mut self.running.scheduled);
        if self.book().may_have_formulas && !edited.is_empty() {
            self.note_overwritten();
            let reached_by_edits = self.document.book.reached_by_edits(&edited)?;
            self.verify_before_edits(&reached_by_edits, &edited)?;
            reached.extend(reached_by_edits);
        }
        self.follow_headers(&edited)?;

        reached.sort_unstable();
        reached.dedup();
        self.calculate(reached)?;
        self.running.followed_changes = self.past.open_changes();
        Ok(())
    }

    /// Has these formulas calculated by the next recalculation. They must have been verified, and
    /// they must be all that the changes since the last recalculation reach.
    pub(super) fn schedule(&mut self, reached: Vec<Place>) {
        self.running.scheduled = reached;
        self.running.followed_changes = self.past.open_changes();
    }

    /// Recalculates, and returns the first formula that the running command has removed, made stale
    /// or given another result. The command must not have moved any cell.
    pub(crate) fn first_changed_formula(&mut self) -> Result<Option<Place>> {
        self.recalculate()?;
        let book = self.book();

        let changed = self.past.open_since(0).filter_map(|change| {
            let Change::Edit(id, Edit::Content(cell, Some(Content::Formula(old)))) = change else {
                return None;
            };
            let place = Place {
                sheet: book.position_of(*id),
                cell: *cell,
            };

            let has_changed = book
                .formula_in(place)
                .is_none_or(|new| !new.has_result_of(old));
            has_changed.then_some(place)
        });
        Ok(changed.min())
    }

    pub(crate) fn take_consequences(&mut self) -> Vec<Consequence> {
        mem::take(&mut self.running.consequences)
    }

    /// Returns the cells that have been edited since the last recalculation.
    pub(super) fn new_edits(&self) -> Vec<Place> {
        let mut edited = Vec::new();

        for change in self.past.open_since(self.running.followed_changes) {
            if let Change::Edit(id, edit) = change {
                let sheet = self.book().position_of(*id);
                let cells = &self.book().tabs()[sheet].sheet;
                let place_of = |cell| Place { sheet, cell };

                if let Edit::Hidden(old) = edit {
                    // `SUBTOTAL` leaves out hidden rows, so hiding a row is an edit of its cells.
                    for row in old.rows_that_differ_from(cells.hidden()) {
                        edited.extend(
                            cells
                                .used_cells_in(Axis::Row.lines(row..=row))
                                .map(place_of),
                        );
                    }
                } else if !changes_only_look(edit, cells) {
                    edited.extend(edit.cells().iter().copied().map(place_of));
                }
            }
        }
        edited
    }

    /// Empties the spilled cells whose formula an edit has replaced, and those that an edit has
    /// carried away from their formula.
    fn clear_orphans_of_edits(&mut self) {
        let mut blocks = Vec::new();

        for change in self.past.open_since(self.running.followed_changes) {
            if let Change::Edit(id, Edit::Content(cell, old)) = change {
                let sheet = &self.book().tabs()[self.book().position_of(*id)].sheet;
                let formulas = [
                    old.as_ref().and_then(Content::as_formula),
                    sheet.formula_in(*cell),
                ];

                let spilling = formulas
                    .into_iter()
                    .flatten()
                    .filter(|formula| formula.role.spills());
                blocks.extend(spilling.map(|formula| (*id, formula.block(*cell))));
            }
        }

        for (id, block) in blocks {
            self.editor_of(id).clear_orphans(block.cells());
        }
    }

    /// Records each formula that an edit has replaced with a plain value.
    fn note_overwritten(&mut self) {
        let book = &self.document.book;

        for change in self.past.open_since(self.running.followed_changes) {
            if let Change::Edit(id, Edit::Content(cell, Some(old @ Content::Formula(_)))) = change {
                let sheet = book.position_of(*id);
                let now = book.tabs()[sheet].sheet.content(*cell);

                let was_spilled = old
                    .as_formula()
                    .is_some_and(|old| old.role.spills() && old.role.is_part());

                if !was_spilled && now.is_some_and(|now| now.as_formula().is_none()) {
                    self.running.consequences.push(Consequence {
                        place: Place { sheet, cell: *cell },
                        old: old.clone(),
                        effect: Effect::Overwritten,
                    });
                }
            }
        }
    }

    /// Checks the reached formulas against their stored results. A stored result belongs to the old
    /// inputs, so the new edits are undone for the check.
    fn verify_before_edits(&mut self, reached: &[Place], edited: &[Place]) -> Result<()> {
        let book = self.book();
        if !reached
            .iter()
            .any(|&place| book.formula_in(place).is_some_and(Formula::is_unverified))
        {
            return Ok(());
        }

        // A formula that has moved was in one of the edited cells before, so those cells are
        // checked too.
        let places = [reached, edited].concat();
        let followed = self.running.followed_changes;
        self.past
            .looking_back(followed, &mut self.document, |document| {
                document.book.verify(&places)
            })
    }

    /// Calculates these formulas, and then the formulas that read any cells that spills have
    /// filled.
    fn calculate(&mut self, mut places: Vec<Place>) -> Result<()> {
        let mut round = 0;

        while !places.is_empty() {
            let recalculation = self.book().recalculate(&places, round)?;

            // A formula that no earlier round has reached still has its old inputs here.
            places = self.document.book.reached_by_spills(&recalculation)?;
            self.book().verify(&places)?;

            for (place, formula) in recalculation.cells {
                self.store_result(place, formula)?;
            }
            round += 1;
        }
        Ok(())
    }

    fn store_result(&mut self, place: Place, formula: Option<Formula>) -> Result<()> {
        let tab = &self.document.book.tabs()[place.sheet];
        let id = tab.id;

        if let Some(old) = tab.sheet.content(place.cell) {
            self.running.consequences.push(Consequence {
                place,
                old: old.clone(),
                effect: Effect::Recalculated,
            });
        }
        self.editor_of(id).store_result(place.cell, formula)
    }
}

/// Returns whether an edit cannot affect any formula. A style only matters for a text, whose number
/// format decides whether the text counts as a number. `inverse` holds the cell's old style.
fn changes_only_look(inverse: &Edit, sheet: &Sheet) -> bool {
    let Edit::Style(cell, old_style) = inverse else {
        return false;
    };
    if !sheet.size().contains(*cell) {
        return true;
    }

    let old_format = format_of(old_style.as_ref().or(sheet.line_styles().at(*cell)));
    let holds_text = matches!(sheet.content(*cell), Some(Content::Text(_)));
    !holds_text || old_format.code() == format_of(sheet.style(*cell)).code()
}
