//! `--where`, which picks the rows for which a formula is true.

use std::rc::Rc;

use super::tables::{Chosen, column_named, names_in_formula};
use crate::base::phrase::excerpt;
use crate::base::{Axis, Cell, Error, Result, column_letters};
use crate::command::{Args, Context, Opt, Parameter, Word};
use crate::formula::{Place, Reference, References, RowFormula, RowRules, Scalar};
use crate::report::{self, Table};

pub(crate) const WHERE: Opt = Opt::new(
    "--where",
    &[Parameter::other("CONDITION")],
    "only the rows for which a formula is true, as in 'AND([City]=\"Seoul\", C>1000)'",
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

    /// Works like [`Self::picked_rows`], for the rows of a table that is known.
    pub(crate) fn picked_rows_of(
        &self,
        args: &Args,
        chosen: Chosen,
        rows: &[u32],
    ) -> Result<Option<Vec<u32>>> {
        let Some(word) = args.option(&WHERE) else {
            return Ok(None);
        };

        let formula = self.condition(
            word,
            RowRules::AsMeant,
            chosen.sheet,
            Some(chosen.table),
            rows,
        )?;
        self.rows_where(word, &formula, rows).map(Some)
    }

    /// A condition that names columns is only tested on the body of their table.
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
        let mut rows = Vec::from_iter(rows);

        let tested =
            Axis::Row.lines(rows.first().copied().unwrap_or(1)..=rows.last().copied().unwrap_or(1));
        let table = self.table_named_in(word, rules, Reference::new(sheet, tested))?;
        if let Some(table) = table {
            rows.retain(|row| table.body_rows().contains(row));
        }

        let formula = self.condition(word, rules, sheet, table, &rows)?;
        self.rows_where(word, &formula, &rows).map(Some)
    }

    /// Returns the table whose columns a formula for these cells names, as `[Units]` does.
    pub(crate) fn table_named_in(
        &self,
        formula: &Word,
        rules: RowRules,
        cells: Reference,
    ) -> Result<Option<Table>> {
        let names = Vec::from_iter(
            names_in_formula(&formula.text)
                .into_iter()
                .map(|(_, name)| name),
        );
        if names.is_empty() || !matches!(rules, RowRules::AsMeant) {
            return Ok(None);
        }

        let table = self.table_with_names(cells.sheet, &names, cells.range);
        table.map(Some).map_err(|error| formula.blame(error))
    }

    fn condition(
        &self,
        word: &Word,
        rules: RowRules,
        sheet: usize,
        table: Option<Table>,
        rows: &[u32],
    ) -> Result<RowFormula> {
        let first = Cell::new(rows.first().copied().unwrap_or(1), 1);
        let mut formula = self.row_formula(
            word,
            Place::new(sheet, first),
            References::Stay,
            rules,
            table,
        )?;

        if let Some(table) = table {
            formula.labels_above = Rc::new(report::labels_above(self.session.sheet(sheet), table)?);
        }
        if matches!(rules, RowRules::AsMeant) {
            formula
                .check_has_no_tested_row(rows)
                .map_err(|error| word.blame(error))?;
        }
        Ok(formula)
    }

    fn rows_where(&self, word: &Word, formula: &RowFormula, rows: &[u32]) -> Result<Vec<u32>> {
        let sheet = formula.place.sheet;
        let cells: Vec<Cell> = rows.iter().map(|&row| Cell::new(row, 1)).collect();

        let book = self.session.book();
        let name_of = |cell: Cell| {
            if sheet != book.current_position() {
                format!("row {} of {}", cell.row, book.tabs()[sheet].name)
            } else {
                format!("row {}", cell.row)
            }
        };

        let mut picked = Vec::new();
        let calculated = book.calculate_for_each(formula, &cells, name_of, |cell, result| {
            if is_true(&result.value).map_err(|error| error.within(name_of(cell)))? {
                picked.push(cell.row);
            }
            Ok(())
        });
        calculated.map_err(|error| word.blame(error))?;
        Ok(picked)
    }

    /// Reads a formula, with or without its `=`, that has been typed for a cell. The
    /// formula may name the columns of `table`.
    pub(crate) fn row_formula(
        &self,
        word: &Word,
        place: Place,
        references: References,
        rules: RowRules,
        table: Option<Table>,
    ) -> Result<RowFormula> {
        let book = self.session.book();

        let typed = word.text.strip_prefix('=').unwrap_or(&word.text);
        let start =
            word.span().start + usize::from(word.is_quoted()) + word.text.len() - typed.len();
        let sheet = book.sheet(place.sheet);

        // Each letter is padded to the length of its name, so that an error points at the right place.
        let mut with_letters = typed.to_owned();
        for (span, name) in names_in_formula(typed).into_iter().rev() {
            if let Some(table) = table {
                let column = column_named(sheet, table, name).map_err(|error| word.blame(error))?;
                with_letters.replace_range(
                    span.clone(),
                    &format!("{:1$}", column_letters(column), span.len()),
                );
            }
        }

        RowFormula::read(
            &with_letters,
            place,
            &book.scope(),
            sheet,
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
