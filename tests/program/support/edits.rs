//! Random edits of a sheet, and the lines that make them.

use std::fmt::{self, Display};

use proptest::prelude::*;
use proptest::sample;
use serde_json::json;

/// Places are drawn below this, and then wrapped into the sheet at hand.
const PLACES: usize = 30;

/// The row and the column count from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Cell {
    pub(crate) row: usize,
    pub(crate) column: usize,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Range {
    pub(crate) first: Cell,
    pub(crate) last: Cell,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Axis {
    Row,
    Column,
}

#[derive(Debug, Clone)]
pub(crate) enum Edit {
    Set(Range, String),
    Replace {
        old: String,
        new: String,
    },
    Merge(Cell, Cell),
    MergeRange(Range),
    Unmerge(Range),
    Fill(Range),
    MergeEqual(Range, Axis),
    MergeNested(Range, Axis),
    FillDown(Range),
    Copy(Range, Cell),
    Move(Range, Cell),
    /// The rows are sorted by the range's first column.
    Sort {
        range: Range,
        descending: bool,
    },
    Insert {
        axis: Axis,
        at: usize,
        count: usize,
    },
    Delete {
        axis: Axis,
        at: usize,
    },
    Clear,
}

impl Cell {
    fn wrapped(self, last: Self) -> Self {
        Self {
            row: self.row % (last.row + 1),
            column: self.column % (last.column + 1),
        }
    }

    /// Returns the cell below this one, or the cell to its right.
    pub(crate) fn next(mut self, axis: Axis) -> Self {
        match axis {
            Axis::Row => self.row += 1,
            Axis::Column => self.column += 1,
        }
        self
    }
}

impl Range {
    /// Returns the cells in reading order.
    pub(crate) fn cells(self) -> Vec<Cell> {
        let mut cells = Vec::new();
        for row in self.first.row..=self.last.row {
            for column in self.first.column..=self.last.column {
                cells.push(Cell { row, column });
            }
        }
        cells
    }

    /// Returns a range of the same size that starts in this cell.
    pub(crate) fn at(self, first: Cell) -> Self {
        let last = Cell {
            row: first.row + self.last.row - self.first.row,
            column: first.column + self.last.column - self.first.column,
        };
        Self { first, last }
    }

    /// Returns a first cell from which the range fits into a sheet that has this last cell.
    fn place(self, wish: Cell, last: Cell) -> Cell {
        wish.wrapped(Cell {
            row: last.row - (self.last.row - self.first.row),
            column: last.column - (self.last.column - self.first.column),
        })
    }

    fn wrapped(self, last: Cell) -> Self {
        let a = self.first.wrapped(last);
        let b = self.last.wrapped(last);

        Self {
            first: Cell {
                row: a.row.min(b.row),
                column: a.column.min(b.column),
            },
            last: Cell {
                row: a.row.max(b.row),
                column: a.column.max(b.column),
            },
        }
    }
}

impl Axis {
    /// Returns the number of rows or columns of a sheet with this last cell.
    fn length(self, last: Cell) -> usize {
        match self {
            Self::Row => last.row + 1,
            Self::Column => last.column + 1,
        }
    }
}

impl Edit {
    /// Returns the edit with its places wrapped into a sheet that has this last cell.
    pub(crate) fn wrapped(&self, last: Cell) -> Self {
        match self.clone() {
            Self::Set(range, value) => Self::Set(range.wrapped(last), value),
            Self::Merge(a, b) => Self::Merge(a.wrapped(last), b.wrapped(last)),
            Self::MergeRange(range) => Self::MergeRange(range.wrapped(last)),
            Self::Unmerge(range) => Self::Unmerge(range.wrapped(last)),
            Self::Fill(range) => Self::Fill(range.wrapped(last)),
            Self::MergeEqual(range, axis) => Self::MergeEqual(range.wrapped(last), axis),
            Self::MergeNested(range, axis) => Self::MergeNested(range.wrapped(last), axis),
            Self::FillDown(range) => Self::FillDown(range.wrapped(last)),
            Self::Copy(range, to) => {
                Self::Copy(range.wrapped(last), range.wrapped(last).place(to, last))
            }
            Self::Move(range, to) => {
                Self::Move(range.wrapped(last), range.wrapped(last).place(to, last))
            }
            Self::Sort { range, descending } => Self::Sort {
                range: range.wrapped(last),
                descending,
            },
            Self::Insert { axis, at, count } => Self::Insert {
                axis,
                at: at % (axis.length(last) + 1),
                count,
            },
            // A sheet's only row cannot be deleted.
            Self::Delete { axis, .. } if axis.length(last) == 1 => Self::Clear,
            Self::Delete { axis, at } => Self::Delete {
                axis,
                at: at % axis.length(last),
            },
            edit @ (Self::Replace { .. } | Self::Clear) => edit,
        }
    }

    pub(crate) fn line(&self) -> String {
        match self {
            Self::Set(range, value) => format!("SET {range} {}", json!(value)),
            Self::Replace { old, new } => format!("UPDATE {} {}", json!(old), json!(new)),
            // Both ways to write a cell get their turn.
            Self::Merge(a, b) => format!("MERGE {} {} {b}", a.row + 1, a.column + 1),
            Self::MergeRange(range) => format!("MERGE {range}"),
            Self::Unmerge(range) => format!("UNMERGE {range}"),
            Self::Fill(range) => format!(":fill {range}"),
            Self::MergeEqual(range, Axis::Row) => format!(":merge-equal {range}"),
            Self::MergeEqual(range, Axis::Column) => format!(":merge-equal {range} --across"),
            Self::MergeNested(range, axis) => Self::MergeEqual(*range, *axis).line() + " --nested",
            Self::FillDown(range) => format!(":fill {range} --down"),
            Self::Copy(range, to) => format!(":copy {range} {to}"),
            Self::Move(range, to) => format!(":move {range} {to}"),
            Self::Sort { range, descending } => {
                let order = if *descending { "--descending" } else { "" };
                format!(
                    ":sort {range} --by {} {order} --force",
                    range.first.column + 1
                )
            }
            Self::Insert { axis, at, count } => format!(":insert {axis} {} {count}", at + 1),
            Self::Delete { axis, at } => format!(":delete {axis} {}", at + 1),
            Self::Clear => ":clear".to_owned(),
        }
    }
}

impl Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.column >= 26 {
            write!(f, "{}", letter(self.column / 26 - 1))?;
        }
        write!(f, "{}{}", letter(self.column % 26), self.row + 1)
    }
}

fn letter(index: usize) -> char {
    char::from(b'A' + index as u8)
}

impl Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last {
            write!(f, "{}", self.first)
        } else {
            write!(f, "{}:{}", self.first, self.last)
        }
    }
}

impl Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row => write!(f, "row"),
            Self::Column => write!(f, "column"),
        }
    }
}

/// Draws any edit but `Clear`, with these words as its values.
pub(crate) fn edits(words: &'static [&'static str]) -> impl Strategy<Value = Edit> {
    let word = sample::select(words).prop_map(String::from);
    let value = prop_oneof![8 => word.clone(), 1 => Just(String::new())];

    prop_oneof![
        12 => (small_ranges(), value.clone()).prop_map(|(range, value)| Edit::Set(range, value)),
        8 => (word, value).prop_map(|(old, new)| Edit::Replace { old, new }),
        8 => (cells(), cells()).prop_map(|(a, b)| Edit::Merge(a, b)),
        1 => ranges().prop_map(Edit::MergeRange),
        3 => small_ranges().prop_map(Edit::Unmerge),
        1 => small_ranges().prop_map(Edit::Fill),
        2 => (ranges(), axes()).prop_map(|(range, axis)| Edit::MergeEqual(range, axis)),
        1 => (ranges(), axes()).prop_map(|(range, axis)| Edit::MergeNested(range, axis)),
        1 => ranges().prop_map(Edit::FillDown),
        2 => (ranges(), cells()).prop_map(|(range, to)| Edit::Copy(range, to)),
        2 => (ranges(), cells()).prop_map(|(range, to)| Edit::Move(range, to)),
        3 => (ranges(), any::<bool>()).prop_map(|(range, descending)| Edit::Sort { range, descending }),
        1 => insertions(),
        1 => (axes(), 0..PLACES).prop_map(|(axis, at)| Edit::Delete { axis, at }),
    ]
}

fn insertions() -> impl Strategy<Value = Edit> {
    (axes(), 0..PLACES, 1..3_usize).prop_map(|(axis, at, count)| Edit::Insert { axis, at, count })
}

fn cells() -> impl Strategy<Value = Cell> {
    (0..PLACES, 0..PLACES).prop_map(|(row, column)| Cell { row, column })
}

fn ranges() -> impl Strategy<Value = Range> {
    (cells(), cells()).prop_map(|(first, last)| Range { first, last })
}

/// Draws ranges, most of which are single cells.
fn small_ranges() -> impl Strategy<Value = Range> {
    let single = cells().prop_map(|first| Range { first, last: first });
    prop_oneof![3 => single, 1 => ranges()]
}

fn axes() -> impl Strategy<Value = Axis> {
    prop_oneof![Just(Axis::Row), Just(Axis::Column)]
}
