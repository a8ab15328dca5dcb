//! Makes references follow the changes to a workbook's structure: inserting, deleting, moving and
//! renaming.

use super::{Change, Consequence, Effect, Session};
use crate::base::{Cell, Result, interrupt};
use crate::book::SheetId;
use crate::formula::{ErrorCode, Location, Move, Place};
use crate::sheet::Formula;

impl Session {
    pub(crate) fn rename_sheet(&mut self, name: &str) -> Result<()> {
        let tab = self.book().current();
        let change = Change::RenameSheet(tab.id, name.into());
        let step = Move::RenameSheet {
            sheet: tab.name.to_string(),
            name: name.to_owned(),
        };

        self.restructure(self.current_position(), &step, |session| {
            session.apply(change);
            Ok(())
        })
    }

    /// Deletes the current sheet, which must not be the only sheet.
    pub(crate) fn delete_sheet(&mut self) -> Result<()> {
        let book = self.book();
        let position = book.current_position();
        let name_at = |position: usize| match book.tabs().get(position) {
            Some(tab) => tab.name.to_string(),
            None => String::new(),
        };

        let change = Change::RemoveSheet(book.current().id);
        let step = Move::DeleteSheet {
            sheet: name_at(position),
            before: name_at(position.wrapping_sub(1)),
            after: name_at(position + 1),
        };

        self.restructure(position, &step, |session| {
            session.apply(change);
            Ok(())
        })
    }

    /// Makes every reference follow a move. `act` makes the move itself on this sheet.
    pub(super) fn restructure(
        &mut self,
        sheet: usize,
        step: &Move,
        act: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        // If two sheets' names differ only in letter case, references always mean the first of
        // them.
        let book = self.book();
        if !book.has_references()
            || book.position_referred_to(&book.tabs()[sheet].name) != Some(sheet)
        {
            return act(self);
        }

        self.recalculate()?;

        let mut reached = self.document.book.reached_by_move(step, sheet)?;
        self.book().verify(&reached)?;

        for loss in self.book().definitions().losses(step) {
            self.follow(&loss)?;
        }
        self.follow(step)?;
        act(self)?;

        if matches!(
            step,
            Move::Shift { .. } | Move::RemoveRows { .. } | Move::Block { .. }
        ) {
            let cells: Vec<Cell> = self.sheet(sheet).formulas().map(|(cell, _)| cell).collect();
            self.editor(sheet).clear_orphans(cells);
        }

        reached.retain_mut(|place| relocate(place, step, sheet));
        self.running
            .consequences
            .retain_mut(|consequence| relocate(&mut consequence.place, step, sheet));
        self.schedule(reached);
        Ok(())
    }

    /// Rewrites every formula, rule and link that the move affects, and records the move for the references that
    /// only the source has.
    pub(super) fn follow(&mut self, step: &Move) -> Result<()> {
        let mut rewritten: Vec<(SheetId, Cell, Formula)> = Vec::new();
        let mut broken = Vec::new();
        for (sheet, tab) in self.book().tabs().iter().enumerate() {
            for (cell, formula) in tab.sheet.formulas() {
                interrupt::check()?;
                let table = self.book().definitions().table_at(&tab.name, cell);
                let location = Location {
                    table: table.map_or("", |table| &table.name),
                    ..Location::in_cell(&tab.name, cell)
                };

                if let Some(text) = step.rewrite(&formula.text, location) {
                    if count_of_lost_references(&text) > count_of_lost_references(&formula.text) {
                        broken.push(Consequence {
                            place: Place { sheet, cell },
                            old: formula.clone().into(),
                            effect: Effect::LostReference,
                        });
                    }
                    rewritten.push((tab.id, cell, formula.with_text(text)));
                }
            }
        }

        self.running.consequences.extend(broken);
        for (id, cell, formula) in rewritten {
            self.editor_of(id).set_content(cell, Some(formula.into()));
        }
        self.move_annotations(step)?;
        self.apply(Change::RecordMove(Some(Box::new(step.clone()))));
        Ok(())
    }
}

fn count_of_lost_references(formula: &str) -> usize {
    formula.matches(ErrorCode::Ref.text()).count()
}

/// Updates a place after a move on the sheet `sheet`. Returns false if the place no longer exists.
fn relocate(place: &mut Place, step: &Move, sheet: usize) -> bool {
    match step {
        Move::Shift { sheet: name, .. }
        | Move::RemoveRows { sheet: name, .. }
        | Move::Block { sheet: name, .. }
            if place.sheet == sheet =>
        {
            match step.cell_after(place.cell, name) {
                Some(cell) => place.cell = cell,
                None => return false,
            }
        }
        Move::DeleteSheet { .. } if place.sheet == sheet => return false,
        Move::DeleteSheet { .. } if place.sheet > sheet => place.sheet -= 1,
        _ => {}
    }
    true
}
