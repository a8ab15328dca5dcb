//! The basic functions of dates and times. The library's calendar refuses day 0, which is what a
//! blank cell counts as, and it does not know the local time.

use chrono::Local;

use crate::formula::evaluator::{Arguments, Evaluator, Operand};
use crate::formula::values::{Calculated, ErrorCode, Scalar, text_to_moment};
use crate::numbers::DAY_SECONDS;
use crate::numbers::number_format::{Date, Epoch, serial_of_iso, weekday as day_of_week};

/// Excel takes no larger month, hour, minute or second.
const LARGEST_PART: i64 = 32_767;

pub(super) fn date(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let year = match arguments.number(0).floor() as i64 {
        year @ 0..1900 => year + 1900,
        year @ 1900..10_000 => year,
        _ => return Err(ErrorCode::Num.into()),
    };

    let date = Date {
        year,
        month: arguments.number(1).floor() as i64,
        day: arguments.number(2).floor() as i64,
    };

    if date.month > LARGEST_PART {
        return Err(ErrorCode::Num.into());
    }

    // The month must lie in the calendar, even if the days would lead back into it.
    if date.month > 12 {
        days_of(Date { day: 1, ..date }, Epoch::From1900)?;
    }
    days_of(date, evaluator.epoch)
}

pub(super) fn time(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let parts = [0, 1, 2].map(|position| arguments.integer(position));
    let [hours, minutes, seconds] = parts;
    let total = (hours * 3600 + minutes * 60 + seconds) as f64;
    if total < 0.0 || parts.iter().any(|&part| part > LARGEST_PART) {
        return Err(ErrorCode::Num.into());
    }
    Ok((total % DAY_SECONDS / DAY_SECONDS).into())
}

pub(super) fn year(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok((date_of(arguments.number(0), evaluator.epoch)?.year as f64).into())
}

pub(super) fn month(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok((date_of(arguments.number(0), evaluator.epoch)?.month as f64).into())
}

pub(super) fn day(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok((date_of(arguments.number(0), evaluator.epoch)?.day as f64).into())
}

pub(super) fn hour(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok((seconds_of(arguments.number(0))? / 3600 % 24).into())
}

pub(super) fn minute(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok((seconds_of(arguments.number(0))? / 60 % 60).into())
}

pub(super) fn second(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok((seconds_of(arguments.number(0))? % 60).into())
}

pub(super) fn weekday(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let date = date_of(arguments.number(0), evaluator.epoch)?;
    let from_sunday = day_of_week(date.serial().ok_or(ErrorCode::Num)?);

    let number = match arguments.integer_or(1, 1) {
        1 => from_sunday + 1,
        2 => (from_sunday + 6) % 7 + 1,
        3 => (from_sunday + 6) % 7,
        // Type 11 starts the week on Monday, type 12 on Tuesday, and so on.
        kind @ 11..=17 => (from_sunday - (kind - 10)).rem_euclid(7) + 1,
        _ => return Err(ErrorCode::Num.into()),
    };
    Ok((number as f64).into())
}

pub(super) fn days(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let end = arguments.number(0);
    let start = arguments.number(1);

    date_of(end, evaluator.epoch)?;
    date_of(start, evaluator.epoch)?;
    Ok((end.floor() - start.floor()).into())
}

pub(super) fn edate(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let start = date_of(arguments.number(0).floor(), evaluator.epoch)?;
    let end_of_month = end_of_month(start, arguments.integer(1))?;

    let date = Date {
        day: start.day.min(end_of_month.day),
        ..end_of_month
    };
    days_of(date, evaluator.epoch)
}

pub(super) fn eomonth(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let start = date_of(arguments.number(0).floor(), evaluator.epoch)?;
    days_of(end_of_month(start, arguments.integer(1))?, evaluator.epoch)
}

fn end_of_month(start: Date, months_later: i64) -> Calculated<Date> {
    // Day 0 of a month is the last day of the month before.
    let last_day = Date {
        year: start.year,
        month: start.month + months_later + 1,
        day: 0,
    };

    match last_day.serial().and_then(Date::from_serial) {
        Some(date) if date.day > 0 => Ok(date),
        _ => Err(ErrorCode::Num.into()),
    }
}

pub(super) fn datevalue(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(moment_in_text(arguments.scalar(0), evaluator.epoch)?
        .floor()
        .into())
}

pub(super) fn timevalue(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    Ok(moment_in_text(arguments.scalar(0), evaluator.epoch)?
        .fract()
        .into())
}

fn moment_in_text(value: &Scalar, epoch: Epoch) -> Calculated<f64> {
    match value.check()? {
        Scalar::Text(text) => text_to_moment(text, epoch),
        _ => Err(ErrorCode::Value.into()),
    }
}

pub(super) fn now(evaluator: &mut Evaluator, _: &Arguments) -> Calculated<Operand> {
    Ok(local_time(evaluator)?.into())
}

pub(super) fn today(evaluator: &mut Evaluator, _: &Arguments) -> Calculated<Operand> {
    Ok(local_time(evaluator)?.floor().into())
}

fn local_time(evaluator: &mut Evaluator) -> Calculated<f64> {
    if evaluator.now.is_none() {
        evaluator.now = serial_of_iso(&Local::now().format("%FT%T").to_string());
    }
    Ok(evaluator.now.ok_or(ErrorCode::Num)? - evaluator.epoch.offset())
}

/// Excel rounds a moment to the second first, so the last half second belongs to the next day.
fn date_of(days: f64, epoch: Epoch) -> Calculated<Date> {
    let serial = seconds_of(days)? / DAY_SECONDS as usize + epoch.offset() as usize;
    Ok(Date::from_serial(serial as i64).ok_or(ErrorCode::Num)?)
}

fn seconds_of(days: f64) -> Calculated<usize> {
    if days < 0.0 || Date::from_serial(days as i64).is_none() {
        return Err(ErrorCode::Num.into());
    }
    Ok((days * DAY_SECONDS).round() as usize)
}

fn days_of(date: Date, epoch: Epoch) -> Calculated<Operand> {
    let days = date.serial().ok_or(ErrorCode::Num)? as f64 - epoch.offset();

    if days < 0.0 {
        return Err(ErrorCode::Num.into());
    }
    Ok(days.into())
}
