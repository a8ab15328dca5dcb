//! Exports CSV and TSV. A field that a spreadsheet would run as a formula is guarded.

use std::io::Write;

use super::flat::{self, FlatTable};
use crate::base::{Error, Notes, Result};
use crate::formats::formula_guard::FormulaGuard;

pub(super) fn write(
    table: FlatTable,
    delimiter: u8,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .from_writer(out);
    let mut guard = FormulaGuard::new(table.options.allow_formulas);
    let mut record = csv::ByteRecord::new();

    flat::for_each_row(table, notes, |fields| {
        record.clear();
        for field in fields {
            record.push_field(guard.guarded(field).as_bytes());
        }
        writer.write_byte_record(&record).map_err(as_error)
    })?;
    writer.flush()?;

    guard.finish(notes);
    Ok(())
}

/// Keeps the kind of an I/O error, so that a closed pipe is still recognised.
fn as_error(error: csv::Error) -> Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.into(),
        other => Error::new(format!("{other:?}")),
    }
}
