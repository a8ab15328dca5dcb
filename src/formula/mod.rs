//! Formulas as text: the references in them, how those move, and the engine that calculates them.

mod area;
mod definitions;
mod moves;
mod tokens;

pub(crate) use definitions::{Column, DefinedName, Definitions, Pivot, Table};
pub(crate) use moves::{Move, Trail, translate};
pub(crate) use tokens::{is_same_name, sheet_prefix};
