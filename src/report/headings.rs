//! The names of a table's columns.

use itertools::Itertools;

use super::Table;
use crate::base::{Axis, Cell, collation, lines};
use crate::sheet::{Sheet, Text};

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
                .map(|row| label_in(sheet, Cell::new(row, column))),
        )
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
