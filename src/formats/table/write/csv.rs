//! Exports CSV and TSV. A field that a spreadsheet would run as a formula is guarded.

use std::io::Write;

use csv::Terminator;

use super::flat::{self, FlatTable};
use crate::base::{Error, Notes, Result};
use crate::formats::formula_guard::FormulaGuard;
use crate::sheet::Text;

pub(super) fn write(
    table: FlatTable,
    delimiter: u8,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    let mut writer = RecordWriter::new(
        out,
        delimiter,
        Terminator::Any(b'\n'),
        table.options.allow_formulas,
    );

    flat::for_each_row(table, |fields| {
        writer.write(fields.iter().map(Text::as_str))
    })?;
    writer.finish(notes)
}

pub(super) struct RecordWriter<'a> {
    writer: csv::Writer<&'a mut dyn Write>,
    guard: FormulaGuard,
    record: csv::ByteRecord,
}

impl<'a> RecordWriter<'a> {
    pub(super) fn new(
        out: &'a mut dyn Write,
        delimiter: u8,
        terminator: Terminator,
        allows_formulas: bool,
    ) -> Self {
        Self {
            writer: csv::WriterBuilder::new()
                .delimiter(delimiter)
                .terminator(terminator)
                .from_writer(out),
            guard: FormulaGuard::new(allows_formulas),
            record: csv::ByteRecord::new(),
        }
    }

    pub(super) fn write<'f>(&mut self, fields: impl Iterator<Item = &'f str>) -> Result<()> {
        self.record.clear();
        for field in fields {
            self.record.push_field(self.guard.guarded(field).as_bytes());
        }
        self.writer
            .write_byte_record(&self.record)
            .map_err(as_error)
    }

    pub(super) fn finish(mut self, notes: &mut Notes) -> Result<()> {
        self.writer.flush()?;
        self.guard.finish(notes);
        Ok(())
    }
}

/// Keeps the kind of an I/O error, so that a closed pipe is still recognised.
fn as_error(error: csv::Error) -> Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.into(),
        other => Error::new(format!("{other:?}")),
    }
}
