//! Inserting and deleting rows and columns, and filling the new ones.

use super::Session;
use crate::base::{Axis, Renumbering, Result, RowSet, Shift, interrupt};
use crate::formula::{Location, Move, Place, translate};

impl Session {
    /// Inserts or deletes rows or columns.
    pub(crate) fn shift(&mut self, sheet: usize, shift: Shift) -> Result<()> {
        self.editor(sheet).blank_deleted_cells(shift)?;

        self.restructure(sheet, &self.shift_move(sheet, shift, None), |session| {
            session.editor(sheet).shift(shift, None)
        })
    }

    /// Deletes scattered rows.
    pub(crate) fn remove_rows(&mut self, sheet: usize, rows: &RowSet) -> Result<()> {
        self.editor(sheet)
            .blank_cells_lost_by(&Renumbering::Remove(rows.clone()))?;

        let step = Move::RemoveRows {
            sheet: self.sheet_name(sheet),
            rows: rows.clone(),
        };
        self.restructure(sheet, &step, |session| {
            session.editor(sheet).remove_rows(rows)
        })
    }

    /// Inserts rows or columns with the styles, merges, formulas and rules of the line `model`.
    pub(crate) fn insert_like(&mut self, sheet: usize, shift: Shift, model: u32) -> Result<()> {
        let step = self.shift_move(sheet, shift, Some(model));
        let mut pattern = self.sheet(sheet).line_pattern(shift.axis, model);

        // A copied formula is trusted as far as its original is.
        let cells = pattern.formulas.iter().map(|&(cell, _)| cell);
        let originals: Vec<Place> = cells.map(|cell| Place { sheet, cell }).collect();
        self.book().verify(&originals)?;

        // Each copy keeps the distances to its neighbours, so only the references with a `$` follow
        // the insertion.
        for (cell, formula) in &mut pattern.formulas {
            let location = Location::in_cell(&self.book().tabs()[sheet].name, *cell);
            if let Some(text) = step.rewrite_fixed(&formula.text, location) {
                *formula = formula.with_text(text);
            }
        }

        self.restructure(sheet, &step, |session| {
            session.editor(sheet).shift(shift, Some(model))
        })?;
        self.editor(sheet)
            .repeat_pattern(&pattern, shift.lines(), translate)
    }

    fn shift_move(&self, sheet: usize, shift: Shift, like: Option<u32>) -> Move {
        Move::Shift {
            sheet: self.sheet_name(sheet),
            shift,
            like,
        }
    }

    /// Gives the empty cells of rows that have just been inserted into a table object the formulas
    /// of its calculated columns.
    pub(crate) fn fill_calculated_columns(&mut self, sheet: usize, insertion: Shift) -> Result<()> {
        if insertion.axis == Axis::Column {
            return Ok(());
        }

        let book = self.book();
        let mut formulas = Vec::new();
        for table in book.definitions().tables_on(&book.tabs()[sheet].name) {
            for row in insertion.lines() {
                interrupt::check()?;
                formulas.extend(table.calculated_cells(row));
            }
        }

        for (cell, formula) in formulas {
            if self.sheet(sheet).size().contains(cell) && !self.sheet(sheet).is_used(cell) {
                self.document.book.may_have_formulas = true;
                self.editor(sheet).set_content(cell, Some(formula.into()));
            }
        }
        Ok(())
    }
}
