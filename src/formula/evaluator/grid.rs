//! The values of a range or an array, for the functions that search or add them.

use std::rc::Rc;

use super::range_cache::Block;
use crate::formula::values::{Array, Calculated, Scalar};

/// A position counts the cells in reading order from 0. An entry is a position with its value.
/// A range has no entries for its blank cells.
#[derive(Clone)]
pub(in crate::formula) enum Grid {
    Array(Rc<Array>),
    Range {
        /// The block may go on below the range.
        block: Rc<Block>,
        entry_count: usize,
        rows: usize,
        columns: usize,
    },
}

impl Grid {
    pub(in crate::formula) fn rows(&self) -> usize {
        match self {
            Self::Array(array) => array.rows(),
            Self::Range { rows, .. } => *rows,
        }
    }

    pub(in crate::formula) fn columns(&self) -> usize {
        match self {
            Self::Array(array) => array.columns(),
            Self::Range { columns, .. } => *columns,
        }
    }

    pub(in crate::formula) fn cell_count(&self) -> usize {
        self.rows() * self.columns()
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
            Self::Range {
                block, entry_count, ..
            } => block.entries_before(position)..*entry_count,
        };

        numbers.map(|number| match self {
            Self::Array(array) => {
                let columns = array.columns();
                (number, array.get(number / columns, number % columns))
            }
            Self::Range { block, .. } => block.entry(number),
        })
    }

    /// Returns the number of rows down to the last one that has an entry.
    pub(in crate::formula) fn filled_rows(&self) -> usize {
        match self.entries().next_back() {
            Some((position, _)) => position / self.columns() + 1,
            None => 0,
        }
    }

    pub(super) fn to_array(&self) -> Calculated<Array> {
        // One blank row stands for all the blank rows at the bottom.
        let stored_rows = self.rows().min(self.filled_rows() + 1);
        let columns = self.columns();

        let mut entries = self.entries().peekable();
        let stored = Array::from_fn(stored_rows, columns, |row, column| {
            match entries.next_if(|&(position, _)| position == row * columns + column) {
                Some((_, value)) => Ok(value.clone()),
                None => Ok(Scalar::Blank),
            }
        })?;
        Ok(stored.repeating_last_row(self.rows()))
    }
}
