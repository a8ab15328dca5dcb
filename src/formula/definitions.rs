//! Holds what a workbook defines besides its cells: names, table objects and pivot tables.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::moves::BUILT_IN_NAME_PREFIX;
use super::{Links, Move, Table, is_same_name};
use crate::base::{Cell, Offset, Range, collation};
use crate::sheet::Text;

/// A sheet that has a filter has a defined name with this name.
pub(crate) const FILTER_RANGE: &str = "_xlnm._FilterDatabase";

#[derive(Clone, Default)]
pub(crate) struct Definitions {
    pub(crate) names: Vec<DefinedName>,
    pub(crate) tables: Vec<Table>,
    pub(crate) pivots: Vec<Pivot>,
    pub(crate) links: Arc<Links>,
    /// The sheets whose own filter is hiding rows. A table object has a filter of its own.
    pub(crate) filtered_sheets: Vec<String>,
    /// True if the workbook forbids adding, renaming and deleting sheets.
    pub(crate) locks_sheet_list: bool,
    /// The position of each defined name, by the name in lower case and its sheet. It is made when
    /// a formula first uses a name.
    name_positions: OnceLock<HashMap<(Text, Text), usize>>,
}

#[derive(Clone)]
pub(crate) struct DefinedName {
    pub(crate) name: String,
    /// Names the sheet on which the name holds. It is empty for a name that holds in the whole
    /// workbook.
    pub(crate) sheet: String,
    pub(crate) formula: String,
}

#[derive(Clone)]
pub(crate) struct Pivot {
    pub(crate) name: String,
    pub(crate) sheet: String,
    /// This is `None` once all the table's cells are deleted.
    pub(crate) range: Option<Range>,
    /// The distance from the first to the last cell of the table's range in the file.
    pub(crate) diagonal: Offset,
}

impl DefinedName {
    /// Excel itself defines such names, for a print area, a filter and the like.
    pub(crate) fn is_built_in(&self) -> bool {
        self.name.starts_with(BUILT_IN_NAME_PREFIX)
    }
}

impl Definitions {
    /// Finds a name that holds on one sheet, or in the whole workbook if `sheet` is empty.
    pub(super) fn name_position(&self, name: &str, sheet: &str) -> Option<usize> {
        let positions = self.name_positions.get_or_init(|| {
            let names = self.names.iter().enumerate();
            let key = |defined: &DefinedName| {
                (collation::folded(&defined.name), Text::new(&defined.sheet))
            };
            names
                .map(|(position, defined)| (key(defined), position))
                .collect()
        });
        positions
            .get(&(collation::folded(name), sheet.into()))
            .copied()
    }

    pub(crate) fn table(&self, name: &str) -> Option<&Table> {
        self.tables
            .iter()
            .find(|table| is_same_name(&table.name, name))
    }

    pub(crate) fn tables_on(&self, sheet: &str) -> impl Iterator<Item = &Table> {
        self.tables.iter().filter(move |table| table.sheet == sheet)
    }

    pub(crate) fn table_at(&self, sheet: &str, cell: Cell) -> Option<&Table> {
        self.tables_on(sheet)
            .find(|table| table.range.contains(cell))
    }

    pub(crate) fn follow(&mut self, step: &Move) {
        self.names.retain_mut(|name| {
            if let Some(formula) = step.rewrite_name(&name.name, &name.formula, &name.sheet) {
                name.formula = formula;
            }
            follow_sheet(&mut name.sheet, step)
        });

        self.name_positions.take();

        self.tables.retain_mut(|table| {
            step.simple_steps()
                .all(|simple_step| table.follow(&simple_step))
        });
        self.filtered_sheets
            .retain_mut(|sheet| follow_sheet(sheet, step));

        self.pivots.retain_mut(|pivot| {
            if let Some(renumbering) = step.renumbering_on(&pivot.sheet) {
                pivot.range = pivot.range.and_then(|range| renumbering.map_range(range));
            }
            follow_sheet(&mut pivot.sheet, step)
        });
    }

    /// Returns the deletions of tables and of their columns that a move implies. References must
    /// follow those before they follow the move itself.
    pub(crate) fn losses(&self, step: &Move) -> Vec<Move> {
        self.tables
            .iter()
            .filter_map(|table| table.loss(step))
            .collect()
    }
}

/// Updates a sheet's name after a move. Returns false if the sheet is deleted.
pub(super) fn follow_sheet(sheet: &mut String, step: &Move) -> bool {
    let Some(name) = step.name_after(sheet) else {
        return false;
    };

    *sheet = name.to_owned();
    true
}
