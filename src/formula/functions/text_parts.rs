//! The functions that people clean texts with. The library has them too, but a call into the
//! library takes too long for a column of 200,000 texts. Positions count characters from 1.

use itertools::Itertools;
use unicode_normalization::char::is_combining_mark;

use crate::base::memory;
use crate::formula::evaluator::{Arguments, Evaluator, Operand};
use crate::formula::values::{Calculated, ErrorCode, Halt, Scalar};

/// Only the ordinary space counts, so a no-break space stays.
pub(super) fn trim(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let mut words = arguments.text(0).split(' ').filter(|word| !word.is_empty());
    Ok(Scalar::text(&words.join(" ")).into())
}

pub(super) fn clean(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let cleaned = arguments.text(0).replace(|character| character < ' ', "");
    Ok(Scalar::text(&cleaned).into())
}

pub(super) fn upper(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    in_other_case("UPPER", arguments.text(0), str::to_uppercase)
}

pub(super) fn lower(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    in_other_case("LOWER", arguments.text(0), str::to_lowercase)
}

/// Every letter that does not follow another letter starts a word, also after an apostrophe.
pub(super) fn proper(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    in_other_case("PROPER", arguments.text(0), |text| {
        let mut converted = String::new();
        let mut is_in_word = false;

        for character in text.chars() {
            if is_in_word {
                converted.extend(character.to_lowercase());
            } else {
                converted.extend(character.to_uppercase());
            }
            is_in_word = character.is_alphabetic() || (is_in_word && is_combining_mark(character));
        }
        converted
    })
}

/// Unicode turns `ß` into `SS`, whereas Excel never changes the length of a text.
fn in_other_case(function: &str, text: &str, convert: fn(&str) -> String) -> Calculated<Operand> {
    let converted = convert(text);

    if converted.chars().count() != text.chars().count() {
        return Err(Halt::stale(format!(
            "{function} of a letter that has no single partner in the other case"
        )));
    }
    Ok(Scalar::text(&converted).into())
}

pub(super) fn len(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(arguments.text(0).chars().count().into())
}

pub(super) fn left(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let (start, _) = split_after(arguments.text(0), count_in(arguments, 1)?);
    Ok(Scalar::text(start).into())
}

pub(super) fn right(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let text = arguments.text(0);
    let skipped = text.chars().count().saturating_sub(count_in(arguments, 1)?);

    let (_, end) = split_after(text, skipped);
    Ok(Scalar::text(end).into())
}

pub(super) fn mid(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let (_, rest) = split_after(arguments.text(0), count_before(arguments, 1)?);
    let (middle, _) = split_after(rest, count_in(arguments, 2)?);
    Ok(Scalar::text(middle).into())
}

pub(super) fn find(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let text = arguments.text(1);
    let skipped = count_before(arguments, 2)?;
    if skipped >= text.chars().count() {
        return Err(ErrorCode::Value.into());
    }

    let (_, rest) = split_after(text, skipped);
    let offset = rest.find(arguments.text(0)).ok_or(ErrorCode::Value)?;
    Ok((skipped + rest[..offset].chars().count() + 1).into())
}

pub(super) fn substitute(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let [text, old, new] = [0, 1, 2].map(|position| arguments.text(position));
    let skipped_matches = count_before(arguments, 3)?;
    if old.is_empty() {
        return Ok(Scalar::text(text).into());
    }

    if arguments.all().len() == 3 {
        memory::require(text.len() * new.len())?;
        return Ok(Scalar::text(&text.replace(old, new)).into());
    }

    let mut replaced = text.to_owned();
    if let Some((start, _)) = text.match_indices(old).nth(skipped_matches) {
        replaced.replace_range(start..start + old.len(), new);
    }
    Ok(Scalar::text(&replaced).into())
}

pub(super) fn replace(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let (start, rest) = split_after(arguments.text(0), count_before(arguments, 1)?);
    let (_, end) = split_after(rest, count_in(arguments, 2)?);

    Ok(Scalar::text(&[start, arguments.text(3), end].concat()).into())
}

pub(super) fn rept(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    // Any text that is repeated this often is too long for a cell.
    const TOO_OFTEN: usize = 1 << 15;

    let text = arguments.text(0);
    let count = count_in(arguments, 1)?;
    if text.chars().count().saturating_mul(count) >= TOO_OFTEN {
        return Err(ErrorCode::Value.into());
    }
    Ok(Scalar::text(&text.repeat(count)).into())
}

pub(super) fn exact(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok((arguments.text(0) == arguments.text(1)).into())
}

pub(super) fn concatenate(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let texts = (0..arguments.all().len()).map(|position| arguments.text(position));
    Ok(Scalar::text(&String::from_iter(texts)).into())
}

/// A cell shows the link's label, or its target if it has none.
pub(super) fn hyperlink(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let shown = usize::from(arguments.is_given(1));
    Ok(arguments.scalar(shown).clone().into())
}

/// Returns an argument that counts characters. It is 1 if the call ends before it.
fn count_in(arguments: &Arguments, position: usize) -> Calculated<usize> {
    if position >= arguments.all().len() {
        return Ok(1);
    }
    if arguments.number(position) < 0.0 {
        return Err(ErrorCode::Value.into());
    }
    Ok(usize::try_from(arguments.integer(position)).unwrap_or(usize::MAX))
}

/// Reads an argument that numbers a character or a match from 1, and returns that number minus 1.
fn count_before(arguments: &Arguments, position: usize) -> Calculated<usize> {
    let number = count_in(arguments, position)?;
    Ok(number.checked_sub(1).ok_or(ErrorCode::Value)?)
}

fn split_after(text: &str, characters: usize) -> (&str, &str) {
    match text.char_indices().nth(characters) {
        Some((offset, _)) => text.split_at(offset),
        None => (text, ""),
    }
}
