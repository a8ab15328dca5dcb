//! What the three Excel formats share: calamine's cells, and the styles that give them number formats.

use calamine::{DataRef, Dimensions, SheetType};
use foldhash::HashMap;

use super::Draft;
use crate::base::Result;
use crate::formats::Notes;
use crate::formats::table::numbers::{self, Formatter, GENERAL};
use crate::sheet::{Cell, Range, Size};

/// The last cell of an xlsx or xlsb sheet.
pub(super) const LAST_CELL: Cell = Cell::new(Size::MAX_ROWS, Size::MAX_COLUMNS);

/// A workbook's number formats as it lists them.
#[derive(Default)]
pub(super) struct FormatList {
    pub(super) codes: HashMap<u32, String>,
    /// The id of each cell style's format.
    pub(super) of_style: Vec<u32>,
}

pub(super) struct Styles {
    formatters: HashMap<u32, Formatter>,
    format_of_style: Vec<u32>,
    general: Formatter,
    boolean: Formatter,
    counts_from_1904: bool,
}

impl Styles {
    pub(super) fn new(FormatList { codes, of_style }: FormatList, counts_from_1904: bool) -> Self {
        let mut formatters = HashMap::default();
        for &id in &of_style {
            formatters.entry(id).or_insert_with(|| {
                Formatter::new(
                    codes
                        .get(&id)
                        .map_or(numbers::built_in_code(id), String::as_str),
                )
            });
        }
        Self {
            formatters,
            format_of_style: of_style,
            general: Formatter::new(GENERAL),
            boolean: Formatter::boolean(),
            counts_from_1904,
        }
    }

    /// Adds one of calamine's cells to a draft.
    pub(super) fn put(
        &self,
        draft: &mut Draft,
        position: (u32, u32),
        data: &DataRef,
        style: usize,
    ) -> Result<()> {
        let cell = cell(position);
        let styled = self
            .format_of_style
            .get(style)
            .map_or(&self.general, |id| &self.formatters[id]);
        let stored = |number| {
            if self.counts_from_1904 {
                styled.since_1900(number)
            } else {
                number
            }
        };
        let mut put = |formatter: &Formatter, number| {
            draft.put(cell, &formatter.show(number), formatter.typed(number))
        };
        match data {
            DataRef::Empty => Ok(()),
            DataRef::Int(number) => put(styled, stored(*number as f64)),
            DataRef::Float(number) => put(styled, stored(*number)),
            DataRef::DateTime(moment) => put(styled, stored(moment.as_f64())),
            DataRef::Bool(truth) => put(&self.boolean, f64::from(*truth)),
            DataRef::DateTimeIso(text) => match numbers::serial_of_iso(text) {
                Some(number) if styled.is_date() => put(styled, number),
                Some(number) => put(&Formatter::iso(number), number),
                None => draft.put(cell, &text.replace('T', " "), None),
            },
            DataRef::SharedString(text) => draft.put(cell, text, None),
            DataRef::String(text) | DataRef::DurationIso(text) => draft.put(cell, text, None),
            DataRef::Error(error) => draft.put(cell, &error.to_string(), None),
        }
    }
}

/// calamine counts from 0.
fn cell((row, column): (u32, u32)) -> Cell {
    Cell::new(row.saturating_add(1), column.saturating_add(1))
}

pub(super) fn range(area: &Dimensions) -> Range {
    Range::spanning(cell(area.start), cell(area.end))
}

/// The position and name of each sheet that has cells. A note names the others, such as charts.
pub(super) fn worksheets(sheets: &[calamine::Sheet], notes: &mut Notes) -> Vec<(usize, String)> {
    let (kept, others): (Vec<_>, Vec<_>) = sheets
        .iter()
        .enumerate()
        .partition(|(_, sheet)| sheet.typ == SheetType::WorkSheet);
    notes.extend(others.iter().map(|(_, sheet)| {
        format!(
            "left out the sheet {}, which is a chart or holds no table",
            sheet.name
        )
    }));
    kept.into_iter()
        .map(|(position, sheet)| (position, sheet.name.clone()))
        .collect()
}

/// A little-endian number of `N` bytes within a binary record; 0 if the record is too short.
pub(super) fn number_at<const N: usize>(record: &[u8], offset: usize) -> u32 {
    record.get(offset..offset + N).map_or(0, |bytes| {
        bytes
            .iter()
            .rev()
            .fold(0, |number, &byte| number << 8 | u32::from(byte))
    })
}
