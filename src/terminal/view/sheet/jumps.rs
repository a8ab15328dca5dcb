//! Ctrl with an arrow key, which jumps from value to value as in a spreadsheet.

use std::iter;

use crate::base::Cell;
use crate::sheet::Sheet;

/// Returns the last value of the run of values that the cursor is in. From the end of a run or from
/// a blank, returns the next value, or the sheet's edge if there is none.
pub(super) fn target(sheet: &Sheet, cursor: Cell, neighbour: fn(Cell) -> Cell) -> Cell {
    let next = |&cell: &Cell| Some(neighbour(cell)).filter(|&next| sheet.size().contains(next));
    let is_cursors_group = |&cell: &Cell| sheet.first(cell) == sheet.first(cursor);
    let mut ahead = iter::successors(next(&cursor), next).peekable();

    // A merged area counts as one cell.
    let mut reached = cursor;
    while let Some(cell) = ahead.next_if(is_cursors_group) {
        reached = cell;
    }

    let has_value = |&cell: &Cell| sheet.content(cell).is_some();
    if has_value(&cursor) && ahead.peek().is_some_and(has_value) {
        return ahead.take_while(has_value).last().unwrap_or(reached);
    }

    for cell in ahead {
        reached = cell;
        if has_value(&cell) {
            break;
        }
    }
    reached
}
