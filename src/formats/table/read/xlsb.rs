//! Binary workbooks. calamine gives the values and merges but not the number formats, so those are
//! taken from the records (see Microsoft's MS-XLSB).

use std::io::{BufRead, Cursor, Read};
use std::ops::RangeInclusive;

use calamine::{Reader, Xlsb};
use foldhash::HashMap;

use super::excel::{self, FormatList, LAST_CELL, Styles, cell_at, number_at};
use super::package::Package;
use super::{Draft, Workbook, damaged};
use crate::base::{Cell, Notes, Result, interrupt};
use crate::formats::encoding;

pub(super) const WORKBOOK: &str = "xl/workbook.bin";
const STYLES: &str = "xl/styles.bin";

// The kinds of record.
const ROW: u32 = 0;
const CELLS: RangeInclusive<u32> = 1..=11;
const FORMULA_CELLS: RangeInclusive<u32> = 8..=11;
/// These leave out their column, which is the one after the last.
const SHORT_CELLS: RangeInclusive<u32> = 12..=18;
const FORMAT: u32 = 44;
const CELL_STYLE: u32 = 47;
const SHEET: u32 = 156;
const CELL_STYLES_START: u32 = 617;

/// What a sheet's records say that calamine does not.
#[derive(Default)]
struct Survey {
    style_at: HashMap<Cell, usize>,
    has_formulas: bool,
}

pub(super) fn read(bytes: &[u8], mut package: Package, notes: &mut Notes) -> Result<Workbook> {
    let mut reader = Xlsb::new(Cursor::new(bytes)).map_err(damaged)?;
    let styles = Styles::new(&read_formats(&mut package)?, reader.has_1904_epoch());
    let mut parts = sheet_parts(&mut package)?;

    let mut workbook = Workbook::default();
    for (_, name) in excel::worksheets(reader.sheets_metadata(), notes) {
        let survey = survey(&mut package, &parts.remove(&name).unwrap_or_default())?;
        workbook.has_formulas |= survey.has_formulas;

        let mut draft = Draft::new(&name);
        for merge in reader.merge_cells_by_sheet_name(&name).map_err(damaged)? {
            draft.merge(excel::range_of(&merge), LAST_CELL)?;
        }

        let mut cells = reader.worksheet_cells_reader(&name).map_err(damaged)?;
        while let Some(found) = cells.next_cell().map_err(damaged)? {
            interrupt::check()?;

            let cell = cell_at(found.get_position());
            let style = survey.style_at.get(&cell).copied().unwrap_or(0);
            styles
                .put(&mut draft, cell, found.get_value(), Some(style))
                .map_err(|error| error.within(&name))?;
        }
        workbook.sheets.push(draft);
    }
    Ok(workbook)
}

fn survey(package: &mut Package, part: &str) -> Result<Survey> {
    let mut survey = Survey::default();
    let mut row = 0;
    let mut next_column = 0;

    for_each_record(package, part, |kind, body| {
        survey.has_formulas |= FORMULA_CELLS.contains(&kind);

        let style;
        if CELLS.contains(&kind) {
            next_column = number_at::<4>(body, 0);
            style = number_at::<3>(body, 4);
        } else if SHORT_CELLS.contains(&kind) {
            style = number_at::<3>(body, 0);
        } else {
            if kind == ROW {
                row = number_at::<4>(body, 0);
                next_column = 0;
            }
            return;
        }

        survey
            .style_at
            .insert(cell_at((row, next_column)), style as usize);
        next_column = next_column.wrapping_add(1);
    })?;
    Ok(survey)
}

fn read_formats(package: &mut Package) -> Result<FormatList> {
    let mut formats = FormatList::default();
    let mut in_cell_styles = false;

    for_each_record(package, STYLES, |kind, body| match kind {
        FORMAT => {
            let mut code = body.get(2..).unwrap_or_default();
            formats
                .codes
                .insert(number_at::<2>(body, 0), take_text(&mut code));
        }
        CELL_STYLES_START => in_cell_styles = true,
        CELL_STYLE if in_cell_styles => formats.of_style.push(number_at::<2>(body, 2)),
        _ => {}
    })?;
    Ok(formats)
}

/// Each sheet's part, by the sheet's name.
fn sheet_parts(package: &mut Package) -> Result<HashMap<String, String>> {
    let links = package.relationships(WORKBOOK)?;

    let mut parts = HashMap::default();
    for_each_record(package, WORKBOOK, |kind, body| {
        if kind != SHEET {
            return;
        }

        let mut texts = body.get(8..).unwrap_or_default();
        let id = take_text(&mut texts);
        let name = take_text(&mut texts);
        if let Some(link) = links.iter().find(|link| link.id == id) {
            parts.insert(name, link.part.clone());
        }
    })?;
    Ok(parts)
}

/// Takes a counted UTF-16 text off the start of `bytes`.
fn take_text(bytes: &mut &[u8]) -> String {
    let length = (number_at::<4>(bytes, 0) as usize).saturating_mul(2);
    let after_count = bytes.get(4..).unwrap_or_default();

    let (text, rest) = after_count.split_at_checked(length).unwrap_or_default();
    *bytes = rest;
    encoding::utf16(text)
}

fn for_each_record(
    package: &mut Package,
    part: &str,
    mut visit: impl FnMut(u32, &[u8]),
) -> Result<()> {
    let mut reader = package.reader(part)?;
    let mut body = Vec::new();

    while !reader.fill_buf().map_err(damaged)?.is_empty() {
        interrupt::check()?;
        let kind = read_varint(&mut reader)?;
        let length = read_varint(&mut reader)?;

        body.clear();
        reader
            .by_ref()
            .take(length.into())
            .read_to_end(&mut body)
            .map_err(damaged)?;
        visit(kind, &body);
    }
    Ok(())
}

/// Seven bits a byte, the lowest first; a set top bit means that more follow.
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
