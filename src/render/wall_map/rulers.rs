//! Draws the row and column numbers around a map.

use crate::base::Range;
use crate::render::{Style, StyledLine};

/// Returns the width of the row numbers, with the space after them.
pub(super) fn margin(area: Range) -> usize {
    area.last.row.to_string().len() + 1
}

/// Starts a line with its row's number.
pub(super) fn row_number(row: u32, margin: usize, is_current: bool) -> StyledLine {
    let number = format!("{row:>width$} ", width = margin - 1);
    StyledLine::styled(number, style(is_current))
}

/// Draws the numbers of these columns. Each number ends above its own column.
pub(super) fn column_numbers(
    columns: impl Iterator<Item = u32>,
    margin: usize,
    column_width: usize,
    is_wanted: impl Fn(u32) -> bool,
    current: Option<u32>,
) -> StyledLine {
    let mut line = StyledLine::default();

    for (position, column) in (1..).zip(columns) {
        let room = margin + position * column_width - line.text().len();
        let number = column.to_string();

        if is_wanted(column) && room > number.len() {
            line.repeat(' ', room - number.len(), Style::PLAIN);
            line.push(&number, style(current == Some(column)));
        }
    }
    line
}

fn style(is_current: bool) -> Style {
    if is_current {
        Style::REVERSE
    } else {
        Style::DIM
    }
}
