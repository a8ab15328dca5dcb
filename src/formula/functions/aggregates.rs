//! Sums, counts, averages and extremes of lists.

use crate::formula::Reference;
use crate::formula::evaluator::{Arguments, Evaluator, Operand, Skipped};
use crate::formula::values::{Array, Calculated, ErrorCode, Scalar, Summary, catch_error};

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
            Operand::Array(array) => summary.append(Summary::of(array)),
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

    let arrays: Vec<&Array> = arrays.iter().map(|array| &**array).collect();
    let products = Array::combine(&arrays, |factors| {
        let mut product = 1.0;
        for factor in factors {
            product *= factor.check()?.as_number().unwrap_or(0.0);
        }
        Ok(Scalar::number(product))
    })?;
    Ok(Summary::of(&products).sum()?.into())
}

pub(super) fn rank(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let (before, _) = count_before_and_tied(evaluator, arguments)?;
    Ok((before + 1).into())
}

pub(super) fn rank_avg(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let (before, tied) = count_before_and_tied(evaluator, arguments)?;
    Ok((before as f64 + (tied + 1) as f64 / 2.0).into())
}

/// Counts the numbers that rank before the first argument, and those that equal it.
fn count_before_and_tied(
    evaluator: &mut Evaluator,
    arguments: &Arguments,
) -> Calculated<(usize, usize)> {
    let ranked = arguments.number(0);
    let is_ascending = arguments.number(2) != 0.0;

    let mut before = 0;
    let mut tied = 0;
    for &reference in arguments.operand(1).references()? {
        for (_, value) in evaluator.grid(&Operand::Reference(reference))?.entries() {
            match value.check()?.as_number() {
                Some(number) if number == ranked => tied += 1,
                Some(number) if (number < ranked) == is_ascending => before += 1,
                _ => {}
            }
        }
    }

    if tied == 0 {
        return Err(ErrorCode::NotAvailable.into());
    }
    Ok((before, tied))
}
