//! The commands that read a sheet as a table with a header.

pub(super) mod summary;
pub(super) mod tidy;

use itertools::Itertools;

use crate::base::phrase::{counted, some_of};
use crate::command::{Opt, Parameter};
use crate::report::Records;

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

/// Returns `None` if no blank cell stands for a label above it.
fn describe_labels_above(records: &Records) -> Option<String> {
    let blanks = Vec::from_iter(records.labels_above.keys().sorted());
    if blanks.is_empty() {
        return None;
    }

    let count = counted(blanks.len(), "blank cell");
    let names = some_of(blanks.iter().map(ToString::to_string), MOST_NAMED);
    Some(format!("took the label above for {count}: {names}"))
}
