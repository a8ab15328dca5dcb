//! The commands that read a sheet as a table with a header.

pub(super) mod summary;
pub(super) mod tidy;

use crate::base::phrase::{counted, some_of};
use crate::command::{Opt, Parameter};

const HEADER_ROWS: Opt = Opt::new(
    "--header-rows",
    &[Parameter::NUMBER],
    "the table's first N rows are its header",
);
/// A note names no more cells or rows.
const MOST_NAMED: usize = 3;

/// Gives words such as "2 total rows (7, 10)".
fn describe_totals(rows: &[u32]) -> String {
    let numbers = some_of(rows.iter().map(u32::to_string), MOST_NAMED);
    format!("{} ({numbers})", counted(rows.len(), "total row"))
}
