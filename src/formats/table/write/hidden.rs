//! Makes sure that an export never publishes hidden rows, columns or sheets without a note.

use crate::base::phrase::counted;
use crate::base::{Axis, Range};
use crate::book::Tab;

/// Returns a note on the hidden sheets, rows and columns among these sheets, if there are any.
pub(super) fn note(tabs: &[&Tab], range: Option<Range>) -> Option<String> {
    let mut counts = vec![("sheet", tabs.iter().filter(|tab| tab.is_hidden).count())];

    for axis in Axis::BOTH {
        let lines = tabs.iter().filter_map(|tab| {
            let exported = range.or_else(|| tab.sheet.used_range())?;
            Some(tab.sheet.hidden().within(axis, exported).count())
        });
        counts.push((axis.name(), lines.sum()));
    }

    let included: Vec<String> = counts
        .into_iter()
        .filter(|&(_, count)| count > 0)
        .map(|(noun, count)| counted(count, &format!("hidden {noun}")))
        .collect();
    if included.is_empty() {
        return None;
    }
    Some(format!(
        "the export includes {} (--visible leaves them out)",
        included.join(" and ")
    ))
}
