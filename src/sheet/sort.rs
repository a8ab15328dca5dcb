//! Decides the order in which the rows of a range are sorted.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use itertools::{Itertools, izip};
use rayon::slice::ParallelSliceMut;
use smallvec::SmallVec;

use super::block::Placement;
use super::hidden::IsHidden;
use super::{Edit, Editor, Log, Sheet};
use crate::base::{Axis, Cell, Range, Result, bail, interrupt};

/// Says where each row of a range goes.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct RowOrder {
    pub(crate) range: Range,
    /// Holds the new number of each row of the range.
    pub(crate) new_rows: Vec<u32>,
}

/// A single row, or several rows that merges tie together.
struct Record<Key> {
    rows: RangeInclusive<u32>,
    /// Holds a key for each column to sort by. A blank cell gives `None`.
    keys: SmallVec<[Option<Key>; 1]>,
}

#[derive(Clone, Copy)]
pub(crate) struct SortColumn {
    pub(crate) column: u32,
    pub(crate) is_descending: bool,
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
    /// `key_in` gives a cell's key, or `None` for a blank cell.
    pub(crate) fn order_by_keys<Key: PartialOrd + Send>(
        &self,
        range: Range,
        columns: &[SortColumn],
        key_in: impl FnMut(Cell) -> Result<Option<Key>>,
    ) -> Result<RowOrder> {
        let mut records = self.records(range, columns, key_in)?;

        records.par_sort_by(|a, b| {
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

    fn records<Key>(
        &self,
        range: Range,
        columns: &[SortColumn],
        mut key_in: impl FnMut(Cell) -> Result<Option<Key>>,
    ) -> Result<Vec<Record<Key>>> {
        // For each row, this holds the last row of any group that starts in that row.
        let mut reaches: Vec<u32> = range.rows().collect();
        for group in self.whole_groups_in(range)? {
            let reach = &mut reaches[(group.first().row - range.first.row) as usize];
            *reach = group.cells[group.cells.len() - 1].row.max(*reach);
        }
        self.check_no_tall_array(range)?;

        let mut records: Vec<Record<Key>> = Vec::with_capacity(range.height());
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
                        .map(|by| key_in(Cell::new(row, by.column)))
                        .collect::<Result<_>>()?,
                }),
            }
        }
        Ok(records)
    }

    /// Returns the range that has the whole records, if this order would tear rows away from the
    /// filled columns beside its range.
    pub(crate) fn range_torn_by(&self, order: &RowOrder) -> Option<Range> {
        let range = order.range;
        let cells_in = |column: u32| Axis::Column.with_lines(range, column..=column);
        let is_filled = |column: &u32| {
            let mut cells = self.used_cells_in(cells_in(*column));
            cells.any(|cell| self.value(cell).is_some())
        };

        let left = (1..range.first.column).rev().take_while(is_filled);
        let right = (range.last.column + 1..=self.size.columns()).take_while(is_filled);
        let beside: Vec<u32> = left.chain(right).collect();

        // A column with the same value in all the rows, such as a merged label, fits any order.
        let is_torn = |cell: Cell| {
            let new_row = order.place(Cell::new(cell.row, range.first.column)).row;
            self.text(cell) != self.text(Cell::new(new_row, cell.column))
        };
        if !beside
            .iter()
            .any(|&column| cells_in(column).cells().any(is_torn))
        {
            return None;
        }

        let cells = beside.into_iter().map(|column| cells_in(column).first);
        Some(cells.fold(range, Range::including))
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

impl<L: Log> Editor<'_, L> {
    /// Hides the rows to which a sort has taken the hidden records, and shows the others.
    pub(crate) fn follow_with_hidden_rows(&mut self, order: &RowOrder) {
        let old_rows = self.sheet.hidden.within(Axis::Row, order.range);
        let new_rows =
            old_rows.map(|row| order.place(Cell::new(row, order.range.first.column)).row);

        let mut hidden = self.sheet.hidden.clone();
        hidden.unset(Axis::Row, order.range.rows());
        for row in new_rows.sorted() {
            hidden.set(Axis::Row, row..=row, IsHidden);
        }

        if hidden != self.sheet.hidden {
            self.edit(Edit::Hidden(hidden.into()));
        }
    }
}

/// Blank cells come last in either direction.
fn compare<Key: PartialOrd>(a: &Option<Key>, b: &Option<Key>, is_descending: bool) -> Ordering {
    match (a, b) {
        (Some(a), Some(b)) if is_descending => b.partial_cmp(a).unwrap_or(Ordering::Equal),
        (Some(a), Some(b)) => a.partial_cmp(b).unwrap_or(Ordering::Equal),
        _ => a.is_none().cmp(&b.is_none()),
    }
}
