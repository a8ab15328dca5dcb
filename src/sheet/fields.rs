//! Stores texts that may count as numbers or dates, as the fields of a text file do.

use foldhash::HashMap;

use super::editor::Matches;
use super::ranges::for_each_cell;
use super::{Content, Editor, Log, Sheet, Text};
use crate::base::{Axis, Cell, Range, Result, interrupt, memory};
use crate::numbers::NumberFormat;
use crate::numbers::fields::{self, Conventions, Meaning, Survey};
use crate::numbers::number_format::Epoch;

/// Reading a date or an amount is slow, and files repeat them often. So this many are remembered.
const MOST_REMEMBERED: usize = 20_000;

/// Reads texts that come into a sheet together, such as the fields of a paste. Their own clues
/// count first, then the sheet's conventions, and then the texts that a column already has.
pub(super) struct FieldReader {
    survey: Survey,
    /// Holds what the sheet's columns show. A column is only searched when nothing else decides.
    columns: HashMap<u32, Conventions>,
}

impl FieldReader {
    /// Each text comes with the number of its column.
    pub(super) fn of<'a>(texts: impl IntoIterator<Item = (u32, &'a str)>) -> Self {
        let mut survey = Survey::default();
        for (column, text) in texts {
            survey.add(column, text);
        }

        Self {
            survey,
            columns: HashMap::default(),
        }
    }

    pub(super) fn meaning(&mut self, sheet: &Sheet, column: u32, text: &str) -> Meaning {
        let known = self.survey.conventions_in(column, sheet.conventions);
        let meaning = fields::meaning_of(text, known);
        if meaning != Meaning::Ambiguous {
            return meaning;
        }

        let entry = self.columns.entry(column);
        let shown = *entry.or_insert_with(|| sheet.conventions_shown_in(column));
        fields::meaning_of(text, known.or(shown))
    }
}

impl Sheet {
    /// Returns what a single text means in a column of this sheet.
    pub(crate) fn meaning_in(&self, column: u32, text: &str) -> Meaning {
        FieldReader::of([]).meaning(self, column, text)
    }

    /// Returns the conventions of the first text in a column that shows any.
    fn conventions_shown_in(&self, column: u32) -> Conventions {
        let mut survey = Survey::default();

        for cell in self.contents.cells_in(Axis::Column.lines(column..=column)) {
            match self.contents.get(cell) {
                Some(Content::Text(text)) => survey.add(column, text),
                Some(Content::Field(field)) => survey.add(column, &field.text),
                _ => continue,
            }

            let shown = survey.conventions_in(column, Conventions::UNKNOWN);
            if shown != Conventions::UNKNOWN {
                return shown;
            }
        }
        Conventions::UNKNOWN
    }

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
    /// Gives each group in the range a text, which counts as whatever a field would count as.
    pub(crate) fn store(&mut self, range: Range, text: &str, epoch: Epoch) -> Result<()> {
        if fields::is_plain(text) {
            return self.set_range(range, text);
        }
        Self::require_values(range.cell_count()).map_err(|error| error.within(range))?;

        // The cells of a column share one copy of the field.
        let contents = range
            .columns()
            .map(|column| Content::field(text, &self.sheet.meaning_in(column, text)));
        let contents: Vec<Option<Content>> = contents.collect();

        for_each_cell(range, |cell| {
            let content = &contents[(cell.column - range.first.column) as usize];
            self.put_field(self.sheet.first(cell), content.clone(), epoch);
            Ok(())
        })
    }

    /// Works like [`Self::store`] for every group that shows `old`.
    pub(crate) fn store_instead(&mut self, old: &str, new: &str, epoch: Epoch) -> Result<Matches> {
        if fields::is_plain(new) {
            return self.replace(old, new);
        }

        let cells = self.cells_to_replace(old)?;
        let mut reader = FieldReader::of([]);
        for &cell in &cells {
            interrupt::check()?;
            let meaning = reader.meaning(self.sheet, cell.column, new);
            self.put_field(cell, Content::field(new, &meaning), epoch);
        }
        Ok(Matches::of(&cells))
    }

    /// Stores what [`Content::field`] has returned in the first cell of a group. `book_epoch` is the
    /// epoch of a cell without a number format.
    pub(super) fn put_field(&mut self, cell: Cell, content: Option<Content>, book_epoch: Epoch) {
        let format = self.sheet.format(cell);
        let is_general = format.is_general();
        let epoch = if is_general {
            book_epoch
        } else {
            format.epoch()
        };

        let content = match content {
            Some(Content::Field(field)) if format.is_for_text() => Content::text(&field.text),
            Some(Content::Ambiguous(text)) if format.is_for_text() => Content::text(&text),
            // A field's date counts from 1900, so in any other epoch the date is a real one.
            Some(Content::Field(field)) if epoch != Epoch::From1900 && field.is_date() => {
                let format = NumberFormat::new(&field.code).in_epoch(epoch);
                let days = format.counted_from_own_epoch(field.number);
                if is_general {
                    self.set_format(cell, &format.into());
                }
                Some(Content::written_number(days, &field.text))
            }
            other => other,
        };
        self.set_content(cell, content);
    }

    /// Reads the texts of these cells with the conventions of their columns.
    pub(crate) fn read_as_fields(
        &mut self,
        cells: Vec<Cell>,
        conventions_in: impl Fn(u32) -> Conventions,
    ) -> Result<()> {
        let mut remembered: HashMap<(u32, Text), Option<Content>> = HashMap::default();

        for cell in cells {
            interrupt::check()?;
            let text: Text = match self.sheet.contents.get(cell) {
                Some(Content::Text(text)) => text.clone(),
                Some(Content::Ambiguous(text)) => Text::new(text),
                _ => continue,
            };

            if remembered.len() == MOST_REMEMBERED {
                remembered.clear();
            }
            let content = remembered
                .entry((cell.column, text))
                .or_insert_with_key(|(column, text)| field_of(text, conventions_in(*column)));
            self.set_content(cell, content.clone());
        }
        Ok(())
    }
}

fn field_of(text: &str, conventions: Conventions) -> Option<Content> {
    let meaning = fields::meaning_of(text, conventions);
    let content = Content::field(text, &meaning);

    if meaning != Meaning::Text {
        memory::count(content.as_ref().map_or(0, Content::heap_bytes));
    }
    content
}
