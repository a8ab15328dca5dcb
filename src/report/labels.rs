//! Finds the labels that a report writes only in the first row of their group.
//!
//! Every report with merged labels looks like that once it has been saved as CSV. A list with a
//! missing label has blank cells too, so a blank only stands for the label above where the layout
//! leaves no doubt.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::headings::label_in;
use super::{Records, Table};
use crate::base::phrase::excerpt;
use crate::base::{Axis, Cell, Error, Result, collation, interrupt};
use crate::sheet::{Sheet, Text};

/// Gives, for each blank cell that stands for a label above it, the cell that has that label.
pub(crate) type LabelsAbove = HashMap<Cell, Cell>;

/// Reads the table's records only if one of its outer labels is blank, because that takes long.
pub(crate) fn labels_above(sheet: &Sheet, table: Table) -> Result<LabelsAbove> {
    let outer_count = table.label_columns.saturating_sub(1);
    let outer_columns = table.range.columns().take(outer_count as usize);
    let mut cells = outer_columns.cartesian_product(table.body_rows());
    if cells.all(|(column, row)| sheet.value(Cell::new(row, column)).is_some()) {
        return Ok(LabelsAbove::default());
    }

    let mut records = Records::of(sheet, table)?;
    let totals = records.take_totals()?;
    records.find_labels_above(&totals)?;
    Ok(records.labels_above)
}

impl Records<'_> {
    /// The totals must have been taken out of the records.
    pub(crate) fn find_labels_above(&mut self, totals: &[u32]) -> Result<()> {
        let columns = self.columns.iter().copied();
        let label_columns =
            Vec::from_iter(columns.filter(|&column| self.table.is_label_column(column)));

        // A subtotal belongs to the outermost label. Nothing tells to which inner ones it belongs.
        let subtotals = self.subtotals_among(totals);

        for (position, &column) in label_columns.iter().enumerate() {
            let outer = &label_columns[..position];
            let inner = &label_columns[position + 1..];

            if self.has_groups(column, outer, inner) && self.may_leave_out_labels(column)? {
                let mut rows = self.rows.clone();
                if outer.is_empty() {
                    rows = rows.into_iter().merge(subtotals.iter().copied()).collect();
                }
                self.repeat_labels(column, &rows);
            }
        }
        Ok(())
    }

    /// Subtotals stand right below records, and there are several. A grand total belongs to no label.
    fn subtotals_among(&self, totals: &[u32]) -> Vec<u32> {
        let is_below_record = |row: &u32| self.rows.binary_search(&(row - 1)).is_ok();
        let subtotals = Vec::from_iter(totals.iter().copied().filter(is_below_record));

        if subtotals.len() < 2 {
            return Vec::new();
        }
        subtotals
    }

    /// Returns the cell whose value counts as this cell's label.
    pub(super) fn label_cell(&self, cell: Cell) -> Cell {
        self.labels_above.get(&cell).copied().unwrap_or(cell)
    }

    pub(super) fn label(&self, row: u32, column: u32) -> Text {
        label_in(self.sheet, self.label_cell(Cell::new(row, column)))
    }

    /// Fails if a blank cell in a column of labels may or may not stand for the label above it.
    pub(crate) fn check_blank_labels(&self, column: u32) -> Result<()> {
        let mut neighbours = self.rows.iter().tuple_windows();
        let Some((&row_above, &row)) = neighbours.find(|&(_, &row)| self.is_blank(row, column))
        else {
            return Ok(());
        };
        if !self.table.is_label_column(column) || !self.may_leave_out_labels(column)? {
            return Ok(());
        }

        let blank = Cell::new(row, column);
        let label = excerpt(&self.label(row_above, column));
        let error = Error::new(format!(
            "{blank} is blank, and it is not clear whether the label {label} above it also applies there"
        ));

        let rows = self.rows[0]..=self.rows[self.rows.len() - 1];
        let labels = Axis::Row.with_lines(blank.into(), rows);
        Err(error.with_hint(format!(
            "if so, run :fill {labels} --down first; otherwise give {blank} a label"
        )))
    }

    fn is_blank(&self, row: u32, column: u32) -> bool {
        self.label(row, column).is_empty()
    }

    /// A column leaves no label out if it starts without one, or if it writes a label out again for
    /// a further row.
    fn may_leave_out_labels(&self, column: u32) -> Result<bool> {
        if self
            .rows
            .first()
            .is_none_or(|&row| self.is_blank(row, column))
        {
            return Ok(false);
        }

        let mut earlier_labels = HashSet::default();
        for &row in &self.rows {
            interrupt::check()?;
            let cell = Cell::new(row, column);
            let label = collation::folded(&label_in(self.sheet, cell));

            // An inner label may come again under the next outer one, so only a neighbour counts.
            if column > self.table.range.first.column && !earlier_labels.contains(&label) {
                earlier_labels.clear();
            }

            let is_written_here = !label.is_empty() && self.sheet.first(cell).row == row;
            if is_written_here && !earlier_labels.insert(label) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns whether a column's labels clearly head groups of rows. Every row must have an
    /// innermost label, because a row with only an outer one may be the total of the rows below it.
    fn has_groups(&self, column: u32, outer: &[u32], inner: &[u32]) -> bool {
        let Some(&innermost) = inner.last() else {
            return false;
        };

        let mut blank_count = 0;
        let mut group_count = 0;
        for (&row_above, &row) in self.rows.iter().tuple_windows() {
            if !self.is_blank(row, column) {
                continue;
            }
            if !outer
                .iter()
                .all(|&outer| self.label(row_above, outer) == self.label(row, outer))
            {
                return false;
            }

            blank_count += 1;
            group_count += usize::from(!self.is_blank(row_above, column));
        }

        // A list rarely lacks a third of its labels.
        let has_many_blanks = group_count >= 2 && 3 * blank_count >= self.rows.len();
        has_many_blanks && !self.rows.iter().any(|&row| self.is_blank(row, innermost))
    }

    fn repeat_labels(&mut self, column: u32, rows: &[u32]) {
        let mut labelled = Cell::new(rows[0], column);

        for &row in rows {
            let cell = Cell::new(row, column);
            if self.is_blank(row, column) {
                self.labels_above.insert(cell, labelled);
            } else {
                labelled = cell;
            }
        }
    }
}
