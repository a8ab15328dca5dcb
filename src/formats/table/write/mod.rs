//! Exports the sheets. In every format, the user's text stays text.

mod csv;
mod flat;
mod hidden;
mod html;
mod json;
mod markdown;

use std::io::Write;
use std::slice;

pub(crate) use flat::{FlatOptions, MergedValue, Values};

use crate::base::phrase::counted;
use crate::base::{Notes, Result};
use crate::book::Book;
use crate::formats::xlsx::{self, Formulas};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ExportFormat {
    Xlsx,
    Html,
    Csv,
    Tsv,
    Markdown,
    Json,
}

impl ExportFormat {
    /// Returns whether the format holds one sheet without merges, and so takes [`FlatOptions`].
    pub(crate) fn is_flat(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv | Self::Markdown)
    }
}

/// Says what an export holds, and in which form.
#[derive(Clone, Copy)]
pub(crate) struct Export {
    pub(crate) format: ExportFormat,
    pub(crate) leaves_out_hidden: bool,
    pub(crate) flat: FlatOptions,
}

pub(crate) fn write(
    book: &Book,
    export: Export,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    let tabs = if export.format.is_flat() {
        slice::from_ref(book.current())
    } else {
        book.tabs()
    };

    if export.leaves_out_hidden {
        let mut flat = export.flat;
        if let Some(range) = flat.range {
            flat.range = Some(hidden::visible_range(book.current(), range)?);
        }
        let visible = hidden::visible_part(tabs, book.current())?;
        write_format(&visible, export.format, &flat, out, notes)?;
    } else {
        write_format(book, export.format, &export.flat, out, notes)?;
        if export.format != ExportFormat::Xlsx {
            notes.extend(hidden::note(tabs, export.flat.range));
        }
    }

    if tabs.len() < book.tabs().len() {
        let others = counted(book.tabs().len() - 1, "other sheet");
        notes.push(format!(
            "exported only {}, not the {others}",
            book.current().name
        ));
    }
    notes.extend(left_behind(book));
    Ok(())
}

fn write_format(
    book: &Book,
    format: ExportFormat,
    options: &FlatOptions,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    if options.byte_order_mark {
        out.write_all("\u{feff}".as_bytes())?;
    }

    let sheet = &book.current().sheet;
    match format {
        ExportFormat::Xlsx => xlsx::write(book, Formulas::AsValues, out, notes),
        ExportFormat::Html => html::write(book, out),
        ExportFormat::Json => json::write(book, out),
        ExportFormat::Csv => csv::write(sheet, b',', options, out, notes),
        ExportFormat::Tsv => csv::write(sheet, b'\t', options, out, notes),
        ExportFormat::Markdown => markdown::write(sheet, options, out, notes),
    }
}

fn left_behind(book: &Book) -> Option<String> {
    const FORMULAS: &str = "the formulas (only their results)";

    let lost = match &book.provenance {
        Some(file) if file.has_lost_formulas || book.has_formulas() => {
            format!("{FORMULAS} or the styles of {}", file.file_name)
        }
        Some(file) => format!("the styles of {}", file.file_name),
        None if book.has_formulas() => FORMULAS.to_owned(),
        None => return None,
    };
    Some(format!("the export does not include {lost}"))
}
