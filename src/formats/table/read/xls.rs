//! Excel 97-2003 workbooks. calamine gives the values and merges but not the number formats, so
//! those are taken from the BIFF records (see Microsoft's MS-XLS).

use std::io::{Cursor, Read};

use calamine::{Data, DataRef, Reader, Xls, XlsError, XlsOptions};
use foldhash::HashMap;

use super::excel::{self, FormatList, Styles, cell_at, number_at};
use super::{Draft, Workbook, damaged, encrypted};
use crate::base::{Cell, Error, Notes, Result, interrupt};
use crate::formats::encoding;

pub(super) const SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
const LAST_CELL: Cell = Cell::new(65_536, 256);
/// calamine holds each sheet as a dense array, so a small file must not claim a huge one.
const MOST_CELLS_OF_A_SMALL_FILE: usize = 4_000_000;
const BIFF8: u32 = 0x600;

// The kinds of record.
const FORMULA: u32 = 0x06;
const END_OF_STREAM: u32 = 0x0a;
const BOUND_SHEET: u32 = 0x85;
const MULTIPLE_RK: u32 = 0xbd;
const CELL_STYLE: u32 = 0xe0;
const NUMBER: u32 = 0x203;
const RK: u32 = 0x27e;
const FORMAT: u32 = 0x41e;
const START_OF_STREAM: u32 = 0x809;

struct Record<'a> {
    kind: u32,
    body: &'a [u8],
}

/// What the records before the first sheet say.
#[derive(Default)]
struct Globals {
    formats: FormatList,
    /// Where each sheet's records start.
    sheet_offsets: Vec<usize>,
}

pub(super) fn read(bytes: &[u8], notes: &mut Notes) -> Result<Workbook> {
    let stream = workbook_stream(bytes)?;
    let mut reader = open(bytes)?;
    let globals = read_globals(&stream);
    let styles = Styles::new(&globals.formats, reader.has_1904_epoch());

    let mut workbook = Workbook::default();
    for (position, name) in excel::worksheets(reader.sheets_metadata(), notes) {
        let offset = globals.sheet_offsets.get(position);
        let sheet_stream = offset
            .and_then(|&offset| stream.get(offset..))
            .unwrap_or_default();
        let style_at = number_styles(sheet_stream);
        workbook.has_formulas |= records(sheet_stream).any(|record| record.kind == FORMULA);

        let mut draft = Draft::new(&name);
        let values = reader.worksheet_range(&name).map_err(damaged)?;
        let (top, left) = values.start().unwrap_or_default();
        for (row, column, data) in values.used_cells() {
            interrupt::check()?;

            let cell = cell_at((top + row as u32, left + column as u32));
            styles.put(
                &mut draft,
                cell,
                &borrowed(data),
                style_at.get(&cell).copied(),
            )?;
        }

        for merge in reader.merge_cells_by_sheet_name(&name).map_err(damaged)? {
            draft.merge(excel::range_of(&merge), LAST_CELL)?;
        }
        workbook.sheets.push(draft);
    }
    Ok(workbook)
}

fn open(bytes: &[u8]) -> Result<Xls<Cursor<&[u8]>>> {
    let mut options = XlsOptions::default();
    options.max_cells = MOST_CELLS_OF_A_SMALL_FILE.max(bytes.len());

    Xls::new_with_options(Cursor::new(bytes), options).map_err(|error| match error {
        XlsError::Password => encrypted(),
        XlsError::CellLimitExceeded { .. } => {
            Error::new("past the limit of 4 million cells for a sparse xls sheet")
                .with_hint("save it as xlsx")
        }
        other => damaged(other),
    })
}

/// Empty if only calamine, which is more lenient, can find it; numbers are then shown as General.
fn workbook_stream(bytes: &[u8]) -> Result<Vec<u8>> {
    let Ok(mut container) = cfb::CompoundFile::open(Cursor::new(bytes)) else {
        return Ok(Vec::new());
    };
    if container.exists("/EncryptedPackage") {
        return Err(encrypted());
    }

    let name = if container.exists("/Workbook") {
        "/Workbook"
    } else {
        "/Book"
    };
    let stream = container.open_stream(name).map_err(damaged)?;

    // A damaged container may lead round in a circle.
    let mut content = Vec::new();
    stream
        .take(bytes.len() as u64)
        .read_to_end(&mut content)
        .map_err(damaged)?;
    Ok(content)
}

/// The records up to the end of the substream with which `stream` starts.
fn records(mut stream: &[u8]) -> impl Iterator<Item = Record<'_>> {
    let mut depth = 0;

    std::iter::from_fn(move || {
        let kind = number_at::<2>(stream, 0);
        let length = number_at::<2>(stream, 2) as usize;
        let (body, rest) = stream.get(4..)?.split_at_checked(length)?;
        stream = rest;

        match kind {
            START_OF_STREAM => depth += 1,
            END_OF_STREAM => depth -= 1,
            _ => {}
        }
        if depth > 0 {
            Some(Record { kind, body })
        } else {
            None
        }
    })
}

fn read_globals(stream: &[u8]) -> Globals {
    let is_biff8 = number_at::<2>(stream, 4) == BIFF8;

    let mut globals = Globals::default();
    for Record { kind, body } in records(stream) {
        match kind {
            BOUND_SHEET => globals.sheet_offsets.push(number_at::<4>(body, 0) as usize),
            CELL_STYLE => globals.formats.of_style.push(number_at::<2>(body, 2)),
            FORMAT => {
                let id = number_at::<2>(body, 0);
                globals
                    .formats
                    .codes
                    .insert(id, format_code(body, is_biff8));
            }
            _ => {}
        }
    }
    globals
}

fn format_code(body: &[u8], is_biff8: bool) -> String {
    let start = if is_biff8 { 5 } else { 3 };
    let characters = body.get(start..).unwrap_or_default();

    let is_wide = is_biff8 && number_at::<1>(body, 4) & 1 == 1;
    if is_wide {
        encoding::utf16(characters)
    } else {
        encoding::latin1(characters)
    }
}

/// The style of each cell that may hold a number.
fn number_styles(sheet_stream: &[u8]) -> HashMap<Cell, usize> {
    let mut styles = HashMap::default();

    for Record { kind, body } in records(sheet_stream) {
        // After the row and the first column, each cell takes six bytes that start with its style.
        let cell_count = match kind {
            NUMBER | RK | FORMULA => 1,
            MULTIPLE_RK => body.len().saturating_sub(6) / 6,
            _ => continue,
        };
        let row = number_at::<2>(body, 0);
        let first_column = number_at::<2>(body, 2);

        for index in 0..cell_count {
            let cell = cell_at((row, first_column + index as u32));
            styles.insert(cell, number_at::<2>(body, 4 + 6 * index) as usize);
        }
    }
    styles
}

fn borrowed(data: &Data) -> DataRef<'_> {
    match data {
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::Bool(truth) => DataRef::Bool(*truth),
        Data::DateTime(moment) => DataRef::DateTime(*moment),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => {
            DataRef::SharedString(text)
        }
        Data::Error(error) => DataRef::Error(error.clone()),
        Data::Empty => DataRef::Empty,
    }
}
