//! Groups as plain data, in an order that does not depend on how they came to be.

use foldhash::{HashMap, HashSet};

use super::{Cell, NodeId, Range, Sheet, Unlogged, Value};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Group {
    /// In reading order, and never empty.
    pub(crate) cells: Vec<Cell>,
    pub(crate) value: Option<Value>,
}

impl Sheet {
    /// Each group that is merged or has a value, in the reading order of their first cells.
    pub(crate) fn groups(&self) -> impl Iterator<Item = Group> {
        let mut seen = HashSet::default();
        let roots = self
            .slots
            .nodes()
            .map(|node| self.root(node))
            .filter(|&root| self.node(root).is_used());
        roots
            .filter(move |&root| self.node(root).links.members == 1 || seen.insert(root))
            .map(|root| self.group_of(root))
    }

    pub(crate) fn group(&self, cell: Cell) -> Group {
        match self.group_id(cell) {
            Some(root) => self.group_of(root.get()),
            None => Group {
                cells: vec![cell],
                value: self.value(cell),
            },
        }
    }

    /// How many groups are merged.
    pub(crate) fn merge_count(&self) -> usize {
        (0..)
            .zip(&self.nodes)
            .filter(|(id, node)| node.links.parent == *id && node.links.members > 1)
            .count()
    }

    /// Joins cells and gives them a value while the sheet is being built.
    pub(crate) fn put_group(
        &mut self,
        cells: impl IntoIterator<Item = Cell>,
        value: Option<Value>,
    ) {
        let mut cells = cells.into_iter();
        let Some(first) = cells.next() else { return };
        for cell in cells {
            self.merge(first, cell, &mut Unlogged);
        }
        if let Some(value) = value {
            let node = self.touch(first);
            self.put(node, value);
        }
    }

    fn group_of(&self, root: NodeId) -> Group {
        let mut cells: Vec<_> = self
            .members(root)
            .map(|member| self.node(member).cell)
            .collect();
        cells.sort_unstable();
        Group {
            cells,
            value: self.value_of(root),
        }
    }
}

impl Group {
    pub(crate) fn is_merged(&self) -> bool {
        self.cells.len() > 1
    }

    pub(crate) fn text(&self) -> Option<&str> {
        self.value.as_ref().map(|value| &*value.text)
    }

    /// The group cut into rectangles: the runs of each row, stacked where they have the same columns.
    pub(crate) fn rectangles(&self) -> Vec<Range> {
        if let [cell] = self.cells[..] {
            return vec![cell.into()];
        }
        let mut rectangles: Vec<Range> = Vec::new();
        let mut latest_by_columns = HashMap::default();
        for run in self
            .cells
            .chunk_by(|a, b| a.row == b.row && a.column + 1 == b.column)
        {
            let (first, last) = (run[0], run[run.len() - 1]);
            let latest = latest_by_columns
                .entry((first.column, last.column))
                .or_insert(usize::MAX);
            match rectangles.get_mut(*latest) {
                Some(above) if above.last.row + 1 == first.row => above.last = last,
                _ => {
                    *latest = rectangles.len();
                    rectangles.push(Range { first, last });
                }
            }
        }
        rectangles
    }
}
