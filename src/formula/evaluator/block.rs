//! Some rows of a few columns, as formulas have read them.

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::base::Cell;
use crate::formula::values::{Key, PartialSummaries, Scalar, Summary};
use crate::numbers::number_format::Epoch;

/// A position counts the block's cells in reading order from 0. An entry is a cell that is not
/// blank, and the entries are numbered from 0 too.
#[derive(Clone)]
pub(in crate::formula) struct Block {
    first: Cell,
    width: usize,
    rows: usize,
    entries: Vec<(usize, Scalar)>,
    /// The key is the number of a first entry. The value is the latest summary that starts there,
    /// with the entry before which it ends.
    summaries: HashMap<usize, (Summary, usize)>,
    partial_summaries: PartialSummaries,
    /// The index gives the positions of each value among the first `indexed` entries.
    index: HashMap<Key, SmallVec<[usize; 2]>>,
    indexed: usize,
    pub(super) has_been_searched: bool,
}

impl Block {
    /// Makes a block that has no rows yet.
    pub(super) fn new(first: Cell, width: usize) -> Self {
        Self {
            first,
            width,
            rows: 0,
            entries: Vec::new(),
            summaries: HashMap::default(),
            partial_summaries: PartialSummaries::default(),
            index: HashMap::default(),
            indexed: 0,
            has_been_searched: false,
        }
    }

    /// Returns the first row below the block.
    pub(super) fn next_row(&self) -> u32 {
        self.first.row + self.rows as u32
    }

    /// Adds the filled cells of the rows from [`Self::next_row`] to `last_row`.
    pub(super) fn extend(&mut self, filled: Vec<(Cell, Scalar)>, last_row: u32) {
        for (cell, value) in filled {
            self.entries.push((self.position_of(cell), value));
        }
        self.rows = (last_row + 1 - self.first.row) as usize;
    }

    pub(super) fn position_of(&self, cell: Cell) -> usize {
        let rows_above = (cell.row - self.first.row) as usize;
        rows_above * self.width + (cell.column - self.first.column) as usize
    }

    pub(super) fn entry(&self, number: usize) -> (usize, &Scalar) {
        let (position, value) = &self.entries[number];
        (*position, value)
    }

    /// Counts the entries that come before a position.
    pub(super) fn entries_before(&self, position: usize) -> usize {
        // In a block without blank cells, each entry's number is its position.
        match self.entries.get(position) {
            Some((own_position, _)) if *own_position == position => position,
            _ => self.entries.partition_point(|(other, _)| *other < position),
        }
    }

    /// Goes on from the latest summary with the same start, so a running total adds each cell once.
    pub(super) fn summary(&mut self, entries: std::ops::Range<usize>) -> Summary {
        let (mut summary, done) = match self.summaries.get(&entries.start) {
            Some(&(summary, end)) if end <= entries.end => (summary, end),
            _ => (Summary::default(), entries.start),
        };

        let value_at = |number: usize| &self.entries[number].1;
        match self.partial_summaries.summary(done..entries.end, value_at) {
            Some(rest) => summary.append(rest),
            None => {
                for number in done..entries.end {
                    summary.add(value_at(number), 1);
                }
            }
        }
        self.summaries.insert(entries.start, (summary, entries.end));
        summary
    }

    pub(super) fn is_indexed(&self) -> bool {
        self.indexed == self.entries.len()
    }

    pub(super) fn complete_index(&mut self, epoch: Epoch) {
        for (position, value) in &self.entries[self.indexed..] {
            let positions = self.index.entry(Key::for_search(value, epoch)).or_default();
            positions.push(*position);
        }
        self.indexed = self.entries.len();
    }

    /// Returns the positions of the values with this key, in their order.
    pub(super) fn positions_of(&self, key: &Key) -> &[usize] {
        self.index.get(key).map_or(&[], |positions| positions)
    }
}
