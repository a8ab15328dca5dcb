//! Splits a workbook's stream into records. The stream has one substream for the whole workbook,
//! and one for each sheet.

use std::collections::VecDeque;

use crate::base::Result;
use crate::formats::refusals::damaged;
use crate::formats::table::read::binary::Fields;

pub(super) const START: u32 = 0x809;
const END: u32 = 0x0a;
const CONTINUATION: u32 = 0x3c;

pub(super) struct Record<'a> {
    pub(super) kind: u32,
    pub(super) fields: Fields<'a>,
    /// A long record continues in these further records.
    continuations: VecDeque<&'a [u8]>,
}

impl Record<'_> {
    /// Moves to the next continuation if the current piece is used up. Returns false if nothing is
    /// left.
    pub(super) fn has_more(&mut self) -> bool {
        while self.fields.rest.is_empty() {
            let Some(next) = self.continuations.pop_front() else {
                return false;
            };
            self.fields = Fields::new(next);
        }
        true
    }

    /// Takes `count` bytes, from as many continuations as it needs.
    pub(super) fn gather(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        while bytes.len() < count && self.has_more() {
            bytes.extend_from_slice(self.fields.bytes(count - bytes.len()));
        }
        bytes
    }
}

/// Visits the records of the substream at the start of `stream`. It skips the records of any charts
/// inside it.
pub(super) fn for_each(
    stream: &[u8],
    mut visit: impl FnMut(&mut Record) -> Result<()>,
) -> Result<()> {
    let mut stream = Fields::new(stream);
    let mut depth = 0;

    loop {
        let Some(mut record) = take_record(&mut stream) else {
            return Err(damaged("the records are incomplete"));
        };

        match record.kind {
            START => depth += 1,
            END if depth == 1 => return Ok(()),
            END => depth -= 1,
            _ => {}
        }
        match depth {
            ..=0 => return Err(damaged("the records do not start at the stated position")),
            1 => visit(&mut record)?,
            _ => {}
        }
    }
}

fn take_record<'a>(stream: &mut Fields<'a>) -> Option<Record<'a>> {
    let mut record = Record {
        kind: stream.short(),
        fields: Fields::new(take_body(stream)?),
        continuations: VecDeque::new(),
    };

    while stream.clone().short() == CONTINUATION {
        record.continuations.push_back(take_body(stream.skip(2))?);
    }
    Some(record)
}

fn take_body<'a>(stream: &mut Fields<'a>) -> Option<&'a [u8]> {
    let (length, rest) = stream.rest.split_first_chunk()?;
    let (body, rest) = rest.split_at_checked(u16::from_le_bytes(*length).into())?;

    stream.rest = rest;
    Some(body)
}
