//! Refuses the references that people write in a condition because they think of a copied formula.
//! `C2` would mean that one cell for every row, so the condition would pick all the rows or none.

use super::RowFormula;
use crate::base::{Axis, Error, Range, Result, column_letters};
use crate::formula::area::Area;
use crate::formula::syntax::{Kind, Qualifier};

impl RowFormula {
    /// `rows` are the rows that the condition tests, in their order.
    pub(crate) fn check_has_no_tested_row(&self, rows: &[u32]) -> Result<()> {
        for part in self.expression.parts() {
            if let Kind::Area(Qualifier::None, area) = part.kind {
                check_area(area, rows)?;
            }
        }
        Ok(())
    }
}

fn check_area(area: Area, rows: &[u32]) -> Result<()> {
    let relative: Vec<u32> = area.relative_ends(Axis::Row).collect();
    let is_tested = |row: &u32| rows.binary_search(row).is_ok();

    match relative[..] {
        [row] if is_tested(&row) => Err(growing_range(area.range())),
        [first, last] if first == last && is_tested(&first) => Err(one_row(area.range())),
        // A range such as `C3:C6` plainly means those cells.
        _ => Ok(()),
    }
}

fn one_row(range: Range) -> Error {
    let column = column_letters(range.first.column);
    let row = range.first.row;

    Error::new(format!(
        "{range} would mean row {row} for every row that is tested"
    ))
    .with_hint(format!(
        "write {column} for each row's own cell, or {column}${row} for that one cell"
    ))
}

fn growing_range(range: Range) -> Error {
    let column = column_letters(range.first.column);
    let row = range.first.row;

    Error::new("a range with only one $ row would not grow from one tested row to the next").with_hint(format!(
        "write {column} for each row's own cell, and {column}${row} for a cell that stays. This picks \
         the rows that repeat an earlier one: --where 'COUNTIF({column}${row}:INDEX({column}:{column},ROW()),{column})>1'"
    ))
}
