//! Stores the new values that `:replace` and `:apply` have made from old values.

use std::sync::Arc;

use foldhash::HashMap;

use super::fields::FieldReader;
use super::{Content, Editor, Entry, Log, Sheet, Text};
use crate::base::{Cell, Result, interrupt};
use crate::numbers::NumberFormat;
use crate::numbers::fields::{self, Conventions, Meaning};
use crate::numbers::number_format::Epoch;

/// Says how a new text that counts as a number is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NewNumbers {
    /// A workbook holds real numbers.
    AreTyped,
    /// The field of a text file keeps its spelling.
    KeepSpelling,
}

impl<L: Log> Editor<'_, L> {
    /// Like a field of a text file, a new text may count as a number, unless its cell is meant to
    /// hold text. Each cell must be the first of its group.
    pub(crate) fn put_cleaned(
        &mut self,
        texts: &[(Cell, Text)],
        new_numbers: NewNumbers,
        epoch: Epoch,
    ) -> Result<()> {
        Self::require_values(texts.len())?;
        let mut reader = FieldReader::of(texts.iter().map(|(cell, text)| (cell.column, &**text)));

        for (cell, text) in texts {
            interrupt::check()?;
            if self.sheet.is_meant_for_text(*cell) {
                let content = Content::strictly_text(text.clone(), self.sheet.format(*cell));
                self.set_content(*cell, content);
                continue;
            }

            let meaning = reader.meaning(self.sheet, cell.column, text);
            if new_numbers == NewNumbers::AreTyped && meaning != Meaning::Text {
                let meaning = self.sheet.when_typed(text, meaning);
                self.enter((*cell).into(), &Entry::new(text, &meaning, epoch))?;
            } else {
                self.put_field(*cell, Content::field(text, &meaning), epoch);
            }
        }
        Ok(())
    }

    /// Gives each cell a content, and a number format if there is a code for one. Each cell must be
    /// the first of its group.
    pub(crate) fn put_results(
        &mut self,
        results: Vec<(Cell, Option<Content>, Option<Text>)>,
        epoch: Epoch,
    ) -> Result<()> {
        Self::require_values(results.len())?;
        let mut formats: HashMap<Text, Arc<NumberFormat>> = HashMap::default();

        for (cell, content, code) in results {
            interrupt::check()?;
            if let Some(code) = code {
                let entry = formats.entry(code);
                let format =
                    entry.or_insert_with_key(|code| NumberFormat::new(code).in_epoch(epoch).into());
                self.set_format(cell, format);
            }
            self.set_content(cell, content);
        }
        Ok(())
    }
}

impl Sheet {
    /// A cell that stores a number as a text, as a workbook may do with a phone number, is meant to
    /// hold text.
    fn is_meant_for_text(&self, cell: Cell) -> bool {
        if self.format(cell).is_for_text() {
            return true;
        }
        let Some(value) = self.value(cell) else {
            return false;
        };

        match value.content {
            Content::Label(_) => true,
            Content::Text(text) => {
                fields::meaning_of(text, Conventions::STANDARD) != Meaning::Text
                    && value.counted_number().is_none()
            }
            _ => false,
        }
    }
}
