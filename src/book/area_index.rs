//! Finds the areas that contain a cell, in about the same time however many there are.
//!
//! An area is filed on a grid whose squares are at least as large as it is, so it touches at most
//! four of them. A cell lies in one square of each grid, and there are only a few grids in use.

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::base::{Cell, Range};
use crate::formula::Place;

/// Its position among those that have been added.
pub(super) type AreaId = u32;

#[derive(Default)]
pub(super) struct AreaIndex {
    areas: Vec<(usize, Range)>,
    ids: HashMap<(usize, Range), AreaId>,
    grids: Vec<Grid>,
    squares: HashMap<(Grid, Place), SmallVec<[AreaId; 2]>>,
}

/// The height and the width of its squares, as powers of two.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Grid {
    row_bits: u8,
    column_bits: u8,
}

impl Grid {
    fn fitting(range: Range) -> Self {
        // Only every other power is used, which makes for fewer grids to look through.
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
    /// An area that is there already keeps its id.
    pub(super) fn add(&mut self, sheet: usize, range: Range) -> AreaId {
        let new_id = self.areas.len() as AreaId;
        let id = *self.ids.entry((sheet, range)).or_insert(new_id);
        if id != new_id {
            return id;
        }
        self.areas.push((sheet, range));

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

    /// Each with its sheet, by their ids.
    pub(super) fn areas(&self) -> &[(usize, Range)] {
        &self.areas
    }

    pub(super) fn containing(&self, place: Place) -> impl Iterator<Item = AreaId> {
        let near = self.grids.iter().filter_map(move |&grid| {
            let cell = grid.square(place.cell);
            self.squares.get(&(grid, Place { cell, ..place }))
        });

        near.flatten().copied().filter(move |&id| {
            let (_, range) = self.areas[id as usize];
            range.contains(place.cell)
        })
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
                let id = index.add(0, range);
                if range.contains(cell) {
                    expected.push(id);
                }
            }

            let found = index.containing(Place { sheet: 0, cell }).sorted();
            prop_assert!(found.eq(expected.into_iter().sorted().dedup()));
        }
    }
}
