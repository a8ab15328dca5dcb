//! Groups as plain data, in an order that does not depend on how they came to be.

use foldhash::HashMap;
use itertools::Itertools;

use super::Sheet;
use crate::base::{Cell, Range};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Group {
    /// In reading order, and never empty.
    pub(crate) cells: Vec<Cell>,
}

impl Sheet {
    /// Each group that is merged or has a value, in the reading order of their first cells.
    pub(crate) fn groups(&self) -> impl Iterator<Item = Group> {
        let firsts = self.contents.cells().merge(self.forest.first_cells());
        firsts.dedup().map(|first| self.group(first))
    }

    /// In the reading order of their first cells.
    pub(crate) fn merged_groups(&self) -> impl Iterator<Item = Group> {
        self.forest.first_cells().map(|first| self.group(first))
    }

    /// How many groups are merged.
    pub(crate) fn merge_count(&self) -> usize {
        self.forest.first_cells().count()
    }

    pub(crate) fn group(&self, cell: Cell) -> Group {
        let mut cells = self.forest.members(cell);
        cells.sort_unstable();
        Group { cells }
    }
}

impl Group {
    pub(crate) fn first(&self) -> Cell {
        self.cells[0]
    }

    /// The group cut into rectangles: each row's runs, stacked where they have the same columns.
    pub(crate) fn rectangles(&self) -> Vec<Range> {
        if let [only] = self.cells[..] {
            return vec![only.into()];
        }

        let mut rectangles: Vec<Range> = Vec::new();
        let mut latest_with_columns: HashMap<_, usize> = HashMap::default();
        for run in self.runs() {
            if let Some(&latest) = latest_with_columns.get(&run.columns())
                && rectangles[latest].last.row + 1 == run.first.row
            {
                rectangles[latest].last = run.last;
            } else {
                latest_with_columns.insert(run.columns(), rectangles.len());
                rectangles.push(run);
            }
        }
        rectangles
    }

    /// The stretches of members that lie side by side.
    fn runs(&self) -> impl Iterator<Item = Range> {
        self.cells
            .chunk_by(|left, right| left.right() == *right)
            .map(|run| Range::spanning(run[0], run[run.len() - 1]))
    }
}
