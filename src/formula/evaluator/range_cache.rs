//! Remembers what formulas have read, so that a column of formulas which each read a whole column
//! does not take quadratic time.
//!
//! Ranges that have the same top edge share one [`Block`], which grows downwards. So the ranges of
//! a running total, `A$1:A1`, `A$1:A2` and so on, read and add each cell only once.

use std::rc::Rc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{Cells, Grid, Operand};
use crate::base::number_format::Epoch;
use crate::base::{Cell, memory};
use crate::formula::Reference;
use crate::formula::functions::{Function, Reads};
use crate::formula::values::{Calculated, Halt, Key, Scalar, Summary};
use crate::sheet::Text;

/// Reading a smaller range again is quicker than remembering it.
const SMALLEST_KEPT_RANGE: usize = 32;
/// The cache starts again when it holds more values than this, which is about 200 MB.
const MOST_KEPT_VALUES: usize = 6_000_000;
/// A kept block or result takes about as much memory as so many values.
const VALUES_PER_ITEM: usize = 8;

#[derive(Default)]
pub(in crate::formula) struct RangeCache {
    /// The key is the top row of the block.
    blocks: HashMap<Reference, Rc<Block>>,
    /// The ranges that hold a stale formula, each with the cause.
    stale_ranges: HashMap<Reference, Text>,
    results: HashMap<CallKey, Operand>,
    kept_values: usize,
}

/// The filled cells of some rows. Positions count as they do in a [`Grid`].
#[derive(Clone, Default)]
pub(in crate::formula) struct Block {
    rows: usize,
    entries: Vec<(usize, Scalar)>,
    /// The summary covers the first `summarised` entries.
    summary: Summary,
    summarised: usize,
    /// The index gives the positions of each value among the first `indexed` entries.
    index: HashMap<Key, SmallVec<[usize; 2]>>,
    indexed: usize,
    has_been_searched: bool,
}

/// The positions of a range that may hold a wanted value, in their order.
pub(in crate::formula) struct Candidates {
    block: Rc<Block>,
    key: Key,
    cell_count: usize,
}

/// A function with its arguments.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct CallKey(&'static str, Vec<ArgumentKey>);

#[derive(PartialEq, Eq, Hash)]
enum ArgumentKey {
    Omitted,
    Value(Key),
    Reference(Reference),
}

impl RangeCache {
    pub(super) fn grid(&mut self, reference: Reference, cells: &dyn Cells) -> Calculated<Grid> {
        self.with_block(reference, cells, |block, entry_count| Grid::Range {
            block: block.clone(),
            entry_count,
            rows: reference.range.height(),
            columns: reference.range.width(),
        })
    }

    pub(in crate::formula) fn summary(
        &mut self,
        reference: Reference,
        cells: &dyn Cells,
    ) -> Calculated<Summary> {
        self.with_block(reference, cells, |block, entry_count| {
            let block = Rc::make_mut(block);
            if block.summarised > entry_count {
                block.summary = Summary::default();
                block.summarised = 0;
            }

            for (_, value) in &block.entries[block.summarised..entry_count] {
                block.summary.add(value, 1);
            }
            block.summarised = entry_count;
            block.summary
        })
    }

    /// Finds a value by an index. Returns `None` the first time that a range is searched, because
    /// a single search is quicker without an index.
    pub(super) fn candidates(
        &mut self,
        reference: Reference,
        wanted: &Scalar,
        cells: &dyn Cells,
        epoch: Epoch,
    ) -> Calculated<Option<Candidates>> {
        self.with_block(reference, cells, |block, entry_count| {
            if !block.has_been_searched {
                Rc::make_mut(block).has_been_searched = true;
                return None;
            }
            if block.indexed < entry_count {
                Rc::make_mut(block).extend_index(entry_count, epoch);
            }

            Some(Candidates {
                block: block.clone(),
                key: Key::for_search(wanted, epoch),
                cell_count: reference.range.cell_count(),
            })
        })
    }

    /// Gives `work` a block that starts with the range, and the number of entries in the range.
    fn with_block<T>(
        &mut self,
        reference: Reference,
        cells: &dyn Cells,
        work: impl FnOnce(&mut Rc<Block>, usize) -> T,
    ) -> Calculated<T> {
        let cell_count = reference.range.cell_count();
        if cell_count < SMALLEST_KEPT_RANGE {
            let mut block = Block::default();
            let entry_count = block.extend(reference, cells)?;
            return Ok(work(&mut Rc::new(block), entry_count));
        }

        if let Some(cause) = self.stale_ranges.get(&reference) {
            return Err(Halt::Stale(cause.clone()));
        }
        self.make_room();

        let top_row = reference.part(0..1, 0..reference.range.width());
        let block = self.blocks.entry(top_row).or_default();
        if block.rows < reference.range.height() {
            match Rc::make_mut(block).extend(reference, cells) {
                Ok(added) => self.kept_values += added + VALUES_PER_ITEM,
                Err(Halt::Stale(cause)) => {
                    self.stale_ranges.insert(reference, cause.clone());
                    return Err(Halt::Stale(cause));
                }
                Err(halt) => return Err(halt),
            }
        }

        let entry_count = block.entries_before(cell_count);
        Ok(work(block, entry_count))
    }

    pub(super) fn result_of(&self, call: &CallKey) -> Option<&Operand> {
        self.results.get(call)
    }

    pub(super) fn keep_result(&mut self, call: CallKey, result: Operand) {
        self.make_room();

        self.kept_values += VALUES_PER_ITEM;
        if let Operand::Array(array) = &result {
            self.kept_values += array.stored_rows() * array.columns();
        }
        self.results.insert(call, result);
    }

    fn make_room(&mut self) {
        if self.kept_values > MOST_KEPT_VALUES {
            *self = Self::default();
        }
    }
}

impl Block {
    /// Reads the rows of a range that lie below the block. Returns the number of new entries.
    fn extend(&mut self, reference: Reference, cells: &dyn Cells) -> Calculated<usize> {
        let Cell { row, column } = reference.range.first;
        let height = reference.range.height();
        let width = reference.range.width();

        let filled = cells.filled(reference.part(self.rows..height, 0..width), &|_| true)?;
        let count = filled.len();
        memory::require(count * size_of::<(usize, Scalar)>())?;

        self.entries.extend(filled.into_iter().map(|(cell, value)| {
            let position = (cell.row - row) as usize * width + (cell.column - column) as usize;
            (position, value)
        }));
        self.rows = height;
        Ok(count)
    }

    fn extend_index(&mut self, entry_count: usize, epoch: Epoch) {
        for (position, value) in &self.entries[self.indexed..entry_count] {
            let positions = self.index.entry(Key::for_search(value, epoch)).or_default();
            positions.push(*position);
        }
        self.indexed = entry_count;
    }

    pub(super) fn entry(&self, number: usize) -> (usize, &Scalar) {
        let (position, value) = &self.entries[number];
        (*position, value)
    }

    /// Counts the entries that come before a position.
    pub(super) fn entries_before(&self, position: usize) -> usize {
        // In a range without blank cells, each entry's number is its position.
        match self.entries.get(position) {
            Some((own_position, _)) if *own_position == position => position,
            _ => self.entries.partition_point(|(other, _)| *other < position),
        }
    }
}

impl Candidates {
    pub(in crate::formula) fn positions(&self) -> &[usize] {
        let Some(positions) = self.block.index.get(&self.key) else {
            return &[];
        };

        let count = positions.partition_point(|&position| position < self.cell_count);
        &positions[..count]
    }
}

impl CallKey {
    /// A result is worth keeping if the call reads a large range and depends on nothing else.
    pub(super) fn if_worth_keeping(function: &Function, operands: &[Operand]) -> Option<Self> {
        let is_large = |operand: &Operand| match operand {
            Operand::Reference(reference) => reference.range.cell_count() >= SMALLEST_KEPT_RANGE,
            _ => false,
        };
        let reads_only_ranges = matches!(function.reads, Reads::Arguments | Reads::StretchedRange);
        if !reads_only_ranges || !operands.iter().any(is_large) {
            return None;
        }

        let keys = operands.iter().map(|operand| match operand {
            Operand::Omitted => Some(ArgumentKey::Omitted),
            Operand::Scalar(value) => Some(ArgumentKey::Value(Key::exact(value))),
            Operand::Reference(reference) => Some(ArgumentKey::Reference(*reference)),
            _ => None,
        });
        Some(Self(function.name, keys.collect::<Option<_>>()?))
    }
}
