//! The union-find that joins cells into groups.
//!
//! The smaller tree always goes under the larger one, and paths are never compressed. So reading
//! never changes the forest, and every union can be undone exactly. A ring of links runs through
//! the members of each group, which lets UNMERGE visit only those members.

use std::iter;

use super::cell_map::CellMap;
use crate::base::{Cell, Range, Renumbering};

#[derive(Clone)]
pub(super) struct Forest {
    /// Only merged cells have links.
    links: CellMap<Links>,
}

/// A merged cell's place in its group.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Links {
    /// A root is its own parent.
    parent: Cell,
    next_member: Cell,
    /// Counts the cells in the tree under this cell. `first` is the first of those cells in reading
    /// order.
    pub(super) size: u32,
    pub(super) first: Cell,
}

impl Links {
    fn alone(cell: Cell) -> Self {
        Self {
            parent: cell,
            next_member: cell,
            size: 1,
            first: cell,
        }
    }
}

impl Forest {
    pub(super) const BYTES_PER_CELL: usize = CellMap::<Links>::ENTRY_BYTES;

    pub(super) fn new() -> Self {
        Self {
            links: CellMap::new(),
        }
    }

    pub(super) fn is_merged(&self, cell: Cell) -> bool {
        self.links.get(cell).is_some()
    }

    pub(super) fn root(&self, cell: Cell) -> Cell {
        self.find(cell).parent
    }

    /// Returns the first cell of this cell's group, in reading order.
    pub(super) fn first(&self, cell: Cell) -> Cell {
        self.find(cell).first
    }

    pub(super) fn size(&self, cell: Cell) -> usize {
        self.find(cell).size as usize
    }

    pub(super) fn parent(&self, cell: Cell) -> Cell {
        self.links.get(cell).map_or(cell, |links| links.parent)
    }

    pub(super) fn subtree_size(&self, cell: Cell) -> usize {
        self.links.get(cell).map_or(1, |links| links.size as usize)
    }

    /// Returns the links of the cell's root.
    pub(super) fn find(&self, mut cell: Cell) -> Links {
        while let Some(links) = self.links.get(cell) {
            if links.parent == cell {
                return *links;
            }
            cell = links.parent;
        }
        Links::alone(cell)
    }

    /// Takes the links of two different roots. Returns the new links that join their trees.
    pub(super) fn union(a: Links, b: Links) -> [(Cell, Links); 2] {
        let mut larger = a;
        let mut smaller = b;
        if larger.size < smaller.size {
            std::mem::swap(&mut larger, &mut smaller);
        }

        // Swapping the successors of the two roots turns their two rings into one.
        let root = Links {
            parent: larger.parent,
            next_member: smaller.next_member,
            size: larger.size + smaller.size,
            first: larger.first.min(smaller.first),
        };
        let child = Links {
            parent: larger.parent,
            next_member: larger.next_member,
            ..smaller
        };
        [(larger.parent, root), (smaller.parent, child)]
    }

    /// Returns the next cell in the ring of the cell's group.
    pub(super) fn next_member(&self, cell: Cell) -> Cell {
        self.links.get(cell).map_or(cell, |links| links.next_member)
    }

    /// Returns the members of the cell's group, in no particular order.
    pub(super) fn members(&self, start: Cell) -> Vec<Cell> {
        let ring = iter::successors(Some(start), |&member| Some(self.next_member(member)));
        ring.take(self.size(start)).collect()
    }

    /// Replaces or removes a cell's links, and returns the old links.
    pub(super) fn relink(&mut self, cell: Cell, links: Option<Links>) -> Option<Links> {
        self.links.replace(cell, links)
    }

    /// Moves all links. No merged cell may be deleted.
    pub(super) fn renumber(&mut self, renumbering: &Renumbering) {
        self.links.renumber(renumbering, |links| {
            for cell in [&mut links.parent, &mut links.next_member, &mut links.first] {
                *cell = renumbering.map(*cell).unwrap_or(*cell);
            }
        });
    }

    /// Returns the merged cells in reading order.
    pub(super) fn merged_cells(&self) -> impl Iterator<Item = Cell> {
        self.links.cells()
    }

    pub(super) fn merged_cells_in(&self, range: Range) -> impl Iterator<Item = Cell> {
        self.links.cells_in(range)
    }

    /// Returns the first cell of each merged group, in reading order.
    pub(super) fn first_cells(&self) -> impl Iterator<Item = Cell> {
        self.merged_cells().filter(|&cell| self.first(cell) == cell)
    }

    pub(super) fn merged_cell_count(&self) -> usize {
        self.links.len()
    }

    pub(super) fn far_corner(&self) -> Option<Cell> {
        self.links.far_corner(|_| true)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.links.heap_bytes()
    }
}
