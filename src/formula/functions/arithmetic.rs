//! The everyday functions of one or two numbers. A call into the library takes too long for a whole
//! column of them.

use crate::formula::evaluator::{self, Arguments, Evaluator, Operand, divide};
use crate::formula::values::{Calculated, ErrorCode};

pub(super) fn abs(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(arguments.number(0).abs().into())
}

pub(super) fn sign(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    match arguments.number(0) {
        0.0 => Ok(0.0.into()),
        number => Ok(number.signum().into()),
    }
}

// A result that is not finite becomes `#NUM!`, so these functions need no checks of their own.

pub(super) fn sqrt(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(arguments.number(0).sqrt().into())
}

pub(super) fn exp(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(arguments.number(0).exp().into())
}

pub(super) fn ln(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(arguments.number(0).ln().into())
}

/// Calculates `LOG10` too.
pub(super) fn log(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let number = arguments.number(0);
    let base = if arguments.all().len() > 1 {
        arguments.number(1)
    } else {
        10.0
    };
    if number <= 0.0 || base <= 0.0 {
        return Err(ErrorCode::Num.into());
    }

    // The powers of the two usual bases must give whole numbers.
    match base {
        2.0 => Ok(number.log2().into()),
        _ => Ok(divide(number.log10(), base.log10())?.into()),
    }
}

pub(super) fn power(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(evaluator::power(arguments.number(0), arguments.number(1))?.into())
}

pub(super) fn sin(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(angle(arguments)?.sin().into())
}

pub(super) fn cos(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(angle(arguments)?.cos().into())
}

/// Excel refuses an angle of 2 to the power of 27 or more.
fn angle(arguments: &Arguments) -> Calculated<f64> {
    const LIMIT: f64 = (1 << 27) as f64;

    match arguments.number(0) {
        radians if radians.abs() < LIMIT => Ok(radians),
        _ => Err(ErrorCode::Num.into()),
    }
}

pub(super) fn radians(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(arguments.number(0).to_radians().into())
}

pub(super) fn pi(_: &mut Evaluator, _: &Arguments) -> Calculated<Operand> {
    Ok(std::f64::consts::PI.into())
}
