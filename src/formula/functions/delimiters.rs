//! `TEXTBEFORE` and `TEXTAFTER`. The library gets their optional arguments and their lists of
//! delimiters wrong.

use std::ops::Range;

use super::wildcards::lower;
use crate::formula::evaluator::{Arguments, Evaluator, Operand};
use crate::formula::values::{Calculated, ErrorCode, Scalar};

pub(super) fn textbefore(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    part_of_text(evaluator, arguments, |text, delimiter| {
        &text[..delimiter.start]
    })
}

pub(super) fn textafter(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    part_of_text(evaluator, arguments, |text, delimiter| {
        &text[delimiter.end..]
    })
}

fn part_of_text(
    evaluator: &mut Evaluator,
    arguments: &Arguments,
    part: fn(&[char], Range<usize>) -> &[char],
) -> Calculated<Operand> {
    let text: Vec<char> = arguments.text(0).chars().collect();

    match find_delimiter(evaluator, arguments, &text)? {
        Some(delimiter) => {
            let result: String = part(&text, delimiter).iter().collect();
            Ok(Scalar::text(&result).into())
        }
        None if arguments.is_given(5) => match arguments.scalar(5) {
            Scalar::Blank => Ok(Scalar::text("").into()),
            fallback => Ok(fallback.clone().into()),
        },
        None => Err(ErrorCode::NotAvailable.into()),
    }
}

/// Returns the characters of the occurrence that the arguments ask for. A negative instance counts
/// from the end of the text.
fn find_delimiter(
    evaluator: &mut Evaluator,
    arguments: &Arguments,
    text: &[char],
) -> Calculated<Option<Range<usize>>> {
    let instance = arguments.number_or(2, 1.0).floor() as i64;
    let count = instance.unsigned_abs() as usize;
    let ignores_case = arguments.number(3) != 0.0;
    let end_is_delimiter = arguments.number(4) != 0.0;
    if instance == 0 || !matches!(arguments.integer(4), 0 | 1) {
        return Err(ErrorCode::Value.into());
    }

    // Searching the reversed text for the reversed delimiters counts from the end.
    let prepare = |characters: &mut dyn DoubleEndedIterator<Item = char>| -> Vec<char> {
        let folded = characters.map(|one| if ignores_case { lower(one) } else { one });
        if instance < 0 {
            folded.rev().collect()
        } else {
            folded.collect()
        }
    };
    let mut delimiters = Vec::new();
    for (value, _) in evaluator.array(arguments.operand(1))?.counted_values() {
        delimiters.push(prepare(&mut value.to_text()?.chars()));
    }

    // Excel refuses an instance for which the text is too short.
    let shortest = delimiters.iter().map(Vec::len).min().unwrap_or(0);
    if arguments.is_given(2) && count.max(shortest) > text.len().max(1) {
        return Err(ErrorCode::Value.into());
    }

    let searched = prepare(&mut text.iter().copied());
    let Some(found) = nth_occurrence(&searched, &delimiters, count, end_is_delimiter) else {
        return Ok(None);
    };

    if instance < 0 {
        return Ok(Some(text.len() - found.end..text.len() - found.start));
    }
    Ok(Some(found))
}

/// `count` is 1 for the first occurrence.
fn nth_occurrence(
    text: &[char],
    delimiters: &[Vec<char>],
    count: usize,
    end_is_delimiter: bool,
) -> Option<Range<usize>> {
    let mut seen = 0;
    let mut start = 0;

    while start <= text.len() {
        let found = delimiters
            .iter()
            .find(|delimiter| text[start..].starts_with(delimiter));
        let Some(delimiter) = found else {
            start += 1;
            continue;
        };

        seen += 1;
        if seen == count {
            return Some(start..start + delimiter.len());
        }
        start += delimiter.len();
    }
    (end_is_delimiter && seen + 1 == count).then_some(text.len()..text.len())
}
