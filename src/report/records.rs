//! The rows and columns of a table that hold something.

use foldhash::HashSet;

use super::figures::{Figure, FigureReader, bare_number};
use super::labels::LabelsAbove;
use super::{Table, totals};
use crate::base::{Cell, Result, interrupt};
use crate::sheet::{GroupId, Sheet, Value};

pub(crate) struct Records<'a> {
    pub(super) sheet: &'a Sheet,
    pub(super) table: Table,
    /// The rows of the body that have a value of their own.
    pub(crate) rows: Vec<u32>,
    /// The columns that have a value or a heading of their own.
    pub(super) columns: Vec<u32>,
    pub(super) figures: FigureReader<'a>,
    /// This is empty until [`Self::find_labels_above`] has run.
    pub(crate) labels_above: LabelsAbove,
}

impl<'a> Records<'a> {
    pub(crate) fn of(sheet: &'a Sheet, table: Table) -> Result<Self> {
        let mut rows = Vec::new();
        let mut is_column_used = vec![false; table.range.width()];

        // Of a merged group, only the first cell is found.
        for cell in sheet.find_in(table.range, |value| {
            value.counted_number().is_some() || !value.text().trim().is_empty()
        }) {
            interrupt::check()?;
            is_column_used[(cell.column - table.range.first.column) as usize] = true;

            if table.body_rows().contains(&cell.row) && rows.last() != Some(&cell.row) {
                rows.push(cell.row);
            }
        }

        let columns = table.range.columns().zip(is_column_used);
        let columns =
            Vec::from_iter(columns.filter_map(|(column, is_used)| is_used.then_some(column)));
        let mut values = table.body().unwrap_or(table.range);
        values.first.column = values
            .last
            .column
            .min(values.first.column + table.label_columns);

        Ok(Self {
            sheet,
            table,
            rows,
            columns,
            figures: FigureReader::new(sheet, values),
            labels_above: LabelsAbove::default(),
        })
    }

    /// Returns whether a value is a number, or a text that spells one.
    pub(crate) fn is_number(value: Value) -> bool {
        value.counted_number().is_some() || bare_number(&value.text()).is_some()
    }

    /// Takes the rows that are totals out of the records, and returns them.
    pub(crate) fn take_totals(&mut self) -> Result<Vec<u32>> {
        let totals = totals::find(self)?;

        self.rows.retain(|row| totals.binary_search(row).is_err());
        Ok(totals)
    }

    /// Returns whether at least half of a column's filled cells are numbers or marks. In any other
    /// column, a text such as `NA` is no mark.
    pub(super) fn holds_numbers(&self, column: u32) -> bool {
        let figures = self
            .rows
            .iter()
            .map(|&row| self.figures.read(Cell::new(row, column)));

        let mut balance = 0_i64;
        for figure in figures {
            match figure {
                Figure::Blank => {}
                Figure::Text => balance -= 1,
                _ => balance += 1,
            }
        }
        balance >= 0
    }
}

/// Lets a value that is merged over several cells count only once.
#[derive(Default)]
pub(super) struct CountedGroups(HashSet<GroupId>);

impl CountedGroups {
    /// Returns true the first time that a group is met. A label or a header that is merged into the
    /// values never counts as a value.
    pub(super) fn counts(&mut self, records: &Records, cell: Cell) -> bool {
        let Some(group) = records.sheet.group_id(cell) else {
            return true;
        };

        let first = records.sheet.first(cell);
        let is_label = first.column < cell.column && records.table.is_label_column(first.column);
        !is_label && !records.table.header().contains(&first.row) && self.0.insert(group)
    }
}
