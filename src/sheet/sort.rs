//! Decides the order in which the rows of a range are sorted.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use itertools::izip;
use smallvec::SmallVec;

use super::block::Placement;
use super::{Sheet, Value};
use crate::base::{Cell, Range, Result, bail, interrupt};

/// Says where each row of a range goes.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct RowOrder {
    pub(crate) range: Range,
    /// Holds the new number of each row of the range.
    pub(crate) new_rows: Vec<u32>,
}

/// A single row, or several rows that merges tie together.
struct Record {
    rows: RangeInclusive<u32>,
    /// Holds a key for each column to sort by. A blank cell gives `None`.
    keys: SmallVec<[Option<Key>; 1]>,
}

#[derive(Clone, Copy)]
pub(crate) struct SortColumn {
    pub(crate) column: u32,
    pub(crate) is_descending: bool,
}

#[derive(PartialEq, PartialOrd)]
enum Key {
    Number(f64),
    /// The text is in lower case.
    Text(String),
}

impl RowOrder {
    pub(crate) fn changes_nothing(&self) -> bool {
        self.new_rows.is_sorted()
    }
}

impl Placement for RowOrder {
    fn place(&self, cell: Cell) -> Cell {
        if !self.range.contains(cell) {
            return cell;
        }
        Cell::new(
            self.new_rows[(cell.row - self.range.first.row) as usize],
            cell.column,
        )
    }

    fn target(&self, range: Range) -> Range {
        range
    }
}

impl Sheet {
    /// Sorts by the first column, and by each further column where the earlier ones are equal.
    pub(crate) fn sorted_order(&self, range: Range, columns: &[SortColumn]) -> Result<RowOrder> {
        let mut records = self.records(range, columns)?;

        records.sort_by(|a, b| {
            let mut orderings =
                izip!(&a.keys, &b.keys, columns).map(|(a, b, by)| compare(a, b, by.is_descending));
            orderings
                .find(|ordering| ordering.is_ne())
                .unwrap_or(Ordering::Equal)
        });

        let mut new_rows = vec![0; range.height()];
        let old_rows = records.into_iter().flat_map(|record| record.rows);
        for (old, new) in old_rows.zip(range.rows()) {
            new_rows[(old - range.first.row) as usize] = new;
        }
        Ok(RowOrder { range, new_rows })
    }

    fn records(&self, range: Range, columns: &[SortColumn]) -> Result<Vec<Record>> {
        // For each row, this holds the last row of any group that starts in that row.
        let mut reaches: Vec<u32> = range.rows().collect();
        for group in self.whole_groups_in(range)? {
            let reach = &mut reaches[(group.first().row - range.first.row) as usize];
            *reach = group.cells[group.cells.len() - 1].row.max(*reach);
        }
        self.check_no_tall_array(range)?;

        let mut records: Vec<Record> = Vec::new();
        for (row, reach) in range.rows().zip(reaches) {
            interrupt::check()?;

            match records.last_mut() {
                Some(record) if record.rows.contains(&row) => {
                    record.rows = *record.rows.start()..=reach.max(*record.rows.end());
                }
                _ => records.push(Record {
                    rows: row..=reach,
                    keys: columns
                        .iter()
                        .map(|by| self.value(Cell::new(row, by.column)).and_then(key_of))
                        .collect(),
                }),
            }
        }
        Ok(records)
    }

    fn check_no_tall_array(&self, range: Range) -> Result<()> {
        let inside = self.formulas().filter(|&(cell, _)| range.contains(cell));
        let mut arrays = inside.filter_map(|(cell, formula)| self.array_at(cell, formula));

        match arrays.find(|array| array.height() > 1 || !range.contains(array.first)) {
            Some(array) => bail!("sorting would split the array formula in {array}"),
            None => Ok(()),
        }
    }
}

/// Blank cells come last in either direction.
fn compare(a: &Option<Key>, b: &Option<Key>, is_descending: bool) -> Ordering {
    match (a, b) {
        (Some(a), Some(b)) if is_descending => b.partial_cmp(a).unwrap_or(Ordering::Equal),
        (Some(a), Some(b)) => a.partial_cmp(b).unwrap_or(Ordering::Equal),
        _ => a.is_none().cmp(&b.is_none()),
    }
}

fn key_of(value: Value) -> Option<Key> {
    if let Some(number) = value.counted_number() {
        return Some(Key::Number(number));
    }

    match value.text().trim() {
        "" => None,
        text => Some(Key::Text(text.to_lowercase())),
    }
}
