//! A formula that a command calculates for many rows without storing it, as `--where` and `:apply`
//! do. In such a formula, a bare column letter means that column's cell in the current row.

use super::syntax::{self, Expr};
use super::{Place, Scope, TypedFormula};
use crate::base::{Error, Result};
use crate::sheet::{Role, Sheet};

pub(crate) struct RowFormula {
    pub(super) expression: Expr,
    pub(super) role: Role,
    /// The cell that the formula was typed for.
    pub(crate) place: Place,
    pub(super) references: References,
    /// The letters of the columns up to this one win over a defined name that is spelled the same.
    pub(super) last_used_column: u32,
    /// Letters beyond this column are an unknown name, such as a header's text.
    pub(super) last_column: u32,
}

/// Says what a reference such as `B2` means in the other cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum References {
    /// The reference means B2 everywhere.
    Stay,
    /// The reference moves with the cell, as in a copied formula.
    Follow,
}

impl RowFormula {
    /// Reads a formula without its `=`. An error points into that text.
    pub(crate) fn read(
        typed: &str,
        place: Place,
        scope: &Scope,
        sheet: &Sheet,
        references: References,
    ) -> Result<Self> {
        let checked = TypedFormula::read(typed, place, scope)?;
        if let Some(name) = checked.unknown_functions.first() {
            let error = Error::new(format!("cellsh does not know the function {name}"));
            return Err(error.suggesting(name, super::function_names()));
        }

        let formula = checked.for_cell(place.cell, scope);
        Ok(Self {
            expression: syntax::parse(&formula.text)?,
            role: formula.role,
            place,
            references,
            last_used_column: sheet.far_corner().map_or(0, |corner| corner.column),
            last_column: sheet.size().last_cell().column,
        })
    }
}
