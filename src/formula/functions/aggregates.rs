//! Sums, counts, averages and extremes of lists.

use std::borrow::Cow;

use crate::formula::Reference;
use crate::formula::evaluator::{Arguments, Evaluator, Operand, Skipped};
use crate::formula::values::{Calculated, ErrorCode, Scalar, Summary, catch_error};

pub(super) fn sum(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise(evaluator, arguments)?.sum()?.into())
}

pub(super) fn average(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise(evaluator, arguments)?.average()?.into())
}

pub(super) fn min(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise(evaluator, arguments)?.smallest()?.into())
}

pub(super) fn max(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise(evaluator, arguments)?.largest()?.into())
}

pub(super) fn count(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise(evaluator, arguments)?.number_count.into())
}

pub(super) fn counta(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise(evaluator, arguments)?.filled_count.into())
}

/// Texts and booleans are skipped in ranges and arrays, but count as numbers when they are
/// arguments themselves.
fn summarise(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Summary> {
    let mut summary = Summary::default();

    for operand in arguments.all() {
        match operand {
            Operand::Reference(_) | Operand::References(_) => {
                for &reference in operand.references()? {
                    summary.append(evaluator.summary(reference, Skipped::NOTHING)?);
                }
            }
            Operand::Array(array) => summary.append(array.summary()),
            single => {
                let number = evaluator.first_value(single)?.to_number(evaluator.epoch);
                summary.add(&catch_error(number.map(Scalar::Number))?, 1);
            }
        }
    }
    Ok(summary)
}

/// Returns the values of all the cells in these ranges that are not blank.
pub(super) fn filled_values(
    evaluator: &mut Evaluator,
    references: &[Reference],
) -> Calculated<Vec<Scalar>> {
    let mut values = Vec::new();

    for &reference in references {
        let grid = evaluator.grid(&Operand::Reference(reference))?;
        values.extend(grid.entries().map(|(_, value)| value.clone()));
    }
    Ok(values)
}

pub(super) fn sumproduct(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let size = arguments.operand(0).size()?;

    let mut arrays = Vec::new();
    for operand in arguments.all() {
        if operand.size()? != size {
            return Err(ErrorCode::Value.into());
        }
        arrays.push(evaluator.array(operand)?);
    }

    let mut products = arrays[0].only_numbers()?;
    for array in &arrays[1..] {
        let factors = array.only_numbers()?;
        let multiplied = products.calculate_typed(&factors, |product, factor| product * factor);
        products = Cow::Owned(multiplied.ok_or(ErrorCode::Num)?);
    }
    Ok(products.summary().sum()?.into())
}
