//! The functions that tell what type a value has, and the logical operations.
//!
//! Formulas apply these to whole columns, where a call of the library for each cell would be slow.

use crate::formula::evaluator::{Arguments, Evaluator, Operand};
use crate::formula::values::{Array, Calculated, ErrorCode, Scalar};

pub(super) fn isblank(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(matches!(arguments.scalar(0), Scalar::Blank).into())
}

pub(super) fn isnumber(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(matches!(arguments.scalar(0), Scalar::Number(_)).into())
}

pub(super) fn istext(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(matches!(arguments.scalar(0), Scalar::Text(_)).into())
}

pub(super) fn iserror(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(matches!(arguments.scalar(0), Scalar::Error(_)).into())
}

pub(super) fn iserr(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(
        matches!(arguments.scalar(0), Scalar::Error(code) if *code != ErrorCode::NotAvailable)
            .into(),
    )
}

pub(super) fn isna(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(matches!(arguments.scalar(0), Scalar::Error(ErrorCode::NotAvailable)).into())
}

pub(super) fn iseven(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok((arguments.number(0).trunc() % 2.0 == 0.0).into())
}

pub(super) fn isodd(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok((arguments.number(0).trunc() % 2.0 != 0.0).into())
}

pub(super) fn na(_: &mut Evaluator, _: &Arguments) -> Calculated<Operand> {
    Err(ErrorCode::NotAvailable.into())
}

pub(super) fn true_(_: &mut Evaluator, _: &Arguments) -> Calculated<Operand> {
    Ok(true.into())
}

pub(super) fn false_(_: &mut Evaluator, _: &Arguments) -> Calculated<Operand> {
    Ok(false.into())
}

pub(super) fn isomitted(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok((!arguments.is_given(0)).into())
}

pub(super) fn type_(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let operand = arguments.operand(0);

    let number = match (operand, evaluator.first_value(operand)?) {
        (Operand::Function(_), _) => 128.0,
        (Operand::Array(_), _) => 64.0,
        (Operand::Reference(reference), _) if !reference.is_one_cell() => 64.0,
        (_, Scalar::Blank | Scalar::Number(_)) => 1.0,
        (_, Scalar::Text(_)) => 2.0,
        (_, Scalar::Boolean(_)) => 4.0,
        (_, Scalar::Error(_)) => 16.0,
    };
    Ok(number.into())
}

pub(super) fn n(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    convert_each(evaluator, arguments.operand(0), |value| match *value {
        Scalar::Number(_) | Scalar::Error(_) => value.clone(),
        Scalar::Boolean(truth) => Scalar::Number(truth.into()),
        Scalar::Blank | Scalar::Text(_) => Scalar::Number(0.0),
    })
}

pub(super) fn t(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    convert_each(evaluator, arguments.operand(0), |value| match value {
        Scalar::Text(_) | Scalar::Error(_) => value.clone(),
        _ => Scalar::text(""),
    })
}

/// `N` and `T` convert each element of an array, but only the first cell of a range.
fn convert_each(
    evaluator: &Evaluator,
    operand: &Operand,
    convert: fn(&Scalar) -> Scalar,
) -> Calculated<Operand> {
    match operand {
        Operand::Array(array) => {
            let converted = Array::combine(&[array], |one| Ok(convert(one[0])));
            converted.map(Operand::from)
        }
        other => Ok(convert(&evaluator.first_value(other)?).into()),
    }
}

pub(super) fn not(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok((!arguments.scalar(0).to_boolean()?).into())
}

pub(super) fn and(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok((count_truths(evaluator, arguments)?.false_count == 0).into())
}

pub(super) fn or(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok((count_truths(evaluator, arguments)?.true_count > 0).into())
}

pub(super) fn xor(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok((count_truths(evaluator, arguments)?.true_count % 2 == 1).into())
}

#[derive(Default)]
struct Truths {
    true_count: usize,
    false_count: usize,
}

impl Truths {
    fn add(&mut self, truth: bool) {
        if truth {
            self.true_count += 1;
        } else {
            self.false_count += 1;
        }
    }

    /// Texts and blanks in a list are skipped.
    fn add_from_list(&mut self, value: &Scalar) -> Calculated<()> {
        if !matches!(value, Scalar::Text(_) | Scalar::Blank) {
            self.add(value.to_boolean()?);
        }
        Ok(())
    }
}

fn count_truths(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Truths> {
    let mut truths = Truths::default();

    for operand in arguments.all() {
        match operand {
            Operand::Array(array) => array
                .values()
                .try_for_each(|value| truths.add_from_list(value))?,
            Operand::Reference(_) | Operand::References(_) => {
                let values = super::aggregates::filled_values(evaluator, operand.references()?)?;
                values
                    .iter()
                    .try_for_each(|value| truths.add_from_list(value))?;
            }
            // A text that is neither TRUE nor FALSE is skipped here too.
            Operand::Scalar(text @ Scalar::Text(_)) if text.to_boolean().is_err() => {}
            single => truths.add(evaluator.first_value(single)?.to_boolean()?),
        }
    }

    if truths.true_count + truths.false_count == 0 {
        return Err(ErrorCode::Value.into());
    }
    Ok(truths)
}
