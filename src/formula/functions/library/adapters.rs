//! Works around the faults that the library is known to have.
//!
//! An adapter changes the arguments of a call so that the library gets the call right. If that is
//! not possible, the adapter makes the formula stale.

use super::{Function, limits};
use crate::formula::evaluator::{Evaluator, Operand};
use crate::formula::values::{Array, Calculated, ErrorCode, Halt, Scalar, add};
use crate::numbers::number_format::{Date, to_significant_digits};

/// One call of a function that the library calculates.
pub(in crate::formula) struct LibraryCall<'a, 'e> {
    pub(in crate::formula) evaluator: &'a mut Evaluator<'e>,
    pub(in crate::formula) function: &'static Function,
    pub(in crate::formula) operands: Vec<Operand>,
}

impl LibraryCall<'_, '_> {
    pub(super) fn run(&mut self) -> Calculated<Operand> {
        self.evaluator.call_library(self.function, &self.operands)
    }

    pub(super) fn text(&self, position: usize) -> &str {
        match self.operands.get(position) {
            Some(Operand::Scalar(Scalar::Text(text))) => text,
            _ => "",
        }
    }

    pub(super) fn number(&self, position: usize) -> f64 {
        match self.operands.get(position) {
            Some(&Operand::Scalar(Scalar::Number(number))) => number,
            _ => 0.0,
        }
    }

    fn scalars(&self) -> impl Iterator<Item = &Scalar> {
        self.operands.iter().filter_map(|operand| match operand {
            Operand::Scalar(value) => Some(value),
            _ => None,
        })
    }

    /// Gives a value to an argument that was left empty, which the library would take for 0.
    pub(super) fn fill_omitted(&mut self, position: usize, default: impl Into<Operand>) {
        if let Some(omitted @ Operand::Omitted) = self.operands.get_mut(position) {
            *omitted = default.into();
        }
    }

    pub(super) fn stale(&self, use_: &str) -> Halt {
        Halt::stale(format!("{} {use_}", self.function.name))
    }
}

/// Whether a character counts as one byte or as two depends on the language of the system.
pub(in crate::formula) fn ascii_only(mut call: LibraryCall) -> Calculated<Operand> {
    if call
        .scalars()
        .any(|value| matches!(value, Scalar::Text(text) if !text.is_ascii()))
    {
        return Err(call.stale("of a text whose result depends on the system's language"));
    }
    call.run()
}

pub(in crate::formula) fn address(mut call: LibraryCall) -> Calculated<Operand> {
    call.fill_omitted(2, 1.0);
    call.fill_omitted(3, true);
    call.run()
}

/// The default weekend is Saturday and Sunday.
pub(in crate::formula) fn weekend(mut call: LibraryCall) -> Calculated<Operand> {
    call.fill_omitted(2, 1.0);
    limits::small_numbers(call)
}

/// The library knows no minus sign in a Roman number.
pub(in crate::formula) fn arabic(mut call: LibraryCall) -> Calculated<Operand> {
    let Some(unsigned) = call.text(0).trim().strip_prefix('-') else {
        return call.run();
    };

    call.operands[0] = Scalar::text(unsigned).into();
    match call.run()? {
        Operand::Scalar(Scalar::Number(number)) => Ok((-number).into()),
        other => Ok(other),
    }
}

/// Beyond the Western letters, a character's code depends on the language of the system.
pub(in crate::formula) fn code(mut call: LibraryCall) -> Calculated<Operand> {
    let first = String::from_iter(call.text(0).chars().take(1));
    let (_, _, is_unmapped) = encoding_rs::WINDOWS_1252.encode(&first);

    if is_unmapped {
        return Err(call.stale("of a character whose code depends on the system's language"));
    }
    call.run()
}

/// The library applies the rule for the end of February before it puts the dates in order.
pub(in crate::formula) fn yearfrac(mut call: LibraryCall) -> Calculated<Operand> {
    if call.number(0) > call.number(1) {
        call.operands.swap(0, 1);
    }
    call.run()
}

/// Excel's count of the days after the last whole month is erratic at the ends of months.
pub(in crate::formula) fn datedif(mut call: LibraryCall) -> Calculated<Operand> {
    let offset = call.evaluator.epoch.offset();
    let day =
        |position| Date::from_serial((call.number(position) + offset) as i64).map(|date| date.day);

    if call.text(2).eq_ignore_ascii_case("md") && day(0) > day(1).max(Some(28)) {
        return Err(call.stale("with \"MD\" from the end of a month"));
    }
    call.run()
}

/// `EXPAND` keeps the number of rows if that argument is left empty.
pub(in crate::formula) fn expand(mut call: LibraryCall) -> Calculated<Operand> {
    let grid = call.evaluator.grid(&call.operands[0])?;
    call.fill_omitted(1, grid.rows());

    limits::check_size(
        &call,
        call.number(1) * call.number(2).max(grid.columns() as f64),
    )?;
    call.run()
}

/// `CHOOSECOLS` and `CHOOSEROWS` also take arrays of positions.
pub(in crate::formula) fn positions(mut call: LibraryCall) -> Calculated<Operand> {
    for list in call.operands.split_off(1) {
        for value in call.evaluator.array(&list)?.values() {
            call.operands
                .push(value.to_number(call.evaluator.epoch)?.into());
        }
    }

    let grid = call.evaluator.grid(&call.operands[0])?;
    let length = if call.function.name == "CHOOSECOLS" {
        grid.rows()
    } else {
        grid.columns()
    };
    limits::check_size(&call, length as f64 * call.operands.len() as f64)?;
    call.run()
}

/// The library would write all the binary digits of a number.
pub(in crate::formula) fn fifteen_digits(mut call: LibraryCall) -> Calculated<Operand> {
    let array = call.evaluator.array(&call.operands[0])?;

    let rounded = Array::combine(&[&array], |values| match *values[0] {
        Scalar::Number(number) => Ok(Scalar::Number(to_significant_digits(number))),
        _ => Ok(values[0].clone()),
    });
    call.operands[0] = rounded?.into();
    call.run()
}

pub(in crate::formula) fn numbervalue(mut call: LibraryCall) -> Calculated<Operand> {
    if call.text(0).trim().is_empty() {
        return Ok(0.0.into());
    }

    call.fill_omitted(1, Scalar::text("."));
    call.run()
}

/// The library converts into Celsius with a wrong zero, so it is asked for Kelvin instead.
pub(in crate::formula) fn convert(mut call: LibraryCall) -> Calculated<Operand> {
    const CELSIUS_ZERO: f64 = 273.15;

    if !matches!(call.text(2), "C" | "cel") {
        return call.run();
    }

    call.operands[2] = Scalar::text("K").into();
    match call.run()? {
        Operand::Scalar(Scalar::Number(kelvin)) => Ok(add(kelvin, -CELSIUS_ZERO).into()),
        other => Ok(other),
    }
}

/// Excel leaves out each pair in which a value is not a number. The library counts it as 0.
pub(in crate::formula) fn number_pairs(mut call: LibraryCall) -> Calculated<Operand> {
    let first = call.evaluator.grid(&call.operands[0])?;
    let second = call.evaluator.grid(&call.operands[1])?;
    for (_, value) in first.entries().chain(second.entries()) {
        value.check()?;
    }
    if first.cell_count() != second.cell_count() {
        return Err(ErrorCode::NotAvailable.into());
    }

    let mut firsts = Vec::new();
    let mut seconds = Vec::new();
    for (position, value) in first.entries() {
        if let (Scalar::Number(_), partner @ Scalar::Number(_)) = (value, second.get(position)) {
            firsts.push(value.clone());
            seconds.push(partner.clone());
        }
    }

    if firsts.is_empty() {
        return Err(ErrorCode::DivisionByZero.into());
    }
    call.operands = vec![Array::column(firsts).into(), Array::column(seconds).into()];
    call.run()
}

/// The library doubles one tail of the distribution, even if that is the larger one.
pub(in crate::formula) fn f_test(mut call: LibraryCall) -> Calculated<Operand> {
    match call.run()? {
        Operand::Scalar(Scalar::Number(doubled)) => Ok(doubled.min(2.0 - doubled).into()),
        other => Ok(other),
    }
}

/// The library writes an infinite part of a complex number as a word.
pub(in crate::formula) fn complex(mut call: LibraryCall) -> Calculated<Operand> {
    match call.run()? {
        Operand::Scalar(Scalar::Text(text)) if text.contains("inf") || text.contains("NaN") => {
            Err(ErrorCode::Num.into())
        }
        other => Ok(other),
    }
}

/// The library's `IMSUM` and `IMPRODUCT` take exactly two numbers.
pub(in crate::formula) fn complex_list(call: LibraryCall) -> Calculated<Operand> {
    let mut values = Vec::new();
    for operand in &call.operands {
        let grid = call.evaluator.grid(operand)?;

        // A blank cell counts as 0, unless it lies in a larger range.
        if grid.cell_count() == 1 {
            values.push(grid.get(0).clone());
        } else {
            values.extend(grid.entries().map(|(_, value)| value.clone()));
        }
    }

    let neutral = if call.function.name == "IMSUM" {
        "0"
    } else {
        "1"
    };
    let mut total = Operand::from(Scalar::text(neutral));
    for value in values {
        total = complex(LibraryCall {
            evaluator: call.evaluator,
            function: call.function,
            operands: vec![total, value.into()],
        })?;
    }
    Ok(total)
}
