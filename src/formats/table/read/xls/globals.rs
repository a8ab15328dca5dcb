//! Reads the records that come before the first sheet.

use super::records::{self, Record};
use super::strings::Strings;
use crate::base::{Result, bail};
use crate::formats::draft::styles::{FormatList, Styles};
use crate::formats::refusals::encrypted;
use crate::formats::table::read::binary::SUPERSCRIPT;
use crate::numbers::number_format::Epoch;
use crate::sheet::Text;

// These are the kinds of record.
const EPOCH: u32 = 0x22;
const PASSWORD: u32 = 0x2f;
const FONT: u32 = 0x31;
const CODE_PAGE: u32 = 0x42;
const SHEET: u32 = 0x85;
const CELL_STYLE: u32 = 0xe0;
const SHARED_TEXTS: u32 = 0xfc;
const FORMAT: u32 = 0x41e;

/// The version number of Excel 5 and Excel 95.
const OLD_VERSION: u32 = 0x500;
/// Early versions use these numbers for Windows-1252 and Mac Roman.
const OLD_CODE_PAGES: [(u16, u16); 3] = [(367, 1252), (0x8001, 1252), (0x8000, 10_000)];

pub(super) struct Globals {
    pub(super) sheets: Vec<SheetEntry>,
    pub(super) styles: Styles,
    pub(super) strings: Strings,
    pub(super) shared: Vec<Text>,
}

pub(super) struct SheetEntry {
    /// The position in the stream at which the sheet's records start.
    pub(super) offset: usize,
    pub(super) is_hidden: bool,
    pub(super) has_cells: bool,
    pub(super) name: String,
}

impl Globals {
    pub(super) fn read(stream: &[u8]) -> Result<Self> {
        let mut sheets = Vec::new();
        let mut formats = FormatList::default();
        let mut epoch = Epoch::From1900;
        let mut strings = Strings::new();
        let mut shared = Vec::new();

        records::for_each(stream, |record| {
            let fields = &mut record.fields;
            match record.kind {
                PASSWORD => return Err(encrypted()),
                records::START => strings.is_unicode = fields.short() != OLD_VERSION,
                CODE_PAGE if !strings.is_unicode => strings.code_page = code_page(record)?,
                EPOCH if fields.short() == 1 => epoch = Epoch::From1904,
                FONT => {
                    let is_raised = fields.skip(8).short() == SUPERSCRIPT;
                    strings.is_font_raised.push(is_raised);
                }
                CELL_STYLE => formats.of_style.push(fields.skip(2).short()),
                FORMAT => {
                    let id = fields.short();
                    formats.codes.insert(id, format_code(record, &strings));
                }
                SHEET => sheets.push(sheet_entry(record, &strings)),
                SHARED_TEXTS => shared = shared_texts(record, &strings),
                _ => {}
            }
            Ok(())
        })?;

        Ok(Self {
            sheets,
            styles: Styles::new(&formats, epoch),
            strings,
            shared,
        })
    }
}

fn code_page(record: &mut Record) -> Result<&'static encoding_rs::Encoding> {
    let stated = record.fields.short() as u16;
    let number = match OLD_CODE_PAGES.iter().find(|(old, _)| *old == stated) {
        Some(&(_, usual)) => usual,
        None => stated,
    };

    match codepage::to_encoding(number) {
        Some(encoding) => Ok(encoding),
        None => bail!("the workbook's texts are in code page {number}, which cellsh does not know"),
    }
}

fn format_code(record: &mut Record, strings: &Strings) -> String {
    if strings.is_unicode {
        strings.long_text(record)
    } else {
        strings.short_text(record)
    }
}

fn sheet_entry(record: &mut Record, strings: &Strings) -> SheetEntry {
    SheetEntry {
        offset: record.fields.long() as usize,
        is_hidden: record.fields.byte() & 0b11 != 0,
        has_cells: record.fields.byte() == 0,
        name: strings.short_text(record),
    }
}

/// Reads the shared texts. Some programs get the counts at the start wrong, so texts are read until
/// none is left.
fn shared_texts(record: &mut Record, strings: &Strings) -> Vec<Text> {
    record.fields.skip(8);

    let mut texts = Vec::new();
    while record.has_more() {
        texts.push(strings.long_text(record).into());
    }
    texts
}
