//! Finds the tables of a sheet by plain rules.
//!
//! 1. `layout` reads the rows, and says of each cell whether it is a number, a period, a mark or a text.
//! 2. `plain` recognises a list under one header row, such as a CSV file.
//! 3. Otherwise `bodies` groups the rows of numbers into tables, and `columns` tells their labels
//!    from their values.
//! 4. `header` goes up from each table's first numbers until it meets a title.

mod bodies;
mod columns;
mod header;
mod layout;
mod plain;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use layout::Layout;

use super::Table;
use crate::base::{Range, Result, interrupt};
use crate::sheet::Sheet;

/// A few stray numbers beside a table are no second table.
const FEWEST_VALUES_OF_RIVAL: usize = 4;

/// Returns the tables in a part of a sheet, the likeliest first.
pub(crate) fn find_tables(sheet: &Sheet, area: Range) -> Result<Vec<Table>> {
    let layout = Layout::read(sheet, area)?;
    let bodies = bodies::find(&layout)?;
    if let Some(table) = plain::find(&layout, &bodies) {
        return Ok(vec![table]);
    }

    let mut found: Vec<(Table, usize)> = Vec::new();
    for body in &bodies {
        interrupt::check()?;
        let table = header::complete(&layout, body);

        // One unbroken header over two bodies shows that the blank column between them is no border.
        match found.last_mut() {
            Some((left, values))
                if left.header() == table.header() && left.range.overlap(table.range).is_some() =>
            {
                left.range = left.range.including(table.range.last);
                *values += body.value_count();
            }
            _ => found.push((table, body.value_count())),
        }
    }
    found.sort_by_key(|&(table, values)| Reverse((table.header_rows > 0, values)));

    let tables = found
        .into_iter()
        .enumerate()
        .filter(|&(rank, (_, values))| rank == 0 || values >= FEWEST_VALUES_OF_RIVAL);
    Ok(tables.map(|(_, (table, _))| table).collect())
}

/// Returns whether the first of the found tables is surely the one that is meant.
pub(crate) fn is_clear(tables: &[Table]) -> bool {
    tables.iter().filter(|table| table.header_rows > 0).count() == 1
}
