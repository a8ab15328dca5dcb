//! Reads typed text as a number, in the way that a spreadsheet does.

use super::number_format::{Epoch, reads_back, serial_of_iso};
use super::{Clock, NumberFormat};

pub(super) const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₩'];
/// A spreadsheet would round any further digits away.
const MOST_DIGITS: usize = 15;

#[derive(Debug, PartialEq)]
pub(crate) struct Typed {
    pub(crate) number: f64,
    /// The format code that shows the number as it was typed. It is empty for General.
    pub(crate) implied_code: String,
}

impl Typed {
    /// Takes the number and the format code of a field. Returns `None` for a date before the epoch.
    pub(crate) fn of_field(number: f64, code: &str, epoch: Epoch) -> Option<Self> {
        let format = NumberFormat::new(code).in_epoch(epoch);
        if format.is_date_for(number) {
            let days = format.counted_from_own_epoch(number);
            return (days >= 0.0).then(|| Self {
                number: days,
                implied_code: NumberFormat::iso(number).code().to_owned(),
            });
        }

        // As for any typed number, decimals alone are no reason to give the cell a format.
        let has_only_digits = code.chars().all(|character| matches!(character, '0' | '.'));
        Some(Self {
            number,
            implied_code: if has_only_digits { "" } else { code }.to_owned(),
        })
    }
}

/// Returns `None` for anything that stays text. A number may also have the format's own unit, such
/// as `원`.
pub(crate) fn parse(text: &str, format: &NumberFormat, epoch: Epoch) -> Option<Typed> {
    if !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }

    // Only a format's own unit can put a word before a number.
    let text = text.trim();
    if text.starts_with(char::is_alphabetic) && format.is_general() {
        return None;
    }

    typed_amount(text)
        .or_else(|| moment(text, epoch))
        .or_else(|| typed_amount(&without_unit(text, format)?))
}

/// Reads an amount even if it looks like a code, as `007` and a number of 16 digits do.
pub(crate) fn any_amount(text: &str) -> Option<f64> {
    Amount::read(text)?.number()
}

/// Reads an amount in a text file. Programs write up to 17 digits of a fraction, so a long fraction
/// does not make the amount a code.
pub(super) fn amount_of_field(text: &str) -> Option<f64> {
    let amount = Amount::read(text)?;
    let figure = &amount.figure;
    if !figure.is_code() {
        return amount.number();
    }

    if figure.has_leading_zero() || figure.fraction.trim_end_matches('0').is_empty() {
        return None;
    }
    let with_all_digits = text.parse().ok().or(amount.number());
    with_all_digits.filter(|number| number.is_finite())
}

/// Returns the number that a stored text counts as in formulas, in sorting and in xlsx files.
pub(crate) fn counts_as(text: &str, format: &NumberFormat) -> Option<f64> {
    if format.is_for_text() {
        None
    } else if format.is_general() {
        reads_back(text)
    } else {
        Some(parse(text, format, format.epoch())?.number)
    }
}

/// Returns whether a text that is not a number was most likely meant as one, such as `1,5` or
/// `3/4/26`.
pub(crate) fn is_ambiguous(text: &str) -> bool {
    let rest = text.replace(|c: char| c.is_ascii_digit(), "");
    let is_mark = |c: char| ",./-+:%' \u{a0}".contains(c) || CURRENCIES.contains(&c);

    rest.len() < text.len() && rest.chars().all(is_mark)
}

fn typed_amount(text: &str) -> Option<Typed> {
    let amount = Amount::read(text)?;
    if amount.figure.is_code() {
        return None;
    }

    Some(Typed {
        number: amount.number()?,
        implied_code: amount.implied_code(),
    })
}

/// A number with its sign, and its currency or percent sign.
struct Amount<'a> {
    is_negative: bool,
    /// The currency's symbol, or the empty text.
    currency: &'a str,
    figure: Figure<'a>,
    is_percent: bool,
}

impl<'a> Amount<'a> {
    fn read(text: &'a str) -> Option<Self> {
        let (mut is_negative, mut rest) = split_sign(text);

        let mut currency = "";
        if let Some(after) = rest.strip_prefix(CURRENCIES) {
            currency = &rest[..rest.len() - after.len()];
            rest = after.trim_start();

            // The sign may also follow the currency.
            if !is_negative {
                (is_negative, rest) = split_sign(rest);
            }
        }

        let (digits, is_percent) = match rest.strip_suffix('%') {
            Some(digits) if currency.is_empty() => (digits.trim_end(), true),
            _ => (rest, false),
        };
        Some(Self {
            is_negative,
            currency,
            figure: Figure::read(digits)?,
            is_percent,
        })
    }

    fn number(&self) -> Option<f64> {
        let size = self.figure.number(if self.is_percent { -2 } else { 0 })?;
        Some(if self.is_negative { 0.0 - size } else { size })
    }

    fn implied_code(&self) -> String {
        let decimals = self.figure.decimal_places();

        if self.is_percent {
            format!("0{decimals}%")
        } else if self.figure.exponent.is_some() {
            "0.00E+00".to_owned()
        } else if !self.currency.is_empty() {
            format!("\"{}\"#,##0{decimals}", self.currency)
        } else if self.figure.whole.contains(',') {
            format!("#,##0{decimals}")
        } else {
            String::new()
        }
    }
}

/// Accountants write a negative number in brackets.
fn split_sign(text: &str) -> (bool, &str) {
    if let Some(rest) = text.strip_prefix(['-', '−']) {
        (true, rest)
    } else if let Some(inner) = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
    {
        (true, inner)
    } else {
        (false, text.strip_prefix('+').unwrap_or(text))
    }
}

/// The digits of a number, with their commas, point and exponent.
struct Figure<'a> {
    whole: &'a str,
    fraction: &'a str,
    exponent: Option<i16>,
}

impl<'a> Figure<'a> {
    fn read(text: &'a str) -> Option<Self> {
        if !text.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return None;
        }

        let (digits, exponent) = match text.split_once(['e', 'E']) {
            Some((digits, exponent)) => (digits, Some(exponent.parse().ok()?)),
            None => (text, None),
        };
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));

        if !is_grouped_by_thousands(whole) || !is_digits(fraction) {
            return None;
        }
        Some(Self {
            whole,
            fraction,
            exponent,
        })
    }

    /// Returns whether turning the figure into a number would lose leading zeros, or digits after
    /// the 15th.
    fn is_code(&self) -> bool {
        let all_digits = self.whole.replace(',', "") + self.fraction.trim_end_matches('0');

        self.has_leading_zero() || all_digits.trim_start_matches('0').len() > MOST_DIGITS
    }

    fn has_leading_zero(&self) -> bool {
        self.whole.len() > 1 && self.whole.starts_with('0')
    }

    /// Returns the first 15 digits times a power of ten. Moving the point in the text avoids a
    /// rounding error.
    fn number(&self, power: i32) -> Option<f64> {
        let all_digits = self.whole.replace(',', "") + self.fraction;
        if all_digits.is_empty() {
            return None;
        }

        let significant = all_digits.trim_start_matches('0');
        let (kept, dropped) = significant.split_at(significant.len().min(MOST_DIGITS));
        let exponent = i32::from(self.exponent.unwrap_or(0)) + power + dropped.len() as i32
            - self.fraction.len() as i32;

        let number = format!("0{kept}e{exponent}").parse();
        number.ok().filter(|number: &f64| number.is_finite())
    }

    fn decimal_places(&self) -> String {
        match self.fraction.len() {
            0 => String::new(),
            count => format!(".{}", "0".repeat(count.min(MOST_DIGITS))),
        }
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_grouped_by_thousands(whole: &str) -> bool {
    let Some((first, others)) = whole.split_once(',') else {
        return is_digits(whole);
    };

    let mut groups = others.split(',');
    first.len() <= 3 && is_digits(first) && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// Reads an ISO date, a time, or both.
fn moment(text: &str, epoch: Epoch) -> Option<Typed> {
    let (number, code) = if let Some((date, time)) = text.split_once([' ', 'T']) {
        let time = Clock::read_strictly(time)
            .map(Clock::days)
            .filter(|&days| days < 1.0)?;
        (day(date, epoch)? + time, "yyyy-mm-dd hh:mm:ss")
    } else if let Some(days) = Clock::read_strictly(text).map(Clock::days) {
        (days, if days < 1.0 { "hh:mm:ss" } else { "[h]:mm:ss" })
    } else {
        (day(text, epoch)?, "yyyy-mm-dd")
    };

    Some(Typed {
        number,
        implied_code: code.to_owned(),
    })
}

fn day(text: &str, epoch: Epoch) -> Option<f64> {
    if text.find('-') != Some(4) {
        return None;
    }
    Some(serial_of_iso(text)? - epoch.offset()).filter(|&days| days >= 0.0)
}

/// Removes the words that the format writes around a number.
fn without_unit(text: &str, format: &NumberFormat) -> Option<String> {
    if format.is_general() {
        return None;
    }

    let shown = format.show(1.0);
    let start = shown.find(|c: char| c.is_ascii_digit())?;
    let end = shown.rfind(|c: char| c.is_ascii_digit())? + 1;

    // If the format scales its numbers, as a format for thousands does, the shown digits are not
    // the stored number.
    if shown[start..end].parse() != Ok(1.0) {
        return None;
    }

    let (sign, unsigned) = text.split_at(usize::from(text.starts_with('-')));
    let digits = unsigned
        .strip_prefix(shown[..start].trim())?
        .strip_suffix(shown[end..].trim())?;
    Some(format!("{sign}{}", digits.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(text: &str, code: &str) -> Option<Typed> {
        parse(text, &NumberFormat::new(code), Epoch::From1900)
    }

    #[test]
    fn a_typed_number_is_shown_as_it_was_typed() {
        let cases = [
            ("1,500", 1500.0, "1,500"),
            ("-2.5e3", -2500.0, "-2.50E+03"),
            ("12.5%", 0.125, "12.5%"),
            ("0.7%", 0.007, "0.7%"),
            ("$9", 9.0, "$9"),
            ("-₩1,200.50", -1200.5, "-₩1,200.50"),
            ("(42)", -42.0, "-42"),
            (".5", 0.5, "0.5"),
            ("2026-03-04", 46_085.0, "2026-03-04"),
            ("2026-03-04 18:00", 46_085.75, "2026-03-04 18:00:00"),
            ("6:00", 0.25, "06:00:00"),
            ("36:00:00", 1.5, "36:00:00"),
        ];

        for (text, number, shown) in cases {
            let typed = typed(text, "").unwrap();
            assert_eq!(typed.number, number, "{text}");
            assert_eq!(NumberFormat::new(&typed.implied_code).show(number), shown);
        }
    }

    #[test]
    fn codes_and_ambiguous_spellings_stay_text() {
        let texts =
            "007 1234567890123456 1,5 1,50,000 3/4/26 2026-02-30 1:5 1e999 1.2.3 --1 . $5% 5원";

        for text in texts.split(' ') {
            assert_eq!(typed(text, ""), None, "{text}");
        }
    }

    #[test]
    fn a_cells_own_unit_is_understood_unless_it_scales() {
        assert_eq!(typed("-1,200원", "#,##0\"원\"").unwrap().number, -1200.0);
        assert_eq!(typed("CHF 4.50", "\"CHF \"0.00").unwrap().number, 4.5);
        assert_eq!(typed("1.2M", "0.0,,\"M\""), None);
    }

    #[test]
    fn dates_count_in_the_workbooks_epoch() {
        let typed = parse("1904-01-03", NumberFormat::standard(), Epoch::From1904);

        assert_eq!(typed.unwrap().number, 2.0);
    }
}
