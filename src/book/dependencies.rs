//! Which formulas a change reaches. This is built at the first edit, and then only added to.

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::Book;
use super::area_index::{AreaId, AreaIndex};
use crate::base::{Cell, Range, Result, Shift, ShiftKind, interrupt, memory};
use crate::formula::{Inputs, Move, Place, Scope};
use crate::sheet::{Formula, Placement, Role, Text};

/// About what it takes for a formula with two references.
const BYTES_PER_READER: usize = 400;

#[derive(Default)]
pub(super) struct Dependencies {
    areas: AreaIndex,
    /// For each area, the positions of its readers.
    readers_of: Vec<SmallVec<[u32; 2]>>,
    readers: Vec<Reader>,
    /// The newest reader in each place.
    latest: HashMap<Place, u32>,
    roving: Vec<u32>,
    positional: Vec<u32>,
}

/// A formula as it was when it was filed. It only counts while its place still has that text.
struct Reader {
    place: Place,
    text: Text,
}

impl Dependencies {
    fn add(&mut self, place: Place, formula: &Formula, scope: &Scope) -> Result<()> {
        let known = self
            .latest
            .get(&place)
            .map(|&reader| &self.readers[reader as usize].text);
        if formula.role.is_part() || known == Some(&formula.text) {
            return Ok(());
        }

        let reader = self.readers.len() as u32;
        let text = formula.text.clone();
        self.readers.push(Reader { place, text });
        self.latest.insert(place, reader);

        let inputs = Inputs::of(&formula.text, place, scope);
        for (sheet, range) in inputs.areas {
            let area = self.areas.add(sheet, range) as usize;
            self.readers_of
                .resize_with(self.areas.areas().len(), SmallVec::new);
            self.readers_of[area].push(reader);
        }
        if inputs.is_roving {
            self.roving.push(reader);
        }
        if inputs.is_positional {
            self.positional.push(reader);
        }

        memory::count(BYTES_PER_READER);
        interrupt::check()
    }
}

impl Book {
    /// The formulas in these cells, and all that depend on the cells, in reading order.
    pub(crate) fn reached_by_edits(&mut self, edited: &[Place]) -> Result<Vec<Place>> {
        let dependencies = self.take_dependencies()?;

        let mut search = Search::new(self, &dependencies);
        for &place in edited {
            search.reach(place);
        }

        let reached = search.finish();
        self.dependencies = Some(dependencies);
        reached
    }

    /// The formulas whose results a move may change, which is not yet made.
    pub(crate) fn reached_by_move(&mut self, step: &Move, sheet: usize) -> Result<Vec<Place>> {
        let dependencies = self.take_dependencies()?;

        let mut search = Search::new(self, &dependencies);
        search.reach_readers(&dependencies.positional);
        for (area, &(area_sheet, range)) in (0..).zip(dependencies.areas.areas()) {
            let is_disturbed = match step {
                Move::Shift { shift, .. } => is_resized(range, *shift),
                Move::Block {
                    range: moved,
                    offset,
                    ..
                } => [*moved, offset.target(*moved)]
                    .into_iter()
                    .any(|changed| changed.overlap(range).is_some()),
                _ => matches!(step, Move::DeleteSheet { .. }),
            };
            if area_sheet == sheet && is_disturbed {
                search.reach_area(area);
            }
        }
        search.finish()
    }

    /// Up to date. If it is not put back, it is built anew when it is next needed.
    fn take_dependencies(&mut self) -> Result<Dependencies> {
        let known = self.dependencies.take();

        let mut places = Vec::new();
        for (sheet, tab) in self.tabs.iter_mut().enumerate() {
            let mut cells = tab.sheet.take_new_formulas();
            if known.is_none() {
                cells = tab.sheet.formulas().map(|(cell, _)| cell).collect();
            }
            places.extend(cells.into_iter().map(|cell| Place { sheet, cell }));
        }

        memory::require(places.len() * BYTES_PER_READER)?;
        let mut dependencies = known.unwrap_or_default();
        let scope = self.scope();
        for place in places {
            if let Some(formula) = self.formula_in(place) {
                dependencies.add(place, formula, &scope)?;
            }
        }
        Ok(dependencies)
    }

    /// For when places or names have come to mean something else.
    pub(crate) fn forget_dependencies(&mut self) {
        self.dependencies = None;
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
    dependencies: &'a Dependencies,
    changed: HashSet<Place>,
    /// Those that are changed, but whose readers have not been reached yet.
    waiting: Vec<Place>,
    changed_areas: HashSet<AreaId>,
}

impl<'a> Search<'a> {
    fn new(book: &'a Book, dependencies: &'a Dependencies) -> Self {
        let mut search = Self {
            book,
            dependencies,
            changed: HashSet::default(),
            waiting: Vec::new(),
            changed_areas: HashSet::default(),
        };
        search.reach_readers(&dependencies.roving);
        search
    }

    /// A group's value may show in any of its cells, and an array's in all of its block.
    fn reach(&mut self, place: Place) {
        if self.changed.contains(&place) {
            return;
        }

        let sheet = &self.book.tabs[place.sheet].sheet;
        let block = match self.book.formula_in(place) {
            Some(formula) if formula.role != Role::Single => formula.block(place.cell),
            _ => place.cell.into(),
        };
        let mut cells: Vec<_> = block
            .overlap(sheet.size().range())
            .into_iter()
            .flat_map(Range::cells)
            .collect();
        if sheet.is_merged(place.cell) {
            cells.extend(sheet.group(place.cell).cells);
        }

        for cell in cells {
            let place = Place { cell, ..place };
            if self.changed.insert(place) {
                self.waiting.push(place);
            }
        }
    }

    fn reach_area(&mut self, area: AreaId) {
        if self.changed_areas.insert(area) {
            self.reach_readers(&self.dependencies.readers_of[area as usize]);
        }
    }

    fn reach_readers(&mut self, readers: &[u32]) {
        for &reader in readers {
            let Reader { place, text } = &self.dependencies.readers[reader as usize];
            if self
                .book
                .formula_in(*place)
                .is_some_and(|formula| formula.text == *text)
            {
                self.reach(*place);
            }
        }
    }

    fn finish(mut self) -> Result<Vec<Place>> {
        let mut formulas = Vec::new();

        while let Some(place) = self.waiting.pop() {
            interrupt::check()?;
            if self
                .book
                .formula_in(place)
                .is_some_and(|formula| !formula.role.is_part())
            {
                formulas.push(place);
            }
            for area in self.dependencies.areas.containing(place) {
                self.reach_area(area);
            }
        }

        formulas.sort_unstable();
        Ok(formulas)
    }
}
