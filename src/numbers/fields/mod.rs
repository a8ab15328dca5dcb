//! Decides which texts count as numbers or dates. The same rule serves for the fields of a text
//! file and for the texts that commands store.
//!
//! Such a text keeps its spelling, and gets a format code that shows its number in that spelling.
//! Most texts can only be read in one way, whatever the country: `2,5` and `2.5` are the same
//! number, and `29/01/2026` and `1/29/2026` are the same day. The others, such as `1.200` and
//! `3/4/2026`, need [`Conventions`]. A [`Survey`] finds those conventions in the neighbouring
//! texts. Where nothing decides, the text is [`Meaning::Ambiguous`], and cellsh does not guess.

mod amounts;
mod dates;
mod survey;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::RangeInclusive;

pub(crate) use amounts::{mark_shown_by, with_marks_swapped};
pub(crate) use dates::spell_date;
pub(crate) use survey::Survey;

use super::number_format::{general, reads_back};
use crate::base::phrase::excerpt;

/// Says how to read the texts that can be read in two ways. `None` means that nothing decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Conventions {
    pub(crate) decimal_mark: Option<DecimalMark>,
    pub(crate) date_order: Option<DateOrder>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DecimalMark {
    /// As in `1,200.50`.
    Point,
    /// As in `1.200,50`.
    Comma,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DateOrder {
    DayMonthYear,
    MonthDayYear,
    /// This order only matters for years of two digits, as in `26/01/29`.
    YearMonthDay,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Meaning {
    /// The text needs no special treatment. It is either no number, or a plain one such as `42`.
    Text,
    /// A date counts days from 1900.
    Number { number: f64, code: String },
    /// The text is a number or a date, but there are two that it could be.
    Ambiguous,
}

impl Conventions {
    /// The conventions of workbooks, and of sheets that came from no file.
    pub(crate) const STANDARD: Self = Self {
        decimal_mark: Some(DecimalMark::Point),
        date_order: None,
    };

    pub(crate) const UNKNOWN: Self = Self {
        decimal_mark: None,
        date_order: None,
    };

    /// Writes a number with all its digits and with this decimal mark.
    pub(crate) fn spell(self, number: f64) -> String {
        match self.decimal_mark {
            Some(DecimalMark::Comma) => general(number).replace('.', ","),
            _ => general(number),
        }
    }

    /// Fills the gaps with the other conventions.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            decimal_mark: self.decimal_mark.or(other.decimal_mark),
            date_order: self.date_order.or(other.date_order),
        }
    }
}

impl DateOrder {
    /// These are the names in `--date-order` and in `.cells` files.
    pub(crate) const NAMES: [(&str, Self); 3] = [
        ("dmy", Self::DayMonthYear),
        ("mdy", Self::MonthDayYear),
        ("ymd", Self::YearMonthDay),
    ];
}

pub(crate) fn meaning_of(text: &str, conventions: Conventions) -> Meaning {
    let has_point = conventions.decimal_mark == Some(DecimalMark::Point);
    if is_plain(text) || (has_point && reads_back(text).is_some()) {
        return Meaning::Text;
    }

    let standard = standard_form(text);
    let meaning = match amounts::meaning_of(&standard, conventions.decimal_mark) {
        Meaning::Text => dates::meaning_of(&standard, conventions.date_order),
        amount => amount,
    };

    match meaning {
        Meaning::Number { number, .. } if reads_back(text) == Some(number) => Meaning::Text,
        other => other,
    }
}

/// Trims a text, and replaces the full-width digits and signs that East Asian keyboards type.
fn standard_form(text: &str) -> Cow<'_, str> {
    const FULL_WIDTH: RangeInclusive<char> = '！'..='～';

    let text = text.trim();
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }

    let narrow = |character: char| {
        if FULL_WIDTH.contains(&character) {
            let position = u32::from(character) - u32::from('！');
            char::from(b'!' + position as u8)
        } else {
            character
        }
    };
    Cow::Owned(text.chars().map(narrow).collect())
}

/// Returns whether a text surely has [`Meaning::Text`]. Most texts are words or whole numbers, and
/// need no more than this quick look.
pub(crate) fn is_plain(text: &str) -> bool {
    if text.starts_with(char::is_alphabetic) {
        return !dates::starts_with_month(text);
    }
    text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// Returns the number that a text is ordered by although the text has [`Meaning::Text`]. That is a
/// plain number, or a code of digits such as `00501`.
pub(crate) fn number_in_code(text: &str) -> Option<f64> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        text.parse().ok()
    } else {
        reads_back(text)
    }
}

/// Returns whether a field's format code is that of a date, a time or both. Only those codes have a
/// year or an hour.
pub(crate) fn is_date_or_time_code(code: &str) -> bool {
    code.contains(['y', 'h'])
}

/// Returns whether a field's format code is that of a time without a date.
pub(crate) fn is_time_code(code: &str) -> bool {
    code.starts_with(['h', '['])
}

/// Says what is unclear about an ambiguous text, and how to make it clear. The words complete the
/// sentence "B2 has …".
pub(crate) fn describe_ambiguous(text: &str) -> String {
    let shown = excerpt(text);

    if amounts::meaning_of(&standard_form(text), None) == Meaning::Text {
        format!(
            "the date {shown}, whose day and month are unclear; :open its text file with \
             --date-order dmy or mdy, or write it like 2026-03-04"
        )
    } else {
        format!(
            "the number {shown}, whose decimal mark is unclear; :open its text file with \
             --decimal-comma or --decimal-point, or write it like 1200.5"
        )
    }
}

/// Quotes a text for a format code. A percent sign must stay outside the quotes, so that it
/// multiplies the number by 100.
fn literal(text: &str) -> String {
    let pieces = text.split('%').map(|piece| match piece {
        "" => String::new(),
        _ => format!("\"{piece}\""),
    });
    pieces.collect::<Vec<_>>().join("%")
}
