//! Lists a sheet's groups as plain data. Their order does not depend on the order in which they
//! were merged.

use foldhash::HashMap;
use foldhash::HashSet;
use itertools::Itertools;

use super::{Content, Sheet};
use crate::base::{Cell, Range};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Group {
    /// The cells are in reading order, and there is at least one.
    pub(crate) cells: Vec<Cell>,
}

impl Sheet {
    /// Returns the first cell of each group in use that has a cell in the range.
    pub(crate) fn groups_with_a_cell_in(&self, range: Range) -> impl Iterator<Item = Cell> {
        self.one_of_each_group(self.used_cells_in(range))
            .map(|cell| self.first(cell))
    }

    /// Leaves out each cell that is in the same group as an earlier one of these cells.
    pub(crate) fn one_of_each_group(
        &self,
        cells: impl IntoIterator<Item = Cell>,
    ) -> impl Iterator<Item = Cell> {
        let mut seen = HashSet::default();

        cells
            .into_iter()
            .filter(move |&cell| match self.group_id(cell) {
                Some(group) => seen.insert(group),
                None => true,
            })
    }

    /// Returns each group that is merged or has a value, in the reading order of their first cells.
    /// The empty text counts as a value here.
    pub(crate) fn groups(&self) -> impl Iterator<Item = Group> {
        self.groups_in_use().filter(|group| {
            let first = group.first();
            group.cells.len() > 1 || self.value_in(first).is_some() || self.has_empty_text(first)
        })
    }

    pub(crate) fn has_empty_text(&self, cell: Cell) -> bool {
        self.contents.get(cell).is_some_and(Content::is_empty_text)
    }

    /// Works like [`Self::groups`], but includes the stale formulas that never had a result.
    pub(crate) fn output_groups(&self) -> impl Iterator<Item = Group> {
        let groups = self.groups_in_use();
        groups.filter(|group| group.cells.len() > 1 || self.output_value(group.first()).is_some())
    }

    /// Works like [`Self::groups`], but includes the single cells whose formulas show nothing.
    pub(crate) fn groups_in_use(&self) -> impl Iterator<Item = Group> {
        let firsts = self.contents.cells().merge(self.forest.first_cells());
        firsts.dedup().map(|first| self.group(first))
    }

    /// Returns the merged groups, in the reading order of their first cells.
    pub(crate) fn merged_groups(&self) -> impl Iterator<Item = Group> {
        self.forest.first_cells().map(|first| self.group(first))
    }

    /// Counts the merged groups.
    pub(crate) fn merge_count(&self) -> usize {
        self.forest.first_cells().count()
    }

    /// Returns what a saved workbook has in this cell. A cell that starts one of its group's
    /// rectangles has the group's content, and the other cells have nothing.
    pub(crate) fn saved_content(&self, cell: Cell) -> Option<&Content> {
        let first = self.first(cell);
        let content = self.contents.get(first)?;

        if cell == first || self.starts_rectangle(cell) {
            Some(content)
        } else {
            None
        }
    }

    /// Returns whether one of [`Group::rectangles`] starts at this cell. It only needs to look at
    /// two rows.
    fn starts_rectangle(&self, cell: Cell) -> bool {
        let first = self.first(cell);
        let is_member = |other| self.size.contains(other) && self.first(other) == first;
        if is_member(cell.left()) {
            return false;
        }

        // The run continues the rectangle above if the row above has exactly the same run.
        let mut end = cell;
        while is_member(end) && is_member(end.above()) {
            end = end.right();
        }
        is_member(cell.left().above()) || is_member(end) || is_member(end.above())
    }

    /// Returns the cell's parent in the union-find. A root is its own parent.
    pub(crate) fn parent(&self, cell: Cell) -> Cell {
        self.forest.parent(cell)
    }

    /// Counts the cell and all cells below it in the union-find.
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

    /// Cuts the group into rectangles. Each row is cut into runs, and runs with the same columns
    /// are stacked.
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

    /// Returns the runs of members that lie side by side in a row.
    fn runs(&self) -> impl Iterator<Item = Range> {
        self.cells
            .chunk_by(|left, right| left.right() == *right)
            .map(|run| Range::spanning(run[0], run[run.len() - 1]))
    }
}
