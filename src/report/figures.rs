//! Reads the numbers that reports write as texts, such as `1,280*`, `2 199` and `△3.5`.

use std::sync::LazyLock;

use regex::Regex;

use super::words;
use crate::base::{Cell, Range};
use crate::numbers::fields::{self, Meaning, Survey};
use crate::numbers::number_format::reads_back;
use crate::sheet::{Content, Sheet, Value, ValueType};

/// What a cell among a table's values holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Figure {
    Blank,
    Number(f64),
    /// A number that was read from a text, which may have had a footnote's mark.
    NumberInText(f64),
    MissingMark,
    /// The cell holds anything else, or a number that can be read in two ways.
    Text,
}

/// Returns the number in a text without its footnote's mark, or `None` if the text is no number. A
/// letter that may be a unit, as in `5k`, is no such mark.
pub(super) fn bare_number(text: &str) -> Option<String> {
    static MARKED: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?x)^ \** \s* (?<sign> [-+−–△▲]? ) \s* (?<amount> [$€£¥₩]? \s* [.,]? [0-9] [0-9.,'\s]*? (?: \s* [%€원円元] )? ) \s*
            (?: [*†‡!¹²³⁴⁵⁶⁷⁸⁹]+ \)? | \\ [0-9]+ \\? | \( [a-zA-Z0-9] \) | \[ [a-zA-Z0-9] \] | [prePRE] \)? | \s [a-d] )? $";
        Regex::new(pattern).expect("the pattern is valid")
    });

    let found = MARKED.captures(text.trim())?;
    let sign = if matches!(&found["sign"], "" | "+") {
        ""
    } else {
        "-"
    };
    Some(format!("{sign}{}", &found["amount"]))
}

/// Reads the cells of one table, whose texts decide together what `1,280` means.
pub(super) struct FigureReader<'a> {
    sheet: &'a Sheet,
    survey: Survey,
}

impl<'a> FigureReader<'a> {
    pub(super) fn new(sheet: &'a Sheet, values: Range) -> Self {
        let mut survey = Survey::default();

        for cell in sheet.find_in(values, |value| value.counted_number().is_none()) {
            if let Some(bare) = sheet.text(cell).and_then(|text| bare_number(&text)) {
                survey.add(cell.column, &bare);
            }
        }
        Self { sheet, survey }
    }

    pub(super) fn read(&self, cell: Cell) -> Figure {
        let Some(value) = self.sheet.value(cell) else {
            return Figure::Blank;
        };
        if let Some(number) = value.counted_number() {
            return Figure::Number(number);
        }

        let text = value.text();
        if text.trim().is_empty() {
            Figure::Blank
        } else if words::is_missing_mark(text.trim()) {
            Figure::MissingMark
        } else {
            self.number_in(value, cell.column)
                .map_or(Figure::Text, Figure::NumberInText)
        }
    }

    fn number_in(&self, value: Value, column: u32) -> Option<f64> {
        if value.value_type() != ValueType::Text || matches!(value.content, Content::Ambiguous(_)) {
            return None;
        }

        let bare = bare_number(&value.text())?;
        let conventions = self.survey.conventions_in(column, self.sheet.conventions);
        match fields::meaning_of(&bare, conventions) {
            Meaning::Number { number, code } if !fields::is_date_or_time_code(&code) => {
                Some(number)
            }
            Meaning::Text => reads_back(&bare),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_are_taken_off_a_number_but_units_are_not() {
        for (text, bare) in [
            ("1,280*", "1,280"),
            (" 2 199 p", "2 199"),
            ("△3.5", "-3.5"),
            ("2,4(5)", "2,4"),
            ("12%¹", "12%"),
            ("3,000원*", "3,000원"),
        ] {
            assert_eq!(bare_number(text).as_deref(), Some(bare));
        }
        for text in ["5k", "about 3", "<0.5", "(1)", "3 m", "10-12", "3만원"] {
            assert_eq!(bare_number(text), None, "{text}");
        }
    }
}
