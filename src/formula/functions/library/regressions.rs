//! Prepares the calls of `LINEST`, `LOGEST`, `TREND` and `GROWTH`. The library only takes data in
//! columns, and fills in no omitted argument.

use itertools::{Itertools, chain};

use super::adapters::LibraryCall;
use super::limits;
use crate::formula::evaluator::Operand;
use crate::formula::values::{Array, Calculated, ErrorCode, Scalar};

pub(in crate::formula) fn coefficients(mut call: LibraryCall) -> Calculated<Operand> {
    fill_known_x(&mut call)?;
    call.fill_omitted(2, true);

    if has_one_variable(&call)? {
        reshape(&mut call, 2, as_column)?;
    } else if is_in_rows(&call)? {
        reshape(&mut call, 2, transposed)?;
    }
    fit(&mut call)
}

/// Without new x values, `TREND` and `GROWTH` take the known ones. With a single variable, the new
/// values may have any shape.
pub(in crate::formula) fn predictions(mut call: LibraryCall) -> Calculated<Operand> {
    fill_known_x(&mut call)?;
    call.operands.resize(4, Operand::Omitted);
    call.fill_omitted(2, call.operands[1].clone());
    call.fill_omitted(3, true);

    let (rows, columns) = call.operands[2].size()?;
    if has_one_variable(&call)? {
        reshape(&mut call, 3, as_column)?;
        leave_out_constant_x(&mut call)?;
    } else if is_in_rows(&call)? {
        reshape(&mut call, 3, transposed)?;
    } else {
        return fit(&mut call);
    }

    let result = fit(&mut call)?;
    let column = call.evaluator.array(&result)?;
    if column.rows() != columns && column.rows() != rows * columns {
        return Ok(result);
    }
    Ok(Array::new(columns, column.values().cloned().collect()).into())
}

/// Excel leaves out an x that is constant, so every prediction is the mean of the y values. A line
/// through the origin gives that same mean if every x is 1, and the library can fit such a line.
fn leave_out_constant_x(call: &mut LibraryCall) -> Calculated<()> {
    let known_x = call.evaluator.array(&call.operands[1])?;
    let new_x = call.evaluator.array(&call.operands[2])?;

    let has_intercept = matches!(call.operands[3], Operand::Scalar(Scalar::Boolean(true)));
    let is_constant = known_x.values().map(Scalar::as_number).all_equal();
    let has_only_numbers = chain(known_x.values(), new_x.values()).all(|x| x.as_number().is_some());
    if !has_intercept || !is_constant || !has_only_numbers {
        return Ok(());
    }

    let ones = |array: &Array| Array::from_fn(array.rows(), 1, |_, _| Ok(Scalar::Number(1.0)));
    call.operands[1] = ones(&known_x)?.into();
    call.operands[2] = ones(&new_x)?.into();
    call.operands[3] = false.into();
    Ok(())
}

/// Excel leaves out a variable that is constant or follows from the others. The library gives up.
fn fit(call: &mut LibraryCall) -> Calculated<Operand> {
    let result = call.run()?;
    if !matches!(
        result,
        Operand::Scalar(Scalar::Error(
            ErrorCode::Num | ErrorCode::DivisionByZero | ErrorCode::Value
        ))
    ) {
        return Ok(result);
    }

    // Only positive numbers have a logarithm.
    let needs_positive = matches!(call.function.name, "LOGEST" | "GROWTH");
    for position in 0..2 {
        let is_valid = |number: f64| number > 0.0 || position > 0 || !needs_positive;
        let values = call.evaluator.array(&call.operands[position])?;

        if !values
            .values()
            .all(|value| value.as_number().is_some_and(is_valid))
        {
            return Ok(result);
        }
    }
    Err(call.stale("with x values that are constant or depend on each other"))
}

/// Without known x values, the y values are numbered from 1.
fn fill_known_x(call: &mut LibraryCall) -> Calculated<()> {
    limits::check_regression(call)?;

    let (rows, columns) = call.operands[0].size()?;
    if call.operands.len() < 2 {
        call.operands.push(Operand::Omitted);
    }

    if let Operand::Omitted = call.operands[1] {
        let number = |row, column| Ok(Scalar::Number((row * columns + column + 1) as f64));
        call.operands[1] = Array::from_fn(rows, columns, number)?.into();
    }
    Ok(())
}

fn has_one_variable(call: &LibraryCall) -> Calculated<bool> {
    Ok(call.operands[0].size()? == call.operands[1].size()?)
}

fn is_in_rows(call: &LibraryCall) -> Calculated<bool> {
    let (rows, _) = call.operands[0].size()?;
    Ok(rows == 1)
}

/// Gives the first `count` arguments another shape.
fn reshape(
    call: &mut LibraryCall,
    count: usize,
    shape: fn(&Array) -> Calculated<Array>,
) -> Calculated<()> {
    for position in 0..count {
        let array = call.evaluator.array(&call.operands[position])?;
        call.operands[position] = shape(&array)?.into();
    }
    Ok(())
}

fn as_column(array: &Array) -> Calculated<Array> {
    let columns = array.columns();
    Array::from_fn(array.rows() * columns, 1, |row, _| {
        Ok(array.get(row / columns, row % columns).clone())
    })
}

fn transposed(array: &Array) -> Calculated<Array> {
    Array::from_fn(array.columns(), array.rows(), |row, column| {
        Ok(array.get(column, row).clone())
    })
}
