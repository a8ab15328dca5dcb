//! Stores texts that may count as numbers or dates, as the fields of a text file do.

use super::{Content, Editor, Log, Sheet, Text};
use crate::base::{Cell, Result, interrupt, memory};
use crate::numbers::fields::{self, Conventions, Meaning, Survey};

impl Sheet {
    /// Adds the sheet's texts to a survey. Returns the cells whose texts may be more than texts.
    pub(crate) fn survey_texts(&self, survey: &mut Survey) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();

        for cell in self.contents.cells() {
            interrupt::check()?;
            if let Some(Content::Text(text)) = self.contents.get(cell)
                && !fields::is_plain(text)
            {
                survey.add(cell.column, text);
                cells.push(cell);
            }
        }
        Ok(cells)
    }

    /// Returns the cells whose texts can be read in two ways, in reading order.
    pub(crate) fn ambiguous_cells(&self) -> impl Iterator<Item = Cell> {
        let is_ambiguous =
            |&cell: &Cell| matches!(self.contents.get(cell), Some(Content::Ambiguous(_)));
        self.contents.cells().filter(is_ambiguous)
    }
}

impl<L: Log> Editor<'_, L> {
    /// Reads the texts of these cells with the conventions of their columns.
    pub(crate) fn read_as_fields(
        &mut self,
        cells: Vec<Cell>,
        conventions_in: impl Fn(u32) -> Conventions,
    ) -> Result<()> {
        for cell in cells {
            interrupt::check()?;
            let text: Text = match self.sheet.contents.get(cell) {
                Some(Content::Text(text)) => text.clone(),
                Some(Content::Ambiguous(text)) => Text::new(text),
                _ => continue,
            };

            let meaning = fields::meaning_of(&text, conventions_in(cell.column));
            let content = Content::field(&text, &meaning);
            if meaning != Meaning::Text {
                memory::count(content.as_ref().map_or(0, Content::heap_bytes));
            }
            self.set_content(cell, content);
        }
        Ok(())
    }
}
