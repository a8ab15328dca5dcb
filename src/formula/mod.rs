//! Formulas as text: the references in them, how those move, and the engine that calculates them.

mod area;
mod definitions;
mod engine;
mod entry;
mod inputs;
mod moves;
mod syntax;
mod tokens;
mod trail;
mod values;

pub(crate) use definitions::{Column, DefinedName, Definitions, Pivot, Table};
pub(crate) use engine::{Cells, Engine, Prepared};
pub(crate) use entry::{as_shown, as_stored};
pub(crate) use inputs::Inputs;
pub(crate) use moves::{Move, translate};
pub(crate) use tokens::{is_same_name, sheet_prefix};
pub(crate) use trail::Trail;

use crate::base::Cell;

/// A cell of a workbook. Sheets are counted from 0, in their order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    pub(crate) sheet: usize,
    pub(crate) cell: Cell,
}

/// What the names in a workbook's formulas stand for.
pub(crate) struct Scope<'a> {
    pub(crate) sheets: Vec<&'a str>,
    pub(crate) definitions: &'a Definitions,
}

impl Scope<'_> {
    fn sheet(&self, name: &str) -> Option<usize> {
        self.sheets
            .iter()
            .position(|sheet| is_same_name(sheet, name))
    }

    /// A sheet's own name hides the workbook's. Returns its position among the definitions.
    fn name(&self, name: &str, sheet: usize) -> Option<usize> {
        let names = self.definitions.names.iter().enumerate();
        let visible = names.filter(|(_, defined)| {
            is_same_name(&defined.name, name)
                && (defined.sheet.is_empty() || defined.sheet == self.sheets[sheet])
        });

        let (position, _) = visible.max_by_key(|(_, defined)| !defined.sheet.is_empty())?;
        Some(position)
    }
}
