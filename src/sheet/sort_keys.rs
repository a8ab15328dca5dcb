//! Says what a cell is sorted by.

use std::sync::Arc;

use foldhash::HashMap;

use super::fields::FieldReader;
use super::{RowOrder, Sheet, SortColumn, Text, ValueType};
use crate::base::collation::SortKey;
use crate::base::{Axis, Cell, Range, Result, bail};
use crate::numbers::fields::{self, Meaning};

/// A number keeps only this many digits exactly.
const EXACT_DIGITS: usize = 15;
/// Making a text's key is slow, and a column usually repeats its texts.
const MOST_KEPT_KEYS: usize = 20_000;

/// The variants are in the order in which a spreadsheet sorts them.
#[derive(Clone, PartialEq, PartialOrd)]
enum Key {
    /// The text is empty, except for a code whose last digits the number lacks.
    Number(f64, Text),
    Text(Arc<SortKey>),
    Boolean(Text),
    Error(Text),
}

impl Sheet {
    /// Sorts by the first column, and by each further column where the earlier ones are equal.
    pub(crate) fn sorted_order(&self, range: Range, columns: &[SortColumn]) -> Result<RowOrder> {
        // A workbook may store numbers and dates as texts, and those sort as what they spell.
        let mut texts = Vec::new();
        for by in columns {
            let cells = Axis::Column.with_lines(range, by.column..=by.column);
            for cell in self.contents.cells_in(cells) {
                let text = self
                    .uncounted_text(cell)
                    .filter(|text| !fields::is_plain(text));
                texts.extend(text.map(|text| (cell.column, text)));
            }
        }

        let mut reader = FieldReader::of(texts.iter().map(|(column, text)| (*column, &**text)));
        let mut kept_keys = HashMap::default();
        self.order_by_keys(range, columns, |cell| {
            self.key_in(cell, &mut reader, &mut kept_keys)
        })
    }

    fn uncounted_text(&self, cell: Cell) -> Option<Text> {
        let value = self.value(cell)?;
        value.counted_number().is_none().then(|| value.text())
    }

    /// Returns `None` for a blank cell.
    fn key_in(
        &self,
        cell: Cell,
        reader: &mut FieldReader,
        kept_keys: &mut HashMap<Text, Option<Key>>,
    ) -> Result<Option<Key>> {
        if let Some(cause) = self.stale_cause(cell) {
            bail!("the rows cannot be sorted, because {cell} is stale: it has {cause}");
        }
        let Some(value) = self.value(cell) else {
            return Ok(None);
        };
        if let Some(number) = value.counted_number() {
            return Ok(Some(Key::Number(number, Text::default())));
        }

        let shown = value.text();
        match value.value_type() {
            ValueType::Boolean => return Ok(Some(Key::Boolean(shown))),
            ValueType::Error => return Ok(Some(Key::Error(shown))),
            ValueType::Text | ValueType::Number | ValueType::Date => {}
        }

        let text = shown.trim();
        let meaning = if value.is_ambiguous() {
            Meaning::Ambiguous
        } else {
            reader.meaning(self, cell.column, text)
        };
        match meaning {
            Meaning::Number { number, .. } => Ok(Some(Key::Number(number, Text::default()))),
            Meaning::Ambiguous if !value.format.is_for_text() => {
                let ambiguity = fields::describe_ambiguous(text);
                bail!("the rows cannot be sorted, because {cell} has {ambiguity}")
            }
            _ if kept_keys.len() >= MOST_KEPT_KEYS => Ok(key_of_text(text)),
            _ => Ok(kept_keys
                .entry(text.into())
                .or_insert_with(|| key_of_text(text))
                .clone()),
        }
    }
}

/// A code such as `00501` sorts among the numbers.
fn key_of_text(text: &str) -> Option<Key> {
    if text.is_empty() {
        return None;
    }
    let Some(number) = fields::number_in_code(text) else {
        return Some(Key::Text(SortKey::of(text).into()));
    };

    let digits = text.trim_start_matches('0');
    let is_exact = digits.len() <= EXACT_DIGITS;
    Some(Key::Number(
        number,
        if is_exact { "" } else { digits }.into(),
    ))
}
