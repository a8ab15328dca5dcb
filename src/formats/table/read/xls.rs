//! Excel 97-2003 workbooks. calamine gives the values and merges but not the number formats, so
//! those are taken from the BIFF records (see Microsoft's MS-XLS).

use std::io::{Cursor, Read};

use calamine::{Data, DataRef, Reader, Xls, XlsError, XlsOptions};
use foldhash::HashMap;

use super::excel::{self, FormatList, Styles, number_at};
use super::{Draft, Drafts, damaged, encrypted};
use crate::base::interrupt;
use crate::base::{Error, Result};
use crate::formats::Notes;
use crate::sheet::Cell;

pub(super) const SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
const LAST_CELL: Cell = Cell::new(65_536, 256);
/// calamine holds each sheet as a dense array, so a small file must not claim a huge one.
const MOST_CELLS_OF_A_SMALL_FILE: usize = 4_000_000;

const FORMULA: u32 = 0x06;
const END_OF_STREAM: u32 = 0x0a;
const BOUND_SHEET: u32 = 0x85;
const MULTIPLE_RK: u32 = 0xbd;
const CELL_STYLE: u32 = 0xe0;
const NUMBER: u32 = 0x203;
const RK: u32 = 0x27e;
const FORMAT: u32 = 0x41e;
const START_OF_STREAM: u32 = 0x809;

pub(super) fn read(bytes: &[u8], notes: &mut Notes) -> Result<Drafts> {
    let stream = workbook_stream(bytes)?;
    let mut options = XlsOptions::default();
    options.max_cells = MOST_CELLS_OF_A_SMALL_FILE.max(bytes.len());
    let mut workbook =
        Xls::new_with_options(Cursor::new(bytes), options).map_err(|error| match error {
            XlsError::Password => encrypted(),
            XlsError::CellLimitExceeded { .. } => {
                Error::new("past the limit of 4 million cells for a sparse xls sheet")
                    .with_hint("save it as xlsx")
            }
            other => damaged(other),
        })?;
    let (formats, offsets) = globals(&stream);
    let (styles, mut drafts) = (
        Styles::new(formats, workbook.has_1904_epoch()),
        Drafts::default(),
    );
    for (position, name) in excel::worksheets(workbook.sheets_metadata(), notes) {
        let sheet_stream = offsets
            .get(position)
            .and_then(|&offset| stream.get(offset..))
            .unwrap_or_default();
        let style_at = number_styles(sheet_stream);
        drafts.has_formulas |= records(sheet_stream).any(|(kind, _)| kind == FORMULA);
        let (values, mut draft) = (
            workbook.worksheet_range(&name).map_err(damaged)?,
            Draft::new(&name),
        );
        let (top, left) = values.start().unwrap_or_default();
        for (row, column, data) in values.used_cells() {
            interrupt::check()?;
            let at = (top + row as u32, left + column as u32);
            styles.put(
                &mut draft,
                at,
                &borrowed(data),
                style_at.get(&at).copied().unwrap_or(usize::MAX),
            )?;
        }
        for merge in workbook.merge_cells_by_sheet_name(&name).map_err(damaged)? {
            draft.merge(excel::range(&merge), LAST_CELL)?;
        }
        drafts.sheets.push(draft);
    }
    Ok(drafts)
}

/// Empty if only calamine, which is more lenient, can find it; numbers are then shown as General.
fn workbook_stream(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut stream = Vec::new();
    if let Ok(mut container) = cfb::CompoundFile::open(Cursor::new(bytes)) {
        if container.exists("/EncryptedPackage") {
            return Err(encrypted());
        }
        let name = if container.exists("/Workbook") {
            "/Workbook"
        } else {
            "/Book"
        };
        let read = container
            .open_stream(name)
            .and_then(|workbook| workbook.take(bytes.len() as u64).read_to_end(&mut stream));
        read.map_err(damaged)?;
    }
    Ok(stream)
}

/// The kind and body of each record, up to the end of the substream with which `stream` starts.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        let kind = number_at::<2>(stream, 0);
        let (body, rest) = stream
            .get(4..)?
            .split_at_checked(number_at::<2>(stream, 2) as usize)?;
        depth += i32::from(kind == START_OF_STREAM) - i32::from(kind == END_OF_STREAM);
        stream = rest;
        (depth > 0).then_some((kind, body))
    })
}

/// The number formats, and where each sheet's records start.
fn globals(stream: &[u8]) -> (FormatList, Vec<usize>) {
    let (mut formats, mut offsets) = (FormatList::default(), Vec::new());
    let is_biff8 = number_at::<2>(stream, 4) == 0x600;
    for (kind, body) in records(stream) {
        match kind {
            BOUND_SHEET => offsets.push(number_at::<4>(body, 0) as usize),
            CELL_STYLE => formats.of_style.push(number_at::<2>(body, 2)),
            FORMAT => {
                let characters = body.get(if is_biff8 { 5 } else { 3 }..).unwrap_or_default();
                let is_wide = is_biff8 && number_at::<1>(body, 4) & 1 == 1;
                let code = if is_wide {
                    crate::formats::encoding::utf16(characters)
                } else {
                    characters.iter().copied().map(char::from).collect()
                };
                formats.codes.insert(number_at::<2>(body, 0), code);
            }
            _ => {}
        }
    }
    (formats, offsets)
}

/// The style of each cell that may hold a number.
fn number_styles(sheet_stream: &[u8]) -> HashMap<(u32, u32), usize> {
    let mut styles = HashMap::default();
    for (kind, body) in records(sheet_stream) {
        let cells = match kind {
            NUMBER | RK | FORMULA => 1,
            MULTIPLE_RK => body.len().saturating_sub(6) / 6,
            _ => 0,
        };
        let (row, first) = (number_at::<2>(body, 0), number_at::<2>(body, 2));
        styles.extend((0..cells).map(|index| {
            (
                (row, first + index as u32),
                number_at::<2>(body, 4 + 6 * index) as usize,
            )
        }));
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
