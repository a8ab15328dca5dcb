//! Remembers what formulas have read, so that a column of formulas which each read a whole column
//! does not take quadratic time.
//!
//! Overlapping ranges of the same columns share one [`Block`], which grows downwards. So the ranges
//! of a running total, `A$1:A1`, `A$1:A2` and so on, read each cell only once.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;

use super::block::Block;
use super::findings::{Findings, Selection};
use super::grid::Window;
use super::{Cells, Operand, Skipped};
use crate::base::{Range, memory};
use crate::formula::Reference;
use crate::formula::functions::{Function, Reads};
use crate::formula::values::{Array, Calculated, Halt, Key, Scalar, Summary};
use crate::numbers::number_format::Epoch;
use crate::sheet::Text;

/// Reading a smaller range again is quicker than remembering it.
const SMALLEST_KEPT_RANGE: usize = 32;
/// The cache starts again when it holds more values than this, which is about 200 MB.
const MOST_KEPT_VALUES: usize = 6_000_000;
/// A kept block, summary or result takes about as much memory as so many values.
const VALUES_PER_ITEM: usize = 8;

#[derive(Default)]
pub(super) struct RangeCache {
    /// The inner key is the block's first row.
    blocks: HashMap<Columns, BTreeMap<u32, Rc<Block>>>,
    /// The ranges that hold a stale formula, each with the cause.
    stale_ranges: HashMap<(Reference, Skipped), Text>,
    arrays: HashMap<Reference, Rc<Array>>,
    results: HashMap<CallKey, Operand>,
    findings: HashMap<Selection, Findings>,
    kept_values: usize,
}

/// The columns that a block covers, and the cells that it leaves out.
#[derive(PartialEq, Eq, Hash)]
struct Columns {
    sheet: usize,
    first: u32,
    last: u32,
    skipped: Skipped,
}

/// The positions of a range that may hold a wanted value.
pub(in crate::formula) struct Candidates {
    window: Window,
    key: Key,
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
    pub(super) fn window(
        &mut self,
        reference: Reference,
        skipped: Skipped,
        cells: &dyn Cells,
    ) -> Calculated<Window> {
        self.with_block(reference, skipped, cells, |block| {
            Window::new(block.clone(), reference.range)
        })
    }

    pub(super) fn array(
        &mut self,
        reference: Reference,
        cells: &dyn Cells,
    ) -> Calculated<Rc<Array>> {
        if let Some(array) = self.arrays.get(&reference) {
            return Ok(array.clone());
        }

        let array = Rc::new(
            self.window(reference, Skipped::NOTHING, cells)?
                .to_array()?,
        );
        if is_worth_keeping(reference) {
            self.kept_values += array.stored_rows() * array.columns();
            self.arrays.insert(reference, array.clone());
        }
        Ok(array)
    }

    pub(super) fn summary(
        &mut self,
        reference: Reference,
        skipped: Skipped,
        cells: &dyn Cells,
    ) -> Calculated<Summary> {
        self.with_block(reference, skipped, cells, |block| {
            let entries = Window::new(block.clone(), reference.range).entries;
            Rc::make_mut(block).summary(entries)
        })
    }

    /// Finds a value by an index. Returns `None` the first time that a block is searched, because
    /// a single search is quicker without an index.
    pub(super) fn candidates(
        &mut self,
        reference: Reference,
        wanted: &Scalar,
        cells: &dyn Cells,
        epoch: Epoch,
    ) -> Calculated<Option<Candidates>> {
        self.with_block(reference, Skipped::NOTHING, cells, |block| {
            if !block.has_been_searched {
                Rc::make_mut(block).has_been_searched = true;
                return None;
            }
            if !block.is_indexed() {
                Rc::make_mut(block).complete_index(epoch);
            }

            Some(Candidates {
                window: Window::new(block.clone(), reference.range),
                key: Key::for_search(wanted, epoch),
            })
        })
    }

    /// Gives `work` a block that contains the range.
    fn with_block<T>(
        &mut self,
        reference: Reference,
        skipped: Skipped,
        cells: &dyn Cells,
        work: impl FnOnce(&mut Rc<Block>) -> T,
    ) -> Calculated<T> {
        let Range { first, last } = reference.range;
        let new_block = || Rc::new(Block::new(first, reference.range.width()));
        if !is_worth_keeping(reference) {
            let mut block = new_block();
            read_into(&mut block, reference, skipped, cells)?;
            return Ok(work(&mut block));
        }

        if let Some(cause) = self.stale_ranges.get(&(reference, skipped)) {
            return Err(Halt::Stale(cause.clone()));
        }
        self.make_room();

        let columns = Columns {
            sheet: reference.sheet,
            first: first.column,
            last: last.column,
            skipped,
        };
        let blocks = self.blocks.entry(columns).or_default();
        let top = match blocks.range(..=first.row).next_back() {
            Some((&top, above)) if above.next_row() >= first.row => top,
            _ => first.row,
        };
        let block = blocks.entry(top).or_insert_with(new_block);

        match read_into(block, reference, skipped, cells) {
            Ok(added) => self.kept_values += added + VALUES_PER_ITEM,
            Err(Halt::Stale(cause)) => {
                self.stale_ranges
                    .insert((reference, skipped), cause.clone());
                return Err(Halt::Stale(cause));
            }
            Err(halt) => return Err(halt),
        }
        Ok(work(block))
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

    pub(super) fn with_findings<T>(
        &mut self,
        selection: Selection,
        work: impl FnOnce(&mut Findings) -> T,
    ) -> T {
        self.make_room();

        let findings = self.findings.entry(selection).or_insert_with(|| {
            self.kept_values += VALUES_PER_ITEM;
            Findings::default()
        });
        let sorted_count =
            |findings: &Findings| findings.sorted.as_ref().map_or(0, |sorted| sorted.len());
        let earlier_count = sorted_count(findings);

        let result = work(findings);
        self.kept_values += sorted_count(findings) - earlier_count;
        result
    }

    fn make_room(&mut self) {
        if self.kept_values > MOST_KEPT_VALUES {
            *self = Self::default();
        }
    }
}

fn is_worth_keeping(reference: Reference) -> bool {
    reference.range.cell_count() >= SMALLEST_KEPT_RANGE
}

/// Reads the rows of a range that lie below the block. Returns the number of new entries.
fn read_into(
    block: &mut Rc<Block>,
    mut reference: Reference,
    skipped: Skipped,
    cells: &dyn Cells,
) -> Calculated<usize> {
    reference.range.first.row = block.next_row();
    if reference.range.first.row > reference.range.last.row {
        return Ok(0);
    }

    let filled = cells.filled(reference, &|place| !skipped.applies_to(place, cells))?;
    let count = filled.len();
    memory::require(count * size_of::<(usize, Scalar)>())?;

    Rc::make_mut(block).extend(filled, reference.range.last.row);
    Ok(count)
}

impl Candidates {
    /// Returns the positions in their order, counted from the start of the range.
    pub(in crate::formula) fn positions(
        &self,
    ) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        self.positions_from(0)
    }

    /// Works like [`Self::positions`], but leaves out the positions before `first`.
    pub(in crate::formula) fn positions_from(
        &self,
        first: usize,
    ) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        let wanted = &self.window.positions;
        let in_block = self.window.block.positions_of(&self.key);

        let start = in_block.partition_point(|&position| position < wanted.start + first);
        let end = in_block.partition_point(|&position| position < wanted.end);
        in_block[start..end]
            .iter()
            .map(|position| position - wanted.start)
    }
}

impl CallKey {
    /// A result is worth keeping if the call reads a large range and depends on nothing else.
    pub(super) fn if_worth_keeping(function: &Function, operands: &[Operand]) -> Option<Self> {
        let is_large = |operand: &Operand| operand.reference().is_ok_and(is_worth_keeping);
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
