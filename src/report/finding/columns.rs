//! Tells the columns of labels from those of values, and parts the tables that stand side by side.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{Entry, Kind, Layout, is_counter};

/// More blank columns than this part two tables, whatever they hold.
const WIDEST_GAP: usize = 3;
/// No more columns of codes stand in a row before a column of names.
const MOST_CODE_COLUMNS: usize = 3;

pub(super) struct Columns {
    pub(super) first: u32,
    pub(super) last: u32,
    /// The columns that hold mostly numbers, except for labels. There is at least one.
    pub(super) values: Vec<u32>,
}

/// The entries that some rows have in one column.
struct Column<'a> {
    number: u32,
    entries: Vec<&'a Entry>,
    row_count: usize,
}

impl Column<'_> {
    fn count(&self, kind: Kind) -> usize {
        let entries = self.entries.iter();
        entries.filter(|entry| entry.kind == kind).count()
    }

    fn holds_values(&self) -> bool {
        let numbers = self.count(Kind::Number);
        let periods = self.count(Kind::Period);

        // Among other numbers, 2000 is an amount and not a year.
        let amounts = if 3 * numbers >= periods { periods } else { 0 };
        2 * (numbers + amounts + self.count(Kind::MissingMark)) > self.entries.len()
    }

    fn holds_names(&self) -> bool {
        !self.holds_values() && 2 * self.count(Kind::Text) > self.row_count
    }

    fn is_sparse(&self) -> bool {
        3 * self.entries.len() < self.row_count
    }

    fn may_hold_codes(&self) -> bool {
        self.entries
            .iter()
            .all(|entry| entry.kind != Kind::Number || entry.whole.is_some())
    }
}

fn columns_of<'a>(layout: &'a Layout, rows: &[usize]) -> Vec<Column<'a>> {
    let mut by_number: BTreeMap<u32, Vec<&Entry>> = BTreeMap::new();
    for entry in rows.iter().flat_map(|&row| &layout.rows[row].entries) {
        by_number.entry(entry.column).or_default().push(entry);
    }

    let columns = by_number.into_iter().map(|(number, entries)| Column {
        number,
        entries,
        row_count: rows.len(),
    });
    columns.collect()
}

/// Takes the rows for one table. Returns `None` if no column holds values.
pub(super) fn of_one_table(layout: &Layout, rows: &[usize]) -> Option<Columns> {
    with_roles(&columns_of(layout, rows))
}

/// Returns the columns of each table that these rows of data belong to.
pub(super) fn side_by_side(layout: &Layout, rows: &[usize]) -> Vec<Columns> {
    let all_rows = &layout.rows[rows[0]..=rows[rows.len() - 1]];
    let used = BTreeSet::from_iter(
        all_rows
            .iter()
            .flat_map(|row| &row.entries)
            .map(|entry| entry.column),
    );

    let mut parts: Vec<Vec<Column>> = Vec::new();
    for column in columns_of(layout, rows) {
        match parts.last_mut() {
            Some(part) if !is_parted(part, &column, &used) => part.push(column),
            _ => parts.push(vec![column]),
        }
    }

    let mut tables: Vec<Vec<Column>> = Vec::new();
    for part in parts {
        match tables.last_mut() {
            Some(table) if belong_together(table, &part) => table.extend(part),
            _ => tables.push(part),
        }
    }
    tables
        .iter()
        .filter_map(|table| with_roles(table))
        .collect()
}

/// After a blank column, new labels start a new table, and a few texts were only a remark.
fn is_parted(part: &[Column], next: &Column, used: &BTreeSet<u32>) -> bool {
    let between = part[part.len() - 1].number + 1..next.number;
    let gap = between.filter(|column| !used.contains(column)).count();

    if gap == 0 || gap > WIDEST_GAP {
        gap > 0
    } else if part.iter().any(Column::holds_values) {
        !next.holds_values()
    } else {
        part.iter().all(Column::is_sparse)
    }
}

/// Texts without values of their own belong to the table that is close to them.
fn belong_together(left: &[Column], right: &[Column]) -> bool {
    let is_close = (right[0].number - left[left.len() - 1].number) as usize <= WIDEST_GAP;
    let is_left_only_labels =
        !left.iter().any(Column::holds_values) && !left.iter().all(Column::is_sparse);

    is_close && (is_left_only_labels || !right.iter().any(Column::holds_values))
}

fn with_roles(columns: &[Column]) -> Option<Columns> {
    let mut values = Vec::from_iter(columns.iter().filter(|column| column.holds_values()));
    if values.is_empty() {
        return None;
    }

    while let count @ 1.. = leading_labels(columns, &values) {
        values.drain(..count);
    }
    Some(Columns {
        first: columns[0].number,
        last: columns[columns.len() - 1].number,
        values: values.iter().map(|column| column.number).collect(),
    })
}

/// Counts the first columns of numbers that are labels. Those are codes before a column of names,
/// counters, and a first column that also has texts. The last column of numbers is never a label.
fn leading_labels(columns: &[Column], values: &[&Column]) -> usize {
    let [first, .., last] = values else {
        return 0;
    };

    let is_among_values = |column: &&Column| (first.number..last.number).contains(&column.number);
    if let Some(names) = columns
        .iter()
        .filter(is_among_values)
        .find(|column| column.holds_names())
    {
        let codes = &values[..values.partition_point(|column| column.number < names.number)];

        if codes.len() <= MOST_CODE_COLUMNS && codes.iter().all(|column| column.may_hold_codes()) {
            return codes.len();
        }
    }

    let is_leftmost = first.number == columns[0].number;
    let has_texts = first.entries.iter().any(|entry| entry.kind == Kind::Text);
    let counts_rows =
        is_counter(first.entries.iter().copied()) && (is_leftmost || first.entries.len() > 4);
    usize::from(counts_rows || (is_leftmost && has_texts))
}
