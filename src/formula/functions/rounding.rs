//! Rounding, which works on a number's 15 significant decimal digits.
//!
//! In binary, 8.325 is a little less than that and would round down. In decimal it is a half.

use crate::formula::evaluator::{Arguments, Evaluator, Operand, divide};
use crate::formula::values::{Calculated, ErrorCode, Halt};
use crate::numbers::number_format::{self, Rounding, to_significant_digits};

pub(super) fn round(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(to_decimals(arguments, Rounding::HalfUp))
}

pub(super) fn roundup(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(to_decimals(arguments, Rounding::Up))
}

pub(super) fn rounddown(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(to_decimals(arguments, Rounding::Down))
}

fn to_decimals(arguments: &Arguments, rounding: Rounding) -> Operand {
    let decimals = arguments.number(1) as i32;
    number_format::round(arguments.number(0), decimals, rounding).into()
}

pub(super) fn int(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let number = arguments.number(0);
    Ok(number_format::round(number, 0, towards_lower(number)).into())
}

pub(super) fn even(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(to_multiple(arguments.number(0), 2.0, Rounding::Up).into())
}

pub(super) fn odd(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let number = arguments.number(0);
    let whole = number_format::round(number.abs(), 0, Rounding::Up);

    let size = if whole % 2.0 == 0.0 {
        whole + 1.0
    } else {
        whole
    };
    Ok(if number < 0.0 { -size } else { size }.into())
}

pub(super) fn quotient(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let quotient = divide(arguments.number(0), arguments.number(1))?;
    Ok(whole(quotient, Rounding::Down).into())
}

/// The remainder has the sign of the divisor.
pub(super) fn mod_(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let number = arguments.number(0);
    let divisor = arguments.number(1);
    let quotient = divide(number, divisor)?;

    let mut remainder = number % divisor;
    if remainder != 0.0 && (remainder < 0.0) != (divisor < 0.0) {
        remainder += divisor;
    }

    // In decimal, 0.3 is a multiple of 0.1. In binary it is a little less, which leaves nearly 0.1.
    let is_decimal_multiple =
        quotient.is_finite() && to_significant_digits(quotient).fract() == 0.0;
    let are_whole = number.fract() == 0.0 && divisor.fract() == 0.0;
    if is_decimal_multiple && !are_whole && remainder / divisor > 0.5 {
        return Err(Halt::stale(
            "a MOD that is 0 in decimal but not in binary; ROUND its arguments to whole numbers",
        ));
    }
    Ok(remainder.into())
}

pub(super) fn mround(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let number = arguments.number(0);
    let step = arguments.number(1);

    if number * step < 0.0 {
        return Err(ErrorCode::Num.into());
    }
    Ok(to_multiple(number, step, Rounding::HalfUp).into())
}

pub(super) fn ceiling(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let (number, step) = number_and_signed_step(arguments)?;

    let rounding = if step < 0.0 {
        Rounding::Up
    } else {
        towards_higher(number)
    };
    Ok(to_multiple(number, step, rounding).into())
}

pub(super) fn floor(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let (number, step) = number_and_signed_step(arguments)?;
    if step == 0.0 && number != 0.0 {
        return Err(ErrorCode::DivisionByZero.into());
    }

    let rounding = if step < 0.0 {
        Rounding::Down
    } else {
        towards_lower(number)
    };
    Ok(to_multiple(number, step, rounding).into())
}

/// `CEILING` and `FLOOR` take a negative step only for a negative number.
fn number_and_signed_step(arguments: &Arguments) -> Calculated<(f64, f64)> {
    let number = arguments.number(0);
    let step = arguments.number(1);

    if number > 0.0 && step < 0.0 {
        return Err(ErrorCode::Num.into());
    }
    Ok((number, step))
}

/// This also calculates `CEILING.PRECISE` and `ISO.CEILING`, which have no third argument.
pub(super) fn ceiling_math(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let number = arguments.number(0);
    let ignores_sign = arguments.number(2) != 0.0;

    let rounding = if ignores_sign {
        Rounding::Up
    } else {
        towards_higher(number)
    };
    Ok(to_multiple(number, arguments.number_or(1, 1.0), rounding).into())
}

/// This also calculates `FLOOR.PRECISE`, which has no third argument.
pub(super) fn floor_math(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let number = arguments.number(0);
    let ignores_sign = arguments.number(2) != 0.0;

    let rounding = if ignores_sign {
        Rounding::Down
    } else {
        towards_lower(number)
    };
    Ok(to_multiple(number, arguments.number_or(1, 1.0), rounding).into())
}

fn towards_lower(number: f64) -> Rounding {
    if number < 0.0 {
        Rounding::Up
    } else {
        Rounding::Down
    }
}

fn towards_higher(number: f64) -> Rounding {
    towards_lower(-number)
}

/// The sign of the step does not count. The only multiple of 0 is 0.
fn to_multiple(number: f64, step: f64, rounding: Rounding) -> f64 {
    if step == 0.0 {
        return 0.0;
    }

    let multiple = whole(number / step.abs(), rounding) * step.abs();
    if multiple.is_finite() {
        to_significant_digits(multiple)
    } else {
        multiple
    }
}

/// A quotient that has overflowed stays infinite, and so becomes `#NUM!`.
fn whole(quotient: f64, rounding: Rounding) -> f64 {
    if quotient.is_finite() {
        number_format::round(quotient, 0, rounding)
    } else {
        quotient
    }
}
