//! Tells a label that is missing from one that may be left out because it stands in a row above.

use foldhash::HashSet;

use super::Records;
use super::headings::label_in;
use crate::base::phrase::excerpt;
use crate::base::{Axis, Cell, Error, Result, collation, interrupt};

impl Records<'_> {
    /// Fails if a blank cell in a column of labels may stand for the label above it. A report looks
    /// like that once it has been saved as CSV, because that format drops the merges.
    pub(crate) fn check_blank_labels(&self, column: u32) -> Result<()> {
        let is_blank = |row: u32| label_in(self.sheet, Cell::new(row, column)).is_empty();
        let Some(position) = self.rows.iter().position(|&row| is_blank(row)) else {
            return Ok(());
        };
        if position == 0 || !self.table.is_label_column(column) || self.repeats_labels(column)? {
            return Ok(());
        }

        let blank = Cell::new(self.rows[position], column);
        let above = Cell::new(self.rows[position - 1], column);
        let label = excerpt(&label_in(self.sheet, above));

        let rows = self.rows[0]..=self.rows[self.rows.len() - 1];
        let labels = Axis::Row.with_lines(blank.into(), rows);
        let error = Error::new(format!(
            "{blank} is blank, and it is not clear whether the label {label} above it also applies there"
        ));
        Err(error.with_hint(format!(
            "if so, run :fill {labels} --down first; otherwise give {blank} a label"
        )))
    }

    /// Returns whether the column writes a label out again for a further row. Its blank cells then
    /// have no label.
    fn repeats_labels(&self, column: u32) -> Result<bool> {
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
                return Ok(true);
            }
        }
        Ok(false)
    }
}
