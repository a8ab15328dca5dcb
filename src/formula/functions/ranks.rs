//! The functions that need a list's numbers in their order, such as `RANK` and `PERCENTILE`.

use std::rc::Rc;

use super::aggregates::filled_values;
use crate::formula::evaluator::{Arguments, Evaluator, Operand};
use crate::formula::values::{Calculated, ErrorCode, Scalar, Sorted};
use crate::numbers::number_format::{Rounding, round, to_significant_digits};

/// Says whether the smallest and the largest number stand for 0% and 100%.
#[derive(Clone, Copy)]
enum Ends {
    Included,
    Excluded,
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
    arguments.operand(1).references()?;
    let sorted = sorted_list(evaluator, arguments.operand(1))?;
    let count = sorted.number_count()?;

    let tied = sorted.ranks_of_identical(&Scalar::Number(arguments.number(0)));
    if tied.is_empty() {
        return Err(ErrorCode::NotAvailable.into());
    }

    let is_ascending = arguments.number(2) != 0.0;
    let before = if is_ascending {
        tied.start
    } else {
        count - tied.end
    };
    Ok((before, tied.len()))
}

pub(super) fn small(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let sorted = sorted_list(evaluator, arguments.operand(0))?;
    let place = place_among(sorted.number_count()?, arguments.number(1), f64::floor)?;
    Ok(sorted.number(place - 1).into())
}

pub(super) fn large(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let sorted = sorted_list(evaluator, arguments.operand(0))?;
    let count = sorted.number_count()?;

    let place = place_among(count, arguments.number(1), f64::ceil)?;
    Ok(sorted.number(count - place).into())
}

/// Excel takes the smaller of the two numbers that a place with a fraction lies between.
fn place_among(count: usize, place: f64, to_whole: fn(f64) -> f64) -> Calculated<usize> {
    let place = to_significant_digits(place);

    if place < 1.0 || place > count as f64 {
        return Err(ErrorCode::Num.into());
    }
    Ok(to_whole(place) as usize)
}

pub(super) fn median(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let sorted = match arguments.all() {
        [only] => sorted_list(evaluator, only)?,
        several => sorted_lists(evaluator, several)?,
    };

    let count = sorted.number_count()?;
    if count == 0 {
        return Err(ErrorCode::Num.into());
    }
    Ok(f64::midpoint(sorted.number((count - 1) / 2), sorted.number(count / 2)).into())
}

pub(super) fn percentile(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    value_at_share(evaluator, arguments, arguments.number(1), Ends::Included)
}

pub(super) fn percentile_exc(
    evaluator: &mut Evaluator,
    arguments: &Arguments,
) -> Calculated<Operand> {
    value_at_share(evaluator, arguments, arguments.number(1), Ends::Excluded)
}

pub(super) fn quartile(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    value_at_share(
        evaluator,
        arguments,
        arguments.number(1).floor() / 4.0,
        Ends::Included,
    )
}

pub(super) fn quartile_exc(
    evaluator: &mut Evaluator,
    arguments: &Arguments,
) -> Calculated<Operand> {
    value_at_share(
        evaluator,
        arguments,
        arguments.number(1).floor() / 4.0,
        Ends::Excluded,
    )
}

fn value_at_share(
    evaluator: &mut Evaluator,
    arguments: &Arguments,
    share: f64,
    ends: Ends,
) -> Calculated<Operand> {
    let sorted = sorted_list(evaluator, arguments.operand(0))?;
    let count = sorted.number_count()? as f64;

    let rank = match ends {
        Ends::Included => share * (count - 1.0),
        Ends::Excluded => to_significant_digits(share * (count + 1.0)) - 1.0,
    };
    if !(0.0..=1.0).contains(&share) || !(0.0..=count - 1.0).contains(&rank) {
        return Err(ErrorCode::Num.into());
    }

    let below = sorted.number(rank.floor() as usize);
    let above = sorted.number(rank.ceil() as usize);
    Ok((below + rank.fract() * (above - below)).into())
}

pub(super) fn percentrank(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    share_below(evaluator, arguments, Ends::Included)
}

pub(super) fn percentrank_exc(
    evaluator: &mut Evaluator,
    arguments: &Arguments,
) -> Calculated<Operand> {
    share_below(evaluator, arguments, Ends::Excluded)
}

fn share_below(
    evaluator: &mut Evaluator,
    arguments: &Arguments,
    ends: Ends,
) -> Calculated<Operand> {
    const MOST_DECIMALS: i64 = 15;

    let sorted = sorted_list(evaluator, arguments.operand(0))?;
    let count = sorted.number_count()?;
    let number = arguments.number(1);
    let decimals = arguments.integer_or(2, 3).min(MOST_DECIMALS);
    if decimals < 1 {
        return Err(ErrorCode::Num.into());
    }

    let tied = sorted.ranks_of_identical(&Scalar::Number(number));
    let mut rank = tied.start as f64;
    if tied.is_empty() {
        if tied.start == 0 || tied.start == count {
            return Err(ErrorCode::NotAvailable.into());
        }

        let below = sorted.number(tied.start - 1);
        let above = sorted.number(tied.start);
        rank -= (above - number) / (above - below);
    }

    let share = match ends {
        _ if count == 1 => 1.0,
        Ends::Included => rank / (count - 1) as f64,
        Ends::Excluded => (rank + 1.0) / (count + 1) as f64,
    };
    Ok(round(share, decimals as i32, Rounding::Down).into())
}

fn sorted_list(evaluator: &mut Evaluator, list: &Operand) -> Calculated<Rc<Sorted>> {
    match list {
        Operand::Reference(_) | Operand::Array(_) => evaluator.sorted(list),
        _ => sorted_lists(evaluator, std::slice::from_ref(list)),
    }
}

/// A text or a boolean counts as a number when it is an argument itself.
fn sorted_lists(evaluator: &mut Evaluator, lists: &[Operand]) -> Calculated<Rc<Sorted>> {
    let mut values = Vec::new();

    for list in lists {
        match list {
            Operand::Reference(_) | Operand::References(_) => {
                values.extend(filled_values(evaluator, list.references()?)?);
            }
            Operand::Array(array) => values.extend(array.values().cloned()),
            single => {
                let number = evaluator.first_value(single)?.to_number(evaluator.epoch)?;
                values.push(Scalar::Number(number));
            }
        }
    }
    Ok(Rc::new(Sorted::new(values.iter().enumerate())))
}
