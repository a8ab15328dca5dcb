//! Inserting and deleting rows and columns, and filling the new ones.

use super::Session;
use crate::base::{Axis, Renumbering, Result, RowSet, Shift, interrupt};
use crate::formula::{Location, Move, Place, translate};

impl Session {
    /// Inserts or deletes rows or columns of the current sheet.
    pub(crate) fn shift(&mut self, shift: Shift) -> Result<()> {
        self.editor().blank_deleted_cells(shift)?;

        self.restructure(&self.shift_move(shift, None), |session| {
            session.editor().shift(shift, None)
        })
    }

    /// Deletes scattered rows of the current sheet.
    pub(crate) fn remove_rows(&mut self, rows: &RowSet) -> Result<()> {
        self.editor()
            .blank_cells_lost_by(&Renumbering::Remove(rows.clone()))?;

        let step = Move::RemoveRows {
            sheet: self.book().current().name.to_string(),
            rows: rows.clone(),
        };
        self.restructure(&step, |session| session.editor().remove_rows(rows))
    }

    /// Inserts rows or columns with the styles, merges, formulas and rules of the line `model`.
    pub(crate) fn insert_like(&mut self, shift: Shift, model: u32) -> Result<()> {
        let step = self.shift_move(shift, Some(model));
        let mut pattern = self.sheet().line_pattern(shift.axis, model);

        // A copied formula is trusted as far as its original is.
        let sheet = self.book().current_position();
        let cells = pattern.formulas.iter().map(|&(cell, _)| cell);
        let originals: Vec<Place> = cells.map(|cell| Place { sheet, cell }).collect();
        self.book().verify(&originals)?;

        // Each copy keeps the distances to its neighbours, so only the references with a `$` follow
        // the insertion.
        for (cell, formula) in &mut pattern.formulas {
            let location = Location::in_cell(&self.book().current().name, *cell);
            if let Some(text) = step.rewrite_fixed(&formula.text, location) {
                *formula = formula.with_text(text);
            }
        }

        self.restructure(&step, |session| session.editor().shift(shift, Some(model)))?;
        self.editor()
            .repeat_pattern(&pattern, shift.lines(), translate)
    }

    fn shift_move(&self, shift: Shift, like: Option<u32>) -> Move {
        Move::Shift {
            sheet: self.book().current().name.to_string(),
            shift,
            like,
        }
    }

    /// Gives the empty cells of rows that have just been inserted into a table object the formulas
    /// of its calculated columns.
    pub(crate) fn fill_calculated_columns(&mut self, insertion: Shift) -> Result<()> {
        if insertion.axis == Axis::Column {
            return Ok(());
        }

        let book = self.book();
        let mut formulas = Vec::new();
        for table in book.definitions().tables_on(&book.current().name) {
            for row in insertion.lines() {
                interrupt::check()?;
                formulas.extend(table.calculated_cells(row));
            }
        }

        for (cell, formula) in formulas {
            if self.sheet().size().contains(cell) && !self.sheet().is_used(cell) {
                self.document.book.may_have_formulas = true;
                self.editor().set_content(cell, Some(formula.into()));
            }
        }
        Ok(())
    }
}
