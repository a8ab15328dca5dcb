//! `--where`, which picks the rows for which a formula is true.

use crate::base::phrase::excerpt;
use crate::base::{Cell, Error, Result};
use crate::command::{Args, Context, Opt, Parameter, Word};
use crate::formula::{Place, References, RowFormula, RowRules, Scalar};

pub(crate) const WHERE: Opt = Opt::new(
    "--where",
    &[Parameter::other("CONDITION")],
    "only the rows for which a formula is true, as in 'AND(A=\"Seoul\", C>1000)'",
);

impl Context {
    /// Returns those rows of a sheet that `--where` picks, or `None` if it is not given.
    pub(crate) fn picked_rows(
        &self,
        args: &Args,
        sheet: usize,
        rows: impl IntoIterator<Item = u32>,
    ) -> Result<Option<Vec<u32>>> {
        self.rows_picked_by(RowRules::AsMeant, args, sheet, rows)
    }

    pub(crate) fn rows_picked_by(
        &self,
        rules: RowRules,
        args: &Args,
        sheet: usize,
        rows: impl IntoIterator<Item = u32>,
    ) -> Result<Option<Vec<u32>>> {
        let Some(word) = args.option(&WHERE) else {
            return Ok(None);
        };
        let rows = Vec::from_iter(rows);
        let cells: Vec<Cell> = rows.iter().map(|&row| Cell::new(row, 1)).collect();
        let first = cells.first().copied().unwrap_or(Cell::A1);

        let formula = self.row_formula(word, Place::new(sheet, first), References::Stay, rules)?;
        if matches!(rules, RowRules::AsMeant) {
            formula
                .check_has_no_tested_row(&rows)
                .map_err(|error| word.blame(error))?;
        }

        let book = self.session.book();
        let name_of = |cell: Cell| {
            if sheet != book.current_position() {
                format!("row {} of {}", cell.row, book.tabs()[sheet].name)
            } else {
                format!("row {}", cell.row)
            }
        };

        let mut picked = Vec::new();
        let calculated = book.calculate_for_each(&formula, &cells, name_of, |cell, result| {
            if is_true(&result.value).map_err(|error| error.within(name_of(cell)))? {
                picked.push(cell.row);
            }
            Ok(())
        });
        calculated.map_err(|error| word.blame(error))?;
        Ok(Some(picked))
    }

    /// Reads a formula, with or without its `=`, that has been typed for a cell.
    pub(crate) fn row_formula(
        &self,
        word: &Word,
        place: Place,
        references: References,
        rules: RowRules,
    ) -> Result<RowFormula> {
        let book = self.session.book();

        let typed = word.text.strip_prefix('=').unwrap_or(&word.text);
        let start =
            word.span().start + usize::from(word.is_quoted()) + word.text.len() - typed.len();
        RowFormula::read(
            typed,
            place,
            &book.scope(),
            book.sheet(place.sheet),
            references,
            rules,
        )
        .map_err(|error| word.blame(error.in_piece_at(start)))
    }
}

/// As in `IF`, zero and a blank cell are false, and any other number is true.
fn is_true(value: &Scalar) -> Result<bool> {
    match value {
        Scalar::Boolean(truth) => Ok(*truth),
        Scalar::Number(number) => Ok(*number != 0.0),
        Scalar::Text(text) => {
            let error = Error::new(format!(
                "the condition gives the text {}, not TRUE or FALSE",
                excerpt(text)
            ));
            Err(error.with_hint("to pick the rows that have a value in column A, write A<>\"\""))
        }
        Scalar::Blank | Scalar::Error(_) => Ok(false),
    }
}
