//! Reads the texts in records. They are UTF-16 from Excel 97 on, and in the workbook's code page
//! before that.

use encoding_rs::{Encoding, WINDOWS_1252};

use super::records::Record;
use crate::formats::draft::rich_text::{self, Run};
use crate::formats::table::read::binary::Fields;

// These are the flags in a text's first byte.
const IS_WIDE: u8 = 1;
const HAS_PHONETICS: u8 = 1 << 2;
const HAS_RUNS: u8 = 1 << 3;

/// Runs never name font 4, and the list of fonts leaves it out.
const MISSING_FONT: u32 = 4;

/// Holds what is needed to read a workbook's texts.
pub(super) struct Strings {
    pub(super) is_unicode: bool,
    pub(super) code_page: &'static Encoding,
    pub(super) is_font_raised: Vec<bool>,
}

impl Strings {
    pub(super) fn new() -> Self {
        Self {
            is_unicode: true,
            code_page: WINDOWS_1252,
            is_font_raised: Vec::new(),
        }
    }

    /// Reads a text whose length is stored in one byte.
    pub(super) fn short_text(&self, record: &mut Record) -> String {
        let length = record.fields.byte();
        self.text(record, length.into())
    }

    /// Reads a text whose length is stored in two bytes.
    pub(super) fn long_text(&self, record: &mut Record) -> String {
        let length = record.fields.short();
        self.text(record, length as usize)
    }

    /// Reads the text of an old kind of cell, in which the runs follow the text.
    pub(super) fn text_then_runs(&self, record: &mut Record) -> String {
        let units: Vec<u16> = self.long_text(record).encode_utf16().collect();
        if self.is_unicode {
            return self.with_runs(&units, record.fields.skip(2).rest);
        }

        let runs = record.fields.skip(1).rest.chunks_exact(2);
        let runs = runs.map(|run| self.run(run[0].into(), run[1].into()));
        rich_text::from_runs(&units, runs)
    }

    fn text(&self, record: &mut Record, length: usize) -> String {
        if !self.is_unicode {
            let bytes = record.gather(length);
            let (text, _) = self.code_page.decode_without_bom_handling(&bytes);
            return text.into_owned();
        }

        let flags = record.fields.byte();
        let mut run_bytes = 0;
        if flags & HAS_RUNS != 0 {
            run_bytes = 4 * record.fields.short() as usize;
        }
        let mut phonetic_bytes = 0;
        if flags & HAS_PHONETICS != 0 {
            phonetic_bytes = record.fields.long() as usize;
        }

        let units = take_units(record, length, flags);
        let runs = record.gather(run_bytes);
        record.gather(phonetic_bytes);
        self.with_runs(&units, &runs)
    }

    fn with_runs(&self, units: &[u16], runs: &[u8]) -> String {
        let runs = runs.chunks_exact(4).map(|run| {
            let mut run = Fields::new(run);
            self.run(run.short(), run.short())
        });
        rich_text::from_runs(units, runs)
    }

    fn run(&self, start: u32, font: u32) -> Run {
        let position = if font > MISSING_FONT { font - 1 } else { font };

        Run {
            start: start as usize,
            is_raised: self.is_font_raised.get(position as usize) == Some(&true),
        }
    }
}

/// Takes a text's characters. If they go on in a continuation, its first byte says again whether
/// they are wide.
fn take_units(record: &mut Record, length: usize, mut flags: u8) -> Vec<u16> {
    let mut units = Vec::new();

    loop {
        let lacking = length - units.len();
        if flags & IS_WIDE == 0 {
            let low_bytes = record.fields.bytes(lacking);
            units.extend(low_bytes.iter().copied().map(u16::from));
        } else {
            units.extend(record.fields.units(lacking));
        }

        if units.len() == length || !record.has_more() {
            return units;
        }
        flags = record.fields.byte();
    }
}
