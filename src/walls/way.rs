//! Finds the path between two cells that breaks the fewest walls, with Dijkstra's method.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Grid;
use crate::base::{Cell, Result, interrupt, memory};

/// The fields are in the order in which paths are compared.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    walls: u32,
    steps: u32,
}

/// Marks a cell that the search has not reached. Every other cell holds the side on which the goal
/// lies.
const UNREACHED: u8 = u8::MAX;

impl Grid {
    /// Returns the path that breaks the fewest walls, and the shortest such path if there are
    /// several. It includes `start` and `goal`.
    pub(crate) fn way(&self, start: Cell, goal: Cell) -> Result<Vec<Cell>> {
        let sides = self.search(goal, start)?;

        let mut way = vec![start];
        let mut cell = start;
        while cell != goal {
            cell = cell.neighbours()[usize::from(sides[self.index(cell)])];
            way.push(cell);
        }
        Ok(way)
    }

    /// Spreads out from `goal` until it reaches `start`.
    fn search(&self, goal: Cell, start: Cell) -> Result<Vec<u8>> {
        let whole = self.range();
        memory::require(whole.cell_count())?;

        let mut sides = vec![UNREACHED; whole.cell_count()];
        let mut frontier = BinaryHeap::from([Reverse((Cost::default(), goal))]);
        sides[self.index(goal)] = 0;

        while let Some(Reverse((cost, cell))) = frontier.pop()
            && cell != start
        {
            interrupt::check()?;

            for (side, next) in (0..).zip(cell.neighbours()) {
                // A cell costs the same from every side, so the first path that reaches it is the
                // best.
                if !whole.contains(next) || sides[self.index(next)] != UNREACHED {
                    continue;
                }

                let onward = Cost {
                    walls: cost.walls + u32::from(self.is_wall(next)),
                    steps: cost.steps + 1,
                };
                sides[self.index(next)] = opposite(side);
                frontier.push(Reverse((onward, next)));
            }
        }
        Ok(sides)
    }

    fn index(&self, cell: Cell) -> usize {
        (cell.row as usize - 1) * self.columns() + (cell.column as usize - 1)
    }
}

/// The neighbours come in opposite pairs: above and below, then left and right.
fn opposite(side: u8) -> u8 {
    side ^ 1
}
