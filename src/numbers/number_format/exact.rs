//! Formats a value exactly as the function `TEXT` does.
//!
//! This differs from how cellsh shows a cell. Dates follow the code instead of ISO, the spaces
//! that line up digits are kept, and the result may be empty.

use super::decimal::{Decimal, Rounding, in_scientific_notation};
use super::section::{self, Notation, Section};
use super::tokens::{self, DateUnit, Token};
use super::{Epoch, LONGEST_CODE, WIDEST_GENERAL, written_dates};

/// The numbers by which a code such as `[$-409]` asks for a kind of English.
const ENGLISH_LOCALES: [&str; 4] = ["409", "809", "c09", "1009"];
/// General gives a smaller number an exponent, unless all its digits fit.
const SMALLEST_ROUNDED_GENERAL: f64 = 1e-4;

/// The reason why a code gives no text.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum FormatFault {
    /// Excel gives `#VALUE!`.
    Invalid,
    /// cellsh cannot be sure of Excel's text, for example because it depends on a language.
    Unsupported,
}

pub(crate) fn format_number(code: &str, number: f64, epoch: Epoch) -> Result<String, FormatFault> {
    check_code(code)?;

    let sections = section::parse(code);
    if sections.is_empty() {
        return Ok(short_general(number));
    }

    let Some(section) = sections.iter().find(|section| section.is_for(number)) else {
        return Err(FormatFault::Unsupported);
    };
    format_in_section(section, number, code, epoch)
}

/// Only a code's section for text changes a text.
pub(crate) fn format_text(code: &str, text: &str) -> Result<String, FormatFault> {
    check_code(code)?;

    let sections = tokens::sections(code);
    let has_fourth = sections.len() > section::MOST_NUMBER_SECTIONS;
    let last = sections.last().map(|section| &section.tokens);
    let Some(tokens) = last.filter(|tokens| has_fourth || tokens.contains(&Token::Text)) else {
        return Ok(text.to_owned());
    };

    let pieces = tokens.iter().map(|token| match token {
        Token::Text | Token::General => text,
        _ => token.as_literal(),
    });
    Ok(pieces.collect())
}

pub(super) fn check_code(code: &str) -> Result<(), FormatFault> {
    let sections = tokens::sections(code);
    if code.len() > LONGEST_CODE || sections.len() > section::MOST_NUMBER_SECTIONS + 1 {
        return Err(FormatFault::Invalid);
    }

    for section in &sections {
        let tokens = &section.tokens;
        let has_date = tokens.iter().any(|token| matches!(token, Token::Date(..)));
        let mut before_point = tokens.iter().take_while(|&token| *token != Token::Point);
        let has_whole_digits = before_point.any(Token::is_digit);
        let has_text = tokens.contains(&Token::Text);

        if section.has_reserved_letter || (has_date && has_whole_digits) {
            return Err(FormatFault::Invalid);
        }

        // What Excel makes of these rare codes is not documented.
        let mixes_text = has_text && (has_date || has_whole_digits);
        let percent_count = tokens
            .iter()
            .filter(|&token| *token == Token::Percent)
            .count();
        let units: Vec<DateUnit> = tokens.iter().filter_map(Token::date_unit).collect();
        let starts_with_seconds = units.starts_with(&[DateUnit::Second, DateUnit::MonthOrMinute]);
        if section.has_other_numerals || mixes_text || percent_count > 1 || starts_with_seconds {
            return Err(FormatFault::Unsupported);
        }
    }
    Ok(())
}

fn format_in_section(
    section: &Section,
    number: f64,
    code: &str,
    epoch: Epoch,
) -> Result<String, FormatFault> {
    let mut text = String::new();
    let mut shows_zero = number == 0.0;

    match &section.notation {
        Notation::Date(_, tokens) => {
            if names_foreign_locale(code) {
                return Err(FormatFault::Unsupported);
            }
            if number < 0.0 && !section.adds_sign && epoch == Epoch::From1904 {
                return written_dates::write(tokens, -number, epoch);
            }
            return written_dates::write(tokens, number, epoch);
        }
        Notation::Plain(tokens) => {
            shows_zero |= tokens.is_empty();
            section::write_plain(tokens, &short_general(number.abs()), &mut text);
        }
        Notation::Scientific(scientific) if number == 0.0 => {
            scientific.write_padded_zero(&mut text)
        }
        Notation::Scientific(scientific) => scientific.write(Decimal::new(number), ".", &mut text),
        Notation::Fraction(fraction) => shows_zero = fraction.write_padded(number, &mut text),
        Notation::Fixed(fixed) => {
            let rounded = fixed.round(Decimal::new(number));
            shows_zero = rounded.is_zero();
            fixed.write(rounded, ".", &mut text);
        }
    }

    if number < 0.0 && section.adds_sign && !shows_zero {
        text.insert(0, '-');
    }
    Ok(text)
}

fn names_foreign_locale(code: &str) -> bool {
    let after_each_opening = code.split("[$").skip(1);
    let mut locales = after_each_opening.filter_map(|rest| rest.split(']').next()?.split_once('-'));

    locales.any(|(_, locale)| {
        let locale = locale.trim_start_matches('0').to_ascii_lowercase();
        !ENGLISH_LOCALES.contains(&locale.as_str()) && !locale.starts_with("en-")
    })
}

/// Writes a number as Excel's General format does, in at most 11 characters and a sign.
fn short_general(number: f64) -> String {
    let decimal = Decimal::new(number);
    let all_digits = decimal.to_number().to_string();
    let sign = if number < 0.0 { "-" } else { "" };
    if all_digits.len() <= WIDEST_GENERAL {
        return format!("{sign}{all_digits}");
    }

    let whole_digits = decimal.magnitude().max(0) + 1;
    let decimals = (WIDEST_GENERAL as i32 - 1 - whole_digits).max(0);
    let rounded = decimal.rounded(decimals, Rounding::HalfUp).to_number();
    let text = rounded.to_string();

    if number.abs() >= SMALLEST_ROUNDED_GENERAL && text.len() <= WIDEST_GENERAL {
        format!("{sign}{text}")
    } else {
        in_scientific_notation(number, 5)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(number: f64, code: &str) -> Result<String, FormatFault> {
        format_number(code, number, Epoch::From1900)
    }

    #[test]
    fn numbers_keep_their_padding_and_their_point() {
        let cases = [
            (1.005, "0.00", "1.01"),
            (-1234.5, "#,##0;(#,##0)", "(1,235)"),
            (5.0, "#.##", "5."),
            (5.0, "??0_)", "  5 "),
            (0.0, "#", ""),
            (-3.0, "0;;", ""),
            (3.0, "", ""),
            (12_500.0, "0.0,K", "12.5K"),
            (1.5, "# ??/??", "1  1/2 "),
            (2.0, "# ?/?", "2    "),
            (0.5, "# ?/?", " 1/2"),
            (1.0 / 3.0, "General", "0.333333333"),
            (123_456_789_012.0, "General", "1.23457E+11"),
            (0.5, "# #/#", "1/2"),
            (0.0, "##0.0E+0", "000.0E+0"),
            (-7.5, "@", "-7.5"),
        ];

        for (number, code, expected) in cases {
            assert_eq!(text(number, code).unwrap(), expected, "{code}");
        }
    }

    #[test]
    fn dates_follow_their_code() {
        let cases = [
            (45_306.0, "dddd, mmmm d, yyyy", "Monday, January 15, 2024"),
            (45_306.0, "[$-409]ddd dd/mmm/yy mmmmm", "Mon 15/Jan/24 J"),
            (45_306.75, "m/d h:mm AM/PM", "1/15 6:00 PM"),
            (0.5, "hh:mm:ss.00 A/P", "12:00:00.00 P"),
            (1.5, "[h]:mm", "36:00"),
            (0.0625, "[mm]:ss", "90:00"),
            (59.6 / 86_400.0, "mm:ss", "01:00"),
            (0.0, "yyyy-mm-dd", "1900-01-00"),
        ];

        for (number, code, expected) in cases {
            assert_eq!(text(number, code).unwrap(), expected, "{code}");
        }
        assert_eq!(
            format_number("yyyy-mm-dd", 0.0, Epoch::From1904).unwrap(),
            "1904-01-01"
        );
    }

    #[test]
    fn a_code_is_refused_rather_than_guessed_at() {
        assert_eq!(text(-1.0, "yyyy"), Err(FormatFault::Invalid));
        assert_eq!(text(1.0, "0 days"), Err(FormatFault::Invalid));
        assert_eq!(text(1.0, "[$-412]dddd"), Err(FormatFault::Unsupported));
        assert_eq!(text(1.0, "[DBNum4]0"), Err(FormatFault::Unsupported));
        assert_eq!(text(1.0, "aaa"), Err(FormatFault::Unsupported));
    }

    #[test]
    fn a_text_only_follows_the_section_for_text() {
        assert_eq!(format_text("0.00", "tea").unwrap(), "tea");
        assert_eq!(format_text("0;0;0;\"<\"@\">\"", "tea").unwrap(), "<tea>");
        assert_eq!(format_text(";;;", "tea").unwrap(), "");
    }
}
