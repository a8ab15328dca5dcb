//! Says what a cell is sorted by.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::fields::FieldReader;
use super::{RowOrder, Sheet, SortColumn, Text, ValueType};
use crate::base::collation::SortKey;
use crate::base::{Axis, Cell, Range, Result, bail, interrupt};
use crate::numbers::fields::{self, Meaning};

/// A number keeps only this many digits exactly.
const EXACT_DIGITS: usize = 15;

/// The variants are in the order in which a spreadsheet sorts them.
#[derive(PartialEq, PartialOrd)]
enum Key {
    /// The text is empty, except for a code whose last digits the number lacks.
    Number(f64, Text),
    /// Holds the text's rank.
    Text(usize),
    Boolean(Text),
    Error(Text),
}

/// Says where each text stands among the others. Comparing texts is slow, and a column usually
/// repeats its texts. So the distinct texts are sorted first, and the rows only compare ranks.
type Ranks = HashMap<Text, usize>;

impl Sheet {
    /// Sorts by the first column, and by each further column where the earlier ones are equal.
    pub(crate) fn sorted_order(&self, range: Range, columns: &[SortColumn]) -> Result<RowOrder> {
        let mut distinct_texts = HashSet::default();
        let mut possible_fields = Vec::new();
        for by in columns {
            let cells = Axis::Column.with_lines(range, by.column..=by.column);
            for cell in cells.cells() {
                interrupt::check()?;
                let Some(text) = self.uncounted_text(cell) else {
                    continue;
                };
                distinct_texts.insert(Text::new(text.trim()));

                // A workbook may store numbers and dates as texts, which sort as what they spell.
                if !fields::is_plain(&text) {
                    possible_fields.push((cell.column, text));
                }
            }
        }

        let ranks = ranks_of(distinct_texts);
        let texts = possible_fields
            .iter()
            .map(|(column, text)| (*column, &**text));
        let mut reader = FieldReader::of(texts);
        self.order_by_keys(range, columns, |cell| {
            self.key_in(cell, &mut reader, &ranks)
        })
    }

    fn uncounted_text(&self, cell: Cell) -> Option<Text> {
        let value = self.value(cell)?;
        value.counted_number().is_none().then(|| value.text())
    }

    /// Returns `None` for a blank cell.
    fn key_in(&self, cell: Cell, reader: &mut FieldReader, ranks: &Ranks) -> Result<Option<Key>> {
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
            _ => Ok(key_of_text(text, ranks)),
        }
    }
}

/// Texts that compare as equal, such as `Tea` and `tea`, get the same rank.
fn ranks_of(texts: HashSet<Text>) -> Ranks {
    let with_keys = texts.into_par_iter().map(|text| (SortKey::of(&text), text));
    let mut sorted: Vec<(SortKey, Text)> = with_keys.collect();
    sorted.par_sort_unstable();

    let mut ranks = Ranks::default();
    let groups = sorted.chunk_by(|(key, _), (next_key, _)| key == next_key);
    for (rank, equal_texts) in groups.enumerate() {
        for (_, text) in equal_texts {
            ranks.insert(text.clone(), rank);
        }
    }
    ranks
}

/// A code such as `00501` sorts among the numbers.
fn key_of_text(text: &str, ranks: &Ranks) -> Option<Key> {
    if text.is_empty() {
        return None;
    }
    let Some(number) = fields::number_in_code(text) else {
        return Some(Key::Text(ranks[text]));
    };

    let digits = text.trim_start_matches('0');
    let is_exact = digits.len() <= EXACT_DIGITS;
    Some(Key::Number(
        number,
        if is_exact { "" } else { digits }.into(),
    ))
}
