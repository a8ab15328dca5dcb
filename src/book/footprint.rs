//! Says where some steps have changed a document.
//!
//! A footprint holds no values. The recovery journal takes them from the document as it is after
//! the steps, so a cell that was edited many times is recorded once.

use foldhash::HashMap;

use super::SheetId;
use crate::base::{Cell, Renumbering};
use crate::route::Node;

#[derive(Default)]
pub(crate) struct Footprint {
    /// Lists the sheets that were added and removed, oldest first.
    pub(crate) sheet_list: Vec<SheetListChange>,
    pub(crate) sheets: HashMap<SheetId, SheetFootprint>,
    /// Counts the moves that were added to the source's list.
    pub(crate) move_count: usize,
    pub(crate) grid_cells: Vec<Cell>,
    pub(crate) edges: Vec<(Node, Node)>,
}

/// Each variant holds the position that the sheet had at that moment.
#[derive(Clone, Copy)]
pub(crate) enum SheetListChange {
    Add(usize),
    Remove(usize),
}

#[derive(Default)]
pub(crate) struct SheetFootprint {
    /// True if the steps added the sheet, so that everything in the sheet is new.
    pub(crate) is_new: bool,
    /// Lists the insertions and deletions, newest first.
    pub(crate) renumberings: Vec<Renumbering>,
    /// Lists the edited cells by their present addresses. A cell may come several times.
    pub(crate) cells: Vec<Cell>,
    /// True if the styles, the widths, the hiding or the freezing of whole rows or columns have changed.
    pub(crate) has_changed_lines: bool,
    pub(crate) has_changed_rules: bool,
}

impl SheetFootprint {
    /// Adds a cell that was edited before all the renumberings that are listed so far.
    pub(crate) fn add_earlier_cell(&mut self, cell: Cell) {
        let mut oldest_first = self.renumberings.iter().rev();
        let present = oldest_first.try_fold(cell, |cell, renumbering| renumbering.map(cell));

        self.cells.extend(present);
    }
}
