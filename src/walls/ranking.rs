//! Finds the best walls and the largest regions.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use super::{Region, Sides, Walls};
use crate::base::{Cell, Result, progress};

/// Says how walls are ranked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    Count,
    /// The wall's count minus the largest region that it touches. Those are the cells that breaking
    /// the wall adds to that region.
    Gain,
}

/// A wall with its measure, or a region's first cell with its size.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Ranked {
    pub(crate) cell: Cell,
    pub(crate) score: u32,
}

/// A better entry compares as less. A larger score is better, and ties go in reading order.
impl Ord for Ranked {
    fn cmp(&self, other: &Self) -> Ordering {
        (Reverse(self.score), self.cell).cmp(&(Reverse(other.score), other.cell))
    }
}

impl PartialOrd for Ranked {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Keeps the best few of the entries that it is offered.
struct TopK {
    /// The worst kept entry is on top.
    kept: BinaryHeap<Ranked>,
    limit: usize,
}

impl TopK {
    fn new(limit: usize) -> Self {
        Self {
            kept: BinaryHeap::new(),
            limit,
        }
    }

    fn offer(&mut self, candidate: Ranked) {
        if self.kept.len() < self.limit {
            self.kept.push(candidate);
        } else if let Some(mut worst) = self.kept.peek_mut()
            && candidate < *worst
        {
            *worst = candidate;
        }
    }
}

impl Walls {
    /// Returns up to `most` walls, with the best first.
    pub(crate) fn best(&self, most: usize, measure: Measure) -> Result<Vec<Ranked>> {
        let mut top = TopK::new(most);

        self.for_each_wall(self.grid.range(), |cell, sides| {
            let score = self.measure(sides, measure);
            top.offer(Ranked { cell, score });
        })?;
        Ok(top.kept.into_sorted_vec())
    }

    pub(crate) fn measure(&self, sides: Sides, measure: Measure) -> u32 {
        match measure {
            Measure::Count => self.count(sides),
            Measure::Gain => {
                let largest = sides.distinct().map(|region| self.size(region)).max();
                self.count(sides) - largest.unwrap_or(0)
            }
        }
    }

    /// Returns up to `most` regions, with the largest first.
    pub(crate) fn largest_regions(&self, most: usize) -> Result<Vec<Ranked>> {
        let mut top = TopK::new(most);
        let whole = self.grid.range();

        // Regions are numbered in the order in which this loop meets them.
        let mut next_region: Region = 0;
        for row in whole.rows() {
            progress::report(row as usize, whole.height())?;
            let runs = self.regions.of_runs_in_row(&self.grid, row as usize - 1);
            if !runs.contains(&next_region) {
                continue;
            }

            for cell in whole.cells_in_row(row) {
                if self.region(cell) == Some(next_region) {
                    let score = self.size(next_region);
                    top.offer(Ranked { cell, score });
                    next_region += 1;
                }
            }
        }
        Ok(top.kept.into_sorted_vec())
    }
}
