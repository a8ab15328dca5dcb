//! Exports every sheet into a new xlsx workbook, with real merges, types and number formats.

use std::io::Write;
use std::iter;

use foldhash::HashSet;
use rust_xlsxwriter::{Format, FormatAlign, Workbook, Worksheet, XlsxError};

use super::new_styles::{from_zero, overriding_format, with_look, write_blank_styles};
use super::shapes::{GROUP_NAME_PREFIX, shape_formulas};
use crate::base::phrase::excerpt;
use crate::base::{Axis, Cell, Error, Notes, Range, Result, bail, memory, panics, progress, text};
use crate::book::Book;
use crate::book::soundness::{LONGEST_SHEET_NAME, RESERVED_SHEET_NAME, is_barred_from_sheet_names};
use crate::numbers::number_format::{code_for_all_digits, reads_back};
use crate::sheet::{Alignment, Content, Sheet, Value};

/// Both widths count characters. The first is Excel's default, and a text that is wider than the
/// second is wrapped.
const DEFAULT_WIDTH: usize = 8;
const GREATEST_WIDTH: usize = 60;
/// The approximate memory that the library needs for a cell and its XML.
const CELL_BYTES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Formulas {
    AsValues,
    /// The caller puts the formulas in place of their values, so the sheets must keep their names.
    AddedLater,
}

pub(crate) fn write(
    book: &Book,
    formulas: Formulas,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    let cells: usize = book.tabs().iter().map(|tab| tab.sheet.cells_in_use()).sum();
    memory::require(cells * CELL_BYTES)?;

    let mut workbook = Workbook::new();
    let mut taken_names = HashSet::from_iter([RESERVED_SHEET_NAME.to_owned()]);
    let mut shapes = Vec::new();

    // A workbook must have an active sheet, and that sheet cannot be hidden.
    let mut candidates = iter::once(book.current()).chain(book.tabs());
    let active = candidates
        .find(|tab| !tab.is_hidden)
        .unwrap_or(book.current());

    for tab in book.tabs() {
        let name = allowed_name(&tab.name, &mut taken_names);
        if name != tab.name && formulas == Formulas::AddedLater && book.has_formulas() {
            let error = Error::new(format!(
                "xlsx does not allow the name {}",
                excerpt(&tab.name)
            ));
            return Err(error.with_hint("change it with :sheet --rename, so that formulas follow"));
        }
        if name != tab.name {
            notes.push(format!(
                "the sheet {} is called {} in xlsx, which does not allow its name",
                excerpt(&tab.name),
                excerpt(&name)
            ));
        }

        notes.extend(note_on_ambiguous(&tab.sheet));

        let worksheet = workbook.add_worksheet();
        worksheet.set_name(&name).map_err(Error::new)?;
        worksheet.set_active(tab.id == active.id);
        worksheet.set_hidden(tab.is_hidden && tab.id != active.id);
        hide_lines(&tab.sheet, worksheet).map_err(Error::new)?;
        write_blank_styles(&tab.sheet, worksheet).map_err(Error::new)?;
        write_sheet(&tab.sheet, worksheet).map_err(|error| error.within(&name))?;
        shapes.extend(shape_formulas(&tab.sheet, &name));
    }

    for (number, formula) in (1..).zip(shapes) {
        let name = format!("{GROUP_NAME_PREFIX}{number}");
        workbook.define_name(name, &formula).map_err(Error::new)?;
    }

    // The library starts a thread for each sheet, and panics if the system refuses one.
    let Some(saved) = panics::catch(|| workbook.save_to_buffer()) else {
        bail!("there is not enough memory to write so many sheets");
    };
    out.write_all(&saved.map_err(Error::new)?)?;
    Ok(())
}

fn hide_lines(sheet: &Sheet, worksheet: &mut Worksheet) -> Result<(), XlsxError> {
    let whole = sheet.size().range();

    for row in sheet.hidden().within(Axis::Row, whole) {
        worksheet.set_row_hidden(row - 1)?;
    }
    for column in sheet.hidden().within(Axis::Column, whole) {
        worksheet.set_column_hidden(column as u16 - 1)?;
    }
    Ok(())
}

/// Returns a name that xlsx allows. It is short enough, has none of `[]:*?/\`, has no apostrophe at
/// an end, and differs from the taken names in more than letter case.
fn allowed_name(name: &str, taken: &mut HashSet<String>) -> String {
    let clean = name.replace(is_barred_from_sheet_names, "_");

    let mut number = 1;
    let mut suffix = String::new();
    loop {
        let start = utf16_prefix(&clean, LONGEST_SHEET_NAME - suffix.len());
        let candidate = format!("{}{suffix}", start.trim_matches('\''));
        if !candidate.is_empty() && taken.insert(candidate.to_lowercase()) {
            return candidate;
        }

        number += 1;
        suffix = format!(" ({number})");
    }
}

fn utf16_prefix(text: &str, most_units: usize) -> &str {
    let mut units = 0;
    for (start, character) in text.char_indices() {
        units += character.len_utf16();
        if units > most_units {
            return &text[..start];
        }
    }
    text
}

fn write_sheet(sheet: &Sheet, worksheet: &mut Worksheet) -> Result<()> {
    let mut widths = vec![DEFAULT_WIDTH; sheet.size().columns() as usize];
    let mut wide_areas = Vec::new();

    for group in sheet.output_groups() {
        progress::report(group.first().row as usize, sheet.size().rows() as usize)?;

        let value = sheet.output_value(group.first());
        let text = value.map(Value::text).unwrap_or_default();
        let text_width = text.lines().map(text::width).max().unwrap_or(0);

        for area in group.rectangles() {
            let wraps = text_width > GREATEST_WIDTH * area.width() || text.contains('\n');
            let format = format_for(sheet, area, wraps);
            write_area(worksheet, area, value, &format)
                .map_err(|error| Error::new(error).within(area.first))?;

            if area.width() == 1 {
                widen(&mut widths, area, text_width);
            } else {
                wide_areas.push((area, text_width));
            }
        }
    }

    // The merged areas come last, because their columns may already be wide enough.
    for (area, text_width) in wide_areas {
        widen(&mut widths, area, text_width);
    }

    for (column, needed) in (1..).zip(widths) {
        let width = match sheet.width(column) {
            Some(width) => width.characters.into(),
            None if needed > DEFAULT_WIDTH => needed,
            None => continue,
        };
        worksheet
            .set_column_width(column as u16 - 1, width as f64)
            .map_err(Error::new)?;
    }
    Ok(())
}

/// Widens an area's columns equally until the text fits.
fn widen(widths: &mut [usize], area: Range, text_width: usize) {
    let widths = &mut widths[area.first.column as usize - 1..area.last.column as usize];
    let lacking = (text_width + 2).saturating_sub(widths.iter().sum());
    let share = lacking.div_ceil(widths.len());

    for width in widths {
        *width = GREATEST_WIDTH.min(*width + share);
    }
}

/// A merge is centred unless its look has an alignment.
fn format_for(sheet: &Sheet, area: Range, is_long: bool) -> Format {
    let mut look = sheet.look(area.first);
    look.wraps |= is_long;

    let mut format = Format::new();
    if area.first != area.last {
        format = format.set_align(FormatAlign::VerticalCenter);
        if look.alignment == Alignment::General {
            look.alignment = Alignment::Centre;
        }
    }
    if let Some(code) = sheet.value(area.first).and_then(format_code) {
        format = format.set_num_format(code);
    }

    match with_look(format, look) {
        plain if plain == Format::new() && sheet.line_styles().at(area.first).is_some() => {
            overriding_format()
        }
        format => format,
    }
}

/// A spreadsheet program would leave such a text out of its totals.
fn note_on_ambiguous(sheet: &Sheet) -> Option<String> {
    let cell = sheet.ambiguous_cells().next()?;
    let ambiguity = sheet.value(cell)?.ambiguity()?;
    Some(format!(
        "{cell} is written as text, because it has {ambiguity}"
    ))
}

fn write_area(
    worksheet: &mut Worksheet,
    area: Range,
    value: Option<Value>,
    format: &Format,
) -> Result<(), XlsxError> {
    if area.first != area.last {
        let (top, left) = from_zero(area.first);
        let (bottom, right) = from_zero(area.last);
        worksheet.merge_range(top, left, bottom, right, "", format)?;
    }

    match value {
        Some(value) => write_content(worksheet, area.first, value, format),
        None => Ok(()),
    }
}

/// Returns `None` for General.
fn format_code(value: Value) -> Option<String> {
    match value.content {
        _ if value.format.is_chosen() => Some(value.format.code().to_owned()),
        Content::Field(_) => Some(value.saved_code().to_owned()),
        _ if value.counted_number().is_some() && !value.format.is_standard() => {
            Some(value.format.code().to_owned())
        }
        Content::Text(text) => reads_back(text).and_then(|_| code_for_all_digits(text)),
        _ => None,
    }
}

fn write_content(
    worksheet: &mut Worksheet,
    cell: Cell,
    value: Value,
    format: &Format,
) -> Result<(), XlsxError> {
    let (row, column) = from_zero(cell);

    if let Some(number) = value.counted_number() {
        let number = value.format.counted_from_1900(number);
        worksheet.write_with_format(row, column, number, format)?;
    } else if let Content::Boolean(truth) = *value.content {
        worksheet.write_with_format(row, column, truth, format)?;
    } else {
        worksheet.write_with_format(row, column, value.text().as_str(), format)?;
    }
    Ok(())
}
