//! Finds the row and the column of the old file that each row and column of the sheet came from.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::original::Original;
use super::reordering;
use crate::base::{Cell, Result, interrupt};
use crate::book::diff::{self, Lines, Traces};
use crate::sheet::{Sheet, Text};

pub(super) struct Origins {
    /// Holds the old row of each row of the sheet, up to the last row that has a value.
    pub(super) rows: Vec<Option<u32>>,
    /// Says of each of those rows whether it has exactly its old values, in their old columns.
    pub(super) are_unchanged: Vec<bool>,
    /// Holds the empty records at the end of the file that no row of the sheet has taken.
    pub(super) trailing_rows: Vec<u32>,
    columns: Lines,
}

impl Origins {
    pub(super) fn find(original: &Original, sheet: &Sheet) -> Result<Self> {
        if let Some(rows) = reordering::old_rows(original, sheet, last_used(sheet)) {
            let origins = Self::of(original, sheet, rows, Lines::default());
            if !origins.are_unchanged.contains(&false) {
                return Ok(origins);
            }
        }

        let traces = diff::trace_lines(&original.to_sheet()?, sheet)?;
        let rows = match_rows(original, sheet, &traces)?;
        Ok(Self::of(original, sheet, rows, traces.columns))
    }

    fn of(original: &Original, sheet: &Sheet, rows: Vec<Option<u32>>, columns: Lines) -> Self {
        let last_filled = original.last_used.row;
        let old_rows = rows.iter().flatten().copied();
        let taken: HashSet<u32> = old_rows.filter(|&row| row > last_filled).collect();
        let trailing_rows = (last_filled + 1..=original.records.len() as u32)
            .filter(|row| !taken.contains(row))
            .collect();

        Self {
            are_unchanged: find_unchanged(original, sheet, &rows, &columns),
            rows,
            trailing_rows,
            columns,
        }
    }

    pub(super) fn old_column(&self, column: u32) -> Option<u32> {
        self.columns.old_number(column)
    }
}

fn find_unchanged(
    original: &Original,
    sheet: &Sheet,
    rows: &[Option<u32>],
    columns: &Lines,
) -> Vec<bool> {
    let width = last_used(sheet).column;
    let has_old_columns = width == original.last_used.column
        && (1..=width).all(|column| columns.old_number(column) == Some(column));

    let is_unchanged = |row: u32, old_row: u32| {
        (1..=width).all(|column| {
            original.has_value_of(Cell::new(old_row, column), sheet, Cell::new(row, column))
        })
    };
    let numbered = rows.par_iter().enumerate();
    let verdicts = numbered.map(|(position, old_row)| {
        has_old_columns && old_row.is_some_and(|old_row| is_unchanged(position as u32 + 1, old_row))
    });
    verdicts.collect()
}

/// Returns the last row and the last column that have a value. Both are 0 for an empty sheet.
pub(super) fn last_used(sheet: &Sheet) -> Cell {
    sheet.far_corner().unwrap_or_default()
}

/// An alignment keeps the rows' order, so it cannot follow a sort. Repeated rows that it leaves
/// without an equal partner are therefore also looked up by their values.
fn match_rows(original: &Original, sheet: &Sheet, traces: &Traces) -> Result<Vec<Option<u32>>> {
    let columns = &traces.columns;
    let old_values = |row: u32| -> Vec<Option<Text>> {
        let cells = columns.kept.iter().map(|&(old, _)| Cell::new(row, old));
        cells
            .map(|cell| original.value(cell).map(Text::from))
            .collect()
    };
    let new_values = |row: u32| -> Vec<Option<Text>> {
        let cells = columns.kept.iter().map(|&(_, new)| Cell::new(row, new));
        cells.map(|cell| sheet.stored_text(cell)).collect()
    };
    let partner_of = |row: u32| {
        traces
            .rows
            .old_number(row)
            .filter(|&old| original.record(old).is_some())
    };

    let mut origins = traces.twins.clone();
    let mut taken: HashSet<u32> = origins.iter().flatten().copied().collect();
    for (row, origin) in (1..)
        .zip(&mut origins)
        .filter(|(_, origin)| origin.is_none())
    {
        interrupt::check()?;
        *origin =
            partner_of(row).filter(|&old| old_values(old) == new_values(row) && taken.insert(old));
    }

    // Each list is in reverse, so that equal rows are handed out in their old order.
    let mut free_by_values: HashMap<Vec<Option<Text>>, Vec<u32>> = HashMap::default();
    for old in (1..=original.last_used.row).rev() {
        if !taken.contains(&old) {
            free_by_values.entry(old_values(old)).or_default().push(old);
        }
    }
    for (row, origin) in (1..)
        .zip(&mut origins)
        .filter(|(_, origin)| origin.is_none())
    {
        interrupt::check()?;
        *origin = free_by_values.get_mut(&new_values(row)).and_then(Vec::pop);
        taken.extend(*origin);
    }

    // The rows that are left have been edited, or are new.
    for (row, origin) in (1..)
        .zip(&mut origins)
        .filter(|(_, origin)| origin.is_none())
    {
        *origin = partner_of(row).filter(|old| !taken.contains(old));
    }
    Ok(origins)
}
