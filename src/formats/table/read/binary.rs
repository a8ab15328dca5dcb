//! Reads the fields that the records of xls and xlsb files have in common.

use crate::base::{Cell, Range};
use crate::sheet::Content;

/// A font has this value in its `sss` field if it is a superscript.
pub(super) const SUPERSCRIPT: u32 = 1;

/// Takes little-endian fields from the start of a record. A record that is too short gives zeros.
#[derive(Clone)]
pub(super) struct Fields<'a> {
    pub(super) rest: &'a [u8],
}

impl<'a> Fields<'a> {
    pub(super) fn new(body: &'a [u8]) -> Self {
        Self { rest: body }
    }

    /// Takes `count` bytes, or all that are left.
    pub(super) fn bytes(&mut self, count: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(count.min(self.rest.len()));
        self.rest = rest;
        taken
    }

    pub(super) fn skip(&mut self, count: usize) -> &mut Self {
        self.bytes(count);
        self
    }

    pub(super) fn array<const N: usize>(&mut self) -> [u8; N] {
        self.bytes(N).try_into().unwrap_or([0; N])
    }

    pub(super) fn byte(&mut self) -> u8 {
        u8::from_le_bytes(self.array())
    }

    /// Takes a number of two bytes.
    pub(super) fn short(&mut self) -> u32 {
        u16::from_le_bytes(self.array()).into()
    }

    /// Takes a number of four bytes.
    pub(super) fn long(&mut self) -> u32 {
        u32::from_le_bytes(self.array())
    }

    pub(super) fn double(&mut self) -> f64 {
        f64::from_le_bytes(self.array())
    }

    /// Takes an RK number. Its 30 bits hold an integer or the top of a double, which may count
    /// hundredths.
    pub(super) fn packed_number(&mut self) -> f64 {
        let bits = self.long();

        let number = if bits & 0b10 == 0 {
            f64::from_bits(u64::from(bits & !0b11) << 32)
        } else {
            f64::from(bits as i32 >> 2)
        };
        if bits & 0b01 == 0 {
            number
        } else {
            number / 100.0
        }
    }

    /// Takes `count` UTF-16 units, or all that are left.
    pub(super) fn units(&mut self, count: usize) -> Vec<u16> {
        let (pairs, _) = self.bytes(count.saturating_mul(2)).as_chunks();
        pairs.iter().copied().map(u16::from_le_bytes).collect()
    }

    /// Takes a range, which is stored as the first and the last row, and then the first and the
    /// last column. `line` reads each of the four.
    pub(super) fn range(&mut self, line: fn(&mut Self) -> u32) -> Range {
        let [top, bottom, left, right] = std::array::from_fn(|_| line(self));
        Range::spanning(cell_at(top, left), cell_at(bottom, right))
    }
}

/// Records count rows and columns from 0.
pub(super) fn cell_at(row: u32, column: u32) -> Cell {
    Cell::new(row.saturating_add(1), column.saturating_add(1))
}

pub(super) fn error_value(code: u8) -> Content {
    let name = match code {
        0x00 => "#NULL!",
        0x07 => "#DIV/0!",
        0x0f => "#VALUE!",
        0x17 => "#REF!",
        0x1d => "#NAME?",
        0x24 => "#NUM!",
        0x2b => "#GETTING_DATA",
        _ => "#N/A",
    };
    Content::Error(name.into())
}
