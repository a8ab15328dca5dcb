//! Reads the parts of an xlsx file. Opening a workbook and saving into it both use these readers.

mod definitions;
mod formulas;
mod outline;
mod prescan;
mod rows;
mod sheet_list;
mod splitter;
pub(super) mod strings;

pub(super) use formulas::{DATA_TABLE, SharedFormulas};
pub(crate) use outline::{Outline, Shared};
pub(super) use prescan::{Item, Prescan};
pub(super) use rows::{CellElement, FormulaElement, RowScanner, Stored};
pub(crate) use sheet_list::SheetEntry;
pub(super) use splitter::{Piece, SheetSplitter};
