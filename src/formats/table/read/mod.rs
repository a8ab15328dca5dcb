//! Picks the reader for a table file. The file's content decides, because extensions are often
//! wrong.

mod binary;
mod csv;
mod formula_inputs;
mod html;
mod markdown;
mod ods;
mod xls;
mod xlsb;

pub(super) use csv::stated_delimiter;

use crate::base::{Error, Notes, Result, panics};
use crate::book::{Book, Provenance, Source, Tab};
use crate::formats::draft::{Expectation, Workbook};
use crate::formats::package::{self, Package};
use crate::formats::refusals::not_a_workbook;
use crate::formats::xlsx::{self, Outline};
use crate::formats::{Input, decoding, encoding, foreign};
use crate::numbers::fields::Conventions;
use crate::sheet::Look;

/// A web page's first table must start within this many bytes.
const PAGE_SAMPLE_BYTES: usize = 64 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ImportFormat {
    Workbook,
    Html,
    Markdown,
    /// A CSV file whose separator must still be found.
    Csv,
    DelimitedBy(u8),
}

/// `stated` holds the conventions that the user has given for a text file.
pub(crate) fn read(
    input: &Input,
    named: ImportFormat,
    stated: Conventions,
    notes: &mut Notes,
) -> Result<Book> {
    let bytes = input.read_bytes(|start| check_start(start, input, named))?;
    let format = real_format(&bytes, named, input, notes);

    let expectation = Expectation::stating(stated);
    let workbook = match format {
        ImportFormat::Workbook => return read_book(&input.name, bytes, notes),
        ImportFormat::Html => html::read(input, bytes, notes)?.with_fields(expectation)?,
        ImportFormat::Markdown => markdown::read(input, bytes, notes)?.with_fields(expectation)?,
        ImportFormat::DelimitedBy(byte) => csv::read(input, bytes, Some(byte), expectation, notes)?,
        ImportFormat::Csv if named == ImportFormat::Workbook => {
            csv::read_misnamed(input, bytes, expectation, notes)?
        }
        ImportFormat::Csv => csv::read(input, bytes, None, expectation, notes)?,
    };
    let mut book = workbook
        .into_book(notes)
        .map_err(|error| input.blame(error))?;
    book.has_only_values = true;
    Ok(book)
}

fn is_workbook(start: &[u8]) -> bool {
    start.starts_with(package::SIGNATURE) || start.starts_with(xls::SIGNATURE)
}

fn check_start(start: &[u8], input: &Input, named: ImportFormat) -> Result<()> {
    if is_workbook(start) {
        return Ok(());
    }
    foreign::refuse(start)?;

    let is_text = decoding::check_is_text(start, input);
    match named {
        ImportFormat::Workbook if start.is_empty() => Err(Error::new("the file is empty")),
        ImportFormat::Workbook if is_text.is_err() => Err(not_a_workbook()),
        _ => is_text,
    }
}

fn real_format(
    bytes: &[u8],
    named: ImportFormat,
    input: &Input,
    notes: &mut Notes,
) -> ImportFormat {
    let (format, what) = if is_workbook(bytes) {
        (ImportFormat::Workbook, "a workbook")
    } else if is_web_page(bytes, named) {
        (ImportFormat::Html, "a web page")
    } else if named == ImportFormat::Workbook {
        return ImportFormat::Csv;
    } else {
        return named;
    };

    if format != named {
        let name = &input.name;
        notes.push(format!("{name} is really {what}, and was read as one"));
    }
    format
}

/// Returns whether a file is a web page. A field of a CSV file may hold some HTML, so a file named
/// as CSV needs more evidence.
fn is_web_page(bytes: &[u8], named: ImportFormat) -> bool {
    let sample = encoding::decode_start(bytes, PAGE_SAMPLE_BYTES).to_ascii_lowercase();
    let start = sample.trim_start();
    let starts_as_page = start.starts_with("<html") || start.starts_with("<!doctype html");

    match named {
        ImportFormat::Html => true,
        ImportFormat::Workbook => starts_as_page || sample.contains("<table"),
        ImportFormat::Csv => starts_as_page && sample.contains("<table"),
        ImportFormat::DelimitedBy(_) | ImportFormat::Markdown => false,
    }
}

fn read_book(file_name: &str, bytes: Vec<u8>, notes: &mut Notes) -> Result<Book> {
    let in_file = |error: Error| error.within(file_name);

    // A library may panic on a damaged file. The user then gets an error, and keeps their work.
    let (workbook, outline) = panics::catch(|| read_workbook(&bytes, notes))
        .unwrap_or_else(|| {
            Err(Error::new(
                "an internal error stopped the reading; the file may be damaged",
            ))
        })
        .map_err(in_file)?;

    let provenance = Provenance {
        file_name: file_name.to_owned(),
    };
    let mut book = workbook.into_book(notes).map_err(in_file)?;
    book.provenance = Some(provenance);
    book.has_only_values = outline.is_none();
    book.source = outline.map(|outline| Source::new(bytes, outline.epoch, outline.definitions));

    if book.has_only_values {
        book.watch_inputs();
    }
    book.calculate_missing().map_err(in_file)?;
    Ok(book)
}

/// Reads a workbook of any format. Only an xlsx file also gives an outline.
fn read_workbook(bytes: &[u8], notes: &mut Notes) -> Result<(Workbook, Option<Outline>)> {
    if bytes.starts_with(xls::SIGNATURE) {
        return Ok((xls::read(bytes, notes)?, None));
    }

    let package = Package::open(bytes)?;
    if package.has(ods::CONTENT) {
        Ok((ods::read(&package)?, None))
    } else if package.has(xlsb::WORKBOOK) {
        Ok((xlsb::read(&package, notes)?, None))
    } else {
        let outline = Outline::read(&package)?;
        Ok((xlsx::read(&package, &outline, notes)?, Some(outline)))
    }
}

/// Makes the source of an xlsx file without reading its sheets, which the caller already has.
/// Also returns the look of each of the workbook's styles.
pub(crate) fn source_of(bytes: Vec<u8>) -> Result<(Source, Vec<Look>)> {
    let package = Package::open(&bytes)?;
    let outline = Outline::read(&package)?;
    let (_, looks) = outline.read_styles(&package)?;

    Ok((
        Source::new(bytes, outline.epoch, outline.definitions),
        looks,
    ))
}

/// Reads the sheets as the source has them, before any edit.
pub(crate) fn original_sheets(source: &Source) -> Result<Vec<Tab>> {
    let mut notes = Notes::new();
    let (workbook, _) = read_workbook(source.bytes(), &mut notes)?;

    Ok(workbook.into_book(&mut notes)?.into_tabs())
}
