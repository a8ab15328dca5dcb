//! Says which rows and columns a folded picture shows. One narrow gap stands for each run of the
//! others.
//!
//! The layout and the canvas work with places, which count the shown lines and the gaps from 1.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::layout::NARROWEST_COLUMN;
use crate::base::{Axis, Cell, Range};
use crate::render::Screen;
use crate::sheet::Sheet;

#[derive(Clone)]
pub(super) struct Fold {
    rows: Vec<Run>,
    columns: Vec<Run>,
}

/// The rows or columns of the sheet that one place stands for. A run of several is a gap.
type Run = RangeInclusive<u32>;

impl Fold {
    /// Shows the rows and columns of `range` that have a value or a merge. The fold ends early where
    /// the screen surely has no more room.
    pub(super) fn of_used_lines(sheet: &Sheet, range: Range, screen: Screen) -> Self {
        let is_used = |&column: &u32| {
            let top = Cell::new(range.first.row, column);
            let bottom = Cell::new(range.last.row, column);
            let mut used = sheet.used_cells_in(Range::spanning(top, bottom));
            used.next().is_some()
        };
        let most_columns = screen.width / NARROWEST_COLUMN + 1;
        let columns = runs(
            range.columns(),
            range.columns().filter(is_used),
            most_columns,
        );

        let rows = sheet.used_cells_in(range).map(|cell| cell.row).dedup();
        Self {
            rows: runs(range.rows(), rows, screen.height + 1),
            columns,
        }
    }

    /// Shows the rows and columns of these cells. There must be at least one cell.
    pub(super) fn of_cells(cells: &[Cell]) -> Self {
        let runs_on = |axis: Axis| {
            let lines = cells.iter().map(|&cell| axis.of(cell));
            let lines: Vec<u32> = lines.sorted().dedup().collect();
            let all = lines[0]..=lines[lines.len() - 1];
            runs(all, lines.into_iter(), usize::MAX)
        };

        Self {
            rows: runs_on(Axis::Row),
            columns: runs_on(Axis::Column),
        }
    }

    pub(super) fn places(&self) -> Range {
        Range::up_to(Cell::new(self.rows.len() as u32, self.columns.len() as u32))
    }

    pub(super) fn has_gaps(&self) -> bool {
        self.rows.iter().chain(&self.columns).any(is_gap)
    }

    /// Returns whether a row or a column of places is a gap.
    pub(super) fn is_gap(&self, axis: Axis, place: u32) -> bool {
        is_gap(&self.runs_on(axis)[place as usize - 1])
    }

    /// Returns the cells that a place stands for.
    pub(super) fn cells_at(&self, place: Cell) -> Range {
        let rows = &self.rows[place.row as usize - 1];
        let columns = &self.columns[place.column as usize - 1];

        Range::spanning(
            Cell::new(*rows.start(), *columns.start()),
            Cell::new(*rows.end(), *columns.end()),
        )
    }

    /// Returns `None` for a cell that is in a gap, or beyond the fold.
    pub(super) fn place_of(&self, cell: Cell) -> Option<Cell> {
        let place_on = |axis: Axis| {
            let line = axis.of(cell);
            let position = self
                .runs_on(axis)
                .iter()
                .position(|run| *run == (line..=line))?;
            Some(position as u32 + 1)
        };
        Some(Cell::new(place_on(Axis::Row)?, place_on(Axis::Column)?))
    }

    fn runs_on(&self, axis: Axis) -> &[Run] {
        match axis {
            Axis::Row => &self.rows,
            Axis::Column => &self.columns,
        }
    }
}

fn is_gap(run: &Run) -> bool {
    run.start() < run.end()
}

/// Cuts `all` into the shown lines and the runs between them, and stops after `most` runs. A single
/// line between two shown ones is shown too, because a gap would save nothing.
fn runs(all: Run, shown: impl Iterator<Item = u32>, most: usize) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut next = *all.start();

    for line in shown {
        if runs.len() >= most {
            return runs;
        }
        if next < line {
            runs.push(next..=line - 1);
        }
        runs.push(line..=line);
        next = line + 1;
    }

    if next <= *all.end() {
        runs.push(next..=*all.end());
    }
    runs
}
