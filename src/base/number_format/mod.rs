//! The text that a spreadsheet shows for a stored number, with dates and times in ISO form.

mod dates;

use std::sync::LazyLock;

use dates::DateParts;
pub(crate) use dates::serial_of_iso;
use ssfmt::ast::FormatPart;

const GENERAL: &str = "General";
/// ssfmt goes through 64-bit integers, except in scientific formats.
const LARGEST_FIXED: f64 = 1e18;
/// Far beyond what spreadsheets allow, and short enough for its text to be a legal value.
const LONGEST_CODE: usize = 4096;

/// One of Excel's format codes, such as `0.0%`, ready for use.
#[derive(Debug)]
pub(crate) struct NumberFormat {
    code: String,
    notation: Notation,
}

#[derive(Debug)]
enum Notation {
    General,
    Fixed(ssfmt::NumberFormat),
    Scientific(ssfmt::NumberFormat),
    Date(DateParts),
}

impl NumberFormat {
    /// A code that makes no sense is kept, but shows numbers as General does.
    pub(crate) fn new(code: &str) -> Self {
        let code = if code.is_empty() { GENERAL } else { code };

        Self {
            code: code.to_owned(),
            notation: Notation::of(code),
        }
    }

    /// The format of a cell that has none.
    pub(crate) fn standard() -> &'static Self {
        static STANDARD: LazyLock<NumberFormat> = LazyLock::new(|| NumberFormat::new(GENERAL));
        &STANDARD
    }

    /// For a date or a time whose file gives no usable format.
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

    pub(crate) fn is_standard(&self) -> bool {
        self.code == GENERAL
    }

    /// Whether it shows every number as the standard format does.
    pub(crate) fn is_general(&self) -> bool {
        matches!(self.notation, Notation::General)
    }

    /// Whether it shows a date, a time of day or a duration.
    pub(crate) fn is_date(&self) -> bool {
        matches!(self.notation, Notation::Date(_))
    }

    /// Whether it shows a day of the calendar, and so depends on the workbook's epoch.
    pub(crate) fn shows_day(&self) -> bool {
        matches!(self.notation, Notation::Date(parts) if parts.day)
    }

    /// Never empty: where the format shows nothing, or cannot, the number is shown as General.
    pub(crate) fn show(&self, number: f64) -> String {
        let shown = match &self.notation {
            Notation::Date(parts) => parts.show(number),
            Notation::Fixed(parsed) if number.abs() < LARGEST_FIXED => apply(parsed, number),
            Notation::Scientific(parsed) if number.is_finite() => apply(parsed, number),
            _ => None,
        };

        match shown {
            Some(text) if !text.is_empty() => text,
            _ => general(number),
        }
    }
}

impl PartialEq for NumberFormat {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

impl Notation {
    fn of(code: &str) -> Self {
        if code.eq_ignore_ascii_case(GENERAL) || code == "@" || code.len() > LONGEST_CODE {
            return Self::General;
        }
        let Ok(parsed) = ssfmt::NumberFormat::parse(code) else {
            return Self::General;
        };

        let parts = match parsed.sections().first() {
            Some(section) => section.parts.as_slice(),
            None => &[],
        };
        if let Some(date_parts) = DateParts::among(parts) {
            Self::Date(date_parts)
        } else if parts
            .iter()
            .any(|part| matches!(part, FormatPart::Scientific { .. }))
        {
            Self::Scientific(parsed)
        } else {
            Self::Fixed(parsed)
        }
    }
}

fn apply(parsed: &ssfmt::NumberFormat, number: f64) -> Option<String> {
    let text = parsed
        .try_format(number, &ssfmt::FormatOptions::default())
        .ok()?;
    Some(text.trim().to_owned())
}

/// Every digit that the number has, and no more.
pub(crate) fn general(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        1e-9..1e21 => number.to_string(),
        ..1e-9 => format!("{number:E}"),
        _ => format!("{number:E}").replace('E', "E+"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_shown_as_a_spreadsheet_shows_them() {
        let accounting = r#"_(* #,##0.00_);_(* \(#,##0.00\);_(* "-"??_);_(@_)"#;
        let cases = [
            (0.125, "0.0%", "12.5%"),
            (7.0, "000", "007"),
            (1234.0, "#,##0", "1,234"),
            (-1234.5, accounting, "(1,234.50)"),
            (1234.0, "[$₩-412]#,##0", "₩1,234"),
            (123_456_789_012_345.0, "General", "123456789012345"),
            (123_456_789_012_345.0, "@", "123456789012345"),
            (1e17, "#,##0", "100,000,000,000,000,000"),
            (1e17, "0.00", "100000000000000000.00"),
            (1e20, "#,##0", "100000000000000000000"),
            (1e30, "0.00E+00", "1.00E+30"),
            (1e300, "General", "1E+300"),
            (5.0, ";;;", "5"),
        ];

        for (number, code, shown) in cases {
            assert_eq!(NumberFormat::new(code).show(number), shown, "{code}");
        }
    }

    #[test]
    fn dates_are_iso_whatever_their_format() {
        let cases = [
            (46031.0, "m/d/yy", "2026-01-09"),
            (46031.9, r#"yyyy"년" m"월" d"일""#, "2026-01-09"),
            (46_031.604_166_666_664, "d/m/yy h:mm", "2026-01-09 14:30:00"),
            (46_031.999_999_9, "d/m/yy h:mm", "2026-01-10 00:00:00"),
            (0.75, "h:mm AM/PM", "18:00:00"),
            (1.5, "[h]:mm", "36:00:00"),
            (-3.0, "yyyy-mm-dd", "-3"),
            (1e9, "yyyy-mm-dd", "1000000000"),
        ];

        for (number, code, shown) in cases {
            assert_eq!(NumberFormat::new(code).show(number), shown, "{code}");
        }
    }
}
