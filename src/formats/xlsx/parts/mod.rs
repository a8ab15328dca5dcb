//! Reads the parts of an xlsx file. Opening a workbook and saving into it both use these readers.

pub(super) mod annotations;
mod colours;
mod definitions;
mod formulas;
mod hiding;
mod links;
mod outline;
mod prescan;
mod rows;
pub(super) mod rules;
mod sheet_list;
mod splitter;
pub(super) mod strings;
mod styles;

pub(super) use formulas::{DATA_TABLE, SharedFormulas};
pub(super) use hiding::{hides, is_zero};
pub(crate) use outline::{Outline, Shared};
pub(super) use prescan::{Item, Prescan};
pub(super) use rows::{CellElement, FormulaElement, RowScanner, Stored};
pub(crate) use sheet_list::SheetEntry;
pub(super) use splitter::{Piece, SheetSplitter};

/// A column's width in a file is this much more than the number of characters that fit.
pub(super) const COLUMN_PADDING: f64 = 0.7109375;
/// The children of a `border` element that stand for the four sides, in the schema's order.
pub(super) const BORDER_SIDES: [&str; 4] = ["left", "right", "top", "bottom"];
pub(super) const STRICT_BORDER_SIDES: [&str; 4] = ["start", "end", "top", "bottom"];
/// The sheets and styles of a workbook in the Strict form of the standard have this namespace.
pub(super) const STRICT_NAMESPACE: &str = "http://purl.oclc.org/ooxml/spreadsheetml/main";
