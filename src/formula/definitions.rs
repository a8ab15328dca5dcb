//! What a workbook defines besides its cells: names, table objects and pivot tables.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::values::fold_case;
use super::{Move, is_same_name};
use crate::base::{Axis, Cell, Offset, Range, Shift, ShiftKind};
use crate::sheet::Text;

#[derive(Clone, Default)]
pub(crate) struct Definitions {
    pub(crate) names: Vec<DefinedName>,
    pub(crate) tables: Vec<Table>,
    pub(crate) pivots: Vec<Pivot>,
    /// The sheets on which a filter is hiding rows.
    pub(crate) filtered_sheets: Vec<String>,
    /// The position of each defined name, by the name in lower case and its sheet. It is made when
    /// a formula first uses a name.
    name_positions: OnceLock<HashMap<(Text, Text), usize>>,
}

#[derive(Clone)]
pub(crate) struct DefinedName {
    pub(crate) name: String,
    /// Empty unless the name only holds on one sheet.
    pub(crate) sheet: String,
    pub(crate) formula: String,
}

#[derive(Clone)]
pub(crate) struct Table {
    pub(crate) name: String,
    pub(crate) sheet: String,
    /// With its header and its totals.
    pub(crate) range: Range,
    pub(crate) has_header: bool,
    pub(crate) has_totals: bool,
    pub(crate) columns: Vec<Column>,
    /// Its header row was deleted, which a spreadsheet does not allow.
    pub(crate) is_beheaded: bool,
}

#[derive(Clone)]
pub(crate) struct Column {
    pub(crate) name: String,
    /// Its position in the table as the file has it; `None` if it was inserted.
    pub(crate) origin: Option<usize>,
}

#[derive(Clone)]
pub(crate) struct Pivot {
    pub(crate) name: String,
    pub(crate) sheet: String,
    /// `None` once all its cells are deleted.
    pub(crate) range: Option<Range>,
    /// That of its range in the file.
    pub(crate) diagonal: Offset,
}

impl Definitions {
    /// Finds a name that holds on one sheet, or in the whole workbook if `sheet` is empty.
    pub(super) fn name_position(&self, name: &str, sheet: &str) -> Option<usize> {
        let positions = self.name_positions.get_or_init(|| {
            let names = self.names.iter().enumerate();
            let key = |defined: &DefinedName| (fold_case(&defined.name), Text::new(&defined.sheet));
            names
                .map(|(position, defined)| (key(defined), position))
                .collect()
        });
        positions.get(&(fold_case(name), sheet.into())).copied()
    }

    pub(crate) fn table(&self, name: &str) -> Option<&Table> {
        self.tables
            .iter()
            .find(|table| is_same_name(&table.name, name))
    }

    pub(crate) fn tables_on(&self, sheet: &str) -> impl Iterator<Item = &Table> {
        self.tables.iter().filter(move |table| table.sheet == sheet)
    }

    pub(crate) fn table_at(&self, sheet: &str, cell: Cell) -> Option<&Table> {
        self.tables_on(sheet)
            .find(|table| table.range.contains(cell))
    }

    pub(crate) fn follow(&mut self, step: &Move) {
        self.names.retain_mut(|name| {
            if let Some(formula) = step.rewrite_name(&name.name, &name.formula, &name.sheet) {
                name.formula = formula;
            }
            follow_sheet(&mut name.sheet, step)
        });

        self.name_positions.take();

        self.tables.retain_mut(|table| table.follow(step));
        self.filtered_sheets
            .retain_mut(|sheet| follow_sheet(sheet, step));

        self.pivots.retain_mut(|pivot| {
            if let Some(shift) = step.shift_on(&pivot.sheet) {
                pivot.range = pivot.range.and_then(|range| shift.map_range(range));
            }
            follow_sheet(&mut pivot.sheet, step)
        });
    }

    /// What a move would do to tables and their columns, which references must hear of first.
    pub(crate) fn losses(&self, step: &Move) -> Vec<Move> {
        self.tables
            .iter()
            .filter_map(|table| table.loss(step))
            .collect()
    }
}

/// Returns whether the sheet is still there.
fn follow_sheet(sheet: &mut String, step: &Move) -> bool {
    let Some(name) = step.name_after(sheet) else {
        return false;
    };

    *sheet = name.to_owned();
    true
}

impl Table {
    /// Each column with the cell that heads it; none if there is no header.
    pub(crate) fn header(&self) -> impl Iterator<Item = (Cell, &Column)> {
        let cells = self.range.cells_in_row(self.range.first.row);
        cells.zip(&self.columns).filter(|_| self.has_header)
    }

    pub(crate) fn position_of(&self, column: &str) -> Option<usize> {
        self.columns
            .iter()
            .position(|own| is_same_name(&own.name, column))
    }

    fn loss(&self, step: &Move) -> Option<Move> {
        let table = self.name.clone();
        if step.name_after(&self.sheet).is_none() {
            return Some(Move::DeleteTable { table });
        }

        let shift = step.shift_on(&self.sheet)?;
        if shift.map_range(self.range).is_none() {
            return Some(Move::DeleteTable { table });
        }

        let mut names = Vec::new();
        for (line, column) in self.range.columns().zip(&self.columns) {
            let is_deleted = shift.axis == Axis::Column && shift.map_line(line).is_none();
            let new_name = if is_deleted { "" } else { &column.name };
            names.push((column.name.clone(), new_name.to_owned()));
        }

        let loses_column = names.iter().any(|(old, new)| old != new);
        loses_column.then_some(Move::RenameColumns { table, names })
    }

    /// Returns whether the table is still there.
    fn follow(&mut self, step: &Move) -> bool {
        match step {
            Move::DeleteTable { table } => return *table != self.name,
            Move::RenameColumns { table, names } if *table == self.name => self.rename(names),
            _ => {}
        }

        if let Some(shift) = step.shift_on(&self.sheet) {
            self.shift(shift);
        }
        follow_sheet(&mut self.sheet, step)
    }

    fn rename(&mut self, names: &[(String, String)]) {
        for column in &mut self.columns {
            if let Some((_, new)) = names.iter().find(|(old, _)| *old == column.name) {
                column.name.clone_from(new);
            }
        }
        self.columns.retain(|column| !column.name.is_empty());
    }

    /// Deleted columns have already gone, by a move of their own.
    fn shift(&mut self, shift: Shift) {
        let Range { first, last } = self.range;
        self.range = shift.map_range(self.range).unwrap_or(self.range);

        if shift.axis == Axis::Row {
            self.is_beheaded |= self.has_header && shift.map(first).is_none();
            self.has_totals &= shift.map(last).is_some();
        } else if shift.kind == ShiftKind::Insert
            && (first.column + 1..=last.column).contains(&shift.at)
        {
            let position = self.columns.len().min((shift.at - first.column) as usize);
            let names = (1..).map(|number| format!("Column{number}"));
            let new: Vec<Column> = names
                .filter(|name| self.position_of(name).is_none())
                .take(shift.count as usize)
                .map(|name| Column { name, origin: None })
                .collect();
            self.columns.splice(position..position, new);
        }
    }
}
