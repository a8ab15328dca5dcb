//! Reads the workbooks of Excel 5 to 2003, as Microsoft's MS-XLS describes them.

mod globals;
mod records;
mod strings;

use std::io::{Cursor, Read};

use globals::Globals;
use records::Record;

use super::binary::{Fields, cell_at, error_value};
use super::formula_inputs::{self, AddressSize};
use crate::base::{Axis, Cell, Notes, Result, bail, interrupt};
use crate::formats::draft::{Draft, Workbook, left_out};
use crate::formats::refusals::{damaged, encrypted};
use crate::sheet::{Content, Inputs};

pub(super) const SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
const LAST_CELL: Cell = Cell::new(65_536, 256);

// These are the kinds of record in a sheet.
const FORMULA: u32 = 0x06;
const COLUMNS: u32 = 0x7d;
const PACKED_NUMBERS: u32 = 0xbd;
const RICH_TEXT: u32 = 0xd6;
const MERGES: u32 = 0xe5;
const SHARED_TEXT: u32 = 0xfd;
const NUMBER: u32 = 0x203;
const TEXT: u32 = 0x204;
const BOOLEAN_OR_ERROR: u32 = 0x205;
const FORMULA_TEXT: u32 = 0x207;
const ROW: u32 = 0x208;
const ARRAY_FORMULA: u32 = 0x221;
const PACKED_NUMBER: u32 = 0x27e;
const SHARED_FORMULA: u32 = 0x4bc;

const HIDDEN_ROW: u32 = 1 << 5;

pub(super) fn read(bytes: &[u8], notes: &mut Notes) -> Result<Workbook> {
    let stream = workbook_stream(bytes)?;
    let globals = Globals::read(&stream)?;

    let mut workbook = Workbook::default();
    for entry in &globals.sheets {
        if !entry.has_cells {
            notes.push(left_out(&entry.name));
            continue;
        }

        let mut reader = SheetReader {
            globals: &globals,
            draft: Draft::new(&entry.name),
            last_formula: None,
        };
        reader
            .read(stream.get(entry.offset..).unwrap_or_default())
            .map_err(|error| error.within(&entry.name))?;

        reader.draft.is_hidden = entry.is_hidden;
        workbook.add(reader.draft)?;
    }
    Ok(workbook)
}

fn workbook_stream(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut container = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(damaged)?;
    if container.exists("/EncryptedPackage") {
        return Err(encrypted());
    }

    let mut names = ["/Workbook", "/Book"].into_iter();
    let Some(name) = names.find(|name| container.is_stream(name)) else {
        bail!("this is an Office file, but not a workbook");
    };
    let stream = container.open_stream(name).map_err(damaged)?;

    // A damaged container may lead around in a circle, so the length is limited.
    let mut content = Vec::new();
    stream
        .take(bytes.len() as u64)
        .read_to_end(&mut content)
        .map_err(damaged)?;
    Ok(content)
}

struct SheetReader<'a> {
    globals: &'a Globals,
    draft: Draft,
    /// Holds the cell of the last formula, because a text result and a shared formula follow in
    /// records of their own.
    last_formula: Option<Cell>,
}

impl SheetReader<'_> {
    fn read(&mut self, stream: &[u8]) -> Result<()> {
        records::for_each(stream, |record| {
            interrupt::check()?;
            self.visit(record)
        })
    }

    fn visit(&mut self, record: &mut Record) -> Result<()> {
        let fields = &mut record.fields;

        match record.kind {
            ROW => {
                let row = fields.short() + 1;
                if fields.skip(10).short() & HIDDEN_ROW != 0 {
                    self.draft.hide(Axis::Row, row..=row);
                }
            }
            COLUMNS => {
                let columns = fields.short() + 1..=fields.short() + 1;
                let width = fields.short();
                if fields.skip(2).short() & 1 == 1 || width == 0 {
                    self.draft.hide(Axis::Column, columns);
                }
            }
            MERGES => {
                for merge in fields.skip(2).rest.chunks_exact(8) {
                    let range = Fields::new(merge).range(Fields::short);
                    self.draft.merge(range, LAST_CELL)?;
                }
            }
            PACKED_NUMBERS => self.put_packed_numbers(fields)?,
            FORMULA_TEXT if let Some(cell) = self.last_formula => {
                let text = self.globals.strings.long_text(record);
                self.draft.put_text(cell, text)?;
            }
            FORMULA => {
                self.put(record)?;
                self.add_formula(record.fields.skip(6));
            }
            SHARED_FORMULA => self.add_formula(fields.skip(8)),
            ARRAY_FORMULA => self.add_formula(fields.skip(12)),
            _ => self.put(record)?,
        }
        Ok(())
    }

    /// Reads the last formula, whose fields are a length and then the formula's tokens.
    fn add_formula(&mut self, fields: &mut Fields) {
        let length = fields.short() as usize;
        let tokens = fields.bytes(length);

        // Excel 5 and Excel 95 have other tokens, and a long formula continues in another record.
        let inputs = if self.globals.strings.is_unicode && tokens.len() == length {
            formula_inputs::of_tokens(tokens, AddressSize::Xls)
        } else {
            Inputs::AnyValues
        };

        if let Some(cell) = self.last_formula {
            self.draft.add_unread_formula(cell, inputs);
        }
    }

    /// Reads several numbers in one row. The record has the first cell's address, and then a style
    /// and a number for each cell.
    fn put_packed_numbers(&mut self, fields: &mut Fields) -> Result<()> {
        let mut cell = cell_at(fields.short(), fields.short());

        for entry in fields.rest.chunks_exact(6) {
            let mut entry = Fields::new(entry);
            let style = self.globals.styles.get(entry.short());
            self.draft.put_number(cell, entry.packed_number(), style)?;
            cell = cell.right();
        }
        Ok(())
    }

    /// Stores the cell in a record. A record that is not a single cell with a value is skipped.
    fn put(&mut self, record: &mut Record) -> Result<()> {
        let fields = &mut record.fields;
        let cell = cell_at(fields.short(), fields.short());
        let style = self.globals.styles.get(fields.short());
        let draft = &mut self.draft;

        match record.kind {
            NUMBER => draft.put_number(cell, fields.double(), style),
            PACKED_NUMBER => draft.put_number(cell, fields.packed_number(), style),
            TEXT => draft.put_text(cell, self.globals.strings.long_text(record)),
            RICH_TEXT => draft.put_text(cell, self.globals.strings.text_then_runs(record)),
            SHARED_TEXT => match self.globals.shared.get(fields.long() as usize) {
                Some(text) => draft.put_text(cell, text.clone()),
                None => Err(damaged("a shared text is missing").within(cell)),
            },
            BOOLEAN_OR_ERROR => match fields.array() {
                [truth, 0] => draft.put(cell, Content::Boolean(truth != 0), None),
                [code, _] => draft.put(cell, error_value(code), None),
            },
            FORMULA => {
                self.last_formula = Some(cell);

                // A result that is not a number has a mark in its last two bytes. No finite
                // number ends with those bytes.
                match fields.array::<8>() {
                    [1, _, truth, .., 0xff, 0xff] => {
                        draft.put(cell, Content::Boolean(truth != 0), None)
                    }
                    [2, _, code, .., 0xff, 0xff] => draft.put(cell, error_value(code), None),
                    [.., 0xff, 0xff] => Ok(()),
                    number => draft.put_number(cell, f64::from_le_bytes(number), style),
                }
            }
            _ => Ok(()),
        }
    }
}
