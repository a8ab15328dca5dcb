//! The walls engine. For each wall of a grid, it counts the cells that could be reached from there
//! if only that wall were open.

mod digits;
mod drawing;
mod grid;
mod ranking;
mod regions;
#[cfg(test)]
mod tests;
mod way;

use std::sync::Arc;

pub(crate) use drawing::{Drawing, Layout};
pub(crate) use grid::{Flips, Grid, Notation, Spelling};
pub(crate) use ranking::{Measure, Ranked};
pub(crate) use regions::Region;
use regions::Regions;

use crate::base::{Cell, Range, Result, progress};

/// A grid whose open regions have been labelled.
pub(crate) struct Walls {
    grid: Arc<Grid>,
    regions: Regions,
}

/// Says what stands at one cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tile {
    Wall { count: u32 },
    Open { region: Region, size: u32 },
}

/// Holds the regions above, below, left and right of a cell. A wall or the outside is `None`.
#[derive(Clone, Copy)]
pub(crate) struct Sides(pub(crate) [Option<Region>; 4]);

impl Sides {
    /// Returns each region once, however many sides it is on.
    pub(crate) fn distinct(&self) -> impl Iterator<Item = Region> + Clone {
        let Self(sides) = self;

        (0..sides.len())
            .filter(|&index| !sides[..index].contains(&sides[index]))
            .filter_map(|index| sides[index])
    }
}

impl Walls {
    pub(crate) fn new(grid: Arc<Grid>) -> Result<Self> {
        let regions = Regions::label(&grid)?;
        Ok(Self { grid, regions })
    }

    pub(crate) fn grid(&self) -> &Grid {
        &self.grid
    }

    pub(crate) fn region_count(&self) -> usize {
        self.regions.sizes.len()
    }

    pub(crate) fn size(&self, region: Region) -> u32 {
        self.regions.sizes[region as usize]
    }

    pub(crate) fn tile(&self, cell: Cell) -> Tile {
        match self.region(cell) {
            Some(region) => Tile::Open {
                region,
                size: self.size(region),
            },
            None => Tile::Wall {
                count: self.count(self.sides(cell)),
            },
        }
    }

    /// Returns `None` for a wall, and for a cell outside the grid.
    pub(crate) fn region(&self, cell: Cell) -> Option<Region> {
        if !self.grid.range().contains(cell) || self.grid.is_wall(cell) {
            return None;
        }

        let row = cell.row as usize - 1;
        let column = cell.column as usize - 1;
        Some(self.regions.at(&self.grid, row, column))
    }

    pub(crate) fn sides(&self, cell: Cell) -> Sides {
        Sides(cell.neighbours().map(|neighbour| self.region(neighbour)))
    }

    /// Returns the count of a wall with these sides. That is 1 for the wall itself, plus the size
    /// of each distinct region.
    pub(crate) fn count(&self, sides: Sides) -> u32 {
        let sizes = sides.distinct().map(|region| self.size(region));
        1 + sizes.sum::<u32>()
    }

    /// Visits the walls of an area in reading order.
    pub(crate) fn for_each_wall(
        &self,
        area: Range,
        mut visit: impl FnMut(Cell, Sides),
    ) -> Result<()> {
        // Each cell's region is looked up once, instead of once for every neighbour.
        let regions_in = |row: u32| -> Vec<Option<Region>> {
            let columns = area.first.column - 1..area.last.column + 2;
            columns
                .map(|column| self.region(Cell::new(row, column)))
                .collect()
        };

        let mut above = regions_in(area.first.row - 1);
        let mut here = regions_in(area.first.row);
        for (done, row) in area.rows().enumerate() {
            progress::report(done, area.height())?;
            let below = regions_in(row + 1);

            for (index, cell) in (1..).zip(area.cells_in_row(row)) {
                if here[index].is_none() {
                    let sides = [above[index], below[index], here[index - 1], here[index + 1]];
                    visit(cell, Sides(sides));
                }
            }

            above = here;
            here = below;
        }
        Ok(())
    }
}
