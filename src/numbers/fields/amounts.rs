//! Reads amounts with either decimal mark, and with the usual separators between thousands.

use std::net::Ipv4Addr;

use itertools::Itertools;

use super::{DecimalMark, Meaning, literal};
use crate::numbers::typed::{self, CURRENCIES};

/// Spreadsheets allow no more decimals in a format code.
const MOST_DECIMALS: usize = 30;
/// Besides the point and the comma, these characters may separate thousands.
const SPACES_AND_APOSTROPHES: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
/// Files have these signs and words for a currency, besides those that `:enter` knows.
const OTHER_CURRENCIES: [char; 7] = ['원', '円', '元', '￦', '￥', '₹', '₽'];

/// An amount's digits with the marks between them, and the signs and units around them.
struct WrittenAmount<'a> {
    before: &'a str,
    figure: &'a str,
    after: &'a str,
}

/// The text must have no outer spaces.
pub(super) fn meaning_of(text: &str, stated: Option<DecimalMark>) -> Meaning {
    let Some(amount) = WrittenAmount::split(text) else {
        return Meaning::Text;
    };

    if let Some(meaning) = stated.and_then(|mark| amount.meaning(mark)) {
        return meaning;
    }

    // An address such as 192.168.100.200 is only a number where the comma is the decimal mark.
    if text.parse::<Ipv4Addr>().is_ok() {
        return Meaning::Text;
    }

    let with_point = amount.meaning(DecimalMark::Point);
    let with_comma = amount.meaning(DecimalMark::Comma);
    match (with_point, with_comma) {
        (Some(one), Some(other)) if one != other => Meaning::Ambiguous,
        (Some(meaning), _) | (_, Some(meaning)) => meaning,
        (None, None) => Meaning::Text,
    }
}

/// Returns the decimal mark of an amount that can only be read with one of the marks.
pub(crate) fn mark_shown_by(text: &str) -> Option<DecimalMark> {
    let text = text.trim();
    let amount = WrittenAmount::split(text)?;

    // Neither the rank `5.` nor an IP address says how the numbers around it are written.
    if amount.figure.ends_with('.') || text.parse::<Ipv4Addr>().is_ok() {
        return None;
    }

    let marks = [DecimalMark::Point, DecimalMark::Comma].into_iter();
    marks
        .filter(|&mark| amount.meaning(mark).is_some())
        .exactly_one()
        .ok()
}

impl<'a> WrittenAmount<'a> {
    fn split(text: &'a str) -> Option<Self> {
        let is_in_figure = |character: char| character.is_ascii_digit() || character == '.';
        let start = text.find(is_in_figure)?;
        let end = text.rfind(is_in_figure)? + 1;

        let figure = &text[start..end];
        if figure.contains(['/', ':']) {
            return None;
        }
        Some(Self {
            before: &text[..start],
            figure,
            after: &text[end..],
        })
    }

    /// Returns `None` if the text is no amount with this decimal mark.
    fn meaning(&self, mark: DecimalMark) -> Option<Meaning> {
        let (figure, separator) = standard_figure(self.figure, mark)?;

        // A phone number such as +1 555 123 456 has spaces too.
        if self.before.starts_with('+') && separator.is_some_and(char::is_whitespace) {
            return None;
        }

        let number = typed::amount_of_field(&self.with_standard_signs(&figure))?;
        let code = self.code(&figure_code(&figure, separator)?, number);
        Some(Meaning::Number { number, code })
    }

    /// Moves a currency or a minus sign from the end to the front, where `:enter` expects it.
    fn with_standard_signs(&self, figure: &str) -> String {
        let before = self.before.replace(OTHER_CURRENCIES, "$");
        let after = self.after.replace(OTHER_CURRENCIES, "$");
        let unit = after.trim_start();

        if unit == "-" && before.is_empty() && !figure.ends_with('.') {
            format!("-{figure}")
        } else if let Some(rest) = unit.strip_prefix(CURRENCIES) {
            let currency = &unit[..unit.len() - rest.len()];
            format!("{before}{currency}{figure}{rest}")
        } else {
            format!("{before}{figure}{after}")
        }
    }

    fn code(&self, figure: &str, number: f64) -> String {
        let Self { before, after, .. } = *self;

        let as_written = format!("{}{figure}{}", literal(before), literal(after));
        let is_sign = |character: char| "+-−()".contains(character);
        let unsigned = format!(
            "{}{figure}{}",
            literal(&before.replace(is_sign, "")),
            literal(&after.replace(is_sign, ""))
        );

        // A code of one section writes an ordinary minus sign by itself.
        if as_written == unsigned || (before.starts_with('-') && number < 0.0) {
            unsigned
        } else if number < 0.0 {
            format!("{unsigned};{as_written}")
        } else {
            format!("{as_written};-{unsigned}")
        }
    }
}

/// Writes a figure like `1,200.50`. Also returns what separated its thousands.
fn standard_figure(figure: &str, mark: DecimalMark) -> Option<(String, Option<char>)> {
    let (decimal_mark, other_mark) = match mark {
        DecimalMark::Point => ('.', ','),
        DecimalMark::Comma => (',', '.'),
    };

    let mut standard = String::with_capacity(figure.len());
    let mut separator = None;
    for character in figure.chars() {
        if character == decimal_mark {
            standard.push('.');
        } else if character == other_mark || SPACES_AND_APOSTROPHES.contains(&character) {
            if *separator.get_or_insert(character) != character {
                return None;
            }
            standard.push(',');
        } else {
            standard.push(character);
        }
    }

    if mark == DecimalMark::Point && separator == Some(',') && has_indian_groups(&standard) {
        standard.retain(|character| character != ',');
    }
    Some((standard, separator))
}

/// India separates the last three digits, and then every two digits, as in `12,34,567`.
fn has_indian_groups(figure: &str) -> bool {
    let whole = figure.split('.').next().unwrap_or_default();
    let lengths: Vec<usize> = whole.split(',').map(str::len).collect();

    match &lengths[..] {
        [1 | 2, middle @ .., 3] => !middle.is_empty() && middle.iter().all(|&length| length == 2),
        _ => false,
    }
}

/// Returns `None` for a figure that is more likely a code. The figure must be in standard form.
fn figure_code(figure: &str, separator: Option<char>) -> Option<String> {
    let (mantissa, exponent) = figure.split_at(figure.find(['e', 'E']).unwrap_or(figure.len()));
    let (whole, fraction) = mantissa.split_at(mantissa.find('.').unwrap_or(mantissa.len()));

    let mut code = match separator {
        Some('.' | ',') => "#,##0".to_owned(),
        // A format's comma gives the reader's own separator, so any other one is spelled out.
        Some(other) => {
            let groups = whole.split(',').map(|group| "#".repeat(group.len()));
            let mut code = groups.format(&literal(&other.to_string())).to_string();
            code.pop();
            code + "0"
        }
        None if whole.is_empty() => "#".to_owned(),
        None => "0".to_owned(),
    };
    if let Some(decimals) = fraction.strip_prefix('.') {
        code += &format!(".{}", "0".repeat(decimals.len().min(MOST_DECIMALS)));
    }
    if exponent.is_empty() {
        return Some(code);
    }

    // Programs write `2.5e3` or `1e-05`, whereas `1e5` and `2310009E13` are part numbers or names.
    let (letter, power) = exponent.split_at(1);
    let digits = power.trim_start_matches(['+', '-']);
    let has_point_or_sign = !fraction.is_empty() || digits.len() < power.len();
    if whole.len() != 1 || !has_point_or_sign {
        return None;
    }

    let sign = if power.starts_with('+') { '+' } else { '-' };
    Some(format!("{code}{letter}{sign}{}", "0".repeat(digits.len())))
}

/// Turns `1.200,50` into `1,200.50`, and the other way around.
pub(crate) fn with_marks_swapped(text: &str) -> String {
    let swapped = text.chars().map(|character| match character {
        ',' => '.',
        '.' => ',',
        other => other,
    });
    swapped.collect()
}
