//! Reads OpenDocument spreadsheets. Rows and cells have repeat counts, and repeating an empty one
//! costs nothing.

mod attributes;
mod cell;
mod format_code;
mod styles;

use std::ops::RangeInclusive;

use attributes::count;
use cell::{ClosedCell, OpenCell};
use styles::Styles;

use crate::base::{Axis, Cell, Range, Result, interrupt};
use crate::formats::draft::{Draft, Workbook};
use crate::formats::package::Package;
use crate::formats::refusals::{damaged, encrypted};
use crate::formats::xml::{Scanner, Tag, Xml};

pub(super) const CONTENT: &str = "content.xml";

/// These elements hold tables and cells that do not belong to the sheet.
const FOREIGN: &[&str] = &["dde-links", "shapes", "tracked-changes"];

pub(super) fn read(package: &Package) -> Result<Workbook> {
    walk(package, "META-INF/manifest.xml", |xml| match xml {
        Xml::Open("encryption-data", _) => Err(encrypted()),
        _ => Ok(()),
    })?;

    let mut reader = Reader::default();
    walk(package, "styles.xml", |xml| {
        reader.styles.visit(&xml);
        Ok(())
    })?;
    walk(package, CONTENT, |xml| reader.visit(xml))?;

    if reader.table.is_some() {
        return Err(damaged(format!("{CONTENT} is cut short")));
    }
    Ok(reader.workbook)
}

/// Calls `visit` with each event of a part, if the package has that part.
fn walk(package: &Package, part: &str, mut visit: impl FnMut(Xml) -> Result<()>) -> Result<()> {
    if !package.has(part) {
        return Ok(());
    }

    package.stream(part, "table-row", |stretch| {
        let mut scanner = Scanner::new(&stretch);
        while let Some(xml) = scanner.next()? {
            visit(xml)?;
        }
        Ok(())
    })
}

#[derive(Default)]
struct Reader {
    styles: Styles,
    workbook: Workbook,
    table: Option<OpenTable>,
    cell: Option<OpenCell>,
    /// Counts how deep the reader is inside something that is not part of the table, such as a
    /// comment.
    skipped_depth: usize,
}

struct OpenTable {
    draft: Draft,
    column_styles: Vec<ColumnStyle>,
    next: Cell,
    row_repeats: u32,
    row_style: String,
}

/// Holds the style of the cells that name no style, for a run of columns.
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
            _ => self.visit_outside_cells(&xml)?,
        }
        Ok(())
    }

    fn is_foreign(&self, name: &str) -> bool {
        FOREIGN.contains(&name) || self.cell.as_ref().is_some_and(|cell| cell.is_foreign(name))
    }

    fn visit_outside_cells(&mut self, xml: &Xml) -> Result<()> {
        let Some(table) = &mut self.table else {
            match xml {
                Xml::Open("table", table) => {
                    self.table = Some(OpenTable::new(*table, &self.styles))
                }
                _ => self.styles.visit(xml),
            }
            return Ok(());
        };

        match *xml {
            Xml::Open("table-column", columns) => table.add_columns(columns),
            Xml::Open("table-row", row) => table.start_row(row),
            Xml::Close("table-row") => {
                table.next = Cell::new(table.next.row.saturating_add(table.row_repeats), 1);
            }
            Xml::Open("table-cell" | "covered-table-cell", cell) => {
                self.cell = Some(OpenCell::new(cell, table.default_style()));
            }
            Xml::Close("table") if let Some(finished) = self.table.take() => {
                self.workbook.add(finished.draft)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn visit_in_cell(&mut self, xml: &Xml) -> Result<()> {
        if let Some(cell) = &mut self.cell {
            cell.visit(xml, &self.styles);
        }

        if let Xml::Close("table-cell" | "covered-table-cell") = xml
            && let Some(table) = &mut self.table
            && let Some(cell) = self.cell.take()
        {
            table
                .add_cell(&cell.finish(), &self.styles)
                .map_err(|error| error.within(&table.draft.name))?;
        }
        Ok(())
    }
}

impl OpenTable {
    fn new(table: Tag, styles: &Styles) -> Self {
        let mut draft = Draft::new(&table.text("name"));
        draft.is_hidden = styles.of_hidden_tables.contains(&table.text("style-name"));

        Self {
            draft,
            column_styles: Vec::new(),
            next: Cell::A1,
            row_repeats: 1,
            row_style: String::new(),
        }
    }

    fn add_columns(&mut self, columns: Tag) {
        let first = match self.column_styles.last() {
            Some(style) => style.last_column.saturating_add(1),
            None => 1,
        };
        let last_column = first.saturating_add(count(columns, "number-columns-repeated") - 1);

        self.note_visibility(columns, Axis::Column, first..=last_column);
        self.column_styles.push(ColumnStyle {
            last_column,
            name: columns.text("default-cell-style-name"),
        });
    }

    fn start_row(&mut self, row: Tag) {
        self.row_repeats = count(row, "number-rows-repeated");
        self.row_style = row.text("default-cell-style-name");

        let rows = block(self.next, self.row_repeats, 1).rows();
        self.note_visibility(row, Axis::Row, rows);
    }

    fn note_visibility(&mut self, tag: Tag, axis: Axis, lines: RangeInclusive<u32>) {
        if matches!(tag.text("visibility").as_str(), "collapse" | "filter") {
            self.draft.hide(axis, lines);
        }
    }

    /// Returns the style of the next cell's row, or else of its column. The name is empty if
    /// neither has a style.
    fn default_style(&self) -> &str {
        if !self.row_style.is_empty() {
            return &self.row_style;
        }

        let styles = &self.column_styles;
        let stretch = styles.partition_point(|style| style.last_column < self.next.column);

        match styles.get(stretch) {
            Some(style) => &style.name,
            None => "",
        }
    }

    fn add_cell(&mut self, cell: &ClosedCell, styles: &Styles) -> Result<()> {
        let copies = block(self.next, self.row_repeats, cell.repeats);
        self.next.column = copies.last.column.saturating_add(1);
        if cell.is_blank() {
            return Ok(());
        }

        self.draft.grow_to(copies.last)?;
        for first in copies.cells() {
            interrupt::check()?;

            cell.put(&mut self.draft, first, styles)?;
            if let Some(inputs) = cell.formula_inputs {
                self.draft.add_unread_formula(first, inputs);
            }

            let spanned = block(first, cell.rows_spanned, cell.columns_spanned);
            self.draft.merge(spanned, Cell::LAST)?;
        }
        Ok(())
    }
}

fn block(first: Cell, rows: u32, columns: u32) -> Range {
    let bottom = first.row.saturating_add(rows - 1);
    let right = first.column.saturating_add(columns - 1);
    Range::spanning(first, Cell::new(bottom, right))
}
