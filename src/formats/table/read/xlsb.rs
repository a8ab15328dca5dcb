//! Reads binary workbooks, as Microsoft's MS-XLSB describes them.

use std::io::{BufRead, BufReader, Read};
use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::binary::{Fields, SUPERSCRIPT, cell_at, error_value};
use super::formula_inputs::{self, AddressSize};
use crate::base::{Axis, Cell, Notes, Result, interrupt};
use crate::formats::draft::rich_text::{self, Run};
use crate::formats::draft::styles::{FormatList, Styles};
use crate::formats::draft::{Draft, Workbook, left_out};
use crate::formats::package::{Package, Relationship};
use crate::formats::refusals::damaged;
use crate::formats::xlsx::SheetEntry;
use crate::numbers::number_format::Epoch;
use crate::sheet::{Content, Text};

pub(super) const WORKBOOK: &str = "xl/workbook.bin";

// These are the kinds of record.
const ROW: u32 = 0;
const CELLS: RangeInclusive<u32> = 1..=11;
const FORMULA_CELLS: RangeInclusive<u32> = 8..=11;
/// These records are the first seven kinds of cell without a column. Such a cell follows the cell
/// before it.
const SHORT_CELLS: RangeInclusive<u32> = 12..=18;
const SHARED_STRING: u32 = 19;
const FONT: u32 = 43;
const FORMAT: u32 = 44;
const CELL_STYLE: u32 = 47;
const COLUMNS: u32 = 60;
const RICH_TEXT_CELL: u32 = 62;
const PROPERTIES: u32 = 153;
const SHEET: u32 = 156;
const MERGE: u32 = 176;
const ARRAY_FORMULA: u32 = 426;
const SHARED_FORMULA: u32 = 427;
const CELL_STYLES_START: u32 = 617;

// These are the kinds of cell. In each pair, the second kind is a formula's result.
const PACKED_NUMBER: u32 = 2;
const ERRORS: [u32; 2] = [3, 11];
const BOOLEANS: [u32; 2] = [4, 10];
const NUMBERS: [u32; 2] = [5, 9];
const TEXTS: [u32; 2] = [6, 8];
const SHARED_TEXT: u32 = 7;

const HIDDEN_ROW: u32 = 1 << 12;

/// Holds what all sheets share.
struct Globals {
    styles: Styles,
    is_font_raised: Vec<bool>,
    strings: Vec<Text>,
}

pub(super) fn read(package: &Package, notes: &mut Notes) -> Result<Workbook> {
    let links = package.relationships(WORKBOOK)?;
    let (entries, epoch) = read_sheet_list(package, &links)?;
    let globals = read_globals(package, &links, epoch)?;

    let mut workbook = Workbook::default();
    for entry in entries {
        let Some(part) = &entry.part else {
            notes.push(left_out(&entry.name));
            continue;
        };

        let mut reader = SheetReader {
            globals: &globals,
            draft: Draft::new(&entry.name),
            place: Cell::default(),
        };
        let read = for_each_record(package, part, |kind, fields| reader.visit(kind, fields));
        read.map_err(|error| error.within(&entry.name))?;

        reader.draft.is_hidden = entry.is_hidden;
        workbook.add(reader.draft)?;
    }
    Ok(workbook)
}

fn read_sheet_list(package: &Package, links: &[Relationship]) -> Result<(Vec<SheetEntry>, Epoch)> {
    let worksheets = links.iter().filter(|link| link.kind == "worksheet");
    let mut part_by_id: HashMap<_, _> = worksheets.map(|link| (&link.id, &link.part)).collect();

    let mut entries = Vec::new();
    let mut epoch = Epoch::From1900;
    for_each_record(package, WORKBOOK, |kind, fields| {
        match kind {
            PROPERTIES if fields.long() & 1 == 1 => epoch = Epoch::From1904,
            SHEET => entries.push(SheetEntry {
                is_hidden: fields.long() != 0,
                part: part_by_id.remove(&plain_text(fields.skip(4))).cloned(),
                name: plain_text(fields),
            }),
            _ => {}
        }
        Ok(())
    })?;
    Ok((entries, epoch))
}

fn read_globals(package: &Package, links: &[Relationship], epoch: Epoch) -> Result<Globals> {
    let mut formats = FormatList::default();
    let mut is_font_raised = Vec::new();
    let mut in_cell_styles = false;

    if let Some(part) = package.find(links, "styles", "xl/styles.bin") {
        for_each_record(package, &part, |kind, fields| {
            match kind {
                FONT => is_font_raised.push(fields.skip(6).short() == SUPERSCRIPT),
                FORMAT => drop(formats.codes.insert(fields.short(), plain_text(fields))),
                CELL_STYLES_START => in_cell_styles = true,
                CELL_STYLE if in_cell_styles => formats.of_style.push(fields.skip(2).short()),
                _ => {}
            }
            Ok(())
        })?;
    }

    let mut strings = Vec::new();
    if let Some(part) = package.find(links, "sharedStrings", "xl/sharedStrings.bin") {
        for_each_record(package, &part, |kind, fields| {
            if kind == SHARED_STRING {
                strings.push(rich_text(fields, &is_font_raised).into());
            }
            Ok(())
        })?;
    }

    Ok(Globals {
        styles: Styles::new(&formats, epoch),
        is_font_raised,
        strings,
    })
}

struct SheetReader<'a> {
    globals: &'a Globals,
    draft: Draft,
    /// The row and the column that were read last.
    place: Cell,
}

impl SheetReader<'_> {
    fn visit(&mut self, kind: u32, fields: &mut Fields) -> Result<()> {
        match kind {
            ROW => {
                let row = cell_at(fields.long(), 0).row;
                self.place = Cell::new(row, 0);
                if fields.skip(6).short() & HIDDEN_ROW != 0 {
                    self.draft.hide(Axis::Row, row..=row);
                }
            }
            COLUMNS => {
                let first = cell_at(0, fields.long()).column;
                let last = cell_at(0, fields.long()).column;
                let width = fields.long();
                if fields.skip(4).short() & 1 == 1 || width == 0 {
                    self.draft.hide(Axis::Column, first..=last);
                }
            }
            MERGE => self.draft.merge(fields.range(Fields::long), Cell::LAST)?,
            _ if CELLS.contains(&kind) || kind == RICH_TEXT_CELL => {
                self.place.column = cell_at(0, fields.long()).column;
                self.put(kind, fields)?;

                if FORMULA_CELLS.contains(&kind) {
                    self.add_formula(fields.skip(2));
                }
            }
            SHARED_FORMULA => self.add_formula(fields.skip(16)),
            ARRAY_FORMULA => self.add_formula(fields.skip(17)),
            _ if SHORT_CELLS.contains(&kind) => {
                self.place.column = self.place.column.saturating_add(1);
                self.put(kind - SHORT_CELLS.start() + CELLS.start(), fields)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads the last cell's formula, whose fields are a length and then the formula's tokens.
    fn add_formula(&mut self, fields: &mut Fields) {
        let length = fields.long() as usize;
        let inputs = formula_inputs::of_tokens(fields.bytes(length), AddressSize::Xlsb);
        self.draft.add_unread_formula(self.place, inputs);
    }

    fn put(&mut self, kind: u32, fields: &mut Fields) -> Result<()> {
        let cell = self.place;
        let style = self.globals.styles.get(fields.long() & 0xff_ffff);
        let draft = &mut self.draft;

        match kind {
            PACKED_NUMBER => draft.put_number(cell, fields.packed_number(), style),
            SHARED_TEXT => match self.globals.strings.get(fields.long() as usize) {
                Some(text) => draft.put_text(cell, text.clone()),
                None => Err(damaged("a shared text is missing").within(cell)),
            },
            RICH_TEXT_CELL => draft.put_text(cell, rich_text(fields, &self.globals.is_font_raised)),
            _ if NUMBERS.contains(&kind) => draft.put_number(cell, fields.double(), style),
            _ if TEXTS.contains(&kind) => draft.put_text(cell, plain_text(fields)),
            _ if ERRORS.contains(&kind) => draft.put(cell, error_value(fields.byte()), None),
            _ if BOOLEANS.contains(&kind) => {
                draft.put(cell, Content::Boolean(fields.byte() != 0), None)
            }
            _ => Ok(()),
        }
    }
}

fn plain_text(fields: &mut Fields) -> String {
    let length = fields.long() as usize;
    String::from_utf16_lossy(&fields.units(length))
}

fn rich_text(fields: &mut Fields, is_font_raised: &[bool]) -> String {
    // The record has a byte of flags and the text. Runs only follow if the lowest flag is set.
    let has_runs = fields.byte() & 1 == 1;
    let length = fields.long() as usize;
    let units = fields.units(length);
    let run_count = if has_runs { fields.long() as usize } else { 0 };

    // Each run takes four bytes: the offset at which it starts, and the index of its font.
    let mut runs = Vec::new();
    for bytes in fields.rest.chunks(4).take(run_count) {
        let mut run = Fields::new(bytes);
        let start = run.short() as usize;
        let font = run.short() as usize;

        let is_raised = is_font_raised.get(font) == Some(&true);
        runs.push(Run { start, is_raised });
    }
    rich_text::from_runs(&units, runs)
}

fn for_each_record(
    package: &Package,
    part: &str,
    mut visit: impl FnMut(u32, &mut Fields) -> Result<()>,
) -> Result<()> {
    package.unpack(part, |source, _| {
        let mut reader = BufReader::new(source);
        let mut body = Vec::new();

        while !reader.fill_buf().map_err(damaged)?.is_empty() {
            interrupt::check()?;
            let kind = read_varint(&mut reader)?;
            let length = read_varint(&mut reader)?;

            body.clear();
            let mut rest_of_record = reader.by_ref().take(length.into());
            if rest_of_record.read_to_end(&mut body)? < length as usize {
                return Err(damaged(format!("{part} is cut short")));
            }
            visit(kind, &mut Fields::new(&body))?;
        }
        Ok(())
    })
}

/// Reads a number that has seven bits in each byte, with the lowest bits first. A byte's top bit is
/// set if more bytes follow.
fn read_varint(reader: &mut impl Read) -> Result<u32> {
    let mut number = 0;
    for shift in [0, 7, 14, 21] {
        let mut byte = [0];
        reader.read_exact(&mut byte).map_err(damaged)?;

        number |= u32::from(byte[0] & 0x7f) << shift;
        if byte[0] & 0x80 == 0 {
            break;
        }
    }
    Ok(number)
}
