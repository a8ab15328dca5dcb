//! Keeps the library from calls that would take too long or too much memory. The library cannot be
//! interrupted, and it ends the program if it runs out of memory.

use super::adapters::LibraryCall;
use crate::base::memory;
use crate::formula::evaluator::Operand;
use crate::formula::values::{Calculated, ErrorCode};

/// The library visits every cell of a list or a result, even the blank ones.
pub(super) const MOST_CELLS: usize = 5_000_000;
/// This is about the memory that the library takes for each cell.
pub(super) const BYTES_PER_CELL: usize = 128;
/// The library loops as often as some arguments say.
const LARGEST_LOOP_COUNT: f64 = 1e6;
/// Excel allows no more variables in a regression either.
const MOST_VARIABLES: usize = 64;

/// Checks the number of cells that a call would make or visit.
pub(super) fn check_size(call: &LibraryCall, cell_count: f64) -> Calculated<()> {
    if cell_count > MOST_CELLS as f64 {
        return Err(call.stale("over more than 5 million cells"));
    }
    Ok(memory::require(cell_count as usize * BYTES_PER_CELL)?)
}

pub(in crate::formula) fn small_numbers(mut call: LibraryCall) -> Calculated<Operand> {
    for operand in &call.operands {
        let grid = call.evaluator.grid(operand)?;
        let mut numbers = grid.entries().filter_map(|(_, value)| value.as_number());

        if numbers.any(|number| number.abs() > LARGEST_LOOP_COUNT) {
            return Err(call.stale("with a number above one million"));
        }
    }
    call.run()
}

/// Returns the rows and the columns of each argument.
fn sizes(call: &LibraryCall) -> Vec<(f64, f64)> {
    let sizes = call
        .operands
        .iter()
        .map(|operand| operand.size().unwrap_or((1, 1)));
    sizes
        .map(|(rows, columns)| (rows as f64, columns as f64))
        .collect()
}

/// `VSTACK` makes every list as wide as the widest.
pub(in crate::formula) fn vstack(mut call: LibraryCall) -> Calculated<Operand> {
    let (rows, columns): (Vec<f64>, Vec<f64>) = sizes(&call).into_iter().unzip();

    check_size(
        &call,
        rows.iter().sum::<f64>() * columns.into_iter().fold(1.0, f64::max),
    )?;
    call.run()
}

/// `HSTACK` makes every list as tall as the tallest.
pub(in crate::formula) fn hstack(mut call: LibraryCall) -> Calculated<Operand> {
    let (rows, columns): (Vec<f64>, Vec<f64>) = sizes(&call).into_iter().unzip();

    check_size(
        &call,
        columns.iter().sum::<f64>() * rows.into_iter().fold(1.0, f64::max),
    )?;
    call.run()
}

pub(in crate::formula) fn mmult(mut call: LibraryCall) -> Calculated<Operand> {
    let sizes = sizes(&call);

    check_size(&call, sizes[0].0 * sizes[1].1)?;
    call.run()
}

/// The library compares each value with each bin.
pub(in crate::formula) fn frequency(mut call: LibraryCall) -> Calculated<Operand> {
    const MOST_BINS: f64 = 10_000.0;

    let (rows, columns) = sizes(&call)[1];
    if rows * columns > MOST_BINS {
        return Err(call.stale("with more than 10,000 bins"));
    }
    call.run()
}

/// A text that is split both ways is padded to a rectangle.
pub(in crate::formula) fn textsplit(mut call: LibraryCall) -> Calculated<Operand> {
    if !matches!(call.operands.get(2), None | Some(Operand::Omitted)) {
        let longest_side = call.text(0).chars().count() as f64 / 2.0;
        check_size(&call, longest_side * longest_side)?;
    }
    call.run()
}

/// Excel pads a number to no more digits.
pub(in crate::formula) fn base(mut call: LibraryCall) -> Calculated<Operand> {
    const MOST_DIGITS: f64 = 255.0;

    if call.number(2).trunc() > MOST_DIGITS {
        return Err(ErrorCode::Num.into());
    }
    call.run()
}

/// The library loops over the periods, which the argument at `POSITION` counts.
pub(in crate::formula) fn few_periods<const POSITION: usize>(
    mut call: LibraryCall,
) -> Calculated<Operand> {
    if call.number(POSITION) > LARGEST_LOOP_COUNT {
        return Err(call.stale("over more than a million periods"));
    }
    call.run()
}

/// Excel refuses a regression over blank cells, which also rules out whole columns.
pub(super) fn check_regression(call: &mut LibraryCall) -> Calculated<()> {
    for (position, operand) in call.operands.iter().enumerate() {
        let is_range =
            call.function.parameters.at(position).is_list() && operand.reference().is_ok();
        if is_range && call.evaluator.grid(operand)?.has_blanks() {
            return Err(ErrorCode::Value.into());
        }
    }

    let sizes = sizes(call);
    let (rows, columns) = sizes[0];
    if sizes
        .get(1)
        .is_some_and(|x| x.0 * x.1 > rows * columns * MOST_VARIABLES as f64)
    {
        return Err(ErrorCode::Ref.into());
    }
    Ok(())
}
