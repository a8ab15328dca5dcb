//! The functions that fill the columns of a loan's schedule, and `VDB`, which the library gets wrong
//! over a part of a period.

use crate::formula::evaluator::{Arguments, Evaluator, Operand};
use crate::formula::values::{Calculated, ErrorCode, Halt};

const MOST_PERIODS: f64 = 1e6;

/// Equal payments at a fixed rate of interest. Money that is paid out is negative.
#[derive(Clone, Copy)]
struct Annuity {
    rate: f64,
    periods: f64,
    /// True if each payment is due at the start of its period.
    is_in_advance: bool,
}

impl Annuity {
    /// The rate is the first argument, and the kind of payment comes three after the periods.
    fn read(arguments: &Arguments, periods_position: usize) -> Self {
        Self {
            rate: arguments.number(0),
            periods: arguments.number(periods_position),
            is_in_advance: arguments.number(periods_position + 3) != 0.0,
        }
    }

    /// Returns what 1 grows to over all the periods.
    fn growth(self) -> f64 {
        (1.0 + self.rate).powf(self.periods)
    }

    /// Returns what a payment of 1 in each period grows to.
    fn growth_of_payments(self) -> f64 {
        if self.rate == 0.0 {
            return self.periods;
        }

        let head_start = if self.is_in_advance {
            1.0 + self.rate
        } else {
            1.0
        };
        head_start * (self.growth() - 1.0) / self.rate
    }

    fn future_value(self, payment: f64, present: f64) -> f64 {
        -(present * self.growth() + payment * self.growth_of_payments())
    }

    fn payment(self, present: f64, future: f64) -> Calculated<f64> {
        if self.rate <= -1.0 {
            return Err(ErrorCode::Num.into());
        }
        Ok(-(future + present * self.growth()) / self.growth_of_payments())
    }
}

pub(super) fn fv(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let annuity = Annuity::read(arguments, 1);
    if annuity.rate == -1.0 && annuity.periods < 0.0 {
        return Err(ErrorCode::DivisionByZero.into());
    }
    Ok(annuity
        .future_value(arguments.number(2), arguments.number(3))
        .into())
}

pub(super) fn pv(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let annuity = Annuity::read(arguments, 1);
    if annuity.rate == -1.0 && annuity.periods != 0.0 {
        return Err(ErrorCode::DivisionByZero.into());
    }

    let at_end = arguments.number(3) + arguments.number(2) * annuity.growth_of_payments();
    Ok((-at_end / annuity.growth()).into())
}

pub(super) fn pmt(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(Annuity::read(arguments, 1)
        .payment(arguments.number(2), arguments.number(3))?
        .into())
}

pub(super) fn ipmt(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let (_, interest) = payment_and_interest(arguments)?;
    Ok(interest.into())
}

pub(super) fn ppmt(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let (payment, interest) = payment_and_interest(arguments)?;
    Ok((payment - interest).into())
}

fn payment_and_interest(arguments: &Arguments) -> Calculated<(f64, f64)> {
    let annuity = Annuity::read(arguments, 2);
    let period = arguments.number(1);
    if period < 1.0 || period >= annuity.periods + 1.0 {
        return Err(ErrorCode::Num.into());
    }

    let present = arguments.number(3);
    let payment = annuity.payment(present, arguments.number(4))?;
    let so_far = Annuity {
        periods: period - 1.0,
        ..annuity
    };
    let interest = so_far.future_value(payment, present) * annuity.rate;

    // A payment in advance covers the interest of the period before it.
    match annuity.is_in_advance {
        true if period == 1.0 => Ok((payment, 0.0)),
        true => Ok((payment, interest / (1.0 + annuity.rate))),
        false => Ok((payment, interest)),
    }
}

pub(super) fn vdb(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let [cost, salvage, life, start, end] =
        [0, 1, 2, 3, 4].map(|position| arguments.number(position));
    let factor = arguments.number_or(5, 2.0);
    let may_switch = !arguments.boolean_or(6, false)?;

    if cost < 0.0 || life <= 0.0 || start < 0.0 || end < start || end > life || factor < 0.0 {
        return Err(ErrorCode::Num.into());
    }
    if end > MOST_PERIODS || salvage > cost {
        return Err(Halt::stale(
            "VDB over a million periods, or with a salvage above the cost",
        ));
    }

    // The periods are counted from the start, so only the very first one and the last may be short.
    let mut value = cost;
    let mut written_off = 0.0;
    let mut time = 0.0;
    let mut next_time = start.fract();
    while time < end {
        let mut per_period = value * factor / life;
        if may_switch {
            per_period = per_period.max((value - salvage) / (life - time));
        }

        let loss = (per_period * (next_time.min(end) - time)).min(value - salvage);
        value -= loss;
        if time + 0.5 * (next_time - time) > start {
            written_off += loss;
        }
        time = next_time;
        next_time += 1.0;
    }
    Ok(written_off.into())
}
