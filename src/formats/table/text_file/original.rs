//! A text file as it is on the disk, with each field as it is written.

use std::borrow::Cow;

use encoding_rs::Encoding;

use crate::base::{Cell, Error, Notes, Result, Size, interrupt, lines};
use crate::book::{Dialect, TextFile};
use crate::formats::decoding;
use crate::formats::delimited::{Records, Separator};
use crate::formats::table::read::stated_delimiter;
use crate::formats::{Input, encoding};
use crate::sheet::Sheet;

#[derive(Default)]
pub(super) struct OldText {
    pub(super) text: String,
    pub(super) has_byte_order_mark: bool,
}

pub(super) struct Original<'a> {
    pub(super) dialect: Dialect,
    /// Holds the `sep=` line with its line end, or nothing.
    pub(super) preamble: &'a str,
    pub(super) records: Vec<Record<'a>>,
    /// Holds the value of each field.
    pub(super) sheet: Sheet,
}

pub(super) struct Record<'a> {
    /// Each field is as the file writes it, with any quotes.
    pub(super) fields: Vec<&'a str>,
    /// Only the last record may have an empty line end.
    pub(super) line_end: &'a str,
}

/// A file that has been deleted counts as empty.
pub(super) fn read_text(file: &TextFile) -> Result<OldText> {
    let encoding = file.dialect.encoding;
    if !file.path.exists() {
        return Ok(OldText {
            has_byte_order_mark: encoding::is_utf16(encoding),
            ..OldText::default()
        });
    }

    let input = Input::new(file.path.clone(), Some(encoding));
    let bytes = input.read_bytes(|_| Ok(()))?;
    let mark_length = Encoding::for_bom(&bytes).map_or(0, |(_, length)| length);
    let text = decoding::decode(bytes.clone(), &input, &mut Notes::new())?;

    // Some old encodings have two codes for one character, and a text can only be written with one.
    if *encoding::encode(&text, encoding) != bytes[mark_length..] {
        let name = encoding.name();
        let error = Error::new(format!(
            "the file cannot be written back unchanged as {name}"
        ));
        return Err(error.with_hint("use :export, which writes UTF-8"));
    }

    Ok(OldText {
        text,
        has_byte_order_mark: mark_length > 0,
    })
}

impl<'a> Original<'a> {
    pub(super) fn parse(text: &'a str, dialect: Dialect) -> Result<Self> {
        let mut reader = Records::new(text, Separator::Byte(dialect.separator));
        if stated_delimiter(text).is_some() {
            reader.skip_line();
        }

        let mut original = Self {
            dialect,
            preamble: &text[..text.len() - reader.rest().len()],
            records: Vec::new(),
            sheet: Sheet::new(Size::DEFAULT),
        };
        loop {
            interrupt::check()?;
            let mut fields = Vec::new();
            let Some(line_end) = reader.advance_with(|written| fields.push(written))? else {
                return Ok(original);
            };

            original.records.push(Record { fields, line_end });
            original.add_values(reader.fields())?;
        }
    }

    fn add_values(&mut self, values: &[Cow<str>]) -> Result<()> {
        let row = self.records.len() as u32;
        let mut builder = self.sheet.builder();

        for (column, value) in (1..).zip(values).filter(|(_, value)| !value.is_empty()) {
            let cell = Cell::new(row, column);
            builder.grow_to(cell)?;
            builder.set(cell, value);
        }
        Ok(())
    }

    /// Rows count from 1.
    pub(super) fn record(&self, row: u32) -> Option<&Record<'a>> {
        self.records.get(row as usize - 1)
    }

    /// Returns a field as the file writes it.
    pub(super) fn written(&self, cell: Cell) -> Option<&'a str> {
        let record = self.record(cell.row)?;
        record.fields.get(cell.column as usize - 1).copied()
    }

    /// Returns the line end that new records get.
    pub(super) fn usual_line_end(&self) -> &'a str {
        let after_preamble = lines::split(self.preamble)
            .next()
            .map(|line| &self.preamble[line.len()..]);
        let ends = self.records.iter().map(|record| record.line_end);

        ends.chain(after_preamble)
            .find(|end| !end.is_empty())
            .unwrap_or("\n")
    }
}

impl Record<'_> {
    pub(super) fn is_blank_line(&self) -> bool {
        self.fields == [""]
    }
}
