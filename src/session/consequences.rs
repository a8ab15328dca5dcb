//! What follows from a command's edits, within the same step: formulas are recalculated.

use super::{Change, Replay, Session};
use crate::base::{Offset, Range, Result};
use crate::formula::{Place, translate};
use crate::sheet::{Content, Edit, Formula};

/// Something that the running command has done to a formula.
pub(crate) struct Consequence {
    pub(crate) place: Place,
    /// What the cell held before.
    pub(crate) old: Content,
    pub(crate) is_overwritten: bool,
}

impl Session {
    /// Gives each cell of a range a formula, which is written for its first cell.
    pub(crate) fn enter_formula(&mut self, range: Range, formula: &str) -> Result<()> {
        self.document.book.may_have_formulas = true;

        self.editor().enter_formulas(range, |cell| {
            translate(formula, Offset::between(range.first, cell)).into()
        })
    }

    /// Whether the running command has changed sheets that have formulas or came from a workbook.
    pub(crate) fn has_edited_a_workbook(&self) -> bool {
        let book = self.book();
        if !book.may_have_formulas && book.provenance.is_none() {
            return false;
        }

        let mut changes = self.past.open_since(0);
        changes.any(|change| {
            matches!(
                change,
                Change::Edit(..) | Change::RecordMove(_) | Change::InsertSheet { .. }
            )
        })
    }

    /// Lets the edits so far have their consequences.
    pub(crate) fn settle(&mut self) -> Result<()> {
        let edited = self.unsettled_edits();
        if edited.is_empty() {
            return Ok(());
        }

        let mut reached = Vec::new();
        if self.book().may_have_formulas {
            self.note_overwritten();
            reached = self.document.book.reached_by_edits(&edited)?;
            self.verify_before_edits(&reached, &edited)?;
        }

        self.follow_headers(&edited)?;
        self.recalculate(&reached)
    }

    pub(crate) fn take_consequences(&mut self) -> Vec<Consequence> {
        std::mem::take(&mut self.running.consequences)
    }

    pub(super) fn unsettled_edits(&self) -> Vec<Place> {
        let mut edited = Vec::new();

        for change in self.past.open_since(self.running.settled_changes) {
            if let Change::Edit(id, edit) = change {
                let sheet = self.book().position_of(*id);
                edited.extend(edit.cells().iter().map(|&cell| Place { sheet, cell }));
            }
        }
        edited
    }

    /// For the formulas whose place a plain value has taken.
    fn note_overwritten(&mut self) {
        let book = &self.document.book;

        for change in self.past.open_since(self.running.settled_changes) {
            if let Change::Edit(id, Edit::Content(cell, Some(old @ Content::Formula(_)))) = change {
                let sheet = book.position_of(*id);
                let now = book.tabs()[sheet].sheet.content(*cell);

                if now.is_some_and(|now| now.as_formula().is_none()) {
                    self.running.consequences.push(Consequence {
                        place: Place { sheet, cell: *cell },
                        old: old.clone(),
                        is_overwritten: true,
                    });
                }
            }
        }
    }

    /// A formula is only trusted if the engine gets its stored result from the inputs as they were.
    fn verify_before_edits(&mut self, reached: &[Place], edited: &[Place]) -> Result<()> {
        let book = self.book();
        if !reached
            .iter()
            .any(|&place| book.formula_in(place).is_some_and(Formula::awaits_verdict))
        {
            return Ok(());
        }

        // A formula that has moved was in one of the edited cells.
        let places = [reached, edited].concat();
        let settled = self.running.settled_changes;
        self.past
            .looking_back(settled, &mut self.document, |document| {
                document.book.verify(&places)
            })
    }

    pub(super) fn recalculate(&mut self, places: &[Place]) -> Result<()> {
        if !places.is_empty() {
            let recalculation = self.book().recalculate(places)?;
            if recalculation.is_volatile {
                self.restrict_replay(Replay::FromFiles);
            }

            for (place, formula) in recalculation.formulas {
                self.store_result(place, formula);
            }
        }

        self.running.settled_changes = self.past.open_changes();
        Ok(())
    }

    fn store_result(&mut self, place: Place, formula: Formula) {
        let tab = &self.document.book.tabs()[place.sheet];
        let id = tab.id;

        if let Some(old) = tab.sheet.content(place.cell) {
            self.running.consequences.push(Consequence {
                place,
                old: old.clone(),
                is_overwritten: false,
            });
        }
        self.editor_of(id)
            .set_content(place.cell, Some(formula.into()));
    }
}
