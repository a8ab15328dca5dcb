//! What follows from a command's edits, within the same step: formulas are recalculated.

use super::{Change, Replay, Session};
use crate::base::{Range, Result, interrupt};
use crate::formula::{Place, TypedFormula};
use crate::sheet::{Content, Edit, Formula};

/// Something that the running command has done to a formula.
pub(crate) struct Consequence {
    pub(crate) place: Place,
    /// What the cell held before.
    pub(crate) old: Content,
    pub(crate) is_overwritten: bool,
}

impl Session {
    /// Gives each cell of a range a formula that has been typed for the range's first cell.
    pub(crate) fn enter_formula(&mut self, range: Range, typed: &TypedFormula) -> Result<()> {
        self.document.book.may_have_formulas = true;

        let targets = self.editor().formula_targets(range)?;
        let scope = self.book().scope();
        let mut formulas = Vec::with_capacity(targets.len());
        for cell in targets {
            interrupt::check()?;
            formulas.push((cell, typed.for_cell(cell, &scope)));
        }
        drop(scope);

        let mut editor = self.editor();
        for (cell, formula) in formulas {
            interrupt::check()?;
            editor.enter_formula(cell, formula);
        }
        Ok(())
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
        if self.book().may_have_formulas {
            self.clear_orphans_of_edits();
        }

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
        self.recalculate(reached)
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

    /// Empties the spilled cells whose formula an edit has replaced, and those that an edit has
    /// carried away from their formula.
    fn clear_orphans_of_edits(&mut self) {
        let mut blocks = Vec::new();

        for change in self.past.open_since(self.running.settled_changes) {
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

    /// For the formulas whose place a plain value has taken.
    fn note_overwritten(&mut self) {
        let book = &self.document.book;

        for change in self.past.open_since(self.running.settled_changes) {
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

    /// Calculates these formulas, and then the readers of any cells that spills have filled.
    pub(super) fn recalculate(&mut self, mut places: Vec<Place>) -> Result<()> {
        let mut round = 0;

        while !places.is_empty() {
            let recalculation = self.book().recalculate(&places, round)?;
            if recalculation.is_volatile {
                self.restrict_replay(Replay::FromFiles);
            }

            // A formula that no earlier round has reached still has its old inputs here.
            places = self.document.book.reached_by_spills(&recalculation)?;
            self.book().verify(&places)?;

            for (place, formula) in recalculation.cells {
                self.store_result(place, formula)?;
            }
            round += 1;
        }

        self.running.settled_changes = self.past.open_changes();
        Ok(())
    }

    fn store_result(&mut self, place: Place, formula: Option<Formula>) -> Result<()> {
        let tab = &self.document.book.tabs()[place.sheet];
        let id = tab.id;

        if let Some(old) = tab.sheet.content(place.cell) {
            self.running.consequences.push(Consequence {
                place,
                old: old.clone(),
                is_overwritten: false,
            });
        }
        self.editor_of(id).store_result(place.cell, formula)
    }
}
