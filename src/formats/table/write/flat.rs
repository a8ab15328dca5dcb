//! One sheet as rows of fields, without merges: what CSV, TSV and Markdown share.

use foldhash::HashSet;
use itertools::Itertools;

use crate::base::number_format::general;
use crate::base::phrase::counted;
use crate::base::{Cell, Notes, Range, Result, bail, progress};
use crate::sheet::{GroupId, Sheet, Text, ValueType};

#[derive(Clone, Copy)]
pub(crate) struct FlatOptions {
    /// `None` is from A1 to the last used cell.
    pub(crate) range: Option<Range>,
    pub(crate) merged: MergedValue,
    pub(crate) header_rows: usize,
    pub(crate) values: Values,
    pub(crate) byte_order_mark: bool,
    pub(crate) allow_formulas: bool,
}

/// Which members of a group get its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MergedValue {
    Repeat,
    First,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Values {
    Shown,
    /// Without their number formats.
    Raw,
}

/// How often something happened, and the first case.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) count: usize,
    pub(super) example: Option<String>,
}

impl Tally {
    pub(super) fn add(&mut self, example: impl FnOnce() -> String) {
        self.count += 1;
        self.example.get_or_insert_with(example);
    }
}

/// Gives `write` the fields of each row to export.
pub(super) fn for_each_row(
    sheet: &Sheet,
    options: &FlatOptions,
    notes: &mut Notes,
    mut write: impl FnMut(&[Text]) -> Result<()>,
) -> Result<()> {
    let Some(range) = options.range.or_else(|| sheet.used_range()) else {
        return Ok(());
    };
    if options.header_rows > range.height() {
        let rows = counted(range.height(), "row");
        bail!(
            "--header-rows {} is more than the {rows} to export",
            options.header_rows
        );
    }

    let mut flattener = Flattener {
        sheet,
        options,
        written_groups: HashSet::default(),
        rounded: Tally::default(),
    };
    if options.header_rows > 0 {
        let headings = range
            .columns()
            .map(|column| flattener.heading(range, column));
        write(&headings.collect::<Vec<_>>())?;
    }

    for (done, row) in range.rows().enumerate().skip(options.header_rows) {
        progress::report(done, range.height())?;

        let fields = range.cells_in_row(row).map(|cell| flattener.field(cell));
        write(&fields.collect::<Vec<_>>())?;
    }

    if let Some(example) = flattener.rounded.example {
        let numbers = counted(flattener.rounded.count, "number");
        notes.push(format!(
            "wrote {numbers} rounded as shown, such as {example}; --values raw keeps every digit"
        ));
    }
    Ok(())
}

struct Flattener<'a> {
    sheet: &'a Sheet,
    options: &'a FlatOptions,
    written_groups: HashSet<GroupId>,
    rounded: Tally,
}

impl Flattener<'_> {
    /// A column's header rows as one text, without the empty and the repeated.
    fn heading(&mut self, range: Range, column: u32) -> Text {
        let rows = range.rows().take(self.options.header_rows);
        let parts = rows.map(|row| self.text(Cell::new(row, column)));

        parts
            .filter(|part| !part.is_empty())
            .unique()
            .join("/")
            .into()
    }

    fn field(&mut self, cell: Cell) -> Text {
        if self.options.merged == MergedValue::First
            && let Some(group) = self.sheet.group_id(cell)
            && !self.written_groups.insert(group)
        {
            return Text::default();
        }
        self.text(cell)
    }

    fn text(&mut self, cell: Cell) -> Text {
        let Some(value) = self.sheet.value(cell) else {
            return Text::default();
        };
        if self.options.values == Values::Raw {
            return value.raw_text();
        }

        let text = value.text();
        if let Some(number) = value.number()
            && value.value_type() == ValueType::Number
            && !value.format.is_standard()
            && lacks_digits(&text, number)
        {
            self.rounded
                .add(|| format!("{text} for {} in {cell}", general(number)));
        }
        text
    }
}

/// Whether the shown text lacks some of a number's first 15 digits.
fn lacks_digits(shown: &str, number: f64) -> bool {
    let scientific = format!("{number:.14e}");
    let mantissa = scientific.split('e').next().unwrap_or_default();

    !digits_of(shown).contains(digits_of(mantissa).trim_matches('0'))
}

fn digits_of(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_is_noticed() {
        assert!(lacks_digits("12.6%", 0.1256));
        assert!(lacks_digits("1,235", 1234.5));

        assert!(!lacks_digits("12.5%", 0.125));
        assert!(!lacks_digits("1,200.00", 1200.0));
        assert!(!lacks_digits("0.0", 0.0));
    }
}
