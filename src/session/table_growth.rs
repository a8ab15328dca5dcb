//! Extends a table object when values are put directly below it, as Excel does.

use super::Session;
use crate::base::{Axis, Cell, Range, Result, interrupt};
use crate::formula::{Move, Reference, Table, with_replaced_parts};

impl Session {
    /// Extends the tables that these cells continue. This comes before the cells get their values,
    /// so that a value is read in the format of its column. Returns the names of those tables.
    pub(crate) fn extend_tables_over(&mut self, target: Reference) -> Result<Vec<String>> {
        let book = self.book();
        let tables = book
            .definitions()
            .tables_on(&book.tabs()[target.sheet].name);
        let growing: Vec<(Table, u32)> = tables
            .filter_map(|table| Some((table.clone(), self.new_last_row(table, target)?)))
            .collect();

        let mut names = Vec::new();
        for (table, last_row) in growing {
            let step = Move::ExtendTable {
                sheet: table.sheet.clone(),
                table: table.name.clone(),
                range: table.range,
                last_row,
            };
            self.restructure(target.sheet, &step, |_| Ok(()))?;
            self.recalculate()?;

            self.continue_rows(&table, last_row, target)?;
            names.push(table.name);
        }
        Ok(names)
    }

    /// A table only takes rows that are empty in all its columns, and stops at another table.
    fn new_last_row(&self, table: &Table, target: Reference) -> Option<u32> {
        let first_new = table.range.last.row + 1;
        let below = Axis::Row.with_lines(table.range, first_new..=first_new);
        if table.has_totals || below.overlap(target.range).is_none() {
            return None;
        }

        let wanted = Axis::Row.with_lines(below, first_new..=target.range.last.row);
        let definitions = self.book().definitions();
        let pivots = definitions
            .pivots
            .iter()
            .filter(|pivot| pivot.sheet == table.sheet);
        let objects = definitions.tables_on(&table.sheet).map(|other| other.range);
        let objects = objects.chain(pivots.filter_map(|pivot| pivot.range));

        let taken = objects.filter_map(|range| Some(range.overlap(wanted)?.first));
        let first_used = self.sheet(target.sheet).used_cells_in(wanted).next();
        let obstacle = taken.chain(first_used).map(|cell| cell.row).min();

        let last_row = obstacle.map_or(wanted.last.row, |row| row - 1);
        (last_row >= first_new).then_some(last_row)
    }

    /// Gives the new rows the styles and the rules of the table's old last row, and the formulas of
    /// its calculated columns.
    fn continue_rows(&mut self, old: &Table, last_row: u32, target: Reference) -> Result<()> {
        let sheet = target.sheet;
        let model = Axis::Row.with_lines(old.range, old.range.last.row..=old.range.last.row);
        let new_cells = Axis::Row.with_lines(model, model.last.row + 1..=last_row);
        self.editor(sheet).grow_to(new_cells.last)?;
        self.continue_rules(Reference::new(sheet, model), new_cells);

        let mut extended = old.clone();
        extended.range.last.row = last_row;
        for row in new_cells.rows() {
            interrupt::check()?;
            self.continue_styles(sheet, model, row);

            for (cell, formula) in extended.calculated_cells(row) {
                if !target.range.contains(cell) {
                    self.document.book.may_have_formulas = true;
                    self.editor(sheet).set_content(cell, Some(formula.into()));
                }
            }
        }
        Ok(())
    }

    /// A cell that someone has formatted in advance keeps its style.
    fn continue_styles(&mut self, sheet: usize, model: Range, row: u32) {
        let mut editor = self.editor(sheet);

        for above in model.cells() {
            let cell = Cell::new(row, above.column);
            if editor.sheet().own_style(cell).is_none()
                && let Some(style) = editor.sheet().own_style(above).cloned()
            {
                editor.restyle(cell, style);
            }
        }
    }

    /// A rule that already reaches below the table stays as it is.
    fn continue_rules(&mut self, model: Reference, new_cells: Range) {
        let mut rules = self.sheet(model.sheet).rules().to_vec();

        for rule in &mut rules {
            if rule
                .parts
                .iter()
                .any(|part| part.range.overlap(new_cells).is_some())
            {
                continue;
            }

            let copies = rule.parts.iter().filter_map(|part| {
                let cells = part.range.overlap(model.range)?;
                Some(part.copied_to(Axis::Row.with_lines(cells, new_cells.rows())))
            });
            rule.parts = with_replaced_parts(&rule.parts, new_cells, copies.collect());
        }
        self.editor(model.sheet).set_rules(rules);
    }
}
