//! Recognises a list that has one header row. Its records may hold anything, or no number at all.

use itertools::Itertools;

use super::bodies::Body;
use super::layout::{Entry, Kind, Layout, Row};
use super::{columns, header};
use crate::base::{Cell, Range};
use crate::report::{Table, words};

/// A longer text alone in the last row is a note.
const LONGEST_LONE_LABEL: usize = 30;

pub(super) fn find(layout: &Layout, bodies: &[Body]) -> Option<Table> {
    // Where there are no numbers, the header is the first of the fullest rows.
    let mut start = 0;
    if bodies.is_empty() {
        let widest = layout.rows.iter().map(|row| row.entries.len()).max()?;
        start = layout.rows.iter().position(|row| {
            row.entries.len() + 1 >= widest && row.entries.len() >= widest.min(2)
        })?;
    }

    let (first, below) = layout.rows[start..].split_first()?;
    let records = without_notes(below, first);
    let range = range_of(first, records);
    let positions = Vec::from_iter(start + 1..=start + records.len());
    let values =
        columns::of_one_table(layout, &positions).map_or(Vec::new(), |columns| columns.values);

    if !bodies.is_empty() {
        let has_gap = records.iter().any(|row| row.blank_rows_above > 0);
        let has_second_header = records
            .first()
            .is_some_and(|second| is_second_header(first, second, range, &values));

        if !names_every_column(first, range) || has_second_header || (has_gap && bodies.len() > 1) {
            return None;
        }
    }

    let label_columns = match values[..] {
        [] => range.width() as u32,
        _ => header::first_value_column(&[first], &values) - range.first.column,
    };
    Some(Table {
        range,
        header_rows: u32::from(!is_record(first, records.first(), &values)),
        label_columns,
    })
}

fn without_notes<'a>(mut rows: &'a [Row], header: &Row) -> &'a [Row] {
    let is_note = |row: &Row| match &row.entries[..] {
        _ if header.entries.len() == 1 => false,
        [only] => {
            row.blank_rows_above > 0
                || only.length() > LONGEST_LONE_LABEL
                || words::is_note(&only.text)
        }
        _ => false,
    };

    // A note of several lines only shows in its first line that it is one.
    let lone_rows = rows
        .iter()
        .rev()
        .take_while(|row| row.entries.len() == 1)
        .count();
    let start = rows.len() - lone_rows;
    if let Some(first_note) = rows[start..].iter().position(is_note) {
        rows = &rows[..start + first_note];
    }
    rows
}

fn range_of(header: &Row, records: &[Row]) -> Range {
    let first = Cell::new(header.number, header.entries[0].column);
    let cells = [header].into_iter().chain(records).flat_map(|row| {
        row.entries
            .iter()
            .map(|entry| Cell::new(row.number, entry.column))
    });

    cells.fold(first.into(), Range::including)
}

/// The first column may lack a name, as the index that some programs write does.
fn names_every_column(row: &Row, range: Range) -> bool {
    let is_unmerged = |entry: &Entry| entry.last == Cell::new(row.number, entry.column);
    let is_named = |column: u32| {
        row.at(column).is_some() || (column == range.first.column && range.width() > 2)
    };

    range.columns().all(is_named) && row.entries.iter().all(is_unmerged)
}

/// A record may have texts among its numbers too. So those texts must be units or periods, or the
/// first column must show that the two rows belong together.
fn is_second_header(first: &Row, second: &Row, range: Range, values: &[u32]) -> bool {
    let headings = Vec::from_iter(
        values
            .iter()
            .filter_map(|&column| second.at(column))
            .filter(|entry| !entry.is_value()),
    );
    if headings.is_empty()
        || 2 * headings.len() < values.len()
        || second.of_kind(Kind::Number).next().is_some()
    {
        return false;
    }

    let are_periods = headings.len() > 1 && headings.iter().all(|entry| entry.kind == Kind::Period);
    let repeats_heading = !first.entries.iter().map(|entry| &entry.text).all_unique();
    let lacks_label = [first, second]
        .iter()
        .any(|row| row.at(range.first.column).is_none());
    lacks_label
        || repeats_heading
        || (are_periods && headings.len() > 2)
        || headings.iter().all(|entry| words::is_unit(&entry.text))
}

/// Numbers over all the numbers are a record, unless they are rising sizes or the like.
fn is_record(first: &Row, second: Option<&Row>, values: &[u32]) -> bool {
    let is_rising = |row: &Row| {
        let numbers = Vec::from_iter(
            values
                .iter()
                .map(|&column| row.at(column).and_then(|entry| entry.whole)),
        );
        numbers.len() > 1
            && numbers
                .iter()
                .tuple_windows()
                .all(|(one, next)| one.is_some() && one < next)
    };
    let has_only_numbers = values.iter().all(|&column| {
        first
            .at(column)
            .is_some_and(|entry| entry.kind == Kind::Number)
    });

    !values.is_empty() && has_only_numbers && (!is_rising(first) || second.is_some_and(is_rising))
}
