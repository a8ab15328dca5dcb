//! Finds the areas that contain a cell. A search takes about the same time however many areas there
//! are.
//!
//! The index uses several grids with squares of different sizes. Each area is filed on a grid whose
//! squares are at least as large as the area, so the area touches at most four squares. To find the
//! areas that contain a cell, a search only looks at that cell's square in each grid.

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use crate::base::{Cell, Range};
use crate::formula::{Place, Reference};

/// If a square has more areas than this, a search copies its list and removes the areas that it has
/// already found.
const CROWDED_SQUARE: usize = 8;

/// Areas are numbered in the order in which they were added.
pub(super) type AreaId = u32;

#[derive(Default)]
pub(super) struct AreaIndex {
    areas: Vec<Reference>,
    ids: HashMap<Reference, AreaId>,
    grids: Vec<Grid>,
    squares: HashMap<(Grid, Place), SmallVec<[AreaId; 2]>>,
}

/// Holds the height and the width of a grid's squares, as powers of two.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Grid {
    row_bits: u8,
    column_bits: u8,
}

impl Grid {
    fn fitting(range: Range) -> Self {
        // Only every second power of two is used, so that a search has fewer grids to look through.
        let bits = |length: usize| length.next_power_of_two().ilog2().next_multiple_of(2) as u8;

        Self {
            row_bits: bits(range.height()),
            column_bits: bits(range.width()),
        }
    }

    fn square(self, cell: Cell) -> Cell {
        Cell::new(cell.row >> self.row_bits, cell.column >> self.column_bits)
    }
}

impl AreaIndex {
    /// Adds an area and returns its id. An area that is already in the index keeps its id.
    pub(super) fn add(&mut self, reference: Reference) -> AreaId {
        let new_id = self.areas.len() as AreaId;
        let id = *self.ids.entry(reference).or_insert(new_id);
        if id != new_id {
            return id;
        }
        self.areas.push(reference);

        let Reference { sheet, range } = reference;
        let grid = Grid::fitting(range);
        if !self.grids.contains(&grid) {
            self.grids.push(grid);
        }
        for cell in Range::spanning(grid.square(range.first), grid.square(range.last)).cells() {
            self.squares
                .entry((grid, Place { sheet, cell }))
                .or_default()
                .push(id);
        }
        id
    }

    /// Returns the areas in the order of their ids.
    pub(super) fn areas(&self) -> &[Reference] {
        &self.areas
    }

    pub(super) fn search(&self) -> AreaSearch<'_> {
        AreaSearch {
            index: self,
            taken: HashSet::default(),
            crowded: HashMap::default(),
        }
    }
}

/// Returns each area only once, however many of the area's cells are looked up.
pub(super) struct AreaSearch<'a> {
    index: &'a AreaIndex,
    taken: HashSet<AreaId>,
    /// Holds the areas of each crowded square that have not been found yet. Without these lists,
    /// each cell in a column of running totals would look through all the totals' areas again.
    crowded: HashMap<(Grid, Place), Vec<AreaId>>,
}

impl<'a> AreaSearch<'a> {
    pub(super) fn index(&self) -> &'a AreaIndex {
        self.index
    }

    pub(super) fn take_containing(&mut self, place: Place) -> SmallVec<[AreaId; 4]> {
        let contains = |id: &AreaId| self.index.areas[*id as usize].range.contains(place.cell);
        let mut found = SmallVec::new();

        for &grid in &self.index.grids {
            let cell = grid.square(place.cell);
            let square = (grid, Place { cell, ..place });

            match self.index.squares.get(&square) {
                None => {}
                Some(ids) if ids.len() <= CROWDED_SQUARE => {
                    found.extend(ids.iter().copied().filter(contains))
                }
                Some(ids) => {
                    let left = self.crowded.entry(square).or_insert_with(|| ids.to_vec());
                    found.extend(left.extract_if(.., |id| contains(id)));
                }
            }
        }

        found.retain(|id| self.taken.insert(*id));
        found
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn cells() -> impl Strategy<Value = Cell> {
        (1..70_u32, 1..20_u32).prop_map(|(row, column)| Cell::new(row, column))
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn it_finds_what_looking_at_every_area_finds(corners in vec((cells(), cells()), 0..40), cell in cells()) {
            let mut index = AreaIndex::default();
            let mut expected = Vec::new();
            for (a, b) in corners {
                let range = Range::spanning(a, b);
                let id = index.add(Reference::new(0, range));
                if range.contains(cell) {
                    expected.push(id);
                }
            }

            let mut search = index.search();
            let place = Place { sheet: 0, cell };
            let found = search.take_containing(place).into_iter().sorted();
            prop_assert!(found.eq(expected.into_iter().sorted().dedup()));
            prop_assert!(search.take_containing(place).is_empty());
        }
    }
}
