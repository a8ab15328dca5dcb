//! Completes the names of a table's columns.

use super::{Candidate, is_harmless, starts_with_in_any_case};
use crate::command::words::quote;
use crate::report;
use crate::session::Session;
use crate::sheet::Text;

/// Returns the place after a `[` that is still open, in a line that may name columns that way.
pub(super) fn start_of_heading(line: &str) -> Option<usize> {
    let (before, after) = line.rsplit_once('[')?;
    let may_name_columns = before.contains("--where") || before.trim_start().starts_with(":apply");

    (may_name_columns && !after.contains(']')).then_some(before.len() + 1)
}

pub(super) fn in_brackets(start: &str, session: &Session) -> Vec<Candidate> {
    let candidates = starting_with(start, session).map(|heading| Candidate {
        replacement: format!("{heading}]"),
        label: heading.into(),
    });
    candidates.collect()
}

/// Completes the last item of a list such as `Region,-Un`.
pub(super) fn in_list(list: &str, session: &Session) -> Vec<Candidate> {
    let last = list
        .rsplit(',')
        .next()
        .unwrap_or(list)
        .trim_start_matches('-');
    let before = &list[..list.len() - last.len()];

    let candidates = starting_with(last, session).map(|heading| {
        let item = if heading.contains(',') {
            format!("[{heading}]")
        } else {
            heading.to_string()
        };
        Candidate {
            replacement: quote(&format!("{before}{item}")),
            label: heading.into(),
        }
    });
    candidates.collect()
}

fn starting_with(start: &str, session: &Session) -> impl Iterator<Item = Text> {
    let sheet = session.current_sheet();
    let tables = report::find_tables(sheet, sheet.size().range()).unwrap_or_default();

    let headings = tables.into_iter().flat_map(|table| table.headings(sheet));
    headings.filter(move |heading| starts_with_in_any_case(heading, start) && is_harmless(heading))
}
