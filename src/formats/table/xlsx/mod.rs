//! The parts of an xlsx file, as both reading it and saving into it need them.

mod definitions;
mod formulas;
mod outline;
mod prescan;
mod rows;
mod splitter;
pub(super) mod strings;

pub(super) use formulas::{DATA_TABLE, FormulaElement, SharedFormulas};
pub(super) use outline::{Outline, Shared, SheetEntry};
pub(super) use prescan::{Item, Prescan};
pub(super) use rows::{CellElement, RowScanner, Stored};
pub(super) use splitter::{Piece, SheetSplitter};

use super::read::EDGE;
use crate::base::{Cell, Range, column_number, whole_number};

/// Reads `A1:C3`, `$A$1`, `1:1` or `A:C`.
pub(super) fn parse_area(written: &str) -> Option<Range> {
    let written = written.trim().replace('$', "");
    if let Some(range) = Range::parse(&written) {
        return Some(range);
    }

    let (from, to) = written.split_once(':')?;
    if let (Some(top), Some(bottom)) = (whole_number(from), whole_number(to)) {
        return Some(Range::spanning(Cell::new(top, 1), Cell::new(bottom, EDGE)));
    }

    let left = column_number(from)?;
    let right = column_number(to)?;
    Some(Range::spanning(Cell::new(1, left), Cell::new(EDGE, right)))
}
