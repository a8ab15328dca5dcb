//! Finds the cells that show a text, so that a replace costs its matches and not the whole sheet.
//!
//! An edit only lists its cell under the new text. Whoever reads a list weeds out the cells that
//! have changed since, which is cheaper than finding them in their lists at each edit.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::cell_map::CellMap;
use super::{Content, Sheet, Text};
use crate::base::{Cell, Result, memory};

/// About what the index takes for a text that no other cell has.
const BYTES_PER_TEXT: usize = 128;
/// So many outdated entries are not worth weeding out, however small the sheet.
const HARMLESS_ENTRIES: usize = 1024;
/// An emptied list keeps room for so many cells, since texts tend to come back.
const KEPT_CAPACITY: usize = 32;

#[derive(Clone)]
pub(super) struct TextIndex {
    /// Each has every cell that shows its text. It may also have others, and some twice.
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

    /// False if some cell may hold a number, or anything else that is only shown as a text.
    pub(super) fn has_only_texts(&self) -> bool {
        self.has_only_texts
    }

    /// Gives `new` to the cells that hold `old`, which must be another text, and returns those.
    pub(super) fn replace(
        &mut self,
        old: &str,
        new: &str,
        contents: &mut CellMap<Content>,
    ) -> &[Cell] {
        let old_position = match self.lists.get_full(old) {
            Some((position, _, list)) if !list.is_empty() => position,
            _ => return &[],
        };
        let positions = [old_position, self.position_for(new)];
        let both = self.lists.get_disjoint_indices_mut(positions);
        let [(old, old_list), (new, new_list)] = both.expect("each text has a list of its own");

        // A cell that is listed twice no longer has the old text the second time.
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

        if let Some(value) = sheet.value_in(cell) {
            self.add(&value.text(), cell);
        }
    }

    fn add(&mut self, text: &str, cell: Cell) {
        let position = self.position_for(text);
        self.lists[position].push(cell);
        self.entry_count += 1;
    }

    /// That of the text's list, which is started if there is none.
    fn position_for(&mut self, text: &str) -> usize {
        if let Some(position) = self.lists.get_index_of(text) {
            return position;
        }

        self.lists.insert(text.into(), Vec::new());
        self.lists.len() - 1
    }

    fn weed(&mut self, sheet: &Sheet) {
        self.lists.retain(|text, list| {
            weed_list(list, text, sheet);
            !list.is_empty()
        });

        self.lists.shrink_to_fit();
        self.entry_count = self.lists.values().map(Vec::len).sum();
    }
}

/// Leaves each cell that shows the text once, in reading order.
fn weed_list(list: &mut Vec<Cell>, text: &str, sheet: &Sheet) {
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
    /// Keeps the index, if there is one, up with a cell whose content or style has changed.
    pub(super) fn reindex(&mut self, cell: Cell) {
        let Some(index) = &mut self.index else {
            return;
        };

        match self.contents.get(cell) {
            None => return,
            Some(Content::Text(text)) => index.add(text, cell),
            Some(_) => self.with_index(|index, sheet| index.add_shown(cell, sheet)),
        }
        self.weed_overgrown_index();
    }

    pub(super) fn weed_overgrown_index(&mut self) {
        let Some(index) = &self.index else {
            return;
        };

        // Weeding leaves at most an entry and a list for each cell.
        let most = 3 * self.contents.len() + HARMLESS_ENTRIES;
        if index.entry_count + index.lists.len() > most {
            self.with_index(TextIndex::weed);
        }
    }

    /// The cells that show a text, in reading order. There must be an index.
    pub(super) fn cells_showing(&mut self, text: &str) -> Vec<Cell> {
        let mut cells = Vec::new();

        self.with_index(|index, sheet| {
            if let Some(list) = index.lists.get_mut(text) {
                index.entry_count -= list.len();
                weed_list(list, text, sheet);
                index.entry_count += list.len();

                cells.clone_from(list);
            }
        });
        cells
    }

    /// Lends the index, if there is one, beside the rest of the sheet.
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
