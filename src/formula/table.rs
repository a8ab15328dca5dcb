//! A table object: a named range with a header, whose columns formulas can name.

use super::definitions::follow_sheet;
use super::{Location, Move, is_same_name, translate, translate_on_sheet};
use crate::base::{Axis, Cell, Offset, Range, Shift, ShiftKind};
use crate::sheet::Formula;

#[derive(Clone)]
pub(crate) struct Table {
    pub(crate) name: String,
    pub(crate) sheet: String,
    /// The range includes the header row and the totals row.
    pub(crate) range: Range,
    pub(crate) has_header: bool,
    pub(crate) has_totals: bool,
    /// True if the table's filter has a condition.
    pub(crate) is_filtered: bool,
    pub(crate) columns: Vec<Column>,
    /// True if the header row was deleted, which a spreadsheet does not allow.
    pub(crate) has_lost_header: bool,
}

#[derive(Clone)]
pub(crate) struct Column {
    pub(crate) name: String,
    /// The column's position in the file's table, or `None` if the column was inserted.
    pub(crate) origin: Option<usize>,
    /// A calculated column gives this formula to new rows. It is written for the first row of data.
    pub(crate) formula: Option<Formula>,
}

impl Table {
    /// Returns each column with its header cell. Returns nothing if the table has no header.
    pub(crate) fn header(&self) -> impl Iterator<Item = (Cell, &Column)> {
        let cells = self.range.cells_in_row(self.range.first.row);
        cells.zip(&self.columns).filter(|_| self.has_header)
    }

    fn first_data_row(&self) -> u32 {
        self.range.first.row + u32::from(self.has_header)
    }

    /// Returns the formulas that the calculated columns give to a row, if it is a row of data.
    pub(crate) fn calculated_cells(&self, row: u32) -> Vec<(Cell, Formula)> {
        let last_data_row = self.range.last.row - u32::from(self.has_totals);
        if row < self.first_data_row() || row > last_data_row {
            return Vec::new();
        }

        let mut cells = Vec::new();
        for (cell, column) in self.range.cells_in_row(row).zip(&self.columns) {
            if let Some(formula) = &column.formula {
                let first = Cell::new(self.first_data_row(), cell.column);
                let text = translate(&formula.text, Offset::between(first, cell));
                cells.push((cell, formula.with_text(text)));
            }
        }
        cells
    }

    pub(crate) fn position_of(&self, column: &str) -> Option<usize> {
        self.columns
            .iter()
            .position(|own| is_same_name(&own.name, column))
    }

    /// Returns the move that deletes the table or some of its columns, if this move does that.
    pub(super) fn loss(&self, step: &Move) -> Option<Move> {
        let table = self.name.clone();
        if step.name_after(&self.sheet).is_none() {
            return Some(Move::DeleteTable { table });
        }

        let renumbering = step.renumbering_on(&self.sheet)?;
        if renumbering.map_range(self.range).is_none() {
            return Some(Move::DeleteTable { table });
        }

        let mut names = Vec::new();
        for (line, column) in self.range.columns().zip(&self.columns) {
            let is_deleted =
                renumbering.axis() == Axis::Column && renumbering.map_line(line).is_none();
            let new_name = if is_deleted { "" } else { &column.name };
            names.push((column.name.clone(), new_name.to_owned()));
        }

        let loses_column = names.iter().any(|(old, new)| old != new);
        loses_column.then_some(Move::RenameColumns { table, names })
    }

    /// Updates the table after a move. Returns false if the table is deleted.
    pub(super) fn follow(&mut self, step: &Move) -> bool {
        match step {
            Move::DeleteTable { table } => return *table != self.name,
            Move::RenameColumns { table, names } if *table == self.name => self.rename(names),
            Move::ExtendTable {
                table, last_row, ..
            } if *table == self.name => self.range.last.row = *last_row,
            _ => {}
        }

        let old_first_row = self.first_data_row();
        if let Some(shift) = step.shift_on(&self.sheet) {
            self.shift(shift, step.model());
        }
        self.move_formulas(step, old_first_row);

        follow_sheet(&mut self.sheet, step)
    }

    /// Every row has its own copy of a column's formula, so the formula's relative rows are
    /// distances. They do not follow the rows that the first row happens to refer to.
    fn move_formulas(&mut self, step: &Move, old_first_row: u32) {
        let distance = Offset::between(
            Cell::new(old_first_row, 1),
            Cell::new(self.first_data_row(), 1),
        );
        let location = Location {
            table: &self.name,
            cell: matches!(step, Move::Transfer { .. }).then_some(self.range.first),
            sheet: &self.sheet,
        };
        let shifts_own_rows = step
            .shift_on(&self.sheet)
            .is_some_and(|shift| shift.axis == Axis::Row);

        for formula in self
            .columns
            .iter_mut()
            .flat_map(|column| &mut column.formula)
        {
            let moved =
                if shifts_own_rows || matches!(step, Move::Block { .. } | Move::Transfer { .. }) {
                    step.rewrite_fixed(&formula.text, location)
                } else {
                    step.rewrite(&formula.text, location)
                };

            let text = moved.as_deref().unwrap_or(&formula.text);
            formula.text = translate_on_sheet(text, distance, &self.sheet).into();
        }
    }

    fn rename(&mut self, names: &[(String, String)]) {
        for column in &mut self.columns {
            if let Some((_, new)) = names.iter().find(|(old, _)| *old == column.name) {
                column.name.clone_from(new);
            }
        }
        self.columns.retain(|column| !column.name.is_empty());
    }

    /// Follows a shift. Any deleted columns have already been removed, by a move of their own.
    fn shift(&mut self, shift: Shift, model: Option<u32>) {
        let old = self.range;
        self.range = shift.map_range(old).unwrap_or(old);
        if model.is_some_and(|model| self.grows_at(old, shift, model)) {
            let new_cells = shift.axis.with_lines(self.range, shift.lines());
            self.range = self
                .range
                .including(new_cells.first)
                .including(new_cells.last);
        }

        if shift.axis == Axis::Row {
            self.has_lost_header |= self.has_header && shift.map(old.first).is_none();
            self.has_totals &= shift.map(old.last).is_some();
        } else if shift.kind == ShiftKind::Insert && self.range.width() > old.width() {
            self.insert_columns((shift.at - old.first.column) as usize, shift.count as usize);
        }
    }

    /// Returns whether lines like `model` are inserted beside `model` at an edge of the table.
    /// Nothing can come before a header row or after a totals row.
    fn grows_at(&self, range: Range, insertion: Shift, model: u32) -> bool {
        let axis = insertion.axis;
        let may_grow_at_start = axis == Axis::Column || !self.has_header;
        let may_grow_at_end = axis == Axis::Column || !self.has_totals;

        (may_grow_at_start && model == axis.of(range.first) && insertion.at == model)
            || (may_grow_at_end && model == axis.of(range.last) && insertion.at == model + 1)
    }

    fn insert_columns(&mut self, position: usize, count: usize) {
        let names = (1..).map(|number| format!("Column{number}"));
        let new: Vec<Column> = names
            .filter(|name| self.position_of(name).is_none())
            .take(count)
            .map(|name| Column {
                name,
                origin: None,
                formula: None,
            })
            .collect();

        let position = position.min(self.columns.len());
        self.columns.splice(position..position, new);
    }
}
