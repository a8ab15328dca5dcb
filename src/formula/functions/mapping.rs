//! `MAP`, `REDUCE` and the other functions that call a `LAMBDA`.

use crate::formula::evaluator::{Arguments, Evaluator, Operand};
use crate::formula::values::{Array, Calculated, ErrorCode, Halt, Scalar};

pub(super) fn map(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let (function, lists) = arguments.all().split_last().ok_or(ErrorCode::Value)?;

    let mut rows = 1;
    let mut columns = 1;
    for list in lists {
        let size = size_of_list(list)?;
        rows = rows.max(size.0);
        columns = columns.max(size.1);
    }

    collect(evaluator, function, (rows, columns), |row, column| {
        lists
            .iter()
            .map(|list| element(list, row, column))
            .collect()
    })
}

pub(super) fn byrow(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let list = arguments.operand(0);
    let (rows, columns) = size_of_list(list)?;

    collect(evaluator, arguments.operand(1), (rows, 1), |row, _| {
        Ok(vec![list.part(row..row + 1, 0..columns)?])
    })
}

pub(super) fn bycol(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let list = arguments.operand(0);
    let (rows, columns) = size_of_list(list)?;

    collect(
        evaluator,
        arguments.operand(1),
        (1, columns),
        |_, column| Ok(vec![list.part(0..rows, column..column + 1)?]),
    )
}

pub(super) fn makearray(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let rows = arguments.integer_or(0, 1);
    let columns = arguments.integer_or(1, 1);
    if rows < 1 || columns < 1 {
        return Err(ErrorCode::Value.into());
    }

    let size = (rows as usize, columns as usize);
    collect(evaluator, arguments.operand(2), size, |row, column| {
        Ok(vec![(row + 1).into(), (column + 1).into()])
    })
}

pub(super) fn reduce(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    accumulate(evaluator, arguments, |_, _| Ok(()))
}

pub(super) fn scan(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let (_, list, _) = accumulation_arguments(arguments);
    let (_, columns) = size_of_list(list)?;

    let mut totals = Vec::new();
    accumulate(evaluator, arguments, |evaluator, total| {
        totals.push(single_value(evaluator, total)?.ok_or(ErrorCode::Calc)?);
        Ok(())
    })?;
    Ok(Array::new(columns, totals).into())
}

/// Returns the first total, the list and the function. A call may leave out the first total.
fn accumulation_arguments<'a>(
    arguments: &Arguments<'a>,
) -> (&'a Operand, &'a Operand, &'a Operand) {
    match arguments.all() {
        [list, function] => (&Operand::Omitted, list, function),
        _ => (
            arguments.operand(0),
            arguments.operand(1),
            arguments.operand(2),
        ),
    }
}

/// Shows `visit` the total after each element, and returns the last total. Without a first total,
/// the first element starts the total.
fn accumulate(
    evaluator: &mut Evaluator,
    arguments: &Arguments,
    mut visit: impl FnMut(&Evaluator, &Operand) -> Calculated<()>,
) -> Calculated<Operand> {
    let (first_total, list, function) = accumulation_arguments(arguments);
    let (rows, columns) = size_of_list(list)?;

    // Reading the list first finds all the formulas in it that have to be calculated before.
    evaluator.array(list)?;

    let mut total = first_total.clone();
    for position in 0..rows * columns {
        let next = element(list, position / columns, position % columns)?;

        total = match total {
            Operand::Omitted if position == 0 => next,
            _ => evaluator.invoke(function, vec![total, next])?,
        };
        visit(evaluator, &total)?;
    }
    Ok(total)
}

/// Calls the function with the arguments for each row and column.
fn collect(
    evaluator: &mut Evaluator,
    function: &Operand,
    (rows, columns): (usize, usize),
    arguments_at: impl Fn(usize, usize) -> Calculated<Vec<Operand>>,
) -> Calculated<Operand> {
    // An error in a call spoils the whole result, unlike an error that the function returns.
    let mut fault = None;

    let results = Array::from_fn(rows, columns, |row, column| {
        let result = match evaluator.invoke(function, arguments_at(row, column)?) {
            Err(Halt::Error(code)) => {
                fault = Some(code);
                return Ok(Scalar::Blank);
            }
            other => other?,
        };

        let value = single_value(evaluator, &result)?;
        if value.is_none() {
            fault = Some(ErrorCode::Calc);
        }
        Ok(value.unwrap_or_default())
    })?;

    match fault {
        Some(code) => Err(code.into()),
        None => Ok(results.into()),
    }
}

/// Returns `None` for several values, because an array cannot hold arrays.
fn single_value(evaluator: &Evaluator, result: &Operand) -> Calculated<Option<Scalar>> {
    if result.size().is_ok_and(|size| size != (1, 1)) {
        return Ok(None);
    }
    evaluator.first_value(result).map(Some)
}

/// An error value is a list of one element here, because the function may handle it.
fn size_of_list(list: &Operand) -> Calculated<(usize, usize)> {
    match list {
        Operand::Scalar(_) => Ok((1, 1)),
        other => other.size(),
    }
}

/// The element of a range is a reference, so that the function can use `ROW` or `OFFSET` on it.
fn element(list: &Operand, row: usize, column: usize) -> Calculated<Operand> {
    let (rows, columns) = size_of_list(list)?;

    if row >= rows || column >= columns {
        return Ok(ErrorCode::NotAvailable.into());
    }
    list.part(row..row + 1, column..column + 1)
}
