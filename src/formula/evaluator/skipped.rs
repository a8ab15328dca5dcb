//! The cells of a range that `SUBTOTAL` and `AGGREGATE` leave out.

use super::Cells;
use crate::formula::Place;
use crate::formula::tokens::{self, Target};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::formula) struct Skipped {
    pub(in crate::formula) hidden_rows: HiddenRows,
    /// A cell is left out if its formula calls one of these functions.
    pub(in crate::formula) totals: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::formula) enum HiddenRows {
    Count,
    /// Excel takes every hidden row in the range of a working filter for a filtered row.
    CountUnlessFiltered,
    AreSkipped,
}

impl Skipped {
    pub(in crate::formula) const NOTHING: Self = Self {
        hidden_rows: HiddenRows::Count,
        totals: &[],
    };

    pub(super) fn applies_to(self, place: Place, cells: &dyn Cells) -> bool {
        let skips_hidden_row = match self.hidden_rows {
            HiddenRows::Count => false,
            HiddenRows::CountUnlessFiltered => cells.is_row_under_filter(place),
            HiddenRows::AreSkipped => true,
        };
        if skips_hidden_row && cells.is_row_hidden(place) {
            return true;
        }
        !self.totals.is_empty()
            && cells
                .formula(place)
                .is_some_and(|formula| self.is_total(&formula.text))
    }

    fn is_total(self, formula: &str) -> bool {
        tokens::tokens(formula).any(|token| match token.target {
            Target::Function(name) => {
                let name = tokens::without_prefixes(name);
                self.totals
                    .iter()
                    .any(|total| total.eq_ignore_ascii_case(name))
            }
            _ => false,
        })
    }
}
