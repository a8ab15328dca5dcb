//! Finds the rows of numbers, and groups them into the bodies of tables.

use std::collections::BTreeSet;

use super::columns::{self, Columns};
use super::layout::{Kind, Layout, Row};
use crate::base::{Result, interrupt};

/// So many blank rows part two runs of numbers that have no column in common.
const WIDE_GAP: u32 = 3;

/// The rows are known by their positions in the layout.
pub(super) struct Body {
    /// The rows that have a value in one of these columns. There is at least one.
    pub(super) rows: Vec<usize>,
    pub(super) columns: Columns,
    /// The table's header cannot start above this row.
    pub(super) earliest_row: usize,
}

impl Body {
    pub(super) fn value_count(&self) -> usize {
        self.rows.len() * self.columns.values.len()
    }
}

pub(super) fn find(layout: &Layout) -> Result<Vec<Body>> {
    let runs = runs_of_data(layout);
    let mut bodies = Vec::new();
    let mut earliest_row = 0;

    for (position, run) in runs.iter().enumerate() {
        interrupt::check()?;

        // A lone row of numbers above a header is a part of that header if it has a label.
        if let [only] = run[..]
            && position + 1 < runs.len()
        {
            if layout.rows[only].entries[0].kind == Kind::Number {
                earliest_row = only + 1;
            }
            continue;
        }

        for columns in columns::side_by_side(layout, run) {
            let has_value = |&row: &usize| {
                let mut entries = layout.rows[row].entries.iter();
                entries.any(|entry| {
                    entry.kind != Kind::Text && columns.values.binary_search(&entry.column).is_ok()
                })
            };

            let rows = Vec::from_iter(run.iter().copied().filter(has_value));
            if !rows.is_empty() {
                bodies.push(Body {
                    rows,
                    columns,
                    earliest_row,
                });
            }
        }
        earliest_row = run[run.len() - 1] + 1;
    }
    Ok(bodies)
}

/// A header's years and counters are no data, and neither is a footnote's number.
fn is_data(row: &Row) -> bool {
    let numbers = row.of_kind(Kind::Number).count();
    let periods = row.of_kind(Kind::Period).count();
    let marks = row.of_kind(Kind::MissingMark).count();

    let is_footnote = matches!(&row.entries[..], [number, text] if number.whole.is_some() && number.kind == Kind::Number && text.kind == Kind::Text);
    let is_mostly_periods = periods >= 3 && periods > 2 * numbers;

    if numbers > 0 {
        !row.is_counter() && !is_footnote && !is_mostly_periods
    } else {
        marks > 0 && row.entries.len() > 1 && 2 * marks + 1 >= row.entries.len()
    }
}

/// In `Rice 2000` or `Rice 1 2 3`, the numbers are data if the row above has a text of its own
/// above each cell.
fn is_data_under_full_header(row: &Row, above: &Row) -> bool {
    let has_label = row.entries[0].kind == Kind::Text;
    let has_numbers = row.entries.iter().any(|entry| entry.whole.is_some());
    let is_under_own_text = |column: u32| {
        above.at(column).is_some_and(|over| {
            over.kind == Kind::Text && over.last.column == column && over.last.row == above.number
        })
    };

    has_label
        && has_numbers
        && row.blank_rows_above == 0
        && row
            .entries
            .iter()
            .all(|entry| is_under_own_text(entry.column))
}

/// Each run lists the rows of data that stand under one header.
fn runs_of_data(layout: &Layout) -> Vec<Vec<usize>> {
    let mut runs: Vec<Vec<usize>> = Vec::new();
    let mut used_columns = BTreeSet::new();

    for (position, row) in layout.rows.iter().enumerate() {
        let above = position.checked_sub(1).map(|above| &layout.rows[above]);
        let follows_data = row.blank_rows_above == 0
            && runs
                .last()
                .and_then(|run| run.last())
                .is_some_and(|&last| last + 1 == position);
        let goes_on = follows_data
            && row.entries.len() > 1
            && row.is_counter()
            && runs[runs.len() - 1].len() > 1;
        if !is_data(row)
            && !goes_on
            && !above.is_some_and(|above| is_data_under_full_header(row, above))
        {
            continue;
        }

        let columns = BTreeSet::from_iter(
            row.entries[1..]
                .iter()
                .filter(|entry| entry.is_value())
                .map(|entry| entry.column),
        );
        match runs.last_mut() {
            Some(run) if !starts_new_table(layout, run, position, &columns, &used_columns) => {
                run.push(position)
            }
            _ => {
                runs.push(vec![position]);
                used_columns.clear();
            }
        }
        used_columns.extend(columns);
    }
    runs
}

/// A table starts below a new header, or far below numbers that stand in other columns.
fn starts_new_table(
    layout: &Layout,
    run: &[usize],
    position: usize,
    columns: &BTreeSet<u32>,
    used_columns: &BTreeSet<u32>,
) -> bool {
    let previous = run[run.len() - 1];
    let between = &layout.rows[previous + 1..position];
    let blank_rows: u32 = layout.rows[previous + 1..=position]
        .iter()
        .map(|row| row.blank_rows_above)
        .sum();

    let is_header = |row: &Row| {
        let is_counter = row.is_counter();
        let headings = row
            .entries
            .iter()
            .filter(|entry| columns.contains(&entry.column) && (is_counter || !entry.is_value()))
            .count();

        let covers_columns = headings >= 2 && 2 * headings >= columns.len();
        let covers_only_column =
            headings == 1 && columns.len() == 1 && row.entries.len() > 1 && blank_rows > 0;
        covers_columns || covers_only_column
    };

    // One row of texts among the numbers is only a row with remarks.
    let is_set_apart = between.len() + blank_rows as usize > 1 || run.len() == 1;
    (is_set_apart && between.iter().any(is_header))
        || (blank_rows >= WIDE_GAP && columns.is_disjoint(used_columns))
}
