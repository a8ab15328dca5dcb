//! Groups as plain data, in an order that does not depend on how they came to be.

use foldhash::HashMap;
use itertools::Itertools;

use super::{Content, Sheet};
use crate::base::{Cell, Range};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Group {
    /// In reading order, and never empty.
    pub(crate) cells: Vec<Cell>,
}

impl Sheet {
    /// Each group that is merged or has a value, in the reading order of their first cells.
    pub(crate) fn groups(&self) -> impl Iterator<Item = Group> {
        let groups = self.groups_in_use();
        groups.filter(|group| group.cells.len() > 1 || self.value_in(group.first()).is_some())
    }

    /// Those, and the single cells whose formulas show nothing.
    pub(crate) fn groups_in_use(&self) -> impl Iterator<Item = Group> {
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

    /// What a saved workbook has in this very cell: its group's content if the cell starts one of
    /// the group's rectangles, and otherwise nothing.
    pub(crate) fn saved_content(&self, cell: Cell) -> Option<&Content> {
        let first = self.first(cell);
        let content = self.contents.get(first)?;

        if cell == first || self.starts_rectangle(cell) {
            Some(content)
        } else {
            None
        }
    }

    /// Agrees with [`Group::rectangles`], but only looks at two rows.
    fn starts_rectangle(&self, cell: Cell) -> bool {
        let first = self.first(cell);
        let is_member = |other| self.size.contains(other) && self.first(other) == first;
        if is_member(cell.left()) {
            return false;
        }

        // It goes on with the rectangle above if that row has the very same run.
        let mut end = cell;
        while is_member(end) && is_member(end.above()) {
            end = end.right();
        }
        is_member(cell.left().above()) || is_member(end) || is_member(end.above())
    }

    /// In the union-find. A root is its own parent.
    pub(crate) fn parent(&self, cell: Cell) -> Cell {
        self.forest.parent(cell)
    }

    /// The cell, and all that hang under it.
    pub(crate) fn subtree_size(&self, cell: Cell) -> usize {
        self.forest.subtree_size(cell)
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
