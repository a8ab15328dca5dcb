//! Recognises the rows of a table that are totals of other rows.

use super::Records;
use super::figures::Figure;
use super::words::{self, TotalLabel};
use crate::base::{Cell, Result, interrupt};
use crate::formula::Outline;
use crate::sheet::Value;

/// A published total may differ this much from the sum of its rounded parts.
const ROUNDING: f64 = 0.005;

pub(super) fn find(records: &Records) -> Result<Vec<u32>> {
    let mut totals = Vec::new();
    let mut sums = Sums::new(records);

    for &row in &records.rows {
        interrupt::check()?;

        let is_total = match label_of(records, row) {
            TotalLabel::Wholly => true,
            TotalLabel::Partly if sums.confirm(row) => true,
            _ => records
                .columns
                .iter()
                .any(|&column| sums_neighbours(records, Cell::new(row, column))),
        };
        if is_total {
            totals.push(row);
        }
        sums.pass(row, is_total);
    }
    Ok(totals)
}

/// A table without labels may still have the word in its first column.
fn label_of(records: &Records, row: u32) -> TotalLabel {
    let columns = records
        .table
        .range
        .columns()
        .take(records.table.label_columns.max(1) as usize);
    let values = columns.filter_map(|column| records.sheet.value(Cell::new(row, column)));
    let texts = values
        .filter(|value| value.counted_number().is_none())
        .map(Value::text);

    texts
        .map(|text| words::total_label(text.trim()))
        .max()
        .unwrap_or(TotalLabel::None)
}

/// Returns whether a cell's formula only adds other cells of its column in the table.
fn sums_neighbours(records: &Records, cell: Cell) -> bool {
    let Some(formula) = records.sheet.formula_in(cell) else {
        return false;
    };
    let Outline {
        skeleton,
        references,
    } = Outline::of(&formula.text);
    let skeleton = skeleton.to_ascii_uppercase();
    if skeleton.starts_with("SUBTOTAL(") {
        return true;
    }

    let only_adds = skeleton
        .replace("SUM(", "")
        .chars()
        .all(|character| "\0+,() ".contains(character));
    let is_sum = skeleton.contains("SUM(") || references.len() > 1;
    let are_neighbours = references.iter().all(|reference| {
        reference.sheet.is_none()
            && reference.range.is_some_and(|range| {
                range.columns() == (cell.column..=cell.column)
                    && records.table.range.overlap(range).is_some()
            })
    });
    only_adds && is_sum && are_neighbours
}

/// Follows the sums of the first column of values, which tell `East total` from `Total Recall`.
struct Sums<'a> {
    records: &'a Records<'a>,
    column: Option<u32>,
    since_last_total: f64,
    of_all_records: f64,
}

impl<'a> Sums<'a> {
    fn new(records: &'a Records) -> Self {
        let mut columns = records.columns.iter().copied();
        let column = columns.find(|&column| !records.table.is_label_column(column));

        Self {
            records,
            column,
            since_last_total: 0.0,
            of_all_records: 0.0,
        }
    }

    fn number_in(&self, row: u32) -> Option<f64> {
        match self.records.figures.read(Cell::new(row, self.column?)) {
            Figure::Number(number) | Figure::NumberInText(number) => Some(number),
            _ => None,
        }
    }

    fn pass(&mut self, row: u32, is_total: bool) {
        if is_total {
            self.since_last_total = 0.0;
        } else if let Some(number) = self.number_in(row).filter(|_| self.is_own(row)) {
            self.since_last_total += number;
            self.of_all_records += number;
        }
    }

    fn is_own(&self, row: u32) -> bool {
        self.column
            .is_some_and(|column| self.records.sheet.first(Cell::new(row, column)).row == row)
    }

    /// A total is the sum of the rows above it, or of the next rows below it. In the first and the
    /// last row, where a table may list only some of the parts, it need only be the largest number.
    fn confirm(&self, row: u32) -> bool {
        const MOST_PARTS_BELOW: usize = 500;

        let Some(total) = self.number_in(row) else {
            return false;
        };
        let is_sum = |sum: f64| (sum - total).abs() <= ROUNDING * total.abs();

        let rows = &self.records.rows;
        let below = rows[rows.partition_point(|&other| other <= row)..]
            .iter()
            .take(MOST_PARTS_BELOW);
        let mut sums_below =
            below
                .filter_map(|&other| self.number_in(other))
                .scan(0.0, |sum, number| {
                    *sum += number;
                    Some(*sum)
                });

        let is_at_an_end = [rows.first(), rows.last()].contains(&Some(&row));
        let is_report =
            self.records.table.range.first.row > 1 || self.records.table.header_rows > 1;
        let is_largest = || {
            rows.iter()
                .filter_map(|&other| self.number_in(other))
                .all(|number| number <= total)
        };

        is_sum(self.since_last_total)
            || is_sum(self.of_all_records)
            || sums_below.any(is_sum)
            || (is_at_an_end && is_report && is_largest())
    }
}
