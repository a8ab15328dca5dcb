//! `DSUM` and the other functions that take a table, one of its columns, and a range of criteria.
//!
//! The first row of the criteria names columns. A record must meet all the criteria in at least
//! one of the other rows.

use super::criterion::Criterion;
use crate::formula::evaluator::{Arguments, Evaluator, Grid, Operand};
use crate::formula::is_same_name;
use crate::formula::values::{Array, Calculated, ErrorCode, Halt, Scalar};

/// Each criterion comes with the position of its column in the table.
type CriteriaRow = Vec<(usize, Criterion)>;

pub(super) fn dsum(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    aggregate(evaluator, arguments, "SUM")
}

pub(super) fn daverage(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    aggregate(evaluator, arguments, "AVERAGE")
}

pub(super) fn dmax(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    aggregate(evaluator, arguments, "MAX")
}

pub(super) fn dmin(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    aggregate(evaluator, arguments, "MIN")
}

pub(super) fn dproduct(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    aggregate(evaluator, arguments, "PRODUCT")
}

pub(super) fn dstdev(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    aggregate(evaluator, arguments, "STDEV")
}

pub(super) fn dstdevp(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    aggregate(evaluator, arguments, "STDEVP")
}

pub(super) fn dvar(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    aggregate(evaluator, arguments, "VAR")
}

pub(super) fn dvarp(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    aggregate(evaluator, arguments, "VARP")
}

pub(super) fn dcount(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    count(evaluator, arguments, "COUNT")
}

pub(super) fn dcounta(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    count(evaluator, arguments, "COUNTA")
}

/// Calls a function such as `SUM` on the values of the records that meet the criteria.
fn aggregate(
    evaluator: &mut Evaluator,
    arguments: &Arguments,
    function: &str,
) -> Calculated<Operand> {
    let values = Array::column(selected_values(evaluator, arguments)?);
    super::call(evaluator, function, vec![Operand::Array(values.into())])
}

/// Without a column, `DCOUNT` and `DCOUNTA` count the records themselves.
fn count(evaluator: &mut Evaluator, arguments: &Arguments, function: &str) -> Calculated<Operand> {
    if arguments.is_given(1) {
        return aggregate(evaluator, arguments, function);
    }

    let table = read_table(evaluator, arguments.operand(0))?;
    Ok(selected_rows(evaluator, &table, arguments)?.len().into())
}

pub(super) fn dget(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    match &selected_values(evaluator, arguments)?[..] {
        [] => Err(ErrorCode::Value.into()),
        [only] => Ok(only.clone().into()),
        _ => Err(ErrorCode::Num.into()),
    }
}

/// Blank cells are left out.
fn selected_values(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Vec<Scalar>> {
    let table = read_table(evaluator, arguments.operand(0))?;

    let column = match arguments.scalar(1).check()? {
        name @ Scalar::Text(_) => column_named(&table, name),
        number => (number.to_number(evaluator.epoch)? as usize).checked_sub(1),
    };
    let Some(column) = column.filter(|&column| column < table.columns()) else {
        return Err(ErrorCode::Value.into());
    };

    let rows = selected_rows(evaluator, &table, arguments)?;
    let values = rows.into_iter().map(|row| table.at(row, column).clone());
    Ok(values.filter(|value| *value != Scalar::Blank).collect())
}

/// A table needs a header and at least one more row.
fn read_table(evaluator: &mut Evaluator, operand: &Operand) -> Calculated<Grid> {
    if operand.reference()?.range.height() < 2 {
        return Err(ErrorCode::Value.into());
    }
    evaluator.grid(operand)
}

/// Headings are compared as texts, so the text `1` finds a column that the number 1 heads.
fn column_named(table: &Grid, name: &Scalar) -> Option<usize> {
    let name = name.to_text().ok().filter(|name| !name.is_empty())?;

    (0..table.columns()).find(|&column| {
        let heading = table.get(column).to_text();
        heading.is_ok_and(|heading| is_same_name(&heading, &name))
    })
}

fn selected_rows(
    evaluator: &mut Evaluator,
    table: &Grid,
    arguments: &Arguments,
) -> Calculated<Vec<usize>> {
    let alternatives = read_criteria(evaluator, table, arguments.operand(2))?;

    let meets = |row: usize, criteria: &CriteriaRow| {
        criteria
            .iter()
            .all(|(column, criterion)| criterion.holds_for(table.at(row, *column), evaluator.epoch))
    };
    let is_selected = |&row: &usize| alternatives.iter().any(|criteria| meets(row, criteria));
    Ok((1..table.rows()).filter(is_selected).collect())
}

fn read_criteria(
    evaluator: &mut Evaluator,
    table: &Grid,
    operand: &Operand,
) -> Calculated<Vec<CriteriaRow>> {
    let written = read_table(evaluator, operand)?;

    // One blank row stands for all the blank rows at the bottom.
    let rows = written.rows().min(written.filled_rows().max(1) + 1);
    let mut alternatives: Vec<CriteriaRow> = (1..rows).map(|_| Vec::new()).collect();

    for (position, value) in written.entries_from(written.columns()) {
        if *value == Scalar::text("") {
            continue;
        }

        // Under any other heading, Excel calculates the cell's formula again for each record.
        let heading = written.get(position % written.columns());
        let Some(column) = column_named(table, heading) else {
            return Err(Halt::stale(
                "a database criterion whose heading is not a column's name",
            ));
        };

        Criterion::check_is_unambiguous(value, evaluator.epoch)?;
        let criterion = Criterion::for_database(value, evaluator.epoch);
        alternatives[position / written.columns() - 1].push((column, criterion));
    }
    Ok(alternatives)
}
