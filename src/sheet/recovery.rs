//! The edits that only the recovery of a journal needs. They make room for the cells and the lines
//! that a recorded step then describes anew.

use super::{Edit, Editor, Hidden, LineStyles, Unlogged, Widths};
use crate::base::{Cell, Range, Renumbering, Result, interrupt};

impl Editor<'_, Unlogged> {
    /// Only moves the cells. The sheet's size, and whatever belongs to whole lines, stay as they are.
    pub(crate) fn renumber(&mut self, renumbering: Renumbering) -> Result<()> {
        self.blank_cells_lost_by(&renumbering)?;
        self.edit(Edit::Renumber(renumbering));
        Ok(())
    }

    /// Takes the contents, the styles and the annotations out of a range, and dissolves its cells' groups.
    pub(crate) fn forget_cells(&mut self, range: Range) -> Result<()> {
        for cell in Vec::from_iter(self.sheet.used_cells_in(range)) {
            interrupt::check()?;
            self.unmerge(cell)?;
            self.set_content(cell, None);
        }

        for cell in Vec::from_iter(self.sheet.styles.cells_in(range)) {
            self.set_style(cell, None);
        }
        for cell in Vec::from_iter(self.sheet.annotations.cells_in(range)) {
            self.edit(Edit::Annotation(cell, None));
        }
        Ok(())
    }

    /// Takes the styles and the widths away from all rows and columns, and leaves none hidden or frozen.
    pub(crate) fn forget_lines(&mut self) {
        self.freeze(Cell::A1);
        self.edit(Edit::Hidden(Hidden::default().into()));
        self.edit(Edit::LineStyles(LineStyles::default().into()));
        self.edit(Edit::Widths(Widths::default().into()));
    }
}
