//! The filled cells of a sheet, row by row, each with its kind.

use itertools::Itertools;

use crate::base::{Axis, Cell, Range, Result, interrupt};
use crate::report::figures::bare_number;
use crate::report::words;
use crate::sheet::{Sheet, Text, Value, ValueType};

/// The rows are read in bands. A band in the middle of a long table is left out.
const BAND_ROWS: u32 = 256;
const ROWS_ALWAYS_READ: usize = 1000;
const YEARS: std::ops::RangeInclusive<f64> = 1800.0..=2100.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Number,
    /// A year or a date, which may be a header or a label as well as a value.
    Period,
    MissingMark,
    Text,
}

pub(super) struct Entry {
    pub(super) column: u32,
    pub(super) kind: Kind,
    pub(super) text: Text,
    /// This is `None` unless the cell holds a whole number and nothing else.
    pub(super) whole: Option<i64>,
    /// The far corner of the cell's merge, or the cell itself.
    pub(super) last: Cell,
}

pub(super) struct Row {
    pub(super) number: u32,
    /// A row has at least one entry.
    pub(super) entries: Vec<Entry>,
    pub(super) blank_rows_above: u32,
}

pub(super) struct Layout {
    pub(super) rows: Vec<Row>,
}

impl Entry {
    pub(super) fn is_value(&self) -> bool {
        matches!(self.kind, Kind::Number | Kind::MissingMark)
    }

    pub(super) fn length(&self) -> usize {
        self.text.chars().count()
    }

    fn read(sheet: &Sheet, cell: Cell) -> Option<Self> {
        let value = sheet.value(cell)?;
        let text = Text::new(value.text().trim());
        if text.is_empty() {
            return None;
        }

        let number = value.counted_number().filter(|_| !value.is_date_or_time());
        let whole = match number {
            Some(number) => (number.fract() == 0.0).then_some(number as i64),
            None => text.trim_matches(['(', ')']).parse().ok(),
        };
        Some(Self {
            column: cell.column,
            kind: kind_of(value, &text),
            whole,
            text,
            last: end_of_merge(sheet, cell),
        })
    }
}

fn kind_of(value: Value, text: &str) -> Kind {
    if value.is_date_or_time() && !value.is_time() {
        return Kind::Period;
    }

    // A year has no separator between its thousands.
    let is_year = |digits: &str| {
        digits.len() == 4
            && digits
                .parse()
                .is_ok_and(|year: u16| YEARS.contains(&year.into()))
    };
    if value.counted_number().is_some() {
        return if is_year(text) {
            Kind::Period
        } else {
            Kind::Number
        };
    }
    if words::is_missing_mark(text) || value.value_type() == ValueType::Error {
        return Kind::MissingMark;
    }

    // A standard error or a column's number stands in brackets, and so does the unit `(1,000)`.
    let inner = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
        .filter(|inner| !inner.ends_with("000"));
    match bare_number(inner.unwrap_or(text).trim_start_matches(['<', '>', '~'])) {
        Some(bare) if is_year(&bare) => Kind::Period,
        Some(bare) if !is_code(&bare) => Kind::Number,
        _ if value.is_ambiguous() => Kind::Period,
        _ => Kind::Text,
    }
}

/// A code has a leading zero or several points, as in `00160` and `1.2.3`.
fn is_code(digits: &str) -> bool {
    let has_leading_zero =
        digits.len() > 1 && digits.starts_with('0') && !digits.contains(['.', ',', '%']);
    let has_short_groups =
        digits.matches('.').count() > 1 && digits.split('.').skip(1).any(|group| group.len() < 3);

    has_leading_zero || has_short_groups || digits.ends_with(['.', ','])
}

fn end_of_merge(sheet: &Sheet, first: Cell) -> Cell {
    let is_member = |cell: Cell| sheet.size().contains(cell) && sheet.first(cell) == first;

    let mut last = first;
    while is_member(Cell::new(first.row, last.column + 1)) {
        last.column += 1;
    }
    while is_member(Cell::new(last.row + 1, first.column)) {
        last.row += 1;
    }
    last
}

impl Row {
    pub(super) fn at(&self, column: u32) -> Option<&Entry> {
        let position = self
            .entries
            .binary_search_by_key(&column, |entry| entry.column);
        position.ok().map(|position| &self.entries[position])
    }

    pub(super) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Entry> + Clone {
        self.entries.iter().filter(move |entry| entry.kind == kind)
    }

    /// Returns whether the row's numbers only count the columns, as in `(1) (2) (3)`.
    pub(super) fn is_counter(&self) -> bool {
        is_counter(self.of_kind(Kind::Number))
    }
}

pub(super) fn is_counter<'a>(entries: impl Iterator<Item = &'a Entry> + Clone) -> bool {
    let follows = |(one, next): (&Entry, &Entry)| {
        one.whole.is_some() && one.whole.and_then(|whole| whole.checked_add(1)) == next.whole
    };

    entries.clone().count() >= 3 && entries.tuple_windows().all(follows)
}

impl Layout {
    pub(super) fn read(sheet: &Sheet, area: Range) -> Result<Self> {
        let mut layout = Self { rows: Vec::new() };
        let Some(area) = sheet.used_range().and_then(|used| used.overlap(area)) else {
            return Ok(layout);
        };

        let mut last_filled_row = area.first.row - 1;
        for top in area.rows().step_by(BAND_ROWS as usize) {
            let band = Axis::Row.with_lines(area, top..=area.last.row.min(top + BAND_ROWS - 1));
            if last_filled_row + 1 == top
                && band.last.row < area.last.row
                && layout.goes_on_through(sheet, band)
            {
                last_filled_row = band.last.row;
                continue;
            }

            for (number, cells) in &sheet.find_in(band, |_| true).chunk_by(|cell| cell.row) {
                interrupt::check()?;

                let entries = Vec::from_iter(cells.filter_map(|cell| Entry::read(sheet, cell)));
                if !entries.is_empty() {
                    layout.rows.push(Row {
                        number,
                        entries,
                        blank_rows_above: number - last_filled_row - 1,
                    });
                    last_filled_row = number;
                }
            }
        }
        Ok(layout)
    }

    /// Returns whether the rows of a band, and the row below it, are like the last row that was read.
    /// Two cells of each row tell that.
    fn goes_on_through(&self, sheet: &Sheet, band: Range) -> bool {
        if self.rows.len() < ROWS_ALWAYS_READ {
            return false;
        }

        let model = &self.rows[self.rows.len() - 1];
        let number_column = model.of_kind(Kind::Number).last().map(|entry| entry.column);
        let is_like_model =
            |row: u32| match number_column.and_then(|column| sheet.value(Cell::new(row, column))) {
                Some(value) => {
                    value.counted_number().is_some()
                        || kind_of(value, value.text().trim()) != Kind::Text
                }
                None => sheet
                    .value(Cell::new(row, model.entries[0].column))
                    .is_some(),
            };
        (band.first.row..=band.last.row + 1).all(is_like_model)
    }
}
