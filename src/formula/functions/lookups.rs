//! `VLOOKUP`, `MATCH`, `XLOOKUP` and the other functions that look a value up.

use std::cmp::Ordering;

use super::search::{self, Direction};
use crate::formula::evaluator::{Arguments, Evaluator, Operand};
use crate::formula::values::{Calculated, ErrorCode, Halt, Scalar};

const NOT_FOUND: ErrorCode = ErrorCode::NotAvailable;

pub(super) fn match_(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let wanted = wanted_value(arguments)?;
    let list = arguments.operand(1);
    let (rows, columns) = list.size()?;
    if rows > 1 && columns > 1 {
        return Err(NOT_FOUND.into());
    }

    let kind = if arguments.all().len() > 2 {
        arguments.number(2)
    } else {
        1.0
    };
    let position = if kind == 0.0 {
        search::find_matching(evaluator, list, &wanted, Direction::Forward)?
    } else if kind > 0.0 {
        search::find_sorted(&evaluator.grid(list)?, &wanted, Ordering::Less)
    } else {
        search::find_sorted(&evaluator.grid(list)?, &wanted, Ordering::Greater)
    };
    Ok((position.ok_or(NOT_FOUND)? + 1).into())
}

pub(super) fn vlookup(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let wanted = wanted_value(arguments)?;
    let table = arguments.operand(1);
    let (rows, columns) = table.size()?;

    let row = find_key(evaluator, arguments, &table.part(0..rows, 0..1)?, &wanted)?;
    let column = result_position(arguments, columns)?;
    value_at(evaluator, table, row, column)
}

pub(super) fn hlookup(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let wanted = wanted_value(arguments)?;
    let table = arguments.operand(1);
    let (rows, columns) = table.size()?;

    let column = find_key(
        evaluator,
        arguments,
        &table.part(0..1, 0..columns)?,
        &wanted,
    )?;
    let row = result_position(arguments, rows)?;
    value_at(evaluator, table, row, column)
}

/// The older lookups search for 0 if their first argument is blank.
fn wanted_value(arguments: &Arguments) -> Calculated<Scalar> {
    match arguments.scalar(0).check()? {
        Scalar::Blank => Ok(Scalar::Number(0.0)),
        other => Ok(other.clone()),
    }
}

fn find_key(
    evaluator: &mut Evaluator,
    arguments: &Arguments,
    keys: &Operand,
    wanted: &Scalar,
) -> Calculated<usize> {
    let is_sorted = arguments.boolean_or(3, true)?;

    let position = if is_sorted {
        search::find_sorted(&evaluator.grid(keys)?, wanted, Ordering::Less)
    } else {
        search::find_matching(evaluator, keys, wanted, Direction::Forward)?
    };
    Ok(position.ok_or(NOT_FOUND)?)
}

fn result_position(arguments: &Arguments, count: usize) -> Calculated<usize> {
    match arguments.integer(2) {
        ..1 => Err(ErrorCode::Value.into()),
        number if number as usize > count => Err(ErrorCode::Ref.into()),
        number => Ok(number as usize - 1),
    }
}

fn value_at(
    evaluator: &Evaluator,
    table: &Operand,
    row: usize,
    column: usize,
) -> Calculated<Operand> {
    let cell = table.part(row..row + 1, column..column + 1)?;

    // `:apply` needs the cell itself, to see whether it holds a date.
    if evaluator.tracks_origins() {
        return Ok(cell);
    }
    evaluator.first_value(&cell).map(Operand::Scalar)
}

pub(super) fn lookup(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let wanted = wanted_value(arguments)?;
    let table = arguments.operand(1);
    let (rows, columns) = table.size()?;

    // A wide table is searched along its first row, and any other down its first column.
    let is_wide = columns > rows;
    let keys = if is_wide {
        table.part(0..1, 0..columns)?
    } else {
        table.part(0..rows, 0..1)?
    };
    let position = search::find_sorted(&evaluator.grid(&keys)?, &wanted, Ordering::Less);
    let position = position.ok_or(NOT_FOUND)?;

    if !arguments.is_given(2) {
        return if is_wide {
            value_at(evaluator, table, rows - 1, position)
        } else {
            value_at(evaluator, table, position, columns - 1)
        };
    }

    let results = arguments.operand(2);
    match results.size()? {
        (1, columns) if position < columns => value_at(evaluator, results, 0, position),
        (rows, 1) if position < rows => value_at(evaluator, results, position, 0),
        // Excel goes on reading past the end of a range that is too short.
        (1, _) | (_, 1) if results.reference().is_ok() => {
            Err(Halt::stale("a LOOKUP whose range of results is too short"))
        }
        _ => Err(NOT_FOUND.into()),
    }
}

pub(super) fn xmatch(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let position = find_by_modes(evaluator, arguments, 2)?;
    Ok((position.ok_or(NOT_FOUND)? + 1).into())
}

pub(super) fn xlookup(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let (key_rows, key_columns) = arguments.operand(1).size()?;
    let results = arguments.operand(2);
    let (rows, columns) = results.size()?;

    let is_vertical = key_columns == 1 && key_rows == rows;
    let is_horizontal = key_rows == 1 && key_columns == columns;
    if !is_vertical && !is_horizontal {
        return Err(ErrorCode::Value.into());
    }

    match find_by_modes(evaluator, arguments, 4)? {
        Some(row) if is_vertical => results.part(row..row + 1, 0..columns),
        Some(column) => results.part(0..rows, column..column + 1),
        None if arguments.is_given(3) => Ok(arguments.operand(3).clone()),
        None => Err(NOT_FOUND.into()),
    }
}

/// The match mode is the argument at `first_mode`, and the search mode is the next one.
fn find_by_modes(
    evaluator: &mut Evaluator,
    arguments: &Arguments,
    first_mode: usize,
) -> Calculated<Option<usize>> {
    let wanted = arguments.scalar(0).check()?;
    let list = arguments.operand(1);
    let (rows, columns) = list.size()?;
    if rows > 1 && columns > 1 {
        return Err(ErrorCode::Value.into());
    }

    let match_mode = arguments.integer(first_mode);
    let search_mode = arguments.integer_or(first_mode + 1, 1);
    let side = match_mode.cmp(&0);
    let direction = if search_mode < 0 {
        Direction::Backward
    } else {
        Direction::Forward
    };

    match (match_mode, search_mode) {
        (0, 1 | -1) => search::find_equal(evaluator, list, wanted, direction),
        (2, 1 | -1) => search::find_matching(evaluator, list, wanted, direction),
        (3, 1 | -1) => Err(Halt::stale("a lookup by a regular expression")),
        (1 | -1, 1 | -1) => {
            let sorted = evaluator.sorted(list)?;
            Ok(search::find_nearest(&sorted, wanted, side, direction))
        }
        (-1..=1, 2 | -2) => {
            let order = 0.cmp(&search_mode);
            Ok(search::find_by_halving(
                &evaluator.grid(list)?,
                wanted,
                order,
                side,
            ))
        }
        _ => Err(ErrorCode::Value.into()),
    }
}
