//! Binary workbooks. calamine gives the values and merges but not the number formats, so those are
//! taken from the records (see Microsoft's MS-XLSB).

use std::io::{BufRead, Cursor, Read};

use calamine::{Reader, Xlsb};
use foldhash::HashMap;

use super::excel::{self, FormatList, LAST_CELL, Styles, number_at};
use super::package::Package;
use super::{Draft, Drafts, damaged};
use crate::base::Result;
use crate::base::interrupt;
use crate::formats::Notes;

const WORKBOOK: &str = "xl/workbook.bin";

const ROW: u32 = 0;
const CELLS: std::ops::RangeInclusive<u32> = 1..=11;
const FORMULA_CELLS: std::ops::RangeInclusive<u32> = 8..=11;
/// These leave out their column, which is the one after the last.
const SHORT_CELLS: std::ops::RangeInclusive<u32> = 12..=18;
const FORMAT: u32 = 44;
const CELL_STYLE: u32 = 47;
const SHEET: u32 = 156;
const CELL_STYLES_START: u32 = 617;

pub(super) fn read(bytes: &[u8], mut package: Package, notes: &mut Notes) -> Result<Drafts> {
    let mut workbook = Xlsb::new(Cursor::new(bytes)).map_err(damaged)?;
    let styles = Styles::new(formats(&mut package)?, workbook.has_1904_epoch());
    let (parts, mut drafts) = (sheet_parts(&mut package)?, Drafts::default());
    for (_, name) in excel::worksheets(workbook.sheets_metadata(), notes) {
        let (mut style_at, mut row, mut column) = (HashMap::default(), 0, u32::MAX);
        for_each_record(
            &mut package,
            parts.get(&name).map_or("", String::as_str),
            |kind, body| {
                drafts.has_formulas |= FORMULA_CELLS.contains(&kind);
                if kind == ROW {
                    (row, column) = (number_at::<4>(body, 0), u32::MAX);
                } else if CELLS.contains(&kind) {
                    column = number_at::<4>(body, 0);
                    style_at.insert((row, column), number_at::<3>(body, 4));
                } else if SHORT_CELLS.contains(&kind) {
                    column = column.wrapping_add(1);
                    style_at.insert((row, column), number_at::<3>(body, 0));
                }
            },
        )?;
        let mut draft = Draft::new(&name);
        for merge in workbook.merge_cells_by_sheet_name(&name).map_err(damaged)? {
            draft.merge(excel::range(&merge), LAST_CELL)?;
        }
        let mut cells = workbook.worksheet_cells_reader(&name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            interrupt::check()?;
            let style = style_at
                .get(&cell.get_position())
                .map_or(0, |&style| style as usize);
            styles
                .put(&mut draft, cell.get_position(), cell.get_value(), style)
                .map_err(|error| error.within(&name))?;
        }
        drafts.sheets.push(draft);
    }
    Ok(drafts)
}

fn formats(package: &mut Package) -> Result<FormatList> {
    let (mut formats, mut in_cell_styles) = (FormatList::default(), false);
    for_each_record(package, "xl/styles.bin", |kind, body| match kind {
        FORMAT => drop(
            formats
                .codes
                .insert(number_at::<2>(body, 0), text_at(body, 2).0),
        ),
        CELL_STYLES_START => in_cell_styles = true,
        CELL_STYLE if in_cell_styles => formats.of_style.push(number_at::<2>(body, 2)),
        _ => {}
    })?;
    Ok(formats)
}

/// Each sheet's part, by the sheet's name.
fn sheet_parts(package: &mut Package) -> Result<HashMap<String, String>> {
    let (links, mut parts) = (package.relationships(WORKBOOK)?, HashMap::default());
    for_each_record(package, WORKBOOK, |kind, body| {
        if kind == SHEET {
            let (id, end) = text_at(body, 8);
            parts.extend(
                links
                    .iter()
                    .find(|link| link.id == id)
                    .map(|link| (text_at(body, end).0, link.part.clone())),
            );
        }
    })?;
    Ok(parts)
}

/// A counted UTF-16 text, and where it ends.
fn text_at(body: &[u8], offset: usize) -> (String, usize) {
    let end =
        (offset + 4).saturating_add((number_at::<4>(body, offset) as usize).saturating_mul(2));
    (
        crate::formats::encoding::utf16(body.get(offset + 4..end).unwrap_or_default()),
        end.min(body.len()),
    )
}

fn for_each_record(
    package: &mut Package,
    part: &str,
    mut visit: impl FnMut(u32, &[u8]),
) -> Result<()> {
    let (mut reader, mut body) = (package.reader(part)?, Vec::new());
    while !reader.fill_buf().map_err(damaged)?.is_empty() {
        interrupt::check()?;
        let (kind, length) = (
            seven_bit_number(&mut reader)?,
            seven_bit_number(&mut reader)?,
        );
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
fn seven_bit_number(reader: &mut impl Read) -> Result<u32> {
    let (mut number, mut byte) = (0, [0x80]);
    for shift in [0, 7, 14, 21] {
        if byte[0] & 0x80 != 0 {
            reader.read_exact(&mut byte).map_err(damaged)?;
            number |= u32::from(byte[0] & 0x7f) << shift;
        }
    }
    Ok(number)
}
