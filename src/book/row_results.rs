//! Calculates a [`RowFormula`] for many cells. Any failure is an error that names the place.

use super::Book;
use crate::base::{Cell, Error, Result, progress};
use crate::formula::{ErrorCode, Halt, RowFormula, RowResult};

impl Book {
    /// Calculates the formula for each cell from the present values, and gives each result to
    /// `take`. `name_of` says how an error names a cell.
    pub(crate) fn calculate_for_each(
        &self,
        formula: &RowFormula,
        cells: &[Cell],
        name_of: impl Fn(Cell) -> String,
        mut take: impl FnMut(Cell, RowResult) -> Result<()>,
    ) -> Result<()> {
        self.with_evaluator(|evaluator| {
            for (done, &cell) in cells.iter().enumerate() {
                progress::report(done, cells.len())?;

                let calculated = evaluator.calculate_for(formula, cell);
                take(
                    cell,
                    calculated.map_err(|halt| failure(halt, &name_of(cell)))?,
                )?;
            }
            Ok(())
        })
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
