//! Passes a sheet's rows through with their new numbers, and adds the new rows and cells.

use std::collections::{BTreeMap, btree_set};
use std::io::Write;
use std::iter::{Peekable, Zip};
use std::slice;

use super::cell::{self, CellWriter};
use super::job::SheetJob;
use super::row_looks::RowLooks;
use crate::base::{Axis, Cell, Result, progress};
use crate::formats::xlsx::parts::{CellElement, RowScanner, SharedFormulas, is_zero};
use crate::formats::xml::{Element, Patch, Tag};

/// New rows are passed on in pieces of about this size, because a new sheet consists only of those.
const MOST_WAITING_BYTES: usize = 128 << 10;

pub(super) struct RowWriter<'a> {
    job: &'a SheetJob<'a>,
    prefix: &'a str,
    writer: CellWriter<'a>,
    /// Holds the changed cells that have not been written yet, each with the index of its style.
    cells: Peekable<Zip<btree_set::Iter<'a, Cell>, slice::Iter<'a, u32>>>,
    /// Holds the inserted rows that have not been written yet, each with the row that it looks
    /// like.
    inserted: BTreeMap<u32, u32>,
    /// Holds the formatted rows that have not been written yet, each with the index of its style.
    restyled: BTreeMap<u32, u32>,
    /// Holds the newly hidden or shown rows that have not been written yet. True means hidden.
    hidden: BTreeMap<u32, bool>,
    looks: RowLooks,
    formulas: SharedFormulas,
    /// The number that the last row so far has in the source.
    last_row: u32,
    xml: String,
}

impl<'a> RowWriter<'a> {
    pub(super) fn new(job: &'a SheetJob, prefix: &'a str, looks: RowLooks) -> Self {
        Self {
            job,
            prefix,
            writer: CellWriter { job, prefix },
            cells: job.changes.cells.iter().zip(&job.style_indices).peekable(),
            looks,
            inserted: job.lines.rows.inserted().collect(),
            restyled: job.row_style_indices.clone(),
            hidden: job.changes.lines.hidden_rows.clone(),
            formulas: SharedFormulas::default(),
            last_row: 0,
            xml: String::new(),
        }
    }

    /// Writes the next chunk of the source's rows. `last_row` is the number of the chunk's last
    /// row.
    pub(super) fn pass(&mut self, rows: &str, last_row: u32, out: &mut dyn Write) -> Result<()> {
        let has_change = self.next_changed_row().is_some_and(|row| row <= last_row);

        if has_change || self.job.changes.lines.changes_rows() || self.job.rewrites_every_row() {
            let mut scanner = RowScanner::new(rows, self.last_row);
            while let Some(row) = scanner.next_row()? {
                self.pass_row(row, &mut scanner, out)?;
            }
            out.write_all(self.xml.as_bytes())?;
            self.xml.clear();
        } else {
            out.write_all(rows.as_bytes())?;
        }

        self.last_row = last_row;
        Ok(())
    }

    pub(super) fn finish(mut self, out: &mut dyn Write) -> Result<()> {
        self.add_rows_before(u32::MAX, out)?;
        Ok(out.write_all(self.xml.as_bytes())?)
    }

    fn next_changed_row(&mut self) -> Option<u32> {
        self.cells.peek().map(|(cell, _)| cell.row)
    }

    fn pass_row(&mut self, tag: Tag, scanner: &mut RowScanner, out: &mut dyn Write) -> Result<()> {
        let Some(row) = self.job.lines.rows.target(scanner.place.row) else {
            // The row was deleted, but the remaining rows may share one of its formulas.
            while let Some(element) = scanner.next_cell()? {
                self.formulas.read(&element);
            }
            return Ok(());
        };

        self.add_rows_before(row, out)?;
        self.open_row(tag, row);
        while let Some(element) = scanner.next_cell()? {
            self.pass_cell(&element, scanner.outer(&element), row);
        }
        self.close_row(row);
        Ok(())
    }

    fn open_row(&mut self, tag: Tag, row: u32) {
        let mut patch = Patch::new(tag.written());
        patch.set(&tag, "r", row);

        let line_styles = self.job.tab.sheet.line_styles();
        match self.restyled.remove(&row) {
            Some(0) if line_styles.of_line(Axis::Row, row).is_none() => {
                patch.unset(&tag, "s");
                patch.unset(&tag, "customFormat");
            }
            Some(index) => {
                patch.set(&tag, "s", index);
                patch.set(&tag, "customFormat", 1);
            }
            None => {}
        }
        match self.hidden.remove(&row) {
            Some(true) => patch.set(&tag, "hidden", 1),
            Some(false) => {
                patch.unset(&tag, "hidden");
                if is_zero(tag, "ht") {
                    patch.unset(&tag, "ht");
                    patch.unset(&tag, "customHeight");
                }
            }
            None => {}
        }

        // `spans` is only a hint at the row's columns, so it is dropped where it might be wrong.
        let has_change = self.next_changed_row() == Some(row);
        if has_change || !self.job.lines.columns.is_unmoved() {
            patch.unset(&tag, "spans");
        }
        self.xml.extend(["<", &patch.finish(), ">"]);
    }

    fn pass_cell(&mut self, element: &CellElement, outer: &str, row: u32) {
        let mut old_formula = None;
        if self.job.rewrites_every_row() {
            old_formula = self.formulas.read(element);
        }
        let Some(column) = self.job.lines.columns.target(element.cell.column) else {
            return;
        };

        let cell = Cell::new(row, column);
        self.add_cells_before(cell);
        if let Some((_, &style)) = self.cells.next_if(|(next, _)| **next == cell) {
            // If only results have changed, formulas stay as they are written, even shared ones.
            let kept = element
                .formula
                .as_deref()
                .filter(|_| !self.job.rewrites_every_row());
            self.writer.write(cell, style, kept, &mut self.xml);
            return;
        }
        // A damaged file may have a cell twice. The changed cell has then been written already.
        if self.job.changes.cells.contains(&cell) {
            return;
        }

        if self.hides_line_style(element, cell) {
            return;
        }

        if element.has_address && !self.job.rewrites_every_row() {
            self.xml += outer;
            return;
        }

        let mut patch = Patch::new(outer);
        patch.set(&element.tag, "r", cell);
        if let (Some(written), Some(old)) = (&element.formula, old_formula) {
            cell::patch_formula(self.job, cell, written, &old, &mut patch);
        }
        self.xml += &patch.finish();
    }

    /// Returns whether an element is empty, and would only keep its cell from getting the new style
    /// of its row or column.
    fn hides_line_style(&self, element: &CellElement, cell: Cell) -> bool {
        let sheet = &self.job.tab.sheet;

        self.job.changes.lines.restyles_lines()
            && element.is_empty()
            && !sheet.is_occupied(cell)
            && sheet.style(cell).is_some()
    }

    fn close_row(&mut self, row: u32) {
        self.add_cells_before(Cell::new(row + 1, 0));
        self.xml.extend(["</", self.prefix, "row>"]);
    }

    fn add_cells_before(&mut self, end: Cell) {
        while let Some((&cell, &style)) = self.cells.next_if(|(next, _)| **next < end) {
            self.writer.write(cell, style, None, &mut self.xml);
        }
    }

    /// Writes the rows before `end` that the source does not have.
    fn add_rows_before(&mut self, end: u32, out: &mut dyn Write) -> Result<()> {
        loop {
            let next_filled = self.next_changed_row();
            let next_restyled = self.restyled.keys().next().copied();
            let next_inserted = self.inserted.keys().next().copied();
            let next_hidden = self.hidden.keys().next().copied();

            let changed = [next_filled, next_restyled, next_hidden];
            let next = changed.into_iter().flatten().chain(next_inserted).min();
            let Some(row) = next.filter(|&row| row < end) else {
                return Ok(());
            };

            let look = self
                .inserted
                .remove(&row)
                .and_then(|like| self.looks.get(&like));
            let look = look.map(String::as_str).unwrap_or_default();
            if !look.is_empty() || changed.contains(&Some(row)) {
                let empty_row = format!("<{}row r=\"{row}\"{look}/>", self.prefix);
                self.open_row(*Element::parse(&empty_row)?, row);
                self.close_row(row);
            }

            if self.xml.len() > MOST_WAITING_BYTES {
                progress::report(row as usize, self.job.tab.sheet.size().rows() as usize)?;
                out.write_all(self.xml.as_bytes())?;
                self.xml.clear();
            }
        }
    }
}
