//! `COUNTIF`, `SUMIF` and the other functions that take the cells which meet criteria.

use super::conditions::Conditions;
use crate::formula::Reference;
use crate::formula::evaluator::{Arguments, Evaluator, Operand};
use crate::formula::values::{Calculated, ErrorCode, Scalar, Summary};

pub(super) fn countblank(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let empty_text = Scalar::text("").into();
    count(evaluator, &[arguments.operand(0).clone(), empty_text])
}

pub(super) fn countifs(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    count(evaluator, arguments.all())
}

pub(super) fn sumif(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise_if(evaluator, arguments)?.sum()?.into())
}

pub(super) fn averageif(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise_if(evaluator, arguments)?.average()?.into())
}

pub(super) fn sumifs(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise_ifs(evaluator, arguments)?.sum()?.into())
}

pub(super) fn averageifs(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise_ifs(evaluator, arguments)?.average()?.into())
}

pub(super) fn minifs(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise_ifs(evaluator, arguments)?.smallest()?.into())
}

pub(super) fn maxifs(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(summarise_ifs(evaluator, arguments)?.largest()?.into())
}

/// The range of values takes the size of the tested range, whatever size is written.
fn summarise_if(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Summary> {
    let tested = arguments.operand(0).reference()?;

    let mut values = tested;
    if arguments.is_given(2) {
        values = arguments.operand(2).reference()?.with_size_of(tested);
    }

    // The edge of the sheet may have cut the range of values short.
    if values.range.width() != tested.range.width() {
        return Err(ErrorCode::Ref.into());
    }
    summarise(evaluator, values, &arguments.all()[..2])
}

fn summarise_ifs(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Summary> {
    let values = arguments.operand(0).reference()?;
    if arguments.operand(0).size()? != arguments.operand(1).size()? {
        return Err(ErrorCode::Value.into());
    }

    summarise(evaluator, values, &arguments.all()[1..])
}

fn summarise(
    evaluator: &mut Evaluator,
    values: Reference,
    pairs: &[Operand],
) -> Calculated<Summary> {
    let conditions = Conditions::read(evaluator, pairs, Some(values))?;
    Ok(conditions.tally(evaluator).summary)
}

fn count(evaluator: &mut Evaluator, pairs: &[Operand]) -> Calculated<Operand> {
    let conditions = Conditions::read(evaluator, pairs, None)?;
    Ok(conditions.tally(evaluator).count.into())
}
