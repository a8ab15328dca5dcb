//! Tables as people lay them out, with titles, headers of several rows, merged labels and totals.
//!
//! | Part | Job |
//! |---|---|
//! | `finding` | finds the tables of a sheet |
//! | `words`, `figures` | tell what a cell's text is: a number, a mark, a unit, a note or a total's label |
//! | `headings` | names a table's columns |
//! | `records`, `labels`, `totals` | read a table's rows |
//! | `tidy`, `summary` | make new sheets and sums from those rows |

mod figures;
mod finding;
mod headings;
mod labels;
mod records;
mod summary;
mod tidy;
mod totals;
mod words;

pub(crate) use finding::{find_tables, is_clear};
pub(crate) use headings::{joined_heading, on_one_line};
pub(crate) use labels::labels_above;
pub(crate) use records::Records;
pub(crate) use summary::{Measure, MeasureKind, Summary};
pub(crate) use tidy::{Shape, Tidy};

use crate::base::{Axis, Range};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Table {
    /// The range has the header, but no titles or notes.
    pub(crate) range: Range,
    pub(crate) header_rows: u32,
    /// The columns from the left that say what a row is about. The other columns hold values.
    pub(crate) label_columns: u32,
}

impl Table {
    pub(crate) fn header(self) -> std::ops::Range<u32> {
        self.range.first.row..self.range.first.row + self.header_rows
    }

    pub(crate) fn body_rows(self) -> std::ops::RangeInclusive<u32> {
        self.header().end..=self.range.last.row
    }

    /// Returns `None` if the table has only a header.
    pub(crate) fn body(self) -> Option<Range> {
        let rows = self.body_rows();
        (!rows.is_empty()).then(|| Axis::Row.with_lines(self.range, rows))
    }

    pub(crate) fn is_label_column(self, column: u32) -> bool {
        column < self.range.first.column + self.label_columns
    }
}
