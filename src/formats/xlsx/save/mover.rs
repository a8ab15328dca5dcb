//! Holds everything that is needed to move the references of one sheet.

use super::lines::Lines;
use crate::base::Cell;
use crate::formula::{Definitions, MoveList, Table};

/// Moves the references of one sheet, or those that belong to no sheet.
pub(super) struct Mover<'a> {
    pub(super) move_list: MoveList<'a>,
    pub(super) lines: &'a Lines,
    /// Holds the tables as the file has them.
    pub(super) old_definitions: &'a Definitions,
    pub(super) definitions: &'a Definitions,
}

impl Mover<'_> {
    /// Returns the table that has this cell in the file, and what has become of that table.
    pub(super) fn table_at(&self, cell: Cell) -> Option<(&Table, Option<&Table>)> {
        let old = self.old_definitions.table_at(self.move_list.home, cell)?;
        Some((old, self.definitions.table(&old.name)))
    }
}
