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

        // If the first column has no text, the texts may stand in the middle of their groups.
        if is_filled(&cell.column) || !is_filled(values.start()) {
            return cell;
        }

        let to_left = (*values.start()..cell.column).rev().take(WIDEST_GROUP);
        let to_right = (cell.column..=*values.end()).take(WIDEST_GROUP);
        let mut starts_to_left = to_left.filter(is_filled);
        let Some(start) = starts_to_left.next() else {
            return cell;
        };
        let mut other_starts = chain(starts_to_left.take(1), to_right.filter(is_filled).take(1));

        let below = |column: u32| {
            let rows = cell.row + 1..self.header().end;
            joined_heading(rows.map(|row| label_in(sheet, Cell::new(row, column))))
        };
        let first = below(start);
        let own = below(cell.column);
        let has_same_headings = |other_start: u32| {
            let counterpart = other_start + cell.column - start;
            values.contains(&counterpart)
                && below(other_start) == first
                && below(counterpart) == own
        };

        // In a header that has merges, a text without one is meant for its own column.
        let has_merges = self
            .header()
            .any(|row| sheet.is_merged(Cell::new(row, start)));
        let are_distinct = !first.is_empty() && !own.is_empty() && own != first;
        if !has_merges && are_distinct && other_starts.any(has_same_headings) {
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
