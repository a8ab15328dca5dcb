//! The names of a table's columns.

use itertools::{Itertools, chain};

use super::Table;
use crate::base::{Axis, Cell, collation, lines};
use crate::sheet::{Sheet, Text};

/// A text without a merge is looked for above at most this many columns.
const WIDEST_GROUP: usize = 100;

/// Puts a text on one line, without outer spaces.
pub(crate) fn on_one_line(text: Text) -> Text {
    if text.trim().len() == text.len() && !text.contains(['\n', '\r']) {
        return text;
    }

    let lines = lines::split(&text).map(str::trim);
    lines.filter(|line| !line.is_empty()).join(" ").into()
}

/// Joins a column's header rows into one text. Empty and repeated headers are left out.
pub(crate) fn joined_heading(parts: impl Iterator<Item = Text>) -> Text {
    parts
        .filter(|part| !part.is_empty())
        .unique()
        .join("/")
        .into()
}

/// Returns a cell's value as a label or a header has it.
pub(super) fn label_in(sheet: &Sheet, cell: Cell) -> Text {
    sheet
        .output_value(cell)
        .map(|value| on_one_line(value.full_text()))
        .unwrap_or_default()
}

impl Table {
    pub(crate) fn heading(self, sheet: &Sheet, column: u32) -> Text {
        joined_heading(
            self.header()
                .map(|row| label_in(sheet, self.heading_cell(sheet, Cell::new(row, column)))),
        )
    }

    /// Returns the cell whose text counts for a cell of the header. Without its merges, as in a CSV
    /// file, a header has `2025` only above the first of `Planned` and `Harvested`. Such a text counts
    /// for the next columns too if the same headings stand under the text before it or after it.
    pub(super) fn heading_cell(self, sheet: &Sheet, cell: Cell) -> Cell {
        let is_filled = |column: &u32| sheet.value(Cell::new(cell.row, *column)).is_some();
        let values = self.range.first.column + self.label_columns..=self.range.last.column;
        let lowest_row = self.header().end - 1;

        // If the first column has no text, the texts may stand in the middle of their groups.
        if is_filled(&cell.column) || cell.row == lowest_row || !is_filled(values.start()) {
            return cell;
        }

        let to_left = (*values.start()..cell.column).rev().take(WIDEST_GROUP);
        let Some(start) = to_left.clone().find(is_filled) else {
            return cell;
        };
        let previous_start = to_left.filter(is_filled).nth(1);
        let next_start = (cell.column..=*values.end())
            .take(WIDEST_GROUP)
            .find(is_filled);

        let lowest_heading = |column: u32| label_in(sheet, Cell::new(lowest_row, column));
        let own = lowest_heading(cell.column);
        let mut neighbours =
            chain(previous_start, next_start).map(|other| other + cell.column - start);
        let is_repeated =
            neighbours.any(|column| values.contains(&column) && lowest_heading(column) == own);

        if is_repeated && !own.is_empty() {
            Cell::new(cell.row, start)
        } else {
            cell
        }
    }

    pub(crate) fn headings(self, sheet: &Sheet) -> Vec<Text> {
        let headings = self
            .range
            .columns()
            .map(|column| self.heading(sheet, column));
        headings.filter(|heading| !heading.is_empty()).collect()
    }

    /// Returns the columns with this heading. If there are none, one row of a heading is enough.
    pub(crate) fn columns_named(self, sheet: &Sheet, name: &str) -> Vec<u32> {
        let simplified = |text: &str| collation::folded(&text.split_whitespace().join(" "));
        let wanted = simplified(name);

        // A header that is merged over a blank column does not name that column.
        let has_own_cell = |&column: &u32| {
            let cells = Axis::Column.with_lines(self.range, column..=column);
            sheet.find_in(cells, |_| true).next().is_some()
        };
        let named_by = |is_named: &dyn Fn(u32) -> bool| {
            Vec::from_iter(
                self.range
                    .columns()
                    .filter(|&column| is_named(column))
                    .filter(has_own_cell),
            )
        };

        let by_whole = named_by(&|column| simplified(&self.heading(sheet, column)) == wanted);
        if !by_whole.is_empty() {
            return by_whole;
        }
        named_by(&|column| {
            self.header()
                .any(|row| simplified(&label_in(sheet, Cell::new(row, column))) == wanted)
        })
    }
}
