//! Calculates a [`RowFormula`] for many cells. Any failure is an error that names the place.

use super::Book;
use crate::base::{Cell, Error, Result, progress};
use crate::formula::{ErrorCode, Halt, RowFormula, RowRemarks, Scalar};

/// What happened while a formula was calculated for many cells.
#[derive(Default)]
pub(crate) struct RowFindings {
    pub(crate) has_read_column_letter: bool,
    /// The first cell for which a text was compared with a number by `<` or `>`.
    pub(crate) text_beside_number: Option<Cell>,
}

impl Book {
    /// Calculates the formula for each cell from the present values, and gives each result to
    /// `take`. `name_of` says how an error names a cell.
    pub(crate) fn calculate_for_each(
        &self,
        formula: &RowFormula,
        cells: &[Cell],
        name_of: impl Fn(Cell) -> String,
        mut take: impl FnMut(Cell, Scalar) -> Result<()>,
    ) -> Result<RowFindings> {
        let mut findings = RowFindings::default();

        self.with_evaluator(|evaluator| {
            for (done, &cell) in cells.iter().enumerate() {
                progress::report(done, cells.len())?;

                let calculated = evaluator.calculate_for(formula, cell);
                let (value, remarks) = calculated.map_err(|halt| failure(halt, &name_of(cell)))?;
                findings.add(cell, remarks);
                take(cell, value)?;
            }
            Ok::<(), Error>(())
        })?;
        Ok(findings)
    }
}

impl RowFindings {
    fn add(&mut self, cell: Cell, remarks: RowRemarks) {
        self.has_read_column_letter |= remarks.has_read_column_letter;

        if remarks.has_ordered_text_and_number {
            self.text_beside_number.get_or_insert(cell);
        }
    }
}

fn failure(halt: Halt, place: &str) -> Error {
    match halt {
        Halt::Failed(error) => error,
        Halt::Stale(cause) => Error::new(format!(
            "the formula cannot be calculated for {place}: it has {cause}"
        )),
        Halt::Waiting => Error::new(format!("the formula cannot be calculated for {place}")),
        Halt::Error(code) => {
            let hint = match code {
                ErrorCode::Name => {
                    "name a column by its letter, and put a text in double quotes, as in \
                     A=\"Seoul\""
                }
                _ => {
                    "leave headers out of the range, or use IFERROR to say what such a row should \
                     give"
                }
            };
            Error::new(format!("the formula gives {} for {place}", code.text())).with_hint(hint)
        }
    }
}
