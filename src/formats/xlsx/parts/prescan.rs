//! Scans a chunk of rows while another core is still reading the rows before it.

use super::{CellElement, RowScanner};
use crate::base::Result;
use crate::formats::xml::Tag;

/// A larger chunk is not scanned in advance, because scanned rows can take forty times the memory
/// of their text.
const MOST_BYTES: usize = 1 << 20;
const USUAL_BYTES_PER_ITEM: usize = 30;

pub(crate) enum Item<'a> {
    /// The start of a row, with its number.
    Row(u32, Tag<'a>),
    Cell(CellElement<'a>),
}

pub(crate) enum Prescan<'a> {
    Done {
        items: Vec<Item<'a>>,
        last_row: u32,
    },
    /// The rows have not been scanned. They are too long, or their numbers depend on the row before
    /// them.
    NotScanned(&'a str),
}

impl<'a> Prescan<'a> {
    pub(crate) fn of(rows: &'a str) -> Result<Self> {
        if rows.len() > MOST_BYTES || !starts_with_number(rows)? {
            return Ok(Self::NotScanned(rows));
        }

        let mut items = Vec::with_capacity(rows.len() / USUAL_BYTES_PER_ITEM);
        let last_row = scan(rows, 0, |item| {
            items.push(item);
            Ok(())
        })?;
        Ok(Self::Done { items, last_row })
    }

    /// Visits each row and cell. It takes the number of the row before these rows, and returns the
    /// number of their last row.
    pub(crate) fn for_each(
        &self,
        row_before: u32,
        mut visit: impl FnMut(&Item) -> Result<()>,
    ) -> Result<u32> {
        match self {
            Self::Done { items, last_row } => {
                items.iter().try_for_each(visit)?;
                Ok(*last_row)
            }
            Self::NotScanned(rows) => scan(rows, row_before, |item| visit(&item)),
        }
    }
}

fn starts_with_number(rows: &str) -> Result<bool> {
    let first = RowScanner::new(rows, 0).next_row()?;
    Ok(first.is_some_and(|row| row.number("r").is_some()))
}

fn scan<'a>(
    rows: &'a str,
    row_before: u32,
    mut visit: impl FnMut(Item<'a>) -> Result<()>,
) -> Result<u32> {
    let mut scanner = RowScanner::new(rows, row_before);

    while let Some(row) = scanner.next_row()? {
        visit(Item::Row(scanner.place.row, row))?;

        while let Some(element) = scanner.next_cell()? {
            visit(Item::Cell(element))?;
        }
    }
    Ok(scanner.place.row)
}
