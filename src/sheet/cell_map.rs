//! A sparse map from cells to values of any type. Its memory grows with the cells in use, not with
//! the sheet's size.

use std::{iter, mem};

use super::sparse_list::SparseList;
use crate::base::{Cell, Range, Renumbering, memory};

/// A page is a piece of one column. Tables are usually tall, so such pages fill up well.
const PAGE_ROWS: usize = 16;

type Page<T> = [Option<T>; PAGE_ROWS];

/// Holds the pages of a column that have ever had an entry, counted from the top.
type Column<T> = SparseList<Box<Page<T>>>;

#[derive(Clone)]
pub(super) struct CellMap<T> {
    columns: Vec<Column<T>>,
    len: usize,
}

/// Says where a cell is kept. All its numbers count from 0.
#[derive(Clone, Copy)]
struct Slot {
    column: usize,
    page: usize,
    offset: usize,
}

impl Slot {
    fn of(cell: Cell) -> Self {
        let row = cell.row as usize - 1;

        Self {
            column: cell.column as usize - 1,
            page: row / PAGE_ROWS,
            offset: row % PAGE_ROWS,
        }
    }

    fn cell(self) -> Cell {
        let row = self.page * PAGE_ROWS + self.offset;
        Cell::new(row as u32 + 1, self.column as u32 + 1)
    }
}

impl<T> CellMap<T> {
    /// The memory that one entry takes in a full page.
    pub(super) const ENTRY_BYTES: usize = size_of::<Option<T>>();

    pub(super) fn new() -> Self {
        Self {
            columns: Vec::new(),
            len: 0,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn get(&self, cell: Cell) -> Option<&T> {
        let slot = Slot::of(cell);
        self.page(slot.column, slot.page)?[slot.offset].as_ref()
    }

    pub(super) fn get_mut(&mut self, cell: Cell) -> Option<&mut T> {
        self.entry(cell)?.as_mut()
    }

    /// Returns `None` if the cell's page has not been made.
    fn entry(&mut self, cell: Cell) -> Option<&mut Option<T>> {
        let slot = Slot::of(cell);
        let page = self.columns.get_mut(slot.column)?.get_mut(slot.page)?;
        Some(&mut page[slot.offset])
    }

    /// Sets or removes the cell's entry, and returns the old one.
    #[inline]
    pub(super) fn replace(&mut self, cell: Cell, new: Option<T>) -> Option<T> {
        let added = usize::from(new.is_some());
        let old = match self.entry(cell) {
            Some(entry) => mem::replace(entry, new),
            None if new.is_none() => None,
            None => mem::replace(self.add_page(cell), new),
        };

        self.len = self.len + added - usize::from(old.is_some());
        old
    }

    /// Returns the cell's entry in its new page.
    #[cold]
    fn add_page(&mut self, cell: Cell) -> &mut Option<T> {
        let slot = Slot::of(cell);

        if self.columns.len() <= slot.column {
            self.columns.resize_with(slot.column + 1, Column::new);
        }
        let pages = &mut self.columns[slot.column];
        let bytes_before = pages.heap_bytes();
        pages.get_or_insert(slot.page, Box::default());
        memory::count(pages.heap_bytes().saturating_sub(bytes_before) + size_of::<Page<T>>());

        self.entry(cell)
            .expect("the cell's page has just been added")
    }

    /// Returns the cells that have an entry, in reading order.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.cells_in(Range::up_to(Cell::new(u32::MAX, u32::MAX)))
    }

    /// Returns the cells of a range that have an entry, in reading order.
    pub(super) fn cells_in(&self, range: Range) -> impl Iterator<Item = Cell> {
        let first = Slot::of(range.first);
        let last = Slot::of(range.last);
        let columns = first.column..self.columns.len().min(last.column + 1);

        let bands = self.bands_with_pages(first.page, last.page, columns.clone());
        let cells = bands.flat_map(move |band| self.cells_in_band(band, columns.clone()));
        cells.filter(move |cell| range.rows().contains(&cell.row))
    }

    /// Skips the bands in which none of these columns has a page, however many there are.
    fn bands_with_pages(
        &self,
        first: usize,
        last: usize,
        columns: std::ops::Range<usize>,
    ) -> impl Iterator<Item = usize> {
        let next_from = move |start: usize| {
            let pages = columns.clone().map(|column| &self.columns[column]);
            let next = pages.filter_map(|pages| pages.next_position(start)).min()?;
            (next <= last).then_some(next)
        };

        iter::successors(next_from(first), move |band| next_from(band + 1))
    }

    /// Returns the cells with entries in one band. A band is the rows that one page covers.
    fn cells_in_band(&self, band: usize, columns: std::ops::Range<usize>) -> Vec<Cell> {
        let pages: Vec<(usize, &Page<T>)> = columns
            .filter_map(|column| Some((column, self.page(column, band)?)))
            .collect();

        let mut cells = Vec::new();
        for offset in 0..PAGE_ROWS {
            for &(column, page) in &pages {
                if page[offset].is_some() {
                    let slot = Slot {
                        column,
                        page: band,
                        offset,
                    };
                    cells.push(slot.cell());
                }
            }
        }
        cells
    }

    /// Returns the last row and the last column that have an entry for which `counts` is true.
    pub(super) fn far_corner(&self, counts: fn(&T) -> bool) -> Option<Cell> {
        let columns = 0..self.columns.len();
        let lasts = columns.filter_map(|column| self.last_in_column(column, counts));
        lasts.reduce(Cell::farthest)
    }

    fn last_in_column(&self, column: usize, counts: fn(&T) -> bool) -> Option<Cell> {
        let mut pages = self.columns[column].items().rev();

        pages.find_map(|(page, entries)| {
            let mut entries = entries.iter();
            let offset = entries.rposition(|entry| entry.as_ref().is_some_and(counts))?;

            let slot = Slot {
                column,
                page,
                offset,
            };
            Some(slot.cell())
        })
    }

    /// Moves each entry to its cell's new address. `update` may change the entry first.
    pub(super) fn renumber(&mut self, renumbering: &Renumbering, update: impl Fn(&mut T)) {
        // Each old page is freed as it is emptied, so this needs little more memory.
        let old = mem::replace(self, Self::new());

        for (column, pages) in old.columns.into_iter().enumerate() {
            for (page, entries) in pages.into_items() {
                for (offset, entry) in entries.into_iter().enumerate() {
                    let slot = Slot {
                        column,
                        page,
                        offset,
                    };
                    if let Some(mut entry) = entry
                        && let Some(cell) = renumbering.map(slot.cell())
                    {
                        update(&mut entry);
                        self.replace(cell, Some(entry));
                    }
                }
            }
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let mut bytes = 0;
        for pages in &self.columns {
            let filled = pages.items().count();
            bytes += pages.heap_bytes() + filled * size_of::<Page<T>>();
        }
        bytes
    }

    fn page(&self, column: usize, page: usize) -> Option<&Page<T>> {
        Some(self.columns.get(column)?.get(page)?)
    }
}
