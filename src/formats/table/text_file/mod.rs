//! Saves a sheet back into the CSV or TSV file that it came from.
//!
//! Every value comes from the sheet. The old file only lends its spelling: its quotes, its short
//! rows, its line ends and its byte order mark. The steps are:
//!
//! 1. `original` reads the old file again, and keeps each field as it is written.
//! 2. `origins` finds the old record and the old field behind each row and column of the sheet.
//!    It aligns the two versions, unless `reordering` finds that rows were only sorted or deleted.
//! 3. `writer` writes each unchanged field as it was, and has `speller` spell only the new ones.

mod original;
mod origins;
mod reordering;
mod speller;
mod writer;

use std::io::Write;

use original::Original;
use origins::Origins;
use writer::RecordWriter;

use crate::base::{Error, Notes, Result};
use crate::book::{Book, TextFile};
use crate::formats::encoding;
use crate::formats::formula_guard::FormulaGuard;
use crate::sheet::CellStyle;

pub(crate) fn save_as_text(
    book: &Book,
    file: &TextFile,
    allows_formulas: bool,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    check_fits(book)?;
    let sheet = &book.current().sheet;

    let old_text = original::read_text(file)?;
    let original = Original::parse(&old_text.text, file.dialect)?;
    let origins = Origins::find(&original, sheet)?;

    let mut guard = FormulaGuard::new(allows_formulas);
    let mut text = String::with_capacity(old_text.text.len());
    if old_text.has_byte_order_mark {
        text.push('\u{feff}');
    }
    RecordWriter::new(&original, &origins, sheet, &mut guard).write_all(&mut text)?;

    out.write_all(&encoding::encode(&text, file.dialect.encoding))?;
    guard.finish(notes);

    if sheet.all_styles().any(CellStyle::is_formatted_by_user) || !sheet.widths().is_empty() {
        let note = "a CSV or TSV file cannot hold formats; to keep them, :save a file named .xlsx";
        notes.push(note.to_owned());
    }
    Ok(())
}

fn check_fits(book: &Book) -> Result<()> {
    let sheet = &book.current().sheet;

    let misfit = if book.tabs().len() > 1 {
        "a second sheet".to_owned()
    } else if let Some(cell) = sheet.merged_cells().next() {
        format!("the merge at {cell}")
    } else if let Some((cell, _)) = sheet.formulas().next() {
        format!("the formula in {cell}")
    } else {
        return Ok(());
    };

    Err(
        Error::new(format!("a CSV or TSV file cannot hold {misfit}")).with_hint(
            "to keep everything, :save a file named .xlsx; to write only this sheet's values, use \
             :export",
        ),
    )
}
