//! The walls engine: how many cells each wall of a grid would reach if it alone were open.

mod digits;
mod grid;
mod regions;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub(crate) use grid::{Grid, Notation};
pub(crate) use regions::Region;
use regions::Regions;

use crate::base::{Result, progress};

/// A grid with its open regions labelled. Rows and columns count from 0.
pub(crate) struct Walls<'a> {
    grid: &'a Grid,
    regions: Regions,
}

/// What stands at one cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tile {
    Wall { count: u32 },
    Open { region: Region, size: u32 },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Wall {
    pub(crate) row: usize,
    pub(crate) column: usize,
    pub(crate) count: u32,
}

/// A better wall compares as less: a larger count, then reading order.
impl Ord for Wall {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        let ours = (Reverse(self.count), self.row, self.column);
        let theirs = (Reverse(other.count), other.row, other.column);
        ours.cmp(&theirs)
    }
}

impl PartialOrd for Wall {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<'a> Walls<'a> {
    pub(crate) fn new(grid: &'a Grid) -> Result<Self> {
        let regions = Regions::label(grid)?;
        Ok(Self { grid, regions })
    }

    pub(crate) fn grid(&self) -> &'a Grid {
        self.grid
    }

    /// The size of each region, by its number.
    pub(crate) fn region_sizes(&self) -> &[u32] {
        &self.regions.sizes
    }

    pub(crate) fn tile(&self, row: usize, column: usize) -> Tile {
        match self.region(row, column) {
            Some(region) => Tile::Open {
                region,
                size: self.region_sizes()[region as usize],
            },
            None => Tile::Wall {
                count: self.count(row, column),
            },
        }
    }

    /// Up to `most` walls, the best first.
    pub(crate) fn best(&self, most: usize) -> Result<Vec<Wall>> {
        // The worst of the walls kept so far is on top.
        let mut kept = BinaryHeap::new();

        for row in 0..self.grid.rows() {
            progress::report(row, self.grid.rows())?;

            for column in 0..self.grid.columns() {
                let Tile::Wall { count } = self.tile(row, column) else {
                    continue;
                };

                let wall = Wall { row, column, count };
                if kept.len() < most {
                    kept.push(wall);
                } else if let Some(mut worst) = kept.peek_mut()
                    && wall < *worst
                {
                    *worst = wall;
                }
            }
        }

        Ok(kept.into_sorted_vec())
    }

    /// The wall itself, and each distinct region that touches it.
    fn count(&self, row: usize, column: usize) -> u32 {
        let sides = [
            self.region(row.wrapping_sub(1), column),
            self.region(row + 1, column),
            self.region(row, column.wrapping_sub(1)),
            self.region(row, column + 1),
        ];

        let mut count = 1;
        for (index, side) in sides.iter().enumerate() {
            if let Some(region) = side
                && !sides[..index].contains(side)
            {
                count += self.region_sizes()[*region as usize];
            }
        }
        count
    }

    /// `None` for a wall, and outside the grid.
    fn region(&self, row: usize, column: usize) -> Option<Region> {
        let is_inside = row < self.grid.rows() && column < self.grid.columns();
        if !is_inside || self.grid.is_wall(row, column) {
            return None;
        }

        Some(self.regions.at(self.grid, row, column))
    }
}
