//! Finds the cells that show a text. With this index, the time of a replace depends on the number
//! of matches and not on the sheet's size.
//!
//! An edit only adds its cell to the list of the new text. The cell stays in the list of its old
//! text until that list is next read. Pruning a list then is cheaper than searching it at each
//! edit.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::cell_map::CellMap;
use super::{Content, Sheet, Text};
use crate::base::{Cell, Result, memory};

/// The approximate memory that the index needs for a text that only one cell has.
const BYTES_PER_TEXT: usize = 128;
/// This many outdated entries are not worth pruning, however small the sheet is.
const HARMLESS_ENTRIES: usize = 1024;
/// An emptied list keeps room for this many cells, because texts tend to come back.
const KEPT_CAPACITY: usize = 32;

#[derive(Clone)]
pub(super) struct TextIndex {
    /// Each list has every cell that shows its text. It may also have outdated cells, and some
    /// cells twice.
    lists: IndexMap<Text, Vec<Cell>, RandomState>,
    entry_count: usize,
    has_only_texts: bool,
}

impl TextIndex {
    pub(super) fn of(sheet: &Sheet) -> Result<Self> {
        memory::require(sheet.contents.len() * BYTES_PER_TEXT)?;
        let mut index = Self {
            lists: IndexMap::default(),
            entry_count: 0,
            has_only_texts: true,
        };

        for cell in sheet.contents.cells() {
            index.add_shown(cell, sheet);
        }
        Ok(index)
    }

    /// Returns false if some cell may hold a number, or any other value that is not stored as plain
    /// text.
    pub(super) fn has_only_texts(&self) -> bool {
        self.has_only_texts
    }

    /// Replaces `old` by `new` in `contents`, and moves the changed cells from one list to the
    /// other. Returns those cells. The two texts must differ.
    pub(super) fn replace(
        &mut self,
        old: &str,
        new: &str,
        contents: &mut CellMap<Content>,
    ) -> &[Cell] {
        let Some(old_position) = self.lists.get_index_of(old) else {
            return &[];
        };
        if self.lists[old_position].is_empty() {
            return &[];
        }

        // The index's own copy of the new text is used, so that all the cells share its memory.
        let new_position = self.position_for(new);
        let [(old, old_list), (new, new_list)] = self
            .lists
            .get_disjoint_indices_mut([old_position, new_position])
            .expect("two different texts have different lists");

        // Outdated entries are skipped here. So is the second entry of a cell that is listed twice,
        // because the cell no longer has the old text by then.
        let start = new_list.len();
        for &cell in old_list.iter() {
            if let Some(Content::Text(text)) = contents.get_mut(cell)
                && text == old
            {
                text.clone_from(new);
                new_list.push(cell);
            }
        }
        let replaced = &new_list[start..];

        self.entry_count -= old_list.len() - replaced.len();
        old_list.clear();
        old_list.shrink_to(KEPT_CAPACITY);
        replaced
    }

    /// Lists the cell under whatever it shows now.
    fn add_shown(&mut self, cell: Cell, sheet: &Sheet) {
        self.has_only_texts &= matches!(sheet.contents.get(cell), None | Some(Content::Text(_)));
        self.has_only_texts &= !sheet.has_chosen_format(cell);

        if let Some(value) = sheet.value_in(cell) {
            self.add(&value.text(), cell);
        }
    }

    fn add(&mut self, text: &str, cell: Cell) {
        let position = self.position_for(text);
        self.lists[position].push(cell);
        self.entry_count += 1;
    }

    /// Returns the position of the text's list. It adds an empty list if the text has none.
    fn position_for(&mut self, text: &str) -> usize {
        if let Some(position) = self.lists.get_index_of(text) {
            return position;
        }

        self.lists.insert(text.into(), Vec::new());
        self.lists.len() - 1
    }

    fn prune(&mut self, sheet: &Sheet) {
        self.lists.retain(|text, list| {
            prune_list(list, text, sheet);
            !list.is_empty()
        });

        self.lists.shrink_to_fit();
        self.entry_count = self.lists.values().map(Vec::len).sum();
    }
}

/// Removes the outdated and the repeated cells from a list, and sorts the rest in reading order.
fn prune_list(list: &mut Vec<Cell>, text: &str, sheet: &Sheet) {
    list.retain(|&cell| {
        sheet
            .value_in(cell)
            .is_some_and(|value| value.text() == text)
    });
    list.sort_unstable();
    list.dedup();
    list.shrink_to_fit();
}

impl Sheet {
    /// Updates the index, if there is one, after a cell's content or style has changed.
    pub(super) fn reindex(&mut self, cell: Cell) {
        if self.index.is_none() {
            return;
        }
        let is_shown_as_stored = !self.has_chosen_format(cell);

        match (self.contents.get(cell), &mut self.index) {
            (None, _) => return,
            (Some(Content::Text(text)), Some(index)) if is_shown_as_stored => index.add(text, cell),
            (Some(_), _) => self.with_index(|index, sheet| index.add_shown(cell, sheet)),
        }
        self.prune_overgrown_index();
    }

    fn has_chosen_format(&self, cell: Cell) -> bool {
        self.style(cell)
            .is_some_and(|style| style.format().is_chosen())
    }

    pub(super) fn prune_overgrown_index(&mut self) {
        let Some(index) = &self.index else {
            return;
        };

        // Pruning leaves at most one entry and one list for each cell.
        let most = 3 * self.contents.len() + HARMLESS_ENTRIES;
        if index.entry_count + index.lists.len() > most {
            self.with_index(TextIndex::prune);
        }
    }

    /// Returns the cells that show a text, in reading order. The index must already exist.
    pub(super) fn cells_showing(&mut self, text: &str) -> Vec<Cell> {
        let mut cells = Vec::new();

        self.with_index(|index, sheet| {
            if let Some(list) = index.lists.get_mut(text) {
                index.entry_count -= list.len();
                prune_list(list, text, sheet);
                index.entry_count += list.len();

                cells.clone_from(list);
            }
        });
        cells
    }

    /// Calls `work` with the index and the rest of the sheet, if there is an index.
    fn with_index(&mut self, work: impl FnOnce(&mut TextIndex, &Self)) {
        if let Some(mut index) = self.index.take() {
            work(&mut index, self);
            self.index = Some(index);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Size;

    #[test]
    fn texts_that_are_gone_do_not_pile_up() {
        let mut sheet = Sheet::new(Size::DEFAULT);
        sheet.builder().set(Cell::A1, "0");

        for number in 0..5000 {
            let old = number.to_string();
            let new = (number + 1).to_string();
            sheet.builder().replace(&old, &new).unwrap();
        }

        assert_eq!(sheet.text(Cell::A1).unwrap(), "5000");
        assert!(sheet.index.unwrap().lists.len() < 2 * HARMLESS_ENTRIES);
    }
}
