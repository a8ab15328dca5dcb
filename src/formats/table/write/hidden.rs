//! Makes sure that an export never publishes hidden rows, columns or sheets without a note.

use crate::base::phrase::counted;
use crate::base::{Axis, Range, Result, bail};
use crate::book::{Book, Tab};

/// Returns a note on the hidden sheets, rows and columns among these sheets, if there are any.
pub(super) fn note(tabs: &[Tab], range: Option<Range>) -> Option<String> {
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

/// Returns a copy of these sheets without anything that is hidden.
pub(super) fn visible_part(tabs: &[Tab], current: &Tab) -> Result<Book> {
    let mut visible = Book::default();

    for tab in tabs.iter().filter(|tab| !tab.is_hidden) {
        visible.push(&tab.name, tab.sheet.without_hidden()?);
        if tab.id == current.id {
            visible.switch_to(visible.tabs().len() - 1);
        }
    }

    if visible.tabs().is_empty() {
        bail!("{} is hidden, so --visible leaves nothing", current.name);
    }
    Ok(visible)
}

/// Returns where a range lies once the sheet's hidden rows and columns are removed.
pub(super) fn visible_range(tab: &Tab, range: Range) -> Result<Range> {
    let hidden = tab.sheet.hidden();
    let first = hidden.close_up(range.first);
    let past_end = hidden.close_up(range.last.below().right());

    if past_end.row == first.row || past_end.column == first.column {
        bail!("{range} is hidden, so --visible leaves nothing");
    }
    Ok(Range::spanning(first, past_end.above().left()))
}
