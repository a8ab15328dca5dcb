//! Picks the reader for a table file. Workbooks go by content, since their extensions often lie.

mod csv;
mod draft;
mod excel;
mod html;
mod html_text;
mod ods;
mod ods_cell;
mod ods_styles;
mod package;
mod xls;
mod xlsb;
mod xlsx;
mod xml;

use std::fmt::Display;

use draft::Draft;
use package::Package;

use crate::base::{Error, Notes, Result, bail, panics};
use crate::book::{Book, Source};
use crate::formats::{Input, encoding};

/// How far into a file a web page's first table is looked for.
const PAGE_SAMPLE_BYTES: usize = 64 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ImportFormat {
    Workbook,
    Html,
    /// Its delimiter is to be found.
    Csv,
    DelimitedBy(u8),
}

/// What a workbook's reader found.
#[derive(Default)]
struct Workbook {
    sheets: Vec<Draft>,
    has_formulas: bool,
}

pub(crate) fn read(input: &Input, format: ImportFormat, notes: &mut Notes) -> Result<Book> {
    let bytes = input.read_bytes(|start| match format {
        ImportFormat::Workbook => Ok(()),
        _ => encoding::check_is_text(start, input),
    })?;

    let mut source = None;
    let drafts = match format {
        ImportFormat::Csv => vec![csv::read(input, bytes, None, notes)?],
        ImportFormat::DelimitedBy(byte) => vec![csv::read(input, bytes, Some(byte), notes)?],
        ImportFormat::Html => html::read(input, bytes, notes)?,
        ImportFormat::Workbook if is_web_page(&bytes) => {
            notes.push(format!(
                "{} is really a web page, and was read as one",
                input.name
            ));
            html::read(input, bytes, notes)?
        }
        ImportFormat::Workbook => {
            // The libraries underneath can panic on a damaged file; that must be one more error.
            let workbook = panics::catch(|| read_workbook(&bytes, notes))
                .unwrap_or_else(|| Err(damaged("its records do not make sense")))
                .map_err(|error| input.blame(error))?;

            source = Some(Source::new(&input.name, bytes, workbook.has_formulas));
            workbook.sheets
        }
    };

    let mut book = draft::into_book(drafts, notes).map_err(|error| input.blame(error))?;
    book.source = source;
    Ok(book)
}

fn is_web_page(bytes: &[u8]) -> bool {
    if bytes.starts_with(package::SIGNATURE) || bytes.starts_with(xls::SIGNATURE) {
        return false;
    }

    let start = bytes[..bytes.len().min(PAGE_SAMPLE_BYTES)].to_ascii_lowercase();
    memchr::memmem::find(&start, b"<table").is_some()
}

fn read_workbook(bytes: &[u8], notes: &mut Notes) -> Result<Workbook> {
    if bytes.is_empty() {
        bail!("the file is empty");
    }
    if bytes.starts_with(xls::SIGNATURE) {
        return xls::read(bytes, notes);
    }
    if !bytes.starts_with(package::SIGNATURE) {
        return Err(
            Error::new("this is not a workbook").with_hint("if it is text, try --format csv")
        );
    }

    let package = Package::open(bytes)?;
    if package.has(ods::CONTENT) {
        ods::read(package)
    } else if package.has(xlsb::WORKBOOK) {
        xlsb::read(bytes, package, notes)
    } else {
        xlsx::read(bytes, package, notes)
    }
}

fn damaged(cause: impl Display) -> Error {
    Error::new(format!("the workbook is damaged: {cause}"))
}

fn encrypted() -> Error {
    Error::new("the workbook is encrypted").with_hint("save a copy without a password")
}
