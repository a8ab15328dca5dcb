//! The values of a range or an array, for the functions that search or add them.

use std::rc::Rc;

use super::block::Block;
use crate::base::Range;
use crate::formula::values::{Array, Calculated, Scalar};

/// A position counts the cells in reading order from 0. An entry is a position with its value.
/// A range has no entries for its blank cells.
#[derive(Clone)]
pub(in crate::formula) enum Grid {
    Array(Rc<Array>),
    Range(Window),
}

/// The rows of a block that one range covers.
#[derive(Clone)]
pub(in crate::formula) struct Window {
    pub(super) block: Rc<Block>,
    /// The positions and the entries are numbered as the block numbers them.
    pub(super) positions: std::ops::Range<usize>,
    pub(super) entries: std::ops::Range<usize>,
    columns: usize,
}

impl Window {
    pub(super) fn new(block: Rc<Block>, range: Range) -> Self {
        let positions = block.position_of(range.first)..block.position_of(range.last) + 1;

        Self {
            entries: block.entries_before(positions.start)..block.entries_before(positions.end),
            positions,
            block,
            columns: range.width(),
        }
    }

    pub(super) fn to_array(&self) -> Calculated<Array> {
        let grid = Grid::Range(self.clone());

        // One blank row stands for all the blank rows at the bottom.
        let stored_rows = grid.rows().min(grid.filled_rows() + 1);
        let mut entries = grid.entries().peekable();
        let stored = Array::from_fn(stored_rows, self.columns, |row, column| {
            match entries.next_if(|&(position, _)| position == row * self.columns + column) {
                Some((_, value)) => Ok(value.clone()),
                None => Ok(Scalar::Blank),
            }
        })?;
        Ok(stored.repeating_last_row(grid.rows()))
    }
}

impl Grid {
    pub(in crate::formula) fn rows(&self) -> usize {
        self.cell_count() / self.columns()
    }

    pub(in crate::formula) fn columns(&self) -> usize {
        match self {
            Self::Array(array) => array.columns(),
            Self::Range(window) => window.columns,
        }
    }

    pub(in crate::formula) fn cell_count(&self) -> usize {
        match self {
            Self::Array(array) => array.rows() * array.columns(),
            Self::Range(window) => window.positions.len(),
        }
    }

    pub(in crate::formula) fn entry_count(&self) -> usize {
        match self {
            Self::Array(_) => self.cell_count(),
            Self::Range(window) => window.entries.len(),
        }
    }

    pub(in crate::formula) fn has_blanks(&self) -> bool {
        match self {
            Self::Array(array) => array
                .counted_values()
                .any(|(value, _)| *value == Scalar::Blank),
            Self::Range(window) => window.entries.len() < window.positions.len(),
        }
    }

    pub(in crate::formula) fn get(&self, position: usize) -> &Scalar {
        match self.entries_from(position).next() {
            Some((found, value)) if found == position => value,
            _ => &Scalar::Blank,
        }
    }

    pub(in crate::formula) fn at(&self, row: usize, column: usize) -> &Scalar {
        self.get(row * self.columns() + column)
    }

    pub(in crate::formula) fn entries(&self) -> impl DoubleEndedIterator<Item = (usize, &Scalar)> {
        self.entries_from(0)
    }

    /// Returns the entries at this position and after it.
    pub(in crate::formula) fn entries_from(
        &self,
        position: usize,
    ) -> impl DoubleEndedIterator<Item = (usize, &Scalar)> {
        let numbers = match self {
            Self::Array(_) => position..self.cell_count(),
            Self::Range(window) => {
                let first = window
                    .block
                    .entries_before(window.positions.start + position);
                first..window.entries.end
            }
        };

        numbers.map(|number| match self {
            Self::Array(array) => {
                let columns = array.columns();
                (number, array.get(number / columns, number % columns))
            }
            Self::Range(window) => {
                let (position, value) = window.block.entry(number);
                (position - window.positions.start, value)
            }
        })
    }

    /// Returns the number of rows down to the last one that has an entry.
    pub(in crate::formula) fn filled_rows(&self) -> usize {
        match self.entries().next_back() {
            Some((position, _)) => position / self.columns() + 1,
            None => 0,
        }
    }
}
