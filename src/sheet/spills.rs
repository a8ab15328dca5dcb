//! The edits that keep the blocks of spilling formulas in order.

use super::{ArrayKind, Editor, Formula, Log, Role, Sheet};
use crate::base::{Cell, Result};

impl<L: Log> Editor<'_, L> {
    /// Stores a calculated formula, or empties the cell. A block may make the sheet grow.
    pub(crate) fn store_result(&mut self, cell: Cell, formula: Option<Formula>) -> Result<()> {
        self.grow_to(cell)?;
        self.set_content(cell, formula.map(Into::into));
        Ok(())
    }

    /// Empties those of the cells that hold a spilled value whose formula has gone or moved.
    pub(crate) fn clear_orphans(&mut self, cells: impl IntoIterator<Item = Cell>) {
        for cell in cells {
            if self.sheet.is_orphan(cell) {
                self.set_content(cell, None);
            }
        }
    }
}

impl Sheet {
    fn is_orphan(&self, cell: Cell) -> bool {
        let role = self.formula_in(cell).map(|formula| formula.role);
        let Some(Role::Part {
            to_first,
            kind: ArrayKind::Spill,
        }) = role
        else {
            return false;
        };

        let has_owner = cell.moved_by(to_first).is_some_and(|first| {
            let owner = self.formula_in(first);
            owner.is_some_and(|owner| owner.role.spills() && owner.block(first).contains(cell))
        });
        !has_owner
    }
}
