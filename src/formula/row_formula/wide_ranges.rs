//! Decides what a bare column letter means when a formula is applied to several columns.
//!
//! `:apply A2:D9 =TRIM(A)` is meant to trim each cell. If the letter always stood for column A, the
//! command would copy that column over the other three.

use std::ops::RangeInclusive;

use super::RowFormula;
use crate::base::{Error, Result, column_letters, column_number};
use crate::formula::syntax::{Kind, Qualifier};

impl RowFormula {
    /// Lets the letter of the first column follow each cell, if the formula has no other letter.
    /// Any other use of a letter of these columns can be read in two ways, and is refused.
    pub(crate) fn spread_over(&mut self, columns: RangeInclusive<u32>) -> Result<()> {
        let named = self.bare_columns();
        let Some(&inside) = named.iter().find(|column| columns.contains(column)) else {
            return Ok(());
        };

        if columns.start() == columns.end() {
            Ok(())
        } else if named.iter().all(|column| column == columns.start()) {
            self.letters_follow = true;
            Ok(())
        } else {
            let letter = column_letters(inside);
            let row = self.place.cell.row;
            let error = Error::new(format!(
                "in a range of several columns, {letter} may mean one column or follow each cell"
            ));
            Err(error.with_hint(format!(
                "write {letter}{row} for a cell that follows, and ${letter}{row} for a column that stays"
            )))
        }
    }

    fn bare_columns(&self) -> Vec<u32> {
        let columns = self.expression.parts().filter_map(|part| match &part.kind {
            Kind::Name(Qualifier::None, name) => column_number(name),
            _ => None,
        });
        columns
            .filter(|&column| column <= self.last_used_column)
            .collect()
    }
}
