//! The limits that the cells and ranges in a command must stay within.

use crate::base::phrase::excerpt;
use crate::base::{Cell, Error, Range};
use crate::sheet::Sheet;
use crate::walls::Grid;

#[derive(Clone, Copy)]
pub(super) enum Bounds<'a> {
    Sheet(&'a Sheet),
    Grid(&'a Grid),
}

impl Bounds<'_> {
    pub(super) fn range(self) -> Range {
        match self {
            Self::Sheet(sheet) => sheet.size().range(),
            Self::Grid(grid) => grid.range(),
        }
    }

    /// Returns the cell at which an open range such as `A2:A` ends.
    pub(super) fn last_used(self) -> Cell {
        match self {
            Self::Sheet(sheet) => sheet.far_corner().unwrap_or(Cell::A1),
            Self::Grid(grid) => grid.range().last,
        }
    }

    pub(super) fn outside(self, written: &str) -> Error {
        Error::new(format!("{written} is outside the {}", self.name()))
    }

    pub(super) fn not_a_cell(self, written: &str) -> Error {
        Error::new(format!(
            "{} is not a cell of the {}",
            excerpt(written),
            self.name()
        ))
        .with_hint("write a row and a column counted from 1, as in 2 3, or an address, as in C2")
    }

    fn name(self) -> String {
        match self {
            Self::Sheet(sheet) => format!("{} sheet", sheet.size()),
            Self::Grid(grid) => format!("{} grid", grid.size()),
        }
    }
}
