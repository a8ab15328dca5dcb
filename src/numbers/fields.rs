//! Decides which fields of a text file count as numbers.
//!
//! A field counts as the number or the date that typing it into a cell would give. It keeps its
//! spelling, and gets a format code that shows the number in that spelling.

use super::number_format::{Epoch, reads_back};
use super::{NumberFormat, typed};

/// Spreadsheets allow no more decimals in a format code.
const MOST_DECIMALS: usize = 30;

/// What a comma between digits means in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comma {
    /// The file writes `1,200.50`.
    Thousands,
    /// The file writes `1.200,50`.
    Decimal,
    /// The comma may mean either, so a field that has one stays text.
    Unknown,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Meaning {
    /// The field is like any stored text. So `42` counts as a number, and `4 apples` does not.
    Text,
    /// The field must never count as a number, although it would in another file.
    NoNumber,
    /// A date counts days from 1900.
    Number { number: f64, code: String },
}

pub(crate) fn meaning_of(field: &str, comma: Comma) -> Meaning {
    // Most fields are words or plain whole numbers, and need no more than this quick look.
    if field.starts_with(char::is_alphabetic) || field.bytes().all(|byte| byte.is_ascii_digit()) {
        return Meaning::Text;
    }

    let trimmed = field.trim();
    let has_marks = field.contains(['.', ',']) && !field.contains(':');
    match comma {
        Comma::Unknown if field.contains(',') => Meaning::Text,
        Comma::Decimal if has_marks => {
            number_in(&typed::with_marks_swapped(trimmed)).unwrap_or(Meaning::NoNumber)
        }
        _ if reads_back(field).is_some() => Meaning::Text,
        _ => number_in(trimmed).unwrap_or(Meaning::Text),
    }
}

fn number_in(text: &str) -> Option<Meaning> {
    let number = typed::parse(text, NumberFormat::standard(), Epoch::From1900)?.number;

    let code = match typed::any_amount(text) {
        Some(_) => amount_code(text, number)?,
        None => moment_code(text),
    };
    Some(Meaning::Number { number, code })
}

/// Returns `None` for an amount that is more likely a code.
fn amount_code(text: &str, number: f64) -> Option<String> {
    let is_in_figure = |character: char| character.is_ascii_digit() || character == '.';
    let start = text.find(is_in_figure)?;
    let end = text.rfind(is_in_figure)? + 1;

    let before = &text[..start];
    let figure = figure_code(&text[start..end])?;
    let after = &text[end..];

    let as_written = format!("{}{figure}{}", literal(before), literal(after));
    let is_sign = |character: char| "+-−()".contains(character);
    let unsigned = format!(
        "{}{figure}{}",
        literal(&before.replace(is_sign, "")),
        literal(&after.replace(is_sign, ""))
    );

    // A code of one section writes an ordinary minus sign by itself.
    if as_written == unsigned || (before.starts_with('-') && number < 0.0) {
        Some(unsigned)
    } else if number < 0.0 {
        Some(format!("{unsigned};{as_written}"))
    } else {
        Some(format!("{as_written};-{unsigned}"))
    }
}

/// A percent sign must stay outside the quotes, so that it multiplies the number by 100.
fn literal(text: &str) -> String {
    let pieces = text.split('%').map(|piece| match piece {
        "" => String::new(),
        _ => format!("\"{piece}\""),
    });
    pieces.collect::<Vec<_>>().join("%")
}

fn figure_code(figure: &str) -> Option<String> {
    let (mantissa, exponent) = figure.split_at(figure.find(['e', 'E']).unwrap_or(figure.len()));
    let (whole, fraction) = mantissa.split_at(mantissa.find('.').unwrap_or(mantissa.len()));

    let mut code = match whole {
        "" => "#".to_owned(),
        _ if whole.contains(',') => "#,##0".to_owned(),
        _ => "0".to_owned(),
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

/// The text must be a date, a time, or a date with a time.
fn moment_code(text: &str) -> String {
    if let Some((date, time)) = text.split_once(' ') {
        format!("{} {}", date_code(date), time_code(time))
    } else if let Some((date, time)) = text.split_once('T') {
        format!("{}\"T\"{}", date_code(date), time_code(time))
    } else if text.contains(':') {
        time_code(text)
    } else {
        date_code(text)
    }
}

fn date_code(date: &str) -> String {
    let parts = date.split('-').zip(["y", "m", "d"]);
    let codes: Vec<String> = parts
        .map(|(part, letter)| letter.repeat(part.len().min(4)))
        .collect();
    codes.join("-")
}

fn time_code(time: &str) -> String {
    let (hours, rest) = time.split_once(':').unwrap_or((time, ""));

    let mut code = match hours.parse() {
        Ok(0..24_u32) => "h".repeat(hours.len().min(2)) + ":mm",
        _ => "[h]:mm".to_owned(),
    };
    if rest.contains(':') {
        code += ":ss";
    }
    if let Some((_, decimals)) = rest.split_once('.') {
        code += &format!(".{}", "0".repeat(decimals.len().clamp(1, 3)));
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numbers::number_format::format_number;

    #[test]
    fn a_fields_format_shows_its_number_as_it_was_written() {
        let cases = [
            ("4.50", 4.5),
            ("-1,200", -1200.0),
            ("12.5%", 0.125),
            ("$1200.00", 1200.0),
            ("-₩9", -9.0),
            ("(42)", -42.0),
            ("(1.5 %)", -0.015),
            ("+5", 5.0),
            (".50", 0.5),
            ("1e-05", 0.000_01),
            ("2.50E+03", 2500.0),
            ("2026-03-04", 46_085.0),
            ("2026-3-4T18:00", 46_085.75),
            ("6:00:00.0", 0.25),
            ("36:00", 1.5),
        ];

        for (field, expected) in cases {
            let Meaning::Number { number, code } = meaning_of(field, Comma::Thousands) else {
                panic!("{field} is no number");
            };
            assert_eq!(number, expected, "{field}");
            assert_eq!(
                format_number(&code, number, Epoch::From1900).unwrap(),
                field
            );
        }
    }

    #[test]
    fn codes_stay_text() {
        for field in [
            "007",
            "1e5",
            "12E3",
            "1234567890123456.0",
            "1,5",
            "3/4/26",
            "-",
        ] {
            assert_eq!(
                meaning_of(field, Comma::Thousands),
                Meaning::Text,
                "{field}"
            );
        }
    }

    #[test]
    fn a_comma_means_what_the_file_says() {
        let number = |field, comma| match meaning_of(field, comma) {
            Meaning::Number { number, .. } => Some(number),
            _ => None,
        };

        assert_eq!(number("1,200", Comma::Unknown), None);
        assert_eq!(number("4.50", Comma::Unknown), Some(4.5));
        assert_eq!(number("1,200", Comma::Decimal), Some(1.2));
        assert_eq!(number("1.200,50", Comma::Decimal), Some(1200.5));
        assert_eq!(number("1.200", Comma::Decimal), Some(1200.0));
        assert_eq!(meaning_of("4.5", Comma::Decimal), Meaning::NoNumber);
    }
}
