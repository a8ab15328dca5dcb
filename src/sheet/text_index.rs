//! Finds the cells that show a text, so that a replace costs its matches and not the whole sheet.

use foldhash::HashMap;

use super::{Sheet, Text};
use crate::base::Cell;

/// So many outdated entries are allowed even in the smallest sheet.
const SLACK: usize = 4096;

/// For each text, every cell that shows it, and perhaps some that no longer do: an edit only adds.
#[derive(Default)]
pub(super) struct TextIndex {
    candidates: HashMap<Text, Vec<Cell>>,
    entry_count: usize,
}

impl TextIndex {
    fn of(sheet: &Sheet) -> Self {
        let mut index = Self::default();
        for cell in sheet.contents.cells() {
            if let Some(value) = sheet.value_in(cell) {
                index.add(value.text(), &[cell]);
            }
        }
        index
    }

    fn add(&mut self, text: Text, cells: &[Cell]) {
        self.candidates
            .entry(text)
            .or_default()
            .extend_from_slice(cells);
        self.entry_count += cells.len();
    }

    fn remove(&mut self, text: &str) -> Vec<Cell> {
        let cells = self.candidates.remove(text).unwrap_or_default();
        self.entry_count -= cells.len();
        cells
    }
}

impl Sheet {
    /// Takes the cells that may show a text out of the index. Some may be listed twice.
    pub(super) fn take_candidates(&mut self, text: &str) -> Vec<Cell> {
        match &mut self.index {
            Some(index) => index.remove(text),
            None => self.index.insert(TextIndex::of(self)).remove(text),
        }
    }

    /// Tells the index, if there is one, what these cells now show. That is the same for all.
    pub(super) fn reindex(&mut self, cells: &[Cell]) {
        if self.index.is_none() {
            return;
        }
        let Some(value) = cells.first().and_then(|&cell| self.value_in(cell)) else {
            return;
        };

        let text = value.text();
        if let Some(index) = &mut self.index {
            index.add(text, cells);

            // Starting afresh when it is mostly outdated keeps a long script's memory flat.
            if index.entry_count > 2 * self.contents.len() + SLACK {
                self.index = None;
            }
        }
    }
}
