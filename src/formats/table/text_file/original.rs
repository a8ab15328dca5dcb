//! A text file as it is on the disk, with each field as it is written.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::Encoding;

use crate::base::{Cell, Error, Notes, Result, Size, interrupt, lines};
use crate::book::{Dialect, TextFile};
use crate::formats::decoding;
use crate::formats::delimited::{self, Records, Separator};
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
    /// Holds the last row and the last column that have a value. Both are 0 for an empty file.
    pub(super) last_used: Cell,
    /// Says where each field ends in its record. One list for all the records takes a fraction of
    /// the memory that a list for each record would take.
    field_ends: Vec<usize>,
}

pub(super) struct Record<'a> {
    /// Holds the fields as the file writes them, with their quotes and separators.
    pub(super) written: &'a str,
    /// Only the last record may have an empty line end.
    pub(super) line_end: &'a str,
    /// Such a record cannot be copied to another place as it is. See [`has_lone_opening_quote`].
    pub(super) has_lone_quote: bool,
    /// Says which part of [`Original::field_ends`] belongs to this record.
    fields: Range<usize>,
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
            records: Vec::with_capacity(lines::count_endings(text) + 1),
            last_used: Cell::default(),
            field_ends: Vec::new(),
        };
        while !reader.rest().is_empty() {
            interrupt::check()?;
            original.add_record(&mut reader)?;
        }
        Ok(original)
    }

    fn add_record(&mut self, reader: &mut Records<'a>) -> Result<()> {
        let text = reader.rest();
        let first_field = self.field_ends.len();

        // A separator is one byte long.
        let mut start = 0;
        let mut has_lone_quote = false;
        let line_end = reader.advance_with(|written| {
            self.field_ends.push(start + written.len());
            start += written.len() + 1;
            has_lone_quote |= has_lone_opening_quote(written);
        })?;

        self.records.push(Record {
            written: &text[..start - 1],
            line_end: line_end.unwrap_or_default(),
            has_lone_quote,
            fields: first_field..self.field_ends.len(),
        });

        if let Some(position) = reader.fields().iter().rposition(|value| !value.is_empty()) {
            let last_value = Cell::new(self.records.len() as u32, position as u32 + 1);
            self.last_used = self.last_used.farthest(last_value);
        }
        Ok(())
    }

    /// Returns a sheet that holds the value of each field as a text.
    pub(super) fn to_sheet(&self) -> Result<Sheet> {
        let mut sheet = Sheet::new(Size::DEFAULT);
        let mut builder = sheet.builder();

        for row in 1..=self.last_used.row {
            interrupt::check()?;
            for cell in self.cells_in(row) {
                if let Some(value) = self.value(cell) {
                    builder.grow_to(cell)?;
                    builder.set(cell, &value);
                }
            }
        }
        Ok(sheet)
    }

    /// Rows count from 1.
    pub(super) fn record(&self, row: u32) -> Option<&Record<'a>> {
        self.records.get(row as usize - 1)
    }

    /// Returns a cell for each field of a record.
    pub(super) fn cells_in(&self, row: u32) -> impl Iterator<Item = Cell> {
        let width = self.record(row).map_or(0, Record::width);
        (1..=width as u32).map(move |column| Cell::new(row, column))
    }

    /// Returns a field as the file writes it.
    pub(super) fn written(&self, cell: Cell) -> Option<&'a str> {
        let record = self.record(cell.row)?;
        let ends = &self.field_ends[record.fields.clone()];
        let position = cell.column as usize - 1;

        let end = *ends.get(position)?;
        let start = match position {
            0 => 0,
            _ => ends[position - 1] + 1,
        };
        Some(&record.written[start..end])
    }

    /// Returns a field without its quotes, or `None` if the field is empty or missing.
    pub(super) fn value(&self, cell: Cell) -> Option<Cow<'a, str>> {
        let separator = Separator::Byte(self.dialect.separator);
        let value = delimited::value_of(self.written(cell)?, separator);
        (!value.is_empty()).then_some(value)
    }

    /// Returns whether a field has the value that a cell of the sheet has now.
    pub(super) fn has_value_of(&self, field: Cell, sheet: &Sheet, cell: Cell) -> bool {
        self.value(field).as_deref() == sheet.stored_text(cell).as_deref()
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
        self.written.is_empty()
    }

    /// Returns the number of fields.
    pub(super) fn width(&self) -> usize {
        self.fields.len()
    }
}

/// Such a quote only counted as text because of what followed it.
pub(super) fn has_lone_opening_quote(field: &str) -> bool {
    field.starts_with('"') && field.matches('"').count() % 2 == 1
}
