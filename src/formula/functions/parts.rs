//! `TAKE`, `DROP` and `TRIMRANGE`, which give a part of a range as a range.

use std::ops::Range;

use itertools::Itertools;

use crate::formula::evaluator::{Arguments, Evaluator, Operand};
use crate::formula::values::{Calculated, ErrorCode, Scalar};

pub(super) fn take(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    part_of(arguments, |wanted, count| {
        let length = count.min(wanted.unsigned_abs() as usize);
        if wanted < 0 {
            count - length..count
        } else {
            0..length
        }
    })
}

pub(super) fn drop(_: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    part_of(arguments, |unwanted, count| {
        let length = count.min(unwanted.unsigned_abs() as usize);
        if unwanted < 0 {
            0..count - length
        } else {
            length..count
        }
    })
}

/// `lines` picks from so many rows or columns by an argument. An omitted argument keeps them all.
fn part_of(arguments: &Arguments, lines: fn(i64, usize) -> Range<usize>) -> Calculated<Operand> {
    let picked = |position: usize, count: usize| {
        if arguments.is_given(position) {
            lines(arguments.integer(position), count)
        } else {
            0..count
        }
    };

    let list = arguments.operand(0);
    let (row_count, column_count) = list.size()?;
    let rows = picked(1, row_count);
    let columns = picked(2, column_count);

    if rows.is_empty() || columns.is_empty() {
        return Err(ErrorCode::Calc.into());
    }
    list.part(rows, columns)
}

pub(super) fn trimrange(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let list = arguments.operand(0);
    let grid = evaluator.grid(list)?;

    let filled = grid.entries().filter(|(_, value)| **value != Scalar::Blank);
    let positions = Vec::from_iter(filled.map(|(position, _)| position));
    let filled_rows = positions.iter().map(|position| position / grid.columns());
    let filled_columns = positions.iter().map(|position| position % grid.columns());

    let rows = trimmed(filled_rows, grid.rows(), arguments.integer_or(1, 3))?;
    let columns = trimmed(filled_columns, grid.columns(), arguments.integer_or(2, 3))?;
    list.part(rows, columns)
}

/// Mode 1 leaves out the blank lines at the start, mode 2 those at the end, and mode 3 both.
fn trimmed(
    filled: impl Iterator<Item = usize>,
    count: usize,
    mode: i64,
) -> Calculated<Range<usize>> {
    match (mode, filled.minmax().into_option()) {
        (0, _) => Ok(0..count),
        (1, Some((first, _))) => Ok(first..count),
        (2, Some((_, last))) => Ok(0..last + 1),
        (3, Some((first, last))) => Ok(first..last + 1),
        (1..=3, None) => Err(ErrorCode::Ref.into()),
        _ => Err(ErrorCode::Value.into()),
    }
}
