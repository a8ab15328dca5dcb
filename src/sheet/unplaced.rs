//! Values for a sheet whose size is not known yet, as while a file is being read.

use super::texts::NO_TEXT;
use super::{Cell, Node, NodeId, Sheet, Size, Unlogged, Value};

/// A sheet whose nodes have no slots yet, since a cell's slot depends on the sheet's width.
pub(crate) struct Unplaced(Sheet);

impl Unplaced {
    pub(crate) fn new() -> Self {
        Self(Sheet::new(Size::DEFAULT))
    }

    /// A later value for the same cell wins.
    pub(crate) fn put(&mut self, cell: Cell, value: Value) {
        let id = self.0.nodes.len() as NodeId;
        self.0.nodes.push(Node::new(id, cell));
        self.0.put(id, value);
    }

    /// `size` must hold every cell.
    pub(crate) fn into_sheet(self, size: Size) -> Sheet {
        let mut sheet = Sheet { size, ..self.0 };
        for id in 1..sheet.nodes.len() as NodeId {
            let cell = sheet.node(id).cell;
            sheet.hold(sheet.node_at(cell), NO_TEXT, None, &mut Unlogged);
            sheet.slots.set(sheet.place(cell), id);
        }
        sheet
    }
}
