//! Finds the cells that show a text, so that a replace costs its matches and not the whole sheet.
//!
//! An edit only lists its cell under the new text. Whoever reads a list weeds out the cells that
//! have changed since, which is cheaper than finding them in their lists at each edit.

use foldhash::HashMap;

use super::{Content, Sheet, Text};
use crate::base::{Cell, Result, memory};

/// About what the index takes for a text that no other cell has.
const BYTES_PER_TEXT: usize = 128;
/// So many outdated entries are not worth weeding out, however small the sheet.
const HARMLESS_ENTRIES: usize = 1024;

#[derive(Clone)]
pub(super) struct TextIndex {
    /// Each has every cell that shows its text. It may also have others, and some twice.
    lists: HashMap<Text, Vec<Cell>>,
    entry_count: usize,
    has_only_texts: bool,
}

impl TextIndex {
    pub(super) fn of(sheet: &Sheet) -> Result<Self> {
        memory::require(sheet.contents.len() * BYTES_PER_TEXT)?;
        let mut index = Self {
            lists: HashMap::default(),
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

    pub(super) fn add(&mut self, text: &Text, cells: &[Cell]) {
        self.entry_count += cells.len();
        self.lists.entry(text.clone()).or_default().extend(cells);
    }

    /// Lists the cell under whatever it shows now.
    fn add_shown(&mut self, cell: Cell, sheet: &Sheet) {
        self.has_only_texts &= matches!(sheet.contents.get(cell), None | Some(Content::Text(_)));

        if let Some(value) = sheet.value_in(cell) {
            self.add(&value.text(), &[cell]);
        }
    }

    /// Takes out a text with its list, which is not weeded.
    pub(super) fn take(&mut self, text: &str) -> Option<(Text, Vec<Cell>)> {
        let (text, list) = self.lists.remove_entry(text)?;
        self.entry_count -= list.len();
        Some((text, list))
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
            Some(Content::Text(text)) => index.add(text, &[cell]),
            Some(_) => self.with_index(|index, sheet| index.add_shown(cell, sheet)),
        }

        let most_entries = 2 * self.contents.len() + HARMLESS_ENTRIES;
        if self
            .index
            .as_ref()
            .is_some_and(|index| index.entry_count > most_entries)
        {
            self.with_index(TextIndex::weed);
        }
    }

    /// The cells that show a text, in reading order. There must be an index.
    pub(super) fn cells_showing(&mut self, text: &str) -> Vec<Cell> {
        let mut cells = Vec::new();

        self.with_index(|index, sheet| {
            if let Some((text, list)) = index.take(text) {
                cells = list;
                weed_list(&mut cells, &text, sheet);
                index.add(&text, &cells);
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
