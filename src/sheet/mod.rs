//! The table engine: cells with contents and styles, and a union-find that groups them.
//!
//! As in a spreadsheet, a group's value lives in its first cell, and is shown in that cell's
//! number format. Every method expects cells that lie inside the sheet.

mod cell_map;
mod content;
mod edit;
mod editor;
mod forest;
mod groups;
mod hidden;
mod ranges;
mod reshape;
#[cfg(test)]
mod tests;
mod text_index;

use std::num::NonZeroU32;

use cell_map::CellMap;
pub(crate) use content::{CellStyle, Content, Text, Value, ValueType, check_length};
pub(crate) use edit::{Edit, Log, Unlogged};
pub(crate) use editor::Editor;
use forest::Forest;
pub(crate) use groups::Group;
pub(crate) use hidden::Hidden;
use text_index::TextIndex;

use crate::base::{Cell, Range, Size};

/// Tells merged groups apart, until the sheet next changes.
pub(crate) type GroupId = NonZeroU32;

pub(crate) struct Sheet {
    size: Size,
    contents: CellMap<Content>,
    styles: CellMap<CellStyle>,
    forest: Forest,
    hidden: Hidden,
    /// Made by the first replace, since nothing else looks values up by their text.
    index: Option<TextIndex>,
}

impl Sheet {
    pub(crate) fn new(size: Size) -> Self {
        Self {
            size,
            contents: CellMap::new(),
            styles: CellMap::new(),
            forest: Forest::new(),
            hidden: Hidden::default(),
            index: None,
        }
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn hidden(&self) -> &Hidden {
        &self.hidden
    }

    /// Edits that send their inverses to `log`.
    pub(crate) fn editor<L: Log>(&mut self, log: L) -> Editor<'_, L> {
        Editor::new(self, log)
    }

    /// Edits that cannot be undone, for a sheet that is still being built.
    pub(crate) fn builder(&mut self) -> Editor<'_, Unlogged> {
        self.editor(Unlogged)
    }

    /// The value of the cell's group.
    pub(crate) fn value(&self, cell: Cell) -> Option<Value<'_>> {
        self.value_in(self.forest.first(cell))
    }

    /// The text that the cell's group shows.
    pub(crate) fn text(&self, cell: Cell) -> Option<Text> {
        self.value(cell).map(Value::text)
    }

    /// Every value once, in reading order.
    pub(crate) fn values(&self) -> impl Iterator<Item = Value<'_>> {
        self.contents.cells().filter_map(|cell| self.value_in(cell))
    }

    /// The first cell of each group whose text is wanted, in reading order.
    pub(crate) fn find(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Cell> {
        self.contents.cells().filter(move |&cell| {
            self.value_in(cell)
                .is_some_and(|value| is_wanted(&value.text()))
        })
    }

    pub(crate) fn is_merged(&self, cell: Cell) -> bool {
        self.forest.is_merged(cell)
    }

    /// Whether the cell has a value or is merged.
    pub(crate) fn is_used(&self, cell: Cell) -> bool {
        self.is_merged(cell) || self.contents.get(cell).is_some()
    }

    /// The cell's group, if it is merged.
    pub(crate) fn group_id(&self, cell: Cell) -> Option<GroupId> {
        if !self.is_merged(cell) {
            return None;
        }

        let root = self.forest.root(cell);
        GroupId::new((root.row - 1) * self.size.columns() + root.column)
    }

    pub(crate) fn group_size(&self, cell: Cell) -> usize {
        self.forest.size(cell)
    }

    /// Those with a value, and those that are merged; a cell that is both counts twice.
    pub(crate) fn cells_in_use(&self) -> usize {
        self.contents.len() + self.forest.merged_cell_count()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.cells_in_use() == 0
    }

    /// From A1 to the last row and the last column that have a value or a merge.
    pub(crate) fn used_range(&self) -> Option<Range> {
        let corners = [self.contents.far_corner(), self.forest.far_corner()];
        let last = corners.into_iter().flatten().reduce(Cell::farthest)?;
        Some(Range::up_to(last))
    }

    /// Roughly the memory that dropping the sheet would free.
    pub(crate) fn heap_bytes(&self) -> usize {
        let texts: usize = self.values().map(|value| value.content.heap_bytes()).sum();
        texts + self.contents.heap_bytes() + self.styles.heap_bytes() + self.forest.heap_bytes()
    }

    /// What this very cell holds, which is nothing unless it is the first of its group.
    fn value_in(&self, cell: Cell) -> Option<Value<'_>> {
        let content = self.contents.get(cell)?;
        Some(Value::new(content, self.styles.get(cell)))
    }
}
