//! OpenDocument spreadsheets, read here because calamine leaves out their merges.
//! Rows and cells carry repeat counts, which cost nothing while they are empty.

use super::excel::LAST_CELL;
use super::ods_cell::{OpenCell, count};
use super::ods_styles::DataStyles;
use super::package::Package;
use super::xml::{Attributes, Xml};
use super::{Draft, Workbook, encrypted};
use crate::base::{Cell, Range, Result, interrupt};

pub(super) const CONTENT: &str = "content.xml";

/// These hold tables and cells that are not the sheet's own.
const FOREIGN: &[&str] = &["dde-links", "shapes", "tracked-changes"];

pub(super) fn read(mut package: Package) -> Result<Workbook> {
    package.walk("META-INF/manifest.xml", |xml| match xml {
        Xml::Open("encryption-data", _) => Err(encrypted()),
        _ => Ok(()),
    })?;

    let mut reader = Reader::default();
    package.walk("styles.xml", |xml| {
        reader.styles.visit(&xml);
        Ok(())
    })?;
    package.walk(CONTENT, |xml| reader.visit(xml))?;
    Ok(reader.workbook)
}

#[derive(Default)]
struct Reader {
    styles: DataStyles,
    workbook: Workbook,
    table: Option<OpenTable>,
    cell: Option<OpenCell>,
    /// How deep the walk is inside something that is no part of the table, such as a comment.
    skipped_depth: usize,
}

struct OpenTable {
    draft: Draft,
    column_styles: Vec<ColumnStyle>,
    next: Cell,
    row_repeats: u32,
}

/// The style of the cells that name none, in a stretch of columns.
struct ColumnStyle {
    last_column: u32,
    name: String,
}

impl Reader {
    fn visit(&mut self, xml: Xml) -> Result<()> {
        match &xml {
            Xml::Open(name, _) if self.skipped_depth > 0 || self.is_foreign(name) => {
                self.skipped_depth += 1;
            }
            Xml::Close(_) if self.skipped_depth > 0 => self.skipped_depth -= 1,
            Xml::Text(_) if self.skipped_depth > 0 => {}
            _ if self.cell.is_some() => self.visit_in_cell(&xml)?,
            _ => self.visit_outside_cells(&xml),
        }
        Ok(())
    }

    fn is_foreign(&self, name: &str) -> bool {
        FOREIGN.contains(&name) || self.cell.as_ref().is_some_and(|cell| cell.is_foreign(name))
    }

    fn visit_outside_cells(&mut self, xml: &Xml) {
        let Some(table) = &mut self.table else {
            match xml {
                Xml::Open("table", table) => self.table = Some(OpenTable::new(&table.text("name"))),
                _ => self.styles.visit(xml),
            }
            return;
        };

        match xml {
            Xml::Open("table-column", columns) => table.add_columns(columns),
            Xml::Open("table-row", row) => table.row_repeats = count(row, "number-rows-repeated"),
            Xml::Close("table-row") => {
                table.next = Cell::new(table.next.row.saturating_add(table.row_repeats), 1);
            }
            Xml::Open("table-cell" | "covered-table-cell", cell) => {
                self.workbook.has_formulas |= cell.get("formula").is_some();
                self.cell = Some(OpenCell::new(cell, table.column_style()));
            }
            Xml::Close("table") => {
                let finished = self.table.take().map(|table| table.draft);
                self.workbook.sheets.extend(finished);
            }
            _ => {}
        }
    }

    fn visit_in_cell(&mut self, xml: &Xml) -> Result<()> {
        let (Some(table), Some(cell)) = (&mut self.table, &mut self.cell) else {
            return Ok(());
        };

        if let Xml::Close("table-cell" | "covered-table-cell") = xml {
            table
                .add_cell(cell, &self.styles)
                .map_err(|error| error.within(&table.draft.name))?;
            self.cell = None;
        } else {
            cell.visit(xml);
        }
        Ok(())
    }
}

impl OpenTable {
    fn new(name: &str) -> Self {
        Self {
            draft: Draft::new(name),
            column_styles: Vec::new(),
            next: Cell::A1,
            row_repeats: 1,
        }
    }

    fn add_columns(&mut self, columns: &Attributes) {
        let before = match self.column_styles.last() {
            Some(style) => style.last_column,
            None => 0,
        };

        self.column_styles.push(ColumnStyle {
            last_column: before.saturating_add(count(columns, "number-columns-repeated")),
            name: columns.text("default-cell-style-name"),
        });
    }

    /// Of the next cell's column; empty if it has none.
    fn column_style(&self) -> &str {
        let styles = &self.column_styles;
        let stretch = styles.partition_point(|style| style.last_column < self.next.column);

        match styles.get(stretch) {
            Some(style) => &style.name,
            None => "",
        }
    }

    fn add_cell(&mut self, cell: &OpenCell, styles: &DataStyles) -> Result<()> {
        let copies = block(self.next, self.row_repeats, cell.repeats);
        self.next.column = copies.last.column.saturating_add(1);
        if cell.is_blank() {
            return Ok(());
        }

        self.draft.grow_to(copies.last)?;
        for first in copies.cells() {
            interrupt::check()?;

            cell.put(&mut self.draft, first, styles)?;
            let spanned = block(first, cell.rows_spanned, cell.columns_spanned);
            self.draft.merge(spanned, LAST_CELL)?;
        }
        Ok(())
    }
}

fn block(first: Cell, rows: u32, columns: u32) -> Range {
    let bottom = first.row.saturating_add(rows - 1);
    let right = first.column.saturating_add(columns - 1);
    Range::spanning(first, Cell::new(bottom, right))
}
