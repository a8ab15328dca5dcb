//! Finds the values that a chart draws.

use super::Book;
use crate::base::Cell;
use crate::formula::{Place, Reference};
use crate::sheet::Value;

/// The cells of one row or one column.
pub(crate) struct Series<'a> {
    pub(crate) length: usize,
    /// Holds each value with the position of its cell, which is counted from 0.
    pub(crate) values: Vec<(usize, Value<'a>)>,
}

impl Book {
    /// Returns `None` unless the formula stands for cells of one row or one column.
    pub(crate) fn series(&self, formula: &str) -> Option<Series<'_>> {
        // A chart's formula names its sheet, so its own place does not matter.
        let place = Place {
            sheet: 0,
            cell: Cell::A1,
        };
        let found = self.with_evaluator(|evaluator| evaluator.reference(formula, place));
        let Reference { sheet, range } = found.ok()??;
        if range.height() > 1 && range.width() > 1 {
            return None;
        }

        let sheet = &self.tabs[sheet].sheet;
        let mut values = Vec::new();
        for cell in sheet.used_cells_in(range) {
            if sheet.saved_content(cell).is_some()
                && let Some(value) = sheet.output_value(cell)
            {
                let position = (cell.row - range.first.row) + (cell.column - range.first.column);
                values.push((position as usize, value));
            }
        }

        Some(Series {
            length: range.cell_count(),
            values,
        })
    }
}
