//! Formulas: how they are written, how their references move, and how one is calculated.
//!
//! | Part | Job |
//! |---|---|
//! | `tokens`, `area`, `structured`, `mentions`, `moves`, `move_list`, `sheet_copy` | find the references in a text and move them, without parsing it |
//! | `rule` | move conditional formats and validations, whose formulas hold for many cells |
//! | `syntax` | parse a text into a tree |
//! | `scope`, `definitions`, `table`, `links` | tell which cells the sheet names, defined names and tables stand for |
//! | `entry`, `grammar`, `shape`, `roles` | check a typed formula, and decide whether it is an array formula |
//! | `row_formula` | a formula that a command calculates for each row |
//! | `inputs` | list the cells that a formula may read |
//! | `evaluator`, `values`, `functions` | calculate one formula |
//!
//! The order in which many formulas are calculated is decided in `book`.

mod area;
mod definitions;
mod entry;
mod evaluator;
mod functions;
mod grammar;
mod inputs;
mod links;
mod mentions;
mod move_list;
mod moves;
mod outline;
mod reference;
mod roles;
mod row_formula;
mod rule;
mod scope;
mod shape;
mod sheet_copy;
mod spelling;
mod structured;
mod syntax;
mod table;
mod tokens;
mod totals;
mod values;

pub(crate) use definitions::{DefinedName, Definitions, FILTER_RANGE, Pivot};
pub(crate) use entry::TypedFormula;
pub(crate) use evaluator::{Cells, Evaluator, Form, RowResult, Use, UseKind};
pub(crate) use functions::function_names;
pub(crate) use inputs::Inputs;
pub(crate) use links::{LinkedName, LinkedSheet, Links};
pub(crate) use mentions::{Mention, mentions};
pub(crate) use move_list::MoveList;
pub(crate) use moves::{Location, Move, areas_on, translate, translate_on_sheet, with_new_home};
pub(crate) use outline::{Outline, WrittenReference};
pub(crate) use reference::{Place, Reference};
pub(crate) use roles::{BareRanges, as_typed};
pub(crate) use row_formula::{References, RowFormula, RowRules};
pub(crate) use rule::{Rule, copied_parts, sorted_parts, with_replaced_parts};
pub(crate) use scope::{Scope, SheetNames};
pub(crate) use shape::needs_arrays;
pub(crate) use sheet_copy::SheetCopy;
pub(crate) use spelling::{as_shown, as_shown_with_braces};
pub(crate) use structured::{column_reference, with_table_name};
pub(crate) use table::{Column, Table};
pub(crate) use tokens::{is_same_name, sheet_prefix, with_link_targets};
pub(crate) use totals::range_left_behind;
pub(crate) use values::{Array, Calculated, ErrorCode, Halt, Scalar, text_to_number};
