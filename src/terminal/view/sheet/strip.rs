//! The line with the names of the sheets.

use crate::base::text;
use crate::book::Book;
use crate::render::{Style, StyledLine};

/// This mark stands for the names that have no room at the start of the line.
const EARLIER_SHEETS: &str = "…";

/// Starts at the first name from which the current sheet's name is still in sight.
pub(super) fn sheet_names(book: &Book, width: usize) -> StyledLine {
    let names = book.tabs().iter().map(|tab| {
        let name = text::one_line(&tab.name);
        if tab.is_hidden {
            format!(" ({name}) ")
        } else {
            format!(" {name} ")
        }
    });
    let names: Vec<String> = names.collect();
    let current = book.current_position();

    // A mark may take one column at each end.
    let mut room = width.saturating_sub(2 + text::width(&names[current]));
    let mut first = current;
    while first > 0 && text::width(&names[first - 1]) <= room {
        first -= 1;
        room -= text::width(&names[first]);
    }

    let mut line = StyledLine::default();
    if first > 0 {
        line.push(EARLIER_SHEETS, Style::DIM);
    }
    for (position, name) in names.iter().enumerate().skip(first) {
        let style = if position == current {
            Style::REVERSE
        } else {
            Style::DIM
        };
        line.push(name, style);
    }
    line.cut(width)
}
