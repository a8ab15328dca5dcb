//! A formula that a command calculates for many rows without storing it, as `--where` and `:apply`
//! do. In such a formula, a bare column letter means that column's cell in the current row.

mod bare_values;
mod tested_rows;
mod wide_ranges;

use std::cmp::Ordering;
use std::rc::Rc;

use foldhash::HashMap;

use super::syntax::{self, Expr, Kind};
use super::{BareRanges, Place, Scope, TypedFormula};
use crate::base::{Cell, Error, Result, collation};
use crate::sheet::{Role, Sheet};

pub(crate) struct RowFormula {
    pub(super) expression: Expr,
    pub(super) role: Role,
    /// The cell that the formula was typed for.
    pub(crate) place: Place,
    pub(super) references: References,
    /// True if a bare column letter moves sideways with the cell, as a reference does.
    pub(super) letters_follow: bool,
    pub(super) rules: RowRules,
    /// Holds the blank cells that stand for a label above them, each with that label's cell.
    pub(crate) labels_above: Rc<HashMap<Cell, Cell>>,
    /// The letters of the columns up to this one win over a defined name that is spelled the same.
    /// A later column is refused.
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

#[derive(Clone, Copy)]
pub(crate) enum RowRules {
    /// Blanks, dates and the spelling of fields count as the user means them.
    AsMeant,
    /// The formula gives what it would give in a cell, with this order of texts. Old journals need
    /// that.
    AsInCells {
        compare_texts: fn(&str, &str) -> Ordering,
    },
}

impl RowFormula {
    /// Reads a formula without its `=`. An error points into that text.
    pub(crate) fn read(
        typed: &str,
        place: Place,
        scope: &Scope,
        sheet: &Sheet,
        references: References,
        rules: RowRules,
    ) -> Result<Self> {
        let text = match (rules, references) {
            (RowRules::AsInCells { .. }, _) => typed.to_owned(),
            (RowRules::AsMeant, References::Follow) => bare_values::with_quotes(typed).into_owned(),
            (RowRules::AsMeant, References::Stay) => {
                bare_values::with_quotes(&collation::composed(typed)).into_owned()
            }
        };

        // The added quotes move everything after them, so an error then points at the whole formula.
        let checked = TypedFormula::read(&text, place, scope).map_err(|error| {
            if text == typed {
                error
            } else {
                error.without_span()
            }
        })?;
        if let Some(name) = checked.unknown_functions.first() {
            let error = Error::new(format!("cellsh does not know the function {name}"));
            return Err(error.suggesting(name, super::function_names()));
        }

        let ranges = match rules {
            RowRules::AsMeant => BareRanges::Intersect,
            RowRules::AsInCells { .. } => BareRanges::AsInOldFiles,
        };
        let formula = checked.for_cell(place.cell, ranges, scope);
        Ok(Self {
            expression: syntax::parse(&formula.text)?,
            role: formula.role,
            place,
            references,
            letters_follow: false,
            labels_above: Rc::default(),
            rules,
            last_used_column: sheet.far_corner().map_or(0, |corner| corner.column),
            last_column: sheet.size().last_cell().column,
        })
    }

    /// Returns whether the formula is only a cell, such as `D` or `D2`.
    pub(crate) fn is_only_a_reference(&self) -> bool {
        matches!(self.expression.kind, Kind::Area(..) | Kind::Name(..))
    }

    /// Lets the formula name the columns up to this one, even if they are still empty.
    pub(crate) fn allow_columns_up_to(&mut self, column: u32) {
        self.last_used_column = self.last_used_column.max(column);
    }
}
