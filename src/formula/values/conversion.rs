//! Converts between numbers, texts and booleans as Excel does with US English settings.

use super::date_text::{Order, is_month_with_digits, read_moment};
use super::{Calculated, ErrorCode, Halt, Scalar};
use crate::base::phrase::excerpt;
use crate::base::whole_number;
use crate::numbers::fields::{self, Conventions, Meaning};
use crate::numbers::number_format::{Epoch, in_scientific_notation, to_significant_digits};
use crate::numbers::typed;
use crate::sheet::Text;

/// A number that would need more characters, not counting its sign, gets an exponent.
const LONGEST_PLAIN_NUMBER: usize = 20;

impl Scalar {
    pub(in crate::formula) fn to_number(&self, epoch: Epoch) -> Calculated<f64> {
        match self {
            Self::Blank => Ok(0.0),
            Self::Number(number) => Ok(*number),
            Self::Boolean(truth) => Ok(f64::from(*truth)),
            Self::Text(text) => {
                check_date_order(text, epoch)?;
                text_to_number(text, epoch).ok_or_else(|| unread(text))
            }
            Self::Error(code) => Err((*code).into()),
        }
    }

    pub(in crate::formula) fn to_text(&self) -> Calculated<Text> {
        match self {
            Self::Blank => Ok(Text::default()),
            Self::Number(number) => Ok(number_to_text(*number).into()),
            Self::Boolean(true) => Ok("TRUE".into()),
            Self::Boolean(false) => Ok("FALSE".into()),
            Self::Text(text) => Ok(text.clone()),
            Self::Error(code) => Err((*code).into()),
        }
    }

    pub(in crate::formula) fn to_boolean(&self) -> Calculated<bool> {
        match self {
            Self::Blank => Ok(false),
            Self::Number(number) => Ok(*number != 0.0),
            Self::Boolean(truth) => Ok(*truth),
            Self::Text(text) if text.eq_ignore_ascii_case("true") => Ok(true),
            Self::Text(text) if text.eq_ignore_ascii_case("false") => Ok(false),
            Self::Text(_) => Err(ErrorCode::Value.into()),
            Self::Error(code) => Err((*code).into()),
        }
    }
}

/// Writes a number as the operator `&` does, with at most 15 significant digits.
fn number_to_text(number: f64) -> String {
    let plain = to_significant_digits(number).to_string();

    if plain.trim_start_matches('-').len() <= LONGEST_PLAIN_NUMBER {
        plain
    } else {
        in_scientific_notation(number, 14)
    }
}

/// Reads a text that stands where a formula needs a number. This accepts more than `:enter` does,
/// such as `007` and `3/15/2024`, because here the text is known to be meant as a number.
pub(crate) fn text_to_number(text: &str, epoch: Epoch) -> Option<f64> {
    if !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }

    // Excel ignores ordinary spaces at the ends, but not tabs or no-break spaces.
    let trimmed = text.trim_matches(' ');
    let amount = trimmed.strip_suffix('€').map_or(trimmed, str::trim_end);

    typed::any_amount(amount)
        .or_else(|| mixed_fraction(trimmed))
        .or_else(|| read_moment(text, Order::MonthFirst, epoch))
}

/// Reads a date, a time or both. A plain number is neither.
pub(in crate::formula) fn text_to_moment(text: &str, epoch: Epoch) -> Calculated<f64> {
    check_date_order(text, epoch)?;

    match read_moment(text, Order::MonthFirst, epoch) {
        Some(days) => Ok(days),
        None if text_to_number(text, epoch).is_some() => Err(ErrorCode::Value.into()),
        None => Err(unread(text)),
    }
}

/// Says why a text is no number. `IFERROR` would hide `#VALUE!`, so that error is only for a text
/// that Excel does not read in any country.
fn unread(text: &str) -> Halt {
    if !may_be_read_somewhere(text) {
        return ErrorCode::Value.into();
    }

    let text = excerpt(text);
    Halt::stale(format!(
        "the text {text}, which is a number or a date only in some countries; write it like 1200.5 or 2026-03-04"
    ))
}

fn may_be_read_somewhere(text: &str) -> bool {
    const CURRENCIES_AND_DATE_WORDS: &str = "€£¥￥₩￦₹₽₺₪₫฿년월일시분초年月日時分秒时";

    // No country allows a tab or a no-break space at an end, or a space before a date.
    let text = text.trim_end_matches(' ');
    if !text.contains(char::is_numeric) || text.trim() != text {
        return false;
    }

    let is_local = |character| CURRENCIES_AND_DATE_WORDS.contains(character);
    let has_only_local_words = text.contains(is_local)
        && text
            .chars()
            .all(|character| is_local(character) || !character.is_alphabetic());
    let is_iso_time = text.contains('T');

    has_only_local_words
        || is_month_with_digits(text)
        || (!is_iso_time && fields::meaning_of(text, Conventions::UNKNOWN) != Meaning::Text)
}

/// Makes the formula stale if the text is another date where people write the day first.
pub(in crate::formula) fn check_date_order(text: &str, epoch: Epoch) -> Calculated<()> {
    let may_start_with_day =
        text.starts_with(|first: char| first.is_ascii_digit()) && text.contains(['/', '-']);
    let may_end_with_year =
        text.starts_with(char::is_alphabetic) && text.ends_with(|last: char| last.is_ascii_digit());
    if !may_start_with_day && !may_end_with_year {
        return Ok(());
    }

    let day_first = read_moment(text, Order::DayFirst, epoch);
    if day_first.is_some() && day_first != read_moment(text, Order::MonthFirst, epoch) {
        let date = excerpt(text);
        return Err(Halt::stale(format!(
            "the date {date}, whose meaning depends on the country; write it like 2026-03-04"
        )));
    }
    Ok(())
}

/// Reads `1 1/2`.
fn mixed_fraction(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = unsigned.split_once(' ')?;
    let (numerator, denominator) = fraction.split_once('/')?;

    let read = |digits| whole_number(digits).map(f64::from);
    let size = read(whole)? + read(numerator)? / read(denominator)?;
    if !size.is_finite() {
        return None;
    }
    Some(if text.starts_with('-') { -size } else { size })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_becomes_text_with_15_digits() {
        let cases = [
            (12.0 * 1.1, "13.2"),
            (-1.0 / 3.0, "-0.333333333333333"),
            (1e19, "10000000000000000000"),
            (1e20, "1E+20"),
            (1e-9, "0.000000001"),
            (1e-5 / 3.0, "3.33333333333333E-06"),
        ];

        for (number, text) in cases {
            assert_eq!(number_to_text(number), text);
        }
    }

    #[test]
    fn a_text_becomes_the_number_that_excel_reads() {
        let cases = [
            (" 1,200 ", 1200.0),
            ("007", 7.0),
            ("$900", 900.0),
            ("(12.5%)", -0.125),
            ("1e3", 1000.0),
            ("1234567890123456789", 1.234_567_890_123_45e18),
            ("-1 1/2", -1.5),
            ("2024-03-15", 45_366.0),
            ("2024/3/15", 45_366.0),
            ("3/15/24", 45_366.0),
            ("Mar 15, 2024", 45_366.0),
            ("15-mar-2024", 45_366.0),
            ("1 March 2024", 45_352.0),
            ("March 2024", 45_352.0),
            ("1MAR2024", 45_352.0),
            ("Mar2024", 45_352.0),
            ("3/15/2024 6:00 PM", 45_366.75),
            ("12 am", 0.0),
            ("36:00", 1.5),
            ("1900-02-29", 60.0),
        ];

        for (text, number) in cases {
            assert_eq!(
                text_to_number(text, Epoch::From1900),
                Some(number),
                "{text}"
            );
        }
    }

    #[test]
    fn a_date_that_could_start_with_the_day_is_not_guessed() {
        let number = |text| Scalar::text(text).to_number(Epoch::From1900);

        for text in ["3/4/2026", "15/3/2024", "10-12-99 6:00", "Feb 22"] {
            assert!(matches!(number(text), Err(Halt::Stale(_))), "{text}");
        }
        assert_eq!(number("1/1/2025").unwrap(), 45_658.0);
    }

    #[test]
    fn a_text_that_some_country_reads_is_stale_and_any_other_is_an_error() {
        let number = |text| Scalar::text(text).to_number(Epoch::From1900);

        for text in [
            "1,5",
            "29.01.2026",
            "2026년 3월 4일",
            "1200₽",
            "4. Jan. 2026",
            "１２",
        ] {
            assert!(matches!(number(text), Err(Halt::Stale(_))), "{text}");
        }
        for text in [
            "",
            "abc",
            "A1",
            "555-1234",
            "1.2.3.4",
            "12 kg",
            "2023-02-29",
            "May",
        ] {
            assert!(matches!(number(text), Err(Halt::Error(_))), "{text}");
        }
    }

    #[test]
    fn other_texts_are_no_numbers() {
        let texts = [
            "",
            "1,5",
            "1.2.3",
            " 2024-01-10",
            "2023-02-29",
            "13:00 PM",
            "A1",
            "1 2 3",
        ];

        for text in texts {
            assert_eq!(text_to_number(text, Epoch::From1900), None, "{text}");
        }
    }
}
