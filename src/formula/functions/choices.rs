//! The functions that return one of their arguments, such as `IF`.
//!
//! They evaluate only the arguments that they need. If they test an array, they evaluate all their
//! arguments and choose for each element.

use std::rc::Rc;

use crate::formula::evaluator::{Evaluator, Mode, Operand};
use crate::formula::syntax::Expr;
use crate::formula::values::{Array, Calculated, ErrorCode, Scalar, compare};
use crate::numbers::number_format::Epoch;

enum Choice {
    Argument(usize),
    Value(Scalar),
}

enum Chosen {
    Result(Operand),
    /// The rule has met an array. This holds the values of all the arguments.
    ForEachElement(Vec<Rc<Array>>),
}

/// What a rule may look at to make its choice.
struct Tests<'a> {
    /// Returns the value of the argument at a position.
    value: &'a mut dyn FnMut(usize) -> Calculated<Scalar>,
    argument_count: usize,
    epoch: Epoch,
}

type Rule = fn(Tests) -> Calculated<Choice>;

pub(super) fn if_(evaluator: &mut Evaluator, arguments: &Rc<[Expr]>) -> Calculated<Operand> {
    match choose_once(evaluator, arguments, rule_of_if)? {
        Chosen::Result(result) => Ok(result),
        Chosen::ForEachElement(arrays) => if_for_each_element(&arrays, evaluator.epoch),
    }
}

fn rule_of_if(tests: Tests) -> Calculated<Choice> {
    if (tests.value)(0)?.to_boolean()? {
        Ok(Choice::Argument(1))
    } else if tests.argument_count > 2 {
        Ok(Choice::Argument(2))
    } else {
        Ok(Choice::Value(Scalar::Boolean(false)))
    }
}

/// People fill whole columns with formulas such as `MAX(IF(B:B=B1,C:C))`, so this must be quick.
fn if_for_each_element(arrays: &[Rc<Array>], epoch: Epoch) -> Calculated<Operand> {
    let default = Array::from(Scalar::Boolean(false));
    let if_false = arrays.get(2).map_or(&default, Rc::as_ref);

    match arrays[0].pick_typed(&arrays[1], if_false) {
        Some(picked) => Ok(picked.into()),
        None => choose_for_each_element(arrays, rule_of_if, epoch),
    }
}

pub(super) fn ifs(evaluator: &mut Evaluator, arguments: &Rc<[Expr]>) -> Calculated<Operand> {
    choose_by(evaluator, arguments, |tests| {
        for position in (0..tests.argument_count).step_by(2) {
            if (tests.value)(position)?.to_boolean()? {
                return Ok(Choice::Argument(position + 1));
            }
        }
        Err(ErrorCode::NotAvailable.into())
    })
}

pub(super) fn iferror(evaluator: &mut Evaluator, arguments: &Rc<[Expr]>) -> Calculated<Operand> {
    choose_by(evaluator, arguments, |tests| match (tests.value)(0)? {
        Scalar::Error(_) => Ok(Choice::Argument(1)),
        value => Ok(Choice::Value(value)),
    })
}

pub(super) fn ifna(evaluator: &mut Evaluator, arguments: &Rc<[Expr]>) -> Calculated<Operand> {
    choose_by(evaluator, arguments, |tests| match (tests.value)(0)? {
        Scalar::Error(ErrorCode::NotAvailable) => Ok(Choice::Argument(1)),
        value => Ok(Choice::Value(value)),
    })
}

pub(super) fn choose(evaluator: &mut Evaluator, arguments: &Rc<[Expr]>) -> Calculated<Operand> {
    choose_by(evaluator, arguments, |tests| {
        let position = (tests.value)(0)?.to_number(tests.epoch)? as usize;

        if !(1..tests.argument_count).contains(&position) {
            return Err(ErrorCode::Value.into());
        }
        Ok(Choice::Argument(position))
    })
}

pub(super) fn switch(evaluator: &mut Evaluator, arguments: &Rc<[Expr]>) -> Calculated<Operand> {
    choose_by(evaluator, arguments, |tests| {
        let wanted = (tests.value)(0)?;
        let last = tests.argument_count - 1;

        for position in (1..last).step_by(2) {
            if compare(wanted.check()?, (tests.value)(position)?.check()?).is_eq() {
                return Ok(Choice::Argument(position + 1));
            }
        }

        // A last argument without a partner is the default.
        if last.is_multiple_of(2) {
            return Err(ErrorCode::NotAvailable.into());
        }
        Ok(Choice::Argument(last))
    })
}

fn choose_by(evaluator: &mut Evaluator, arguments: &[Expr], rule: Rule) -> Calculated<Operand> {
    match choose_once(evaluator, arguments, rule)? {
        Chosen::Result(result) => Ok(result),
        Chosen::ForEachElement(arrays) => choose_for_each_element(&arrays, rule, evaluator.epoch),
    }
}

fn choose_once(evaluator: &mut Evaluator, arguments: &[Expr], rule: Rule) -> Calculated<Chosen> {
    let epoch = evaluator.epoch;
    let mut tested_array = None;

    // In a plain formula these functions test one value, even inside `SUMPRODUCT`.
    let mode = match evaluator.mode {
        Mode::Array => Mode::Array,
        Mode::Plain | Mode::ArrayArgument => Mode::Plain,
    };
    let mut value = |position: usize| {
        let operand = evaluator.evaluate_in(mode, &arguments[position])?;

        match evaluator.values_in_mode(mode, operand)? {
            Operand::Array(array) => {
                // The error only ends the rule. The array is dealt with below.
                tested_array = Some((position, array));
                Err(ErrorCode::Value.into())
            }
            single => evaluator.first_value(&single),
        }
    };
    let choice = rule(Tests {
        value: &mut value,
        argument_count: arguments.len(),
        epoch,
    });

    if let Some(tested) = tested_array {
        return as_arrays(evaluator, arguments, tested).map(Chosen::ForEachElement);
    }

    let result = match choice? {
        Choice::Value(value) => value.into(),
        Choice::Argument(position) => match evaluator.evaluate(&arguments[position])? {
            Operand::Omitted => Scalar::Blank.into(),
            chosen => chosen,
        },
    };
    Ok(Chosen::Result(result))
}

/// `tested` is the position and the value of an argument that has been evaluated already.
fn as_arrays(
    evaluator: &mut Evaluator,
    arguments: &[Expr],
    tested: (usize, Rc<Array>),
) -> Calculated<Vec<Rc<Array>>> {
    let mut arrays = Vec::new();
    for (position, argument) in arguments.iter().enumerate() {
        if position == tested.0 {
            arrays.push(tested.1.clone());
        } else {
            let operand = evaluator.evaluate(argument)?;
            arrays.push(evaluator.array(&operand)?);
        }
    }
    Ok(arrays)
}

fn choose_for_each_element(arrays: &[Rc<Array>], rule: Rule, epoch: Epoch) -> Calculated<Operand> {
    let arrays: Vec<&Array> = arrays.iter().map(|array| &**array).collect();
    let chosen = Array::combine(&arrays, |values| {
        let choice = rule(Tests {
            value: &mut |position| Ok(values[position].clone()),
            argument_count: values.len(),
            epoch,
        })?;

        match choice {
            Choice::Argument(position) => Ok(values[position].clone()),
            Choice::Value(value) => Ok(value),
        }
    });
    chosen.map(Operand::from)
}
