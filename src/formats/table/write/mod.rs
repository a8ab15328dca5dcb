//! Exports the sheets. In every format, the user's text stays text.

mod csv;
mod flat;
mod hidden;
mod html;
mod json;
mod json_lines;
mod markdown;
mod selection;
mod stack;

use std::io::Write;

use flat::FlatTable;
pub(crate) use flat::{FlatOptions, MergedValue, Values};
pub(crate) use stack::Stack;

use crate::base::{Notes, Range, Result, column_letters};
use crate::book::{Book, Tab};
use crate::formats::xlsx;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ExportFormat {
    Xlsx,
    Html,
    Csv,
    Tsv,
    Markdown,
    Json,
    JsonLines,
}

impl ExportFormat {
    /// Returns whether the format holds one sheet without merges, and so takes [`FlatOptions`].
    pub(crate) fn is_flat(self) -> bool {
        matches!(
            self,
            Self::Csv | Self::Tsv | Self::Markdown | Self::JsonLines
        )
    }
}

/// Says what an export holds, and in which form.
#[derive(Clone)]
pub(crate) struct Export {
    pub(crate) format: ExportFormat,
    /// The position of the one sheet to export, or `None` for all sheets.
    pub(crate) sheet: Option<usize>,
    /// If this is `None`, the range goes from A1 to the last used cell.
    pub(crate) range: Option<Range>,
    /// Holds the rows that a condition has picked, after the header rows.
    pub(crate) rows: Option<Vec<u32>>,
    /// The columns to write, in their order. If this is empty, all the columns are written.
    pub(crate) columns: Vec<u32>,
    pub(crate) hidden: HiddenCells,
    pub(crate) flat: FlatOptions,
}

/// Says what an export does with hidden sheets, rows and columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HiddenCells {
    LeftOut,
    /// The user has asked for them.
    Included,
    /// They are included as other converters include them, and the user is told.
    IncludedWithNote,
}

pub(crate) fn write(
    book: &Book,
    export: &Export,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    let tabs = export.tabs_of(book)?;
    if export.flat.byte_order_mark {
        out.write_all("\u{feff}".as_bytes())?;
    }

    match export.format {
        ExportFormat::Xlsx | ExportFormat::Json => write_book(book, &tabs, export, out, notes)?,
        ExportFormat::Html => write_page(book, &tabs, export, out)?,
        ExportFormat::Csv
        | ExportFormat::Tsv
        | ExportFormat::Markdown
        | ExportFormat::JsonLines => write_flat(tabs[0], export, out, notes)?,
    }

    if export.format == ExportFormat::Xlsx {
        notes.extend(note_on_new_workbook(book).filter(|note| !notes.contains(note)));
    } else {
        notes.extend(export.note_on_hidden(&tabs));
    }
    Ok(())
}

fn write_book(
    whole: &Book,
    tabs: &[&Tab],
    export: &Export,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    let mut partial = None;
    if export.leaves_out_hidden() || export.sheet.is_some() {
        partial = Some(export.partial_book(tabs, whole.current())?);
    }
    let book = partial.as_ref().unwrap_or(whole);

    if export.format == ExportFormat::Xlsx {
        xlsx::export(book, whole.source.as_ref(), out, notes)
    } else {
        json::write(book, out)
    }
}

fn write_page(book: &Book, tabs: &[&Tab], export: &Export, out: &mut dyn Write) -> Result<()> {
    let mut tables = Vec::new();

    for tab in tabs {
        let (excerpt, range) = export.excerpt_of(tab)?;
        let links = book.formula_links(tab)?.into_iter();
        let links = links.filter_map(|(cell, target)| Some((excerpt.place_of(cell)?, target)));

        tables.push(html::Table {
            name: &tab.name,
            formula_links: links.collect(),
            excerpt,
            range,
            header_rows: export.flat.header_rows as u32,
        });
    }
    html::write(&tables, out)
}

fn write_flat(tab: &Tab, export: &Export, out: &mut dyn Write, notes: &mut Notes) -> Result<()> {
    export.with_flat_table(tab, |table| match export.format {
        ExportFormat::Markdown => markdown::write(table, out),
        ExportFormat::JsonLines => json_lines::write(table, out),
        ExportFormat::Tsv => csv::write(table, b'\t', out, notes),
        _ => csv::write(table, b',', out, notes),
    })
}

impl Export {
    /// Calls `write` with the cells to export, unless there are none. The cells are only copied if
    /// some rows or columns are left out.
    fn with_flat_table(
        &self,
        tab: &Tab,
        write: impl FnOnce(FlatTable) -> Result<()>,
    ) -> Result<()> {
        let (excerpt, range) = if self.has_gaps() {
            let (excerpt, range) = self.excerpt_of(tab)?;
            (Some(excerpt), range)
        } else {
            (None, self.range_in(tab)?)
        };

        let Some(range) = range else {
            return Ok(());
        };

        let mut columns = Vec::from_iter(range.columns());
        if !self.columns.is_empty() {
            columns = self.columns.clone();
        }
        if let Some(excerpt) = excerpt.as_ref().filter(|_| !self.columns.is_empty()) {
            for column in &mut columns {
                *column = excerpt.column_of(*column).ok_or_else(|| {
                    selection::nothing_left(format!("the column {}", column_letters(*column)))
                })?;
            }
        }

        write(FlatTable {
            sheet: excerpt
                .as_ref()
                .map_or(&tab.sheet, |excerpt| &excerpt.sheet),
            range,
            columns: &columns,
            options: &self.flat,
        })
    }
}

/// Someone who exports a workbook as a workbook may expect a faithful copy, which only `:save`
/// makes.
fn note_on_new_workbook(book: &Book) -> Option<String> {
    match &book.provenance {
        Some(file) if book.source.is_some() => Some(format!(
            "the export is a new workbook without the formulas, charts and pictures of {}; :save \
             keeps everything",
            file.file_name
        )),
        Some(file) => Some(format!(
            "the export does not include the styles and formulas of {}",
            file.file_name
        )),
        None if book.has_formulas() => {
            Some("the export has only the results of the formulas; :save keeps them".to_owned())
        }
        None => None,
    }
}
