//! What the three Excel formats share: calamine's cells, and the styles that format them.

use calamine::{DataRef, Dimensions, SheetType};
use foldhash::HashMap;

use super::Draft;
use crate::base::number_format::{Epoch, built_in_code, serial_of_iso};
use crate::base::{Cell, Notes, NumberFormat, Range, Result, Size};
use crate::sheet::{CellStyle, Content};

/// The last cell of an xlsx or xlsb sheet.
pub(super) const LAST_CELL: Cell = Cell::new(Size::MAX_ROWS, Size::MAX_COLUMNS);

/// A workbook's number formats as it lists them.
#[derive(Default)]
pub(super) struct FormatList {
    /// By id, for those that are not built in.
    pub(super) codes: HashMap<u32, String>,
    /// The id of each cell style's format.
    pub(super) of_style: Vec<u32>,
}

pub(super) struct Styles {
    /// By their index in the file.
    styles: Vec<Option<CellStyle>>,
}

impl Styles {
    pub(super) fn new(formats: &FormatList, counts_from_1904: bool) -> Self {
        let epoch = if counts_from_1904 {
            Epoch::From1904
        } else {
            Epoch::From1900
        };

        // Thousands of styles usually share a few formats.
        let mut style_of_format = HashMap::default();
        let styles = formats.of_style.iter().map(|&id| {
            let style = style_of_format.entry(id).or_insert_with(|| {
                let code = formats.codes.get(&id).map(String::as_str);
                let format = NumberFormat::new(code.unwrap_or(built_in_code(id)));
                CellStyle::with_format(format.in_epoch(epoch))
            });
            style.clone()
        });

        Self {
            styles: styles.collect(),
        }
    }

    /// Adds one of calamine's cells to a draft. Without a known style, a number is General.
    pub(super) fn put(
        &self,
        draft: &mut Draft,
        cell: Cell,
        data: &DataRef,
        style: Option<usize>,
    ) -> Result<()> {
        let style = style.and_then(|index| self.styles.get(index)?.as_ref());

        match data {
            DataRef::Empty => Ok(()),
            DataRef::Int(number) => {
                draft.put(cell, Content::number(*number as f64), style.cloned())
            }
            DataRef::Float(number) => draft.put(cell, Content::number(*number), style.cloned()),
            DataRef::DateTime(moment) => {
                draft.put(cell, Content::number(moment.as_f64()), style.cloned())
            }
            DataRef::DateTimeIso(text) => put_iso_date(draft, cell, text, style),
            DataRef::Bool(truth) => draft.put(cell, Content::Boolean(*truth), None),
            DataRef::Error(code) => draft.put(cell, Content::Error(code.to_string().into()), None),
            DataRef::SharedString(text) => draft.put_text(cell, text),
            DataRef::String(text) | DataRef::DurationIso(text) => draft.put_text(cell, text),
        }
    }
}

/// A date that no stored number can stand for becomes text.
pub(super) fn put_iso_date(
    draft: &mut Draft,
    cell: Cell,
    text: &str,
    style: Option<&CellStyle>,
) -> Result<()> {
    let Some(number) = serial_of_iso(text) else {
        return draft.put_text(cell, &text.replace('T', " "));
    };

    match style {
        Some(style) if style.number_format.is_date_for(number) => {
            let number = number - style.number_format.epoch().offset();
            draft.put(cell, Content::number(number), Some(style.clone()))
        }
        _ => {
            let style = CellStyle::with_format(NumberFormat::iso(number));
            draft.put(cell, Content::number(number), style)
        }
    }
}

/// Excel's files and calamine count from 0.
pub(super) fn cell_at((row, column): (u32, u32)) -> Cell {
    Cell::new(row.saturating_add(1), column.saturating_add(1))
}

pub(super) fn range_of(area: &Dimensions) -> Range {
    Range::spanning(cell_at(area.start), cell_at(area.end))
}

/// The position and name of each sheet that has cells. A note names the others, such as charts.
pub(super) fn worksheets(sheets: &[calamine::Sheet], notes: &mut Notes) -> Vec<(usize, String)> {
    let mut worksheets = Vec::new();

    for (position, sheet) in sheets.iter().enumerate() {
        let name = sheet.name.clone();
        if sheet.typ == SheetType::WorkSheet {
            worksheets.push((position, name));
        } else {
            notes.push(format!(
                "left out the sheet {name}, which is a chart or holds no table"
            ));
        }
    }
    worksheets
}

/// A little-endian number of `N` bytes within a binary record; 0 if the record is too short.
pub(super) fn number_at<const N: usize>(record: &[u8], offset: usize) -> u32 {
    let mut bytes = [0; 4];
    if let Some(field) = record.get(offset..offset + N) {
        bytes[..N].copy_from_slice(field);
    }
    u32::from_le_bytes(bytes)
}
