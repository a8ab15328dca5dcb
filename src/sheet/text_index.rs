//! Finds the cells that show a text, so that a replace costs its matches and not the whole sheet.

use foldhash::HashMap;

use super::cell_map::CellMap;
use super::{CellStyle, Content, Sheet, Text, Value};
use crate::base::{Cell, Result, memory};

/// About what the index takes for a text that no other cell has.
const BYTES_PER_TEXT: usize = 128;

#[derive(Clone)]
pub(super) struct TextIndex {
    /// No list is empty.
    holders: HashMap<Text, Vec<Cell>>,
    /// Where each cell is in its list.
    positions: CellMap<u32>,
    has_only_texts: bool,
}

impl TextIndex {
    pub(super) fn of(sheet: &Sheet) -> Result<Self> {
        memory::require(sheet.contents.len() * BYTES_PER_TEXT)?;
        let mut index = Self {
            holders: HashMap::default(),
            positions: CellMap::new(),
            has_only_texts: true,
        };

        for cell in sheet.contents.cells() {
            if let Some(content) = sheet.contents.get(cell) {
                index.add(cell, content, sheet.style(cell));
            }
        }
        Ok(index)
    }

    /// In no particular order.
    pub(super) fn holders(&self, text: &str) -> &[Cell] {
        match self.holders.get(text) {
            Some(cells) => cells,
            None => &[],
        }
    }

    /// False if some cell may hold a number, or anything else that is only shown as a text.
    pub(super) fn has_only_texts(&self) -> bool {
        self.has_only_texts
    }

    pub(super) fn add(&mut self, cell: Cell, content: &Content, style: Option<&CellStyle>) {
        self.has_only_texts &= matches!(content, Content::Text(_));
        let Some(value) = Value::new(content, style) else {
            return;
        };

        let cells = self.holders.entry(value.text()).or_default();
        self.positions.replace(cell, Some(cells.len() as u32));
        cells.push(cell);
    }

    pub(super) fn remove(&mut self, cell: Cell, value: Value) {
        let text = value.text();
        let (Some(cells), Some(&position)) =
            (self.holders.get_mut(&text), self.positions.get(cell))
        else {
            return;
        };

        cells.swap_remove(position as usize);
        if let Some(&moved) = cells.get(position as usize) {
            self.positions.replace(moved, Some(position));
        }
        if cells.is_empty() {
            self.holders.remove(&text);
        }
    }

    /// Lists all holders of one text under another.
    pub(super) fn rename(&mut self, old: &str, new: Text) {
        let Some(mut moved) = self.holders.remove(old) else {
            return;
        };

        // Only the shorter of the two lists needs new positions.
        let cells = self.holders.entry(new).or_default();
        if cells.len() < moved.len() {
            std::mem::swap(cells, &mut moved);
        }
        for cell in moved {
            self.positions.replace(cell, Some(cells.len() as u32));
            cells.push(cell);
        }
    }
}
