//! Writes looks, line styles and column widths into a new workbook.

use rust_xlsxwriter::{
    Color, Format, FormatAlign, FormatBorder, FormatUnderline, Worksheet, XlsxError,
};

use crate::base::{Axis, Cell};
use crate::sheet::{Alignment, CellStyle, Look, Rgb, Sheet};

/// Adds a look to a format.
pub(super) fn with_look(mut format: Format, look: Look) -> Format {
    let Look {
        is_bold,
        is_italic,
        is_underlined,
        is_struck,
        colour,
        fill,
        alignment,
        indent,
        wraps,
        has_border,
    } = look;

    if is_bold {
        format = format.set_bold();
    }
    if is_italic {
        format = format.set_italic();
    }
    if is_underlined {
        format = format.set_underline(FormatUnderline::Single);
    }
    if is_struck {
        format = format.set_font_strikethrough();
    }
    if let Some(colour) = colour {
        format = format.set_font_color(color_of(colour));
    }
    if let Some(fill) = fill {
        format = format.set_background_color(color_of(fill));
    }
    if wraps {
        format = format.set_text_wrap();
    }
    if has_border {
        format = format.set_border(FormatBorder::Thin);
    }

    match alignment {
        Alignment::General => format,
        Alignment::Left => format.set_align(FormatAlign::Left).set_indent(indent),
        Alignment::Centre => format.set_align(FormatAlign::Center),
        Alignment::Right => format.set_align(FormatAlign::Right).set_indent(indent),
    }
}

fn color_of(Rgb([red, green, blue]): Rgb) -> Color {
    Color::RGB(u32::from_be_bytes([0, red, green, blue]))
}

/// Returns the format of a cell or a line that has no value, or `None` if the style is not worth
/// writing there.
fn format_for_blank(style: &CellStyle) -> Option<Format> {
    if style.look() == Look::default() && !style.is_formatted_by_user() {
        return None;
    }

    let mut format = with_look(Format::new(), style.look());
    if !style.format().is_standard() {
        format = format.set_num_format(style.format().code());
    }
    Some(format)
}

/// Writes the styles of the empty cells, of whole rows and of whole columns, as far as they lie
/// within the sheet's size.
pub(super) fn write_blank_styles(
    sheet: &Sheet,
    worksheet: &mut Worksheet,
) -> Result<(), XlsxError> {
    let last = sheet.size().last_cell();

    for axis in Axis::BOTH {
        for run in sheet.line_styles().along(axis) {
            let Some(format) = format_for_blank(&run.value) else {
                continue;
            };

            for line in run.lines.clone().take_while(|&line| line <= axis.of(last)) {
                match axis {
                    Axis::Row => worksheet.set_row_format(line - 1, &format)?,
                    Axis::Column => worksheet.set_column_format(line as u16 - 1, &format)?,
                };
            }
        }
    }

    for (cell, style) in sheet.styles() {
        if sheet.size().contains(cell) && !sheet.is_merged(cell) && sheet.value(cell).is_none() {
            let format = format_for_blank(style);

            if format.is_some() || sheet.line_styles().at(cell).is_some() {
                let (row, column) = from_zero(cell);
                worksheet.write_blank(row, column, &format.unwrap_or_else(overriding_format))?;
            }
        }
    }
    Ok(())
}

/// The library gives a cell with the default format the format of its row or column. This format
/// looks the same as the default one, but is not replaced.
pub(super) fn overriding_format() -> Format {
    Format::new().set_align(FormatAlign::Bottom)
}

pub(super) fn from_zero(cell: Cell) -> (u32, u16) {
    (cell.row - 1, cell.column as u16 - 1)
}
