//! Checks a format code that the user has typed. Excel calls a workbook damaged if it holds a code
//! that Excel would not accept.

use super::colour::FormatColour;
use super::condition::Condition;
use super::exact::{FormatFault, check_code};
use super::tokens::{self, Token, WrittenSection};
use crate::base::phrase::excerpt;
use crate::base::{Error, Result};

const LONGEST_TYPED_CODE: usize = 255;
const MOST_CONDITIONS: usize = 2;

pub(crate) fn check_typed_code(code: &str) -> Result<()> {
    let Some(fault) = fault_in(code) else {
        return Ok(());
    };

    let error = Error::new(format!("{} is not a number format: {fault}", excerpt(code)));
    Err(error.with_hint(
        "try 0.00, #,##0, 0% or yyyy-mm-dd; put other text in double quotes, as in '0.0 \"kg\"'",
    ))
}

fn fault_in(code: &str) -> Option<&'static str> {
    if code.chars().count() > LONGEST_TYPED_CODE {
        return Some("it is longer than 255 characters");
    }
    if code.contains(char::is_control) {
        return Some("it has a control character");
    }
    if let Some(fault) = fault_in_marks(code) {
        return Some(fault);
    }
    if check_code(code) == Err(FormatFault::Invalid) {
        return Some("it has too many sections, or letters that need quotes");
    }

    let shows_value = |token: &Token| {
        token.is_digit() || matches!(token, Token::General | Token::Text | Token::Date(..))
    };
    let sections = tokens::sections(code);
    let mut all_tokens = sections.iter().flat_map(|section| &section.tokens);
    if let Some(fault) = fault_in_sections(&sections) {
        return Some(fault);
    }

    // A code of several sections may hide values on purpose, as `;;;` does.
    if sections.len() == 1 && !all_tokens.any(shows_value) {
        return Some("it has no place for a digit or a date");
    }
    None
}

fn fault_in_sections(sections: &[WrittenSection]) -> Option<&'static str> {
    let with_conditions = sections
        .iter()
        .filter(|section| section.condition.is_some());
    if with_conditions.count() > MOST_CONDITIONS {
        return Some("it has more than two conditions");
    }

    let mut all_but_last = sections.iter().rev().skip(1);
    if all_but_last.any(|section| section.tokens.contains(&Token::Text)) {
        return Some("only its last section may have an @");
    }

    for section in sections {
        let mut from_exponent = section
            .tokens
            .iter()
            .skip_while(|token| !matches!(token, Token::Exponent { .. }));
        if from_exponent.next().is_some() && !from_exponent.any(Token::is_digit) {
            return Some("its exponent has no place for a digit");
        }
    }
    None
}

/// Checks the quotes, the brackets and the characters that escape the next character.
fn fault_in_marks(code: &str) -> Option<&'static str> {
    let mut rest = code;

    while let Some(start) = rest.find(['"', '[', '\\', '_', '*']) {
        let (mark, after) = rest[start..].split_at(1);

        rest = match mark {
            "\"" => match after.split_once('"') {
                Some((_, rest)) => rest,
                None => return Some("a quote is never closed"),
            },
            "[" => match after.split_once(']') {
                Some((inside, rest)) if is_known_in_brackets(inside) => rest,
                Some(_) => {
                    return Some("its brackets hold no colour, condition, currency or duration");
                }
                None => return Some("a bracket is never closed"),
            },
            _ if after.is_empty() => return Some("a character is missing at its end"),
            _ => &after[after.ceil_char_boundary(1)..],
        };
    }
    None
}

fn is_known_in_brackets(inside: &str) -> bool {
    let lower = inside.to_lowercase();
    let name = lower.trim_end_matches(|character: char| character.is_ascii_digit());

    lower.starts_with('$')
        || Condition::parse(inside).is_some()
        || FormatColour::parse(inside).is_some()
        || name == "dbnum"
        || (!lower.is_empty() && lower.chars().all(|letter| "hms".contains(letter)))
}
