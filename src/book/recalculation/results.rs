//! Finds room for the results that spill, and says what each cell is to hold afterwards.

use std::rc::Rc;

use foldhash::HashSet;

use super::reading::Outcome;
use crate::base::{Cell, Offset, Range, Result, Size, interrupt, memory};
use crate::book::Book;
use crate::formula::{Array, ErrorCode, Place, Scalar};
use crate::numbers::NumberFormat;
use crate::sheet::{ArrayKind, Content, Formula, Role, Sheet, State, Text};

/// This is about what a cell of a block takes, together with its entry in the undo history.
const BYTES_PER_CELL: usize = 400;

/// The changes that one round of calculation asks for.
#[derive(Default)]
pub(crate) struct Recalculation {
    /// What each cell is to hold, even if it holds that already. `None` empties a cell that a
    /// block no longer covers.
    pub(crate) cells: Vec<(Place, Option<Formula>)>,
    /// Lists the cells that a block has taken or given up, and the first cell of each such block.
    pub(super) resized_cells: Vec<Place>,
}

/// Hands out the empty cells to the formulas that spill. The first formula to ask gets a cell.
pub(super) struct Spills<'a> {
    book: &'a Book,
    taken: HashSet<Place>,
}

impl<'a> Spills<'a> {
    pub(super) fn new(book: &'a Book) -> Self {
        Self {
            book,
            taken: HashSet::default(),
        }
    }

    pub(super) fn place(&mut self, formula: &Formula, place: Place, values: Rc<Array>) -> Outcome {
        if !formula.role.spills() {
            let block = formula.block(place.cell);
            return Outcome::Fresh { block, values };
        }

        match self.take_block(place, &values) {
            Some(block) => Outcome::Fresh { block, values },
            None => Outcome::error(ErrorCode::Spill, formula, place),
        }
    }

    fn take_block(&mut self, place: Place, values: &Array) -> Option<Range> {
        if values.is_single() {
            return Some(place.cell.into());
        }

        let to_last = Offset {
            rows: (values.rows() - 1).try_into().ok()?,
            columns: (values.columns() - 1).try_into().ok()?,
        };
        let block = Range::spanning(place.cell, place.cell.moved_by(to_last)?);
        if !self.is_free(place.sheet, block) {
            return None;
        }

        let places = || block.cells().map(|cell| Place { cell, ..place });
        if places().any(|member| self.taken.contains(&member)) {
            return None;
        }
        self.taken.extend(places());
        Some(block)
    }

    /// As in Excel, a block cannot cover a value, a merged cell or a table object.
    fn is_free(&self, position: usize, block: Range) -> bool {
        let tab = &self.book.tabs[position];
        let sheet = &tab.sheet;

        let fits_a_sheet = Size::ending_at(sheet.size().last_cell().farthest(block.last)).is_ok();
        let mut tables = self.book.definitions().tables_on(&tab.name);
        let is_own = |cell: Cell| {
            !sheet.is_merged(cell)
                && (cell == block.first || is_spilled_from(sheet, cell, block.first))
        };

        fits_a_sheet
            && tables.all(|table| table.range.overlap(block).is_none())
            && sheet.used_cells_in(block).all(is_own)
    }
}

fn is_spilled_from(sheet: &Sheet, cell: Cell, first: Cell) -> bool {
    let role = sheet.formula_in(cell).map(|formula| formula.role);
    role == Some(Role::part(cell, first, ArrayKind::Spill))
}

pub(super) fn value_in(block: Range, values: &Array, cell: Cell) -> &Scalar {
    let row = cell.row - block.first.row;
    let column = cell.column - block.first.column;
    values.stretched(row as usize, column as usize)
}

impl Book {
    /// Returns what a cell of this format stores for a result.
    fn result_for(&self, value: &Scalar, format: &NumberFormat) -> Option<Content> {
        match *value {
            Scalar::Number(days) if format.epoch() != self.epoch() => {
                Some(Content::number(format.counted_from_own_epoch(days)))
            }
            _ => value.to_result(format),
        }
    }
}

impl Recalculation {
    pub(super) fn add(&mut self, book: &Book, place: Place, outcome: &Outcome) -> Result<()> {
        let sheet = &book.tabs[place.sheet].sheet;
        let Some(formula) = sheet.formula_in(place.cell) else {
            return Ok(());
        };

        let old_block = formula.block(place.cell);
        let block = match outcome {
            Outcome::Fresh { block, .. } => *block,
            Outcome::Stale(_) => block_while_stale(sheet, formula, old_block),
        };
        memory::require(block.cell_count() * BYTES_PER_CELL)?;

        let earlier_changes = self.resized_cells.len();
        for cell in block.cells() {
            interrupt::check()?;
            let Some(mut member) = self.member(sheet, formula, block, Place { cell, ..place })
            else {
                continue;
            };

            match outcome {
                Outcome::Fresh { values, .. } => {
                    member.result =
                        book.result_for(value_in(block, values, cell), sheet.format(cell));
                    member.state = State::Fresh;
                }
                Outcome::Stale(cause) => member.state = State::Stale(Text::clone(cause)),
            }
            self.cells.push((Place { cell, ..place }, Some(member)));
        }

        if block != old_block {
            for cell in sheet.used_cells_in(old_block) {
                if !block.contains(cell) && is_spilled_from(sheet, cell, place.cell) {
                    self.cells.push((Place { cell, ..place }, None));
                    self.resized_cells.push(Place { cell, ..place });
                }
            }
        }

        // The formulas that read `A1#` are filed under A1 alone.
        if self.resized_cells.len() > earlier_changes {
            self.resized_cells.push(place);
        }
        Ok(())
    }

    /// Returns the formula for one cell of a block, still with its old result. A block of a fixed
    /// size does not take back a cell that someone has changed, so that cell gets `None`.
    fn member(
        &mut self,
        sheet: &Sheet,
        formula: &Formula,
        block: Range,
        place: Place,
    ) -> Option<Formula> {
        let Role::Array { kind, .. } = formula.role else {
            return Some(formula.clone());
        };

        if place.cell == block.first {
            let to_last = block.diagonal();
            let role = Role::Array { to_last, kind };
            return Some(Formula {
                role,
                ..formula.clone()
            });
        }

        let role = Role::part(place.cell, block.first, kind);
        match sheet.formula_in(place.cell) {
            Some(part) if part.role == role => Some(part.clone()),
            _ if kind == ArrayKind::Fixed => None,
            _ => {
                self.resized_cells.push(place);
                Some(Formula::new("", role))
            }
        }
    }
}

/// A stale formula keeps its old results, unless an edit has broken its spilled block.
fn block_while_stale(sheet: &Sheet, formula: &Formula, old_block: Range) -> Range {
    let first = old_block.first;
    let is_intact = |cell: Cell| {
        !sheet.is_merged(cell) && (cell == first || is_spilled_from(sheet, cell, first))
    };

    if formula.role.spills() && !old_block.cells().all(is_intact) {
        return first.into();
    }
    old_block
}
