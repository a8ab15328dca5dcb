//! The functions that convert between numbers and texts, and the search with wildcards.

use super::wildcards::Pattern;
use crate::base::phrase::excerpt;
use crate::formula::evaluator::{Arguments, Evaluator, Operand};
use crate::formula::values::{Calculated, ErrorCode, Halt, Scalar};
use crate::numbers::number_format::{FormatFault, Rounding, format_number, format_text, round};

/// `FIXED` and `DOLLAR` give no more decimals than this.
const MOST_DECIMALS: i64 = 127;

pub(super) fn text(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let value = arguments.scalar(0).check()?;
    let code = arguments.text(1);

    let formatted = match (value, value.to_number(evaluator.epoch)) {
        (Scalar::Boolean(_), _) | (_, Err(Halt::Error(_))) => format_text(code, &value.to_text()?),
        (_, number) => format_number(code, number?, evaluator.epoch),
    };
    to_operand(formatted, code)
}

pub(super) fn fixed(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let (number, decimals) = rounded_with_decimal_places(arguments)?;
    let has_no_commas = arguments.boolean_or(2, false)?;

    let whole = if has_no_commas { "0" } else { "#,##0" };
    let code = format!("{whole}{decimals}");
    to_operand(format_number(&code, number, evaluator.epoch), &code)
}

pub(super) fn dollar(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let (number, decimals) = rounded_with_decimal_places(arguments)?;

    let code = format!("$#,##0{decimals};($#,##0{decimals})");
    to_operand(format_number(&code, number, evaluator.epoch), &code)
}

/// Returns the rounded number, and the part of a format code that shows its decimals.
fn rounded_with_decimal_places(arguments: &Arguments) -> Calculated<(f64, String)> {
    let decimals = arguments.integer_or(1, 2);
    if decimals > MOST_DECIMALS {
        return Err(ErrorCode::Value.into());
    }

    let mut places = String::new();
    if decimals > 0 {
        places = format!(".{}", "0".repeat(decimals as usize));
    }

    let decimals = decimals.try_into().unwrap_or(i32::MIN);
    let rounded = Scalar::number(round(arguments.number(0), decimals, Rounding::HalfUp));
    Ok((rounded.check()?.as_number().unwrap_or(0.0), places))
}

fn to_operand(formatted: Result<String, FormatFault>, code: &str) -> Calculated<Operand> {
    match formatted {
        Ok(text) => Ok(Scalar::text(&text).into()),
        Err(FormatFault::Invalid) => Err(ErrorCode::Value.into()),
        Err(FormatFault::Unsupported) => {
            let code = excerpt(code);
            Err(Halt::stale(format!(
                "the format code {code}, which cellsh cannot write as Excel does"
            )))
        }
    }
}

pub(super) fn value(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    match arguments.scalar(0) {
        Scalar::Boolean(_) => Err(ErrorCode::Value.into()),
        other => Ok(other.to_number(evaluator.epoch)?.into()),
    }
}

pub(super) fn search(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    /// Excel refuses a longer text to find.
    const LONGEST_PATTERN: usize = 255;

    if arguments.text(0).chars().count() > LONGEST_PATTERN {
        return Err(Halt::stale("a SEARCH for more than 255 characters"));
    }

    let start = if arguments.all().len() > 2 {
        arguments.integer(2)
    } else {
        1
    };
    let skipped = usize::try_from(start - 1).map_err(|_| ErrorCode::Value)?;

    match Pattern::new(arguments.text(0)).find(arguments.text(1), skipped) {
        Some(position) => Ok((position + 1).into()),
        None => Err(ErrorCode::Value.into()),
    }
}
