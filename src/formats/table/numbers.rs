//! The text that a spreadsheet shows for a stored number, with dates and times in ISO form.

use std::sync::Arc;

use ssfmt::ast::{DatePart, FormatPart};
use ssfmt::date_serial::{date_to_serial, serial_to_date};
use ssfmt::{DateSystem, FormatOptions};

use crate::sheet::shown::NumberFormat;
use crate::sheet::{Kind, Typed};

pub(super) const GENERAL: &str = "General";
const DAY_SECONDS: i64 = 86_400;
const DAYS_FROM_1900_TO_1904: f64 = 1462.0;
/// ssfmt goes through 64-bit integers, except in scientific formats.
const LARGEST_FORMATTED: f64 = 1e18;

/// Every digit that the number has, and no more.
pub(crate) fn general(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        1e-9..1e21 => number.to_string(),
        _ => format!("{number:E}").replace('E', if number.abs() < 1.0 { "E" } else { "E+" }),
    }
}

/// The code of a format that xlsx, xlsb and xls files know by number alone.
pub(super) fn built_in_code(id: u32) -> &'static str {
    match id {
        5 | 6 => "$#,##0;($#,##0)",
        7 | 8 => "$#,##0.00;($#,##0.00)",
        // These are dates and times in Korean, Japanese and Chinese Excel.
        32 | 33 => "h:mm:ss",
        27..=36 | 50..=58 => "yyyy-mm-dd",
        41 => "#,##0;(#,##0);\"-\"",
        42 => "$#,##0;$(#,##0);$\"-\"",
        43 => "#,##0.00;(#,##0.00);\"-\"",
        44 => "$#,##0.00;$(#,##0.00);$\"-\"",
        47 => "mm:ss.0",
        _ => ssfmt::format_code_from_id(id).unwrap_or(GENERAL),
    }
}

/// Shows numbers in one format.
pub(super) struct Formatter {
    format: Arc<NumberFormat>,
    manner: Manner,
    options: FormatOptions,
}

enum Manner {
    General,
    Boolean,
    Coded {
        parsed: ssfmt::NumberFormat,
        is_scientific: bool,
    },
    Moment(Moment),
}

/// The parts of a point or span of time that a format shows.
#[derive(Clone, Copy, Default)]
struct Moment {
    date: bool,
    time: bool,
    elapsed: bool,
    milliseconds: bool,
}

impl Formatter {
    pub(super) fn new(code: &str) -> Self {
        let parsed = ssfmt::NumberFormat::parse(code).ok().filter(|parsed| {
            !code.eq_ignore_ascii_case(GENERAL) && (code != "@" || !parsed.is_text_format())
        });
        let Some(parsed) = parsed else {
            return Self::with(Kind::Number, code, Manner::General);
        };
        let (mut moment, mut is_scientific) = (Moment::default(), false);
        for part in parsed
            .sections()
            .iter()
            .take(1)
            .flat_map(|section| &section.parts)
        {
            use DatePart::{Hour, Hour2, Minute, Minute2, Second, Second2, SubSecond};
            match part {
                FormatPart::Scientific { .. } => is_scientific = true,
                FormatPart::Elapsed(_) => moment.elapsed = true,
                FormatPart::DatePart(SubSecond(_)) => moment.milliseconds = true,
                FormatPart::DatePart(Hour | Hour2 | Minute | Minute2 | Second | Second2) => {
                    moment.time = true
                }
                FormatPart::DatePart(_) => moment.date = true,
                _ => {}
            }
        }
        if moment.date || moment.time || moment.elapsed {
            Self::with(Kind::Date, code, Manner::Moment(moment))
        } else {
            Self::with(
                Kind::Number,
                code,
                Manner::Coded {
                    parsed,
                    is_scientific,
                },
            )
        }
    }

    pub(super) fn boolean() -> Self {
        Self::with(Kind::Boolean, GENERAL, Manner::Boolean)
    }

    /// For a date whose file gives no usable format.
    pub(super) fn iso(number: f64) -> Self {
        Self::new(if number.fract() == 0.0 {
            "yyyy-mm-dd"
        } else if number < 1.0 {
            "hh:mm:ss"
        } else {
            "yyyy-mm-dd hh:mm:ss"
        })
    }

    fn with(kind: Kind, code: &str, manner: Manner) -> Self {
        let code = if code.is_empty() { GENERAL } else { code }.to_owned();
        Self {
            format: Arc::new(NumberFormat { kind, code }),
            manner,
            options: FormatOptions::default(),
        }
    }

    pub(super) fn is_general(&self) -> bool {
        matches!(self.manner, Manner::General)
    }

    pub(super) fn is_date(&self) -> bool {
        self.format.kind == Kind::Date
    }

    /// A number from a workbook whose days count from 1904, as it would be stored in any other.
    pub(super) fn since_1900(&self, number: f64) -> f64 {
        number
            + if matches!(self.manner, Manner::Moment(Moment { date: true, .. })) {
                DAYS_FROM_1900_TO_1904
            } else {
                0.0
            }
    }

    pub(super) fn typed(&self, number: f64) -> Option<Typed> {
        number.is_finite().then(|| Typed {
            number,
            format: self.format.clone(),
        })
    }

    /// Never empty: where the format shows nothing, or cannot, the number is shown as General.
    pub(super) fn show(&self, number: f64) -> String {
        let shown = match &self.manner {
            Manner::Boolean => Some(if number == 0.0 { "FALSE" } else { "TRUE" }.to_owned()),
            Manner::Moment(moment) => moment.show(number),
            Manner::Coded {
                parsed,
                is_scientific,
            } if number.abs() < LARGEST_FORMATTED || (*is_scientific && number.is_finite()) => {
                parsed
                    .try_format(number, &self.options)
                    .ok()
                    .map(|text| text.trim().to_owned())
            }
            _ => None,
        };
        shown
            .filter(|text| !text.is_empty())
            .unwrap_or_else(|| general(number))
    }
}

impl Moment {
    fn show(self, number: f64) -> Option<String> {
        if !(number.abs() < 1e7 && (number >= 0.0 || self.elapsed)) {
            return None;
        }
        let units = if self.milliseconds || !(self.time || self.elapsed) {
            1000
        } else {
            1
        };
        let ticks = (number.abs() * (DAY_SECONDS * units) as f64).round() as i64;
        let (seconds, days) = (ticks / units, ticks / units / DAY_SECONDS);
        let hours = if self.elapsed {
            seconds / 3600
        } else {
            seconds / 3600 % 24
        };
        let mut time = format!(
            "{}{hours:02}:{:02}:{:02}",
            if number < 0.0 { "-" } else { "" },
            seconds / 60 % 60,
            seconds % 60
        );
        if self.milliseconds {
            time += &format!(".{:03}", ticks % units);
        }
        if !self.date || (days == 0 && self.time) {
            return Some(time);
        }
        let (year, month, day) =
            serial_to_date(days as f64, DateSystem::Date1900).filter(|&(year, ..)| year <= 9999)?;
        let date = format!("{year:04}-{month:02}-{day:02}");
        Some(if self.time {
            format!("{date} {time}")
        } else {
            date
        })
    }
}

/// The stored number of `2026-01-09` or `2026-01-09T14:30:00`; `None` before 1900.
pub(super) fn serial_of_iso(text: &str) -> Option<f64> {
    let (date, time) = text
        .trim_end_matches('Z')
        .split_once('T')
        .unwrap_or((text, ""));
    let mut parts = date.split('-').map(|part| part.parse::<u32>().ok());
    let (year @ 1900..=9999, month @ 1..=12, day @ 1..=31) =
        (parts.next()??, parts.next()??, parts.next()??)
    else {
        return None;
    };
    let clock = time
        .split(':')
        .filter(|part| !part.is_empty())
        .zip([3600.0, 60.0, 1.0]);
    let seconds = clock
        .map(|(part, unit)| part.parse::<f64>().ok().map(|count| count * unit))
        .sum::<Option<f64>>()?;
    Some(
        date_to_serial(year as i32, month, day, DateSystem::Date1900)
            + seconds / DAY_SECONDS as f64,
    )
}

/// A value without its number format: all of a number's digits, and a date with any time that it hides.
pub(super) fn raw(shown: &str, Typed { number, format }: &Typed) -> String {
    let hides_time = format.kind == Kind::Date && number.fract() != 0.0 && !shown.contains(':');
    match format.kind {
        Kind::Number => general(*number),
        _ if hides_time => Formatter::iso(*number).show(*number),
        _ => shown.to_owned(),
    }
}

/// Whether the shown text lacks some of a number's first 15 digits.
pub(super) fn is_rounded(shown: &str, Typed { number, format }: &Typed) -> bool {
    let digits = |text: &str| {
        text.matches(|character: char| character.is_ascii_digit())
            .collect::<String>()
    };
    let is_rounded = || {
        let exact = format!("{number:.14e}");
        !digits(shown)
            .contains(digits(exact.split('e').next().unwrap_or_default()).trim_matches('0'))
    };
    format.kind == Kind::Number && format.code != GENERAL && is_rounded()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_shown_as_a_spreadsheet_shows_them() {
        let cases = [
            (0.125, "0.0%", "12.5%"),
            (7.0, "000", "007"),
            (1234.0, "#,##0", "1,234"),
            (
                -1234.5,
                "_(* #,##0.00_);_(* \\(#,##0.00\\);_(* \"-\"??_);_(@_)",
                "(1,234.50)",
            ),
            (1234.0, "[$₩-412]#,##0", "₩1,234"),
            (123_456_789_012_345.0, "General", "123456789012345"),
            (123_456_789_012_345.0, "@", "123456789012345"),
            (1e17, "#,##0", "100,000,000,000,000,000"),
            (1e17, "0.00", "100000000000000000.00"),
            (1e20, "#,##0", "100000000000000000000"),
            (1e30, "0.00E+00", "1.00E+30"),
            (1e300, "General", "1E+300"),
            (5.0, ";;;", "5"),
            (46031.0, "m/d/yy", "2026-01-09"),
            (46031.9, "yyyy\"년\" m\"월\" d\"일\"", "2026-01-09"),
            (46_031.604_166_666_664, "d/m/yy h:mm", "2026-01-09 14:30:00"),
            (46_031.999_999_9, "d/m/yy h:mm", "2026-01-10 00:00:00"),
            (0.75, "h:mm AM/PM", "18:00:00"),
            (1.5, "[h]:mm", "36:00:00"),
            (-3.0, "yyyy-mm-dd", "-3"),
            (1e9, "yyyy-mm-dd", "1000000000"),
        ];
        for (number, code, shown) in cases {
            assert_eq!(
                Formatter::new(code).show(number),
                shown,
                "{number} as {code}"
            );
        }
    }

    #[test]
    fn rounding_is_noticed() {
        let rounded = |number, code| {
            let formatter = Formatter::new(code);
            is_rounded(&formatter.show(number), &formatter.typed(number).unwrap())
        };
        assert!(rounded(0.1256, "0.0%") && rounded(1234.5, "#,##0"));
        assert!(!rounded(0.125, "0.0%") && !rounded(1200.0, "#,##0.00") && !rounded(0.0, "0.0"));
    }
}
