//! Finds the formulas that a change reaches.
//!
//! An index leads from a cell to the areas that contain it, and from each area to the formulas
//! that read it. The index is built at the first edit and then follows the changes to formulas.
//! A replaced formula is only marked as gone, and is dropped from a list when that is next read.

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::Recalculation;
use super::area_index::{AreaId, AreaIndex, AreaSearch};
use crate::base::{Cell, Range, Result, Shift, ShiftKind, interrupt, memory, pipeline};
use crate::book::Book;
use crate::formula::{Inputs, Move, Place, Reference};
use crate::sheet::{Formula, Placement, Role};

/// This is about what the index takes for a formula with two references.
const BYTES_PER_READER: usize = 400;
/// The index is rebuilt when its removed readers outnumber its current readers by this much.
const MOST_SPARE_READERS: usize = 1000;
/// Each of two threads reads this many formulas before it takes its turn to file them.
const FORMULAS_PER_TURN: usize = 2000;

/// A reader is a formula in the index. Its id is its position among all readers that have been
/// added.
type ReaderId = u32;
type ReaderList = SmallVec<[ReaderId; 2]>;

#[derive(Default)]
pub(in crate::book) struct Dependencies {
    areas: AreaIndex,
    readers: Readers,
    /// The sheets that may have changed since the index was last brought up to date.
    touched_sheets: HashSet<usize>,
    names_unknown_sheet: bool,
}

/// The formulas, filed under what they depend on.
#[derive(Default)]
struct Readers {
    /// The place of each reader, or `None` if the reader is gone.
    places: Vec<Option<Place>>,
    current: HashMap<Place, ReaderId>,
    of_area: Vec<ReaderList>,
    /// Holds the spilling formulas by the areas of their blocks. Such a formula must be
    /// recalculated when a value gets in its way.
    of_block: HashMap<AreaId, ReaderList>,
    of_any_cell: ReaderList,
    /// Holds the formulas that use `TODAY` or `NOW`, in the order of their ids.
    of_clock: ReaderList,
    /// Holds the formulas that depend on where cells are, by the position of the sheet.
    of_layout: HashMap<usize, ReaderList>,
}

impl Dependencies {
    pub(in crate::book) fn note_touched(&mut self, sheet: usize) {
        self.touched_sheets.insert(sheet);
    }

    /// Returns whether the index stays correct when a sheet is added at the end of the book.
    pub(in crate::book) fn survives_new_sheet(&self) -> bool {
        !self.names_unknown_sheet
    }

    fn is_overgrown(&self) -> bool {
        self.readers.places.len() > 2 * self.readers.current.len() + MOST_SPARE_READERS
    }

    /// Files the formula that a place has now, instead of the one that it had.
    fn update(&mut self, place: Place, formula: Option<(&Formula, Inputs)>) -> Result<()> {
        let readers = &mut self.readers;
        if let Some(old) = readers.current.remove(&place) {
            readers.places[old as usize] = None;
        }
        let Some((formula, inputs)) = formula else {
            return Ok(());
        };

        let reader = readers.places.len() as ReaderId;
        readers.places.push(Some(place));
        readers.current.insert(place, reader);

        if formula.role.spills() {
            let block = self
                .areas
                .add(Reference::new(place.sheet, formula.block(place.cell)));
            readers.of_block.entry(block).or_default().push(reader);
        }

        for reference in inputs.areas {
            let area = self.areas.add(reference) as usize;
            readers
                .of_area
                .resize_with(self.areas.areas().len(), SmallVec::new);
            readers.of_area[area].push(reader);
        }
        for sheet in inputs.layout_sheets {
            readers.of_layout.entry(sheet).or_default().push(reader);
        }

        // Any edit may clear the way of a blocked formula.
        if inputs.reads_any_cell || formula.may_be_blocked() {
            readers.of_any_cell.push(reader);
        }
        if inputs.reads_clock {
            readers.of_clock.push(reader);
        }
        self.names_unknown_sheet |= inputs.names_unknown_sheet;

        memory::count(BYTES_PER_READER);
        interrupt::check()
    }
}

impl Book {
    /// Returns the formulas in these cells and all that depend on the cells, in reading order.
    pub(crate) fn reached_by_edits(&mut self, edited: &[Place]) -> Result<Vec<Place>> {
        self.search(|search| {
            for &place in edited {
                search.reach(place);
            }
        })
    }

    /// Returns the formulas that need another round once these results have been stored.
    pub(crate) fn reached_by_spills(&mut self, results: &Recalculation) -> Result<Vec<Place>> {
        if results.resized_cells.is_empty() {
            return Ok(Vec::new());
        }

        self.search(|search| {
            // A formula that has just changed its block need not be calculated again for that.
            search.reaches_block_owners = false;

            for &place in &results.resized_cells {
                search.reach_readers_of(place);
            }
        })
    }

    /// Returns the formulas whose results a move on this sheet may change. The move must not have
    /// been made yet.
    pub(crate) fn reached_by_move(&mut self, step: &Move, sheet: usize) -> Result<Vec<Place>> {
        self.search(|search| {
            if !matches!(step, Move::RenameSheet { .. }) {
                search.reach_listed(|readers| readers.of_layout.entry(sheet).or_default());
            }

            for (area, reference) in (0..).zip(search.areas.index().areas()) {
                if reference.sheet == sheet && is_disturbed(reference.range, step) {
                    search.reach_area(area);
                }
            }
        })
    }

    /// Drops the index. This is needed when places or names have come to mean something else.
    pub(in crate::book) fn forget_dependencies(&mut self) {
        self.dependencies = None;
    }

    /// `start` names what has changed. Every search also reaches the readers of any cell.
    fn search(&mut self, start: impl FnOnce(&mut Search)) -> Result<Vec<Place>> {
        // If updating fails, the half-made index is dropped, and the next search builds a new one.
        let mut dependencies = self.take_updated_dependencies()?;

        let mut search = Search {
            book: self,
            areas: dependencies.areas.search(),
            readers: &mut dependencies.readers,
            reaches_block_owners: true,
            changed: HashSet::default(),
            waiting: Vec::new(),
        };
        search.reach_listed(|readers| &mut readers.of_any_cell);
        start(&mut search);
        let reached = search.finish();

        self.dependencies = Some(dependencies);
        reached
    }

    fn take_updated_dependencies(&mut self) -> Result<Dependencies> {
        let usable = self
            .dependencies
            .take()
            .filter(|index| !index.is_overgrown());

        let mut places = Vec::new();
        let mut dependencies = match usable {
            Some(mut dependencies) => {
                for sheet in dependencies.touched_sheets.drain() {
                    let cells = self.tabs[sheet].sheet.take_changed_formulas();
                    places.extend(cells.into_iter().map(|cell| Place { sheet, cell }));
                }
                dependencies
            }
            None => {
                for (sheet, tab) in self.tabs.iter_mut().enumerate() {
                    tab.sheet.take_changed_formulas();
                    places.extend(tab.sheet.formulas().map(|(cell, _)| Place { sheet, cell }));
                }
                Dependencies::default()
            }
        };

        memory::require(places.len() * BYTES_PER_READER)?;
        self.file_formulas(&places, &mut dependencies)?;
        Ok(dependencies)
    }

    fn file_formulas(&self, places: &[Place], dependencies: &mut Dependencies) -> Result<()> {
        let batches = places.chunks(FORMULAS_PER_TURN);

        pipeline::in_turns(batches, dependencies, |batch, turn| {
            let scope = self.scope();
            let mut updates = Vec::with_capacity(batch.len());
            for &place in batch {
                interrupt::check()?;

                // Only the first cell of an array is filed. It stands for the other cells too.
                let with_inputs = match self.formula_in(place) {
                    Some(formula) if !formula.role.is_part() => {
                        Some((formula, Inputs::of(formula, place, &scope)))
                    }
                    _ => None,
                };
                updates.push((place, with_inputs));
            }

            turn.take(|dependencies| {
                for (place, with_inputs) in updates {
                    dependencies.update(place, with_inputs)?;
                }
                Ok(())
            })
        })
    }
}

fn is_disturbed(range: Range, step: &Move) -> bool {
    match step {
        Move::Shift { shift, like, .. } => {
            let ends = [range.first, range.last].map(|corner| Some(shift.axis.of(corner)));
            is_resized(range, *shift) || ends.contains(like)
        }
        Move::Block {
            range: moved,
            offset,
            ..
        } => moved.overlap(range).is_some() || offset.target(*moved).overlap(range).is_some(),
        Move::RemoveRows { rows, .. } => {
            range.last.row == Cell::LAST.row || rows.has_row_in(range.first.row..=range.last.row)
        }
        Move::ExtendTable { range: table, .. } => table.overlap(range).is_some(),
        Move::DeleteSheet { .. } => true,
        _ => false,
    }
}

fn is_resized(range: Range, shift: Shift) -> bool {
    let first = shift.axis.of(range.first);
    let last = shift.axis.of(range.last);

    // An area that reaches the format's edge stays there, and so changes with any shift.
    if last.saturating_add(shift.count) > shift.axis.of(Cell::LAST) {
        return true;
    }
    match shift.kind {
        ShiftKind::Insert => first < shift.at && shift.at <= last,
        ShiftKind::Delete => first < shift.at + shift.count && shift.at <= last,
    }
}

/// Follows changes from cells to the areas that contain them, and from those to their readers.
struct Search<'a> {
    book: &'a Book,
    areas: AreaSearch<'a>,
    readers: &'a mut Readers,
    reaches_block_owners: bool,
    changed: HashSet<Place>,
    /// The changed cells whose readers have not been reached yet.
    waiting: Vec<Place>,
}

impl Search<'_> {
    /// Marks a cell as changed, together with the other cells of its merged group or its array.
    fn reach(&mut self, place: Place) {
        if !self.changed.insert(place) {
            return;
        }
        self.waiting.push(place);

        let sheet = &self.book.tabs[place.sheet].sheet;
        let mut others = Vec::new();
        if let Some(formula) = self.book.formula_in(place)
            && formula.role != Role::Single
        {
            others.extend(sheet.used_cells_in(formula.block(place.cell)));
        }
        if sheet.is_merged(place.cell) {
            others.extend(sheet.group(place.cell).cells);
        }

        for cell in others {
            let other = Place { cell, ..place };
            if self.changed.insert(other) {
                self.waiting.push(other);
            }
        }
    }

    fn reach_readers_of(&mut self, place: Place) {
        for area in self.areas.take_containing(place) {
            self.reach_area(area);
        }
    }

    fn reach_area(&mut self, area: AreaId) {
        if (area as usize) < self.readers.of_area.len() {
            self.reach_listed(|readers| &mut readers.of_area[area as usize]);
        }
        if self.reaches_block_owners && self.readers.of_block.contains_key(&area) {
            self.reach_listed(|readers| readers.of_block.entry(area).or_default());
        }
    }

    /// Reaches the readers in one list, and drops those that are gone from the list.
    fn reach_listed(&mut self, list_in: impl Fn(&mut Readers) -> &mut ReaderList) {
        let mut list = std::mem::take(list_in(self.readers));

        list.retain(|reader| match self.readers.places[*reader as usize] {
            Some(place) => {
                self.reach(place);
                true
            }
            None => false,
        });
        *list_in(self.readers) = list;
    }

    fn finish(mut self) -> Result<Vec<Place>> {
        let mut formulas = Vec::new();
        let mut has_reached_clock = false;

        while let Some(place) = self.waiting.pop() {
            interrupt::check()?;
            self.reach_readers_of(place);
            let Some(reader) = self.readers.current.get(&place) else {
                continue;
            };
            formulas.push(place);

            // A workbook has one today, so all the formulas that read the clock change together.
            if !has_reached_clock && self.readers.of_clock.binary_search(reader).is_ok() {
                has_reached_clock = true;
                self.reach_listed(|readers| &mut readers.of_clock);
            }
        }

        formulas.sort_unstable();
        Ok(formulas)
    }
}
