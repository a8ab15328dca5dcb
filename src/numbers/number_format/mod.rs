//! Makes the text that a spreadsheet shows for a stored number. Dates and times are shown in ISO
//! form.
//!
//! This module writes the digits itself, because no crate that we know of rounds in decimal.

mod built_in;
mod calendar;
mod colour;
mod condition;
mod dates;
mod decimal;
mod exact;
mod fixed;
mod fraction;
mod section;
#[cfg(test)]
mod tests;
mod tokens;
mod typed_code;
mod written_dates;

use std::sync::LazyLock;

pub(crate) use built_in::{built_in_code, has_exact_code};
pub(crate) use calendar::{Date, MONTH_NAMES, weekday};
use colour::FormatColour;
use dates::DateParts;
pub(crate) use dates::{Epoch, serial_of_iso};
pub(crate) use decimal::{Rounding, in_scientific_notation, round, to_significant_digits};
pub(crate) use exact::{FormatFault, format_number, format_text};
use section::Section;
pub(crate) use typed_code::check_typed_code;

const GENERAL: &str = "General";
/// Excel shows at most this many characters for a General number.
const WIDEST_GENERAL: usize = 11;
/// Rounding drops at least this many digits of a number that ends in noise.
const NOISE_DIGITS: usize = 5;
/// This is four times what spreadsheets allow, and still short enough that a shown number is a
/// legal value.
const LONGEST_CODE: usize = 1024;

/// One of Excel's format codes, such as `0.0%`, in parsed form.
#[derive(Debug)]
pub(crate) struct NumberFormat {
    code: String,
    sections: Vec<Section>,
    epoch: Epoch,
    /// True if `:format` has set this format. It then also applies to texts that count as numbers.
    is_chosen: bool,
}

impl NumberFormat {
    /// Parses a code. A code that makes no sense is kept, but shows numbers as General does.
    pub(crate) fn new(code: &str) -> Self {
        let code = if code.is_empty() { GENERAL } else { code };
        let sections = match code.len() {
            ..=LONGEST_CODE => section::parse(code),
            _ => Vec::new(),
        };

        Self {
            code: code.to_owned(),
            sections,
            epoch: Epoch::default(),
            is_chosen: false,
        }
    }

    pub(crate) fn chosen(code: &str) -> Self {
        Self {
            is_chosen: true,
            ..Self::new(code)
        }
    }

    pub(crate) fn is_chosen(&self) -> bool {
        self.is_chosen
    }

    pub(crate) fn in_epoch(self, epoch: Epoch) -> Self {
        Self { epoch, ..self }
    }

    /// Returns the format of a cell that has no format of its own.
    pub(crate) fn standard() -> &'static Self {
        static STANDARD: LazyLock<NumberFormat> = LazyLock::new(|| NumberFormat::new(GENERAL));
        &STANDARD
    }

    /// Returns a format for a date or a time whose file gives no usable format.
    pub(crate) fn iso(number: f64) -> Self {
        if number.fract() == 0.0 {
            Self::new("yyyy-mm-dd")
        } else if number < 1.0 {
            Self::new("hh:mm:ss")
        } else {
            Self::new("yyyy-mm-dd hh:mm:ss")
        }
    }

    pub(crate) fn code(&self) -> &str {
        &self.code
    }

    pub(crate) fn epoch(&self) -> Epoch {
        self.epoch
    }

    pub(crate) fn is_standard(&self) -> bool {
        self.code == GENERAL
    }

    /// Returns whether the format shows every number as the standard format does.
    pub(crate) fn is_general(&self) -> bool {
        self.sections.iter().all(Section::is_general)
    }

    /// Returns whether everything that is typed into a cell with this format stays text.
    pub(crate) fn is_for_text(&self) -> bool {
        self.sections.is_empty() && self.code.contains('@')
    }

    /// Returns whether the format shows this number as a date, a time of day or a duration.
    pub(crate) fn is_date_for(&self, number: f64) -> bool {
        self.date_parts(number).is_some()
    }

    /// Returns whether the format shows this number as a time of day or a duration, without a date.
    pub(crate) fn is_time_for(&self, number: f64) -> bool {
        self.date_parts(number)
            .is_some_and(|parts| !parts.is_moment(number))
    }

    /// Returns the number that means the same in a workbook that counts days from 1900.
    pub(crate) fn counted_from_1900(&self, number: f64) -> f64 {
        match self.date_parts(number) {
            Some(parts) if parts.is_moment(number) => number + self.epoch.offset(),
            _ => number,
        }
    }

    /// Reverses [`Self::counted_from_1900`].
    pub(crate) fn counted_from_own_epoch(&self, number: f64) -> f64 {
        number - (self.counted_from_1900(number) - number)
    }

    /// Returns a number's text, which is never empty. If the format shows nothing or cannot show
    /// the number, General is used.
    pub(crate) fn show(&self, number: f64) -> String {
        if self.is_standard() {
            return general(number);
        }

        let shown = match self.section(number) {
            Some(section) => section.show(self.counted_from_1900(number)),
            None => None,
        };
        shown.unwrap_or_else(|| general(number))
    }

    /// Works like [`Self::show`], but loses no digit and no sign. Where the format would round, the
    /// text gets more decimals in the same notation.
    pub(crate) fn show_in_full(&self, number: f64) -> String {
        match self.section(number) {
            Some(section) if !self.is_standard() && section.date_parts().is_none() => {
                let in_full = section.show_in_full(number);
                in_full.unwrap_or_else(|| general(number))
            }
            _ => self.show_raw(number),
        }
    }

    /// Returns all digits of a number, or all parts of a date and time, even those that the format
    /// hides.
    pub(crate) fn show_raw(&self, number: f64) -> String {
        let shown = match self.date_parts(number) {
            Some(parts) => parts
                .widened_for(number)
                .show(self.counted_from_1900(number)),
            None => None,
        };
        shown.unwrap_or_else(|| general(number))
    }

    /// Returns the colour in which the format shows a number.
    pub(crate) fn colour(&self, number: f64) -> Option<FormatColour> {
        self.section(number)?.colour
    }

    fn section(&self, number: f64) -> Option<&Section> {
        self.sections.iter().find(|section| section.is_for(number))
    }

    fn date_parts(&self, number: f64) -> Option<DateParts> {
        self.section(number)?.date_parts()
    }
}

impl PartialEq for NumberFormat {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code && self.epoch == other.epoch && self.is_chosen == other.is_chosen
    }
}

/// Writes a number with every digit that it has, and no more.
pub(crate) fn general(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        // The library is several times faster, and writes the numbers in this range without an
        // exponent.
        1e-4..1e15 => {
            let mut buffer = zmij::Buffer::new();
            let digits = buffer.format_finite(number);
            digits.strip_suffix(".0").unwrap_or(digits).to_owned()
        }
        1e-9..1e21 => number.to_string(),
        ..1e-9 => format!("{number:E}"),
        _ => format!("{number:E}").replace('E', "E+"),
    }
}

/// Turns `0.30000000000000004` into 0.3, but keeps every digit of a number such as a third. A number
/// has noise if it is much shorter once it is rounded to 15 digits.
pub(crate) fn without_noise(number: f64) -> f64 {
    let rounded = to_significant_digits(number);

    if general(rounded).len() + NOISE_DIGITS <= general(number).len() {
        rounded
    } else {
        number
    }
}

/// Returns the number that a text stands for, if General would show that number as exactly this
/// text.
pub(crate) fn reads_back(text: &str) -> Option<f64> {
    let number: f64 = text.parse().ok()?;
    let significant = text.trim_start_matches(['-', '0', '.']);
    let digit_count = significant.bytes().filter(u8::is_ascii_digit).count();

    let is_same = number.is_finite() && !text.contains('E') && general(number) == text;
    if is_same && digit_count <= 15 {
        Some(number)
    } else {
        None
    }
}

/// Returns the format that a typed number needs if it is too long for Excel's General, which would
/// round it or give it an exponent.
pub(crate) fn code_for_all_digits(text: &str) -> Option<String> {
    if text.trim_start_matches('-').len() <= WIDEST_GENERAL {
        return None;
    }

    match text.split_once('.') {
        Some((_, decimals)) => Some(format!("0.{}", "0".repeat(decimals.len()))),
        None => Some("0".to_owned()),
    }
}
