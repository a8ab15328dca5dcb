//! Every sheet as an xlsx workbook, with real merges, types and number formats.

use std::io::Write;

use foldhash::HashSet;
use rust_xlsxwriter::{Format, FormatAlign, Workbook, Worksheet, XlsxError};

use crate::base::phrase::excerpt;
use crate::base::progress;
use crate::base::text;
use crate::base::{Error, Result};
use crate::book::Book;
use crate::formats::Notes;
use crate::formats::table::GROUP_NAME_PREFIX;
use crate::formats::table::numbers::{self, GENERAL};
use crate::sheet::shown::Value;
use crate::sheet::{Cell, Kind, Range, Sheet, column_letters};

/// In characters: Excel's default, and the width past which text is wrapped instead.
const COLUMN_WIDTHS: (usize, usize) = (8, 60);
/// Keeps a defined name within Excel's 8,192 characters, whatever the sheet is called.
const AREAS_PER_NAME: usize = 64;

pub(super) fn write(book: &Book, out: &mut dyn Write, notes: &mut Notes) -> Result<()> {
    let (mut workbook, mut taken, mut defined) = (Workbook::new(), HashSet::default(), 0);
    for (position, named) in book.tabs().iter().enumerate() {
        let name = allowed_name(&named.name, &mut taken);
        if name != *named.name {
            notes.push(format!(
                "the sheet {} is called {} in xlsx, which does not allow its name",
                excerpt(&named.name),
                excerpt(&name)
            ));
        }
        let worksheet = workbook
            .add_worksheet()
            .set_name(&name)
            .map_err(Error::new)?
            .set_active(position == book.current_position());
        let shapes = SheetWriter {
            worksheet,
            widths: Vec::new(),
        }
        .write(&named.sheet);
        for rectangles in shapes.map_err(|error| error.within(&name))? {
            // Every name of a group starts with its first rectangle, which ties them together.
            for others in rectangles[1..].chunks(AREAS_PER_NAME - 1) {
                let areas: Vec<String> = rectangles[..1]
                    .iter()
                    .chain(others)
                    .map(|&area| reference(&name, area))
                    .collect();
                defined += 1;
                workbook
                    .define_name(
                        format!("{GROUP_NAME_PREFIX}{defined}"),
                        &format!("={}", areas.join(",")),
                    )
                    .map_err(Error::new)?;
            }
        }
    }
    Ok(out.write_all(&workbook.save_to_buffer().map_err(Error::new)?)?)
}

/// At most 31 UTF-16 units, none of `[]:*?/\`, no apostrophe at an end,
/// and unlike the others in any letter case.
fn allowed_name(name: &str, taken: &mut HashSet<String>) -> String {
    let clean = name.replace(
        |character: char| "[]:*?/\\".contains(character) || character.is_control(),
        "_",
    );
    let numbered = |number: usize| {
        let suffix = if number == 1 {
            String::new()
        } else {
            format!(" ({number})")
        };
        let mut units = suffix.len();
        let fits = |character: &char| {
            units += character.len_utf16();
            units <= 31
        };
        clean
            .chars()
            .take_while(fits)
            .collect::<String>()
            .trim_matches('\'')
            .to_owned()
            + &suffix
    };
    let is_free = |name: &String| !name.is_empty() && taken.insert(name.to_lowercase());
    (1..=usize::MAX)
        .map(numbered)
        .find(is_free)
        .unwrap_or_default()
}

fn reference(sheet: &str, Range { first, last }: Range) -> String {
    let absolute = |cell: Cell| format!("${}${}", column_letters(cell.column), cell.row);
    let end = if first == last {
        String::new()
    } else {
        format!(":{}", absolute(last))
    };
    format!("'{}'!{}{end}", sheet.replace('\'', "''"), absolute(first))
}

/// Typed text that a spreadsheet would show unchanged as a number.
fn as_number(text: &str) -> Option<f64> {
    let digits = || {
        text.trim_start_matches(['-', '0', '.'])
            .bytes()
            .filter(u8::is_ascii_digit)
            .count()
    };
    text.parse().ok().filter(|&number: &f64| {
        number.is_finite()
            && !text.contains('E')
            && digits() <= 15
            && numbers::general(number) == text
    })
}

struct SheetWriter<'a> {
    worksheet: &'a mut Worksheet,
    widths: Vec<usize>,
}

impl SheetWriter<'_> {
    /// Returns the rectangles of each group that has several.
    fn write(mut self, sheet: &Sheet) -> Result<Vec<Vec<Range>>> {
        let (mut shapes, mut spanning) = (Vec::new(), Vec::new());
        self.widths = vec![COLUMN_WIDTHS.0; sheet.size().columns() as usize];
        for group in sheet.groups() {
            progress::report(group.cells[0].row as usize, sheet.size().rows() as usize)?;
            let width = sheet
                .text(group.first())
                .unwrap_or_default()
                .lines()
                .map(text::width)
                .max()
                .unwrap_or(0);
            let rectangles = group.rectangles();
            for &area in &rectangles {
                let is_wrapped = width > COLUMN_WIDTHS.1 * area.width()
                    || sheet
                        .text(group.first())
                        .is_some_and(|text| text.contains('\n'));
                self.write_area(area, sheet.shown(group.first()).as_ref(), is_wrapped)
                    .map_err(|error| Error::new(error).within(area.first))?;
                if area.width() == 1 {
                    self.widen(area, width)
                } else {
                    spanning.push((area, width))
                }
            }
            shapes.extend((rectangles.len() > 1).then_some(rectangles));
        }
        spanning
            .into_iter()
            .for_each(|(area, width)| self.widen(area, width));
        for (column, &width) in (0..)
            .zip(&self.widths)
            .filter(|&(_, &width)| width > COLUMN_WIDTHS.0)
        {
            self.worksheet
                .set_column_width(column, width as f64)
                .map_err(Error::new)?;
        }
        Ok(shapes)
    }

    fn widen(&mut self, area: Range, text_width: usize) {
        let widths = &mut self.widths[area.first.column as usize - 1..area.last.column as usize];
        let each = (text_width + 2)
            .saturating_sub(widths.iter().sum())
            .div_ceil(widths.len());
        widths
            .iter_mut()
            .for_each(|width| *width = COLUMN_WIDTHS.1.min(*width + each));
    }

    fn write_area(
        &mut self,
        area: Range,
        value: Option<&Value>,
        is_wrapped: bool,
    ) -> Result<(), XlsxError> {
        let (typed, is_merged) = (
            value.and_then(|value| value.typed.as_ref()),
            area.first != area.last,
        );
        let code = typed.map_or(GENERAL, |typed| &typed.format.code);
        let format = &format(code, is_merged, is_wrapped);
        let (row, column) = (area.first.row - 1, area.first.column as u16 - 1);
        if is_merged {
            self.worksheet.merge_range(
                row,
                column,
                area.last.row - 1,
                area.last.column as u16 - 1,
                "",
                format,
            )?;
        }
        let Some(Value { text, .. }) = value else {
            return Ok(());
        };
        match typed
            .map(|typed| (typed.format.kind, typed.number))
            .or_else(|| Some((Kind::Number, as_number(text)?)))
        {
            Some((Kind::Boolean, truth)) => {
                self.worksheet
                    .write_boolean_with_format(row, column, truth != 0.0, format)
            }
            Some((_, number)) => self
                .worksheet
                .write_number_with_format(row, column, number, format),
            None => self
                .worksheet
                .write_string_with_format(row, column, &**text, format),
        }
        .map(drop)
    }
}

fn format(code: &str, is_merged: bool, is_wrapped: bool) -> Format {
    let mut format = if code == GENERAL {
        Format::new()
    } else {
        Format::new().set_num_format(code)
    };
    if is_merged {
        format = format
            .set_align(FormatAlign::Center)
            .set_align(FormatAlign::VerticalCenter);
    }
    if is_wrapped {
        format.set_text_wrap()
    } else {
        format
    }
}
