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
