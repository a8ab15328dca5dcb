//! Picks the reader for a table file. Workbooks go by content, since their extensions often lie.

mod csv;
mod draft;
mod excel;
mod html;
mod ods;
mod ods_styles;
mod package;
mod xls;
mod xlsb;
mod xlsx;

use draft::Draft;
use package::Package;

use crate::base::{Error, Result, bail};
use crate::book::Book;
use crate::formats::{Input, Notes, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Workbook,
    Html,
    /// With the delimiter, unless that is to be found.
    Delimited(Option<u8>),
}

/// What a reader found.
#[derive(Default)]
struct Drafts {
    sheets: Vec<Draft>,
    has_formulas: bool,
}

pub(crate) fn read(input: &Input, source: Source, notes: &mut Notes) -> Result<Book> {
    let bytes = input.read_bytes(|start| {
        if source == Source::Workbook {
            Ok(())
        } else {
            text::check_is_text(start, input)
        }
    })?;
    let is_page = || {
        String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 16)])
            .to_lowercase()
            .contains("<table")
    };
    let is_workbook = bytes.starts_with(package::SIGNATURE) || bytes.starts_with(xls::SIGNATURE);
    let kept = is_workbook.then(|| bytes.clone());
    let drafts = match source {
        Source::Delimited(delimiter) => csv::read(input, bytes, delimiter, notes)?,
        Source::Html => html::read(input, bytes, notes)?,
        Source::Workbook if !is_workbook && is_page() => {
            notes.push(format!(
                "{} is really a web page, and was read as one",
                input.name
            ));
            html::read(input, bytes, notes)?
        }
        Source::Workbook => {
            without_panics(|| workbook(&bytes, notes)).map_err(|error| input.blame(error))?
        }
    };
    let mut book = draft::finish(drafts.sheets, notes).map_err(|error| input.blame(error))?;
    book.source =
        kept.map(|bytes| crate::book::Source::new(&input.name, bytes, drafts.has_formulas));
    Ok(book)
}

fn workbook(bytes: &[u8], notes: &mut Notes) -> Result<Drafts> {
    if bytes.starts_with(xls::SIGNATURE) {
        return xls::read(bytes, notes);
    } else if bytes.is_empty() {
        bail!("the file is empty");
    } else if !bytes.starts_with(package::SIGNATURE) {
        return Err(
            Error::new("this is not a workbook").with_hint("if it is text, try --format csv")
        );
    }
    match Package::open(bytes)? {
        package if package.has("content.xml") => ods::read(package),
        package if package.has("xl/workbook.bin") => xlsb::read(bytes, package, notes),
        package => xlsx::read(bytes, package, notes),
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format_args!("the workbook is damaged: {cause}"))
}

fn encrypted() -> Error {
    Error::new("the workbook is encrypted").with_hint("save a copy without a password")
}

/// The libraries underneath can panic on a damaged file; that must be one more error.
fn without_panics<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    crate::base::panics::catch(read)
        .unwrap_or_else(|| Err(damaged("its records do not make sense")))
}
