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

use crate::base::Result;
use crate::base::progress;

/// A grid with its open regions labelled. Rows and columns count from 0.
pub(crate) struct Walls<'a> {
    grid: &'a Grid,
    regions: Regions,
}

/// What stands at one cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spot {
    Wall { count: u32 },
    Open { region: Region, size: u32 },
}

/// A wall and its count. A better wall compares as less: a larger count, then reading order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ranked {
    pub(crate) count: Reverse<u32>,
    pub(crate) row: usize,
    pub(crate) column: usize,
}

impl<'a> Walls<'a> {
    pub(crate) fn new(grid: &'a Grid) -> Result<Self> {
        Ok(Self {
            grid,
            regions: Regions::label(grid)?,
        })
    }

    pub(crate) fn grid(&self) -> &'a Grid {
        self.grid
    }

    /// The size of each region, by its number.
    pub(crate) fn region_sizes(&self) -> &[u32] {
        &self.regions.sizes
    }

    pub(crate) fn spot(&self, row: usize, column: usize) -> Spot {
        let size = |region: Region| self.regions.sizes[region as usize];
        if let Some(region) = self.region(row, column) {
            return Spot::Open {
                region,
                size: size(region),
            };
        }
        let around = [
            (row.wrapping_sub(1), column),
            (row + 1, column),
            (row, column.wrapping_sub(1)),
            (row, column + 1),
        ]
        .map(|(row, column)| self.region(row, column));
        let distinct = (0..4)
            .filter(|&side| !around[..side].contains(&around[side]))
            .filter_map(|side| around[side]);
        Spot::Wall {
            count: 1 + distinct.map(size).sum::<u32>(),
        }
    }

    /// Up to `most` walls, the best first.
    pub(crate) fn best(&self, most: usize) -> Result<Vec<Ranked>> {
        let mut kept = BinaryHeap::new();
        for row in 0..self.grid.rows() {
            progress::report(row, self.grid.rows())?;
            for column in 0..self.grid.columns() {
                let Spot::Wall { count } = self.spot(row, column) else {
                    continue;
                };
                let wall = Ranked {
                    count: Reverse(count),
                    row,
                    column,
                };
                if kept.len() < most {
                    kept.push(wall);
                } else if let Some(mut worst) = kept.peek_mut().filter(|worst| wall < **worst) {
                    *worst = wall;
                }
            }
        }
        Ok(kept.into_sorted_vec())
    }

    fn region(&self, row: usize, column: usize) -> Option<Region> {
        let is_open = row < self.grid.rows()
            && column < self.grid.columns()
            && !self.grid.is_wall(row, column);
        is_open.then(|| self.regions.at(self.grid, row, column))
    }
}
