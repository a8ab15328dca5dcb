//! CSV and TSV. Text is kept as typed.

use std::borrow::Cow;

use foldhash::HashMap;

use super::{Draft, Drafts};
use crate::base::Result;
use crate::base::interrupt;
use crate::formats::delimited::{Records, Separator};
use crate::formats::{Input, Notes, text};
use crate::sheet::Cell;

const SAMPLE_ROWS: usize = 1000;

pub(super) fn read(
    input: &Input,
    bytes: Vec<u8>,
    delimiter: Option<u8>,
    notes: &mut Notes,
) -> Result<Drafts> {
    let text = text::decode(bytes, input, notes)?;
    let first_line = text::numbered_lines(&text)
        .next()
        .map_or("", |(_, line)| line);
    let stated = match first_line.trim_matches('"').as_bytes() {
        [sep @ .., stated] if sep.eq_ignore_ascii_case(b"sep=") => Some(*stated),
        _ => None,
    };
    let separator = delimiter
        .or(stated)
        .map_or_else(|| most_even(input, &text, notes), Separator::Byte);
    let (mut records, mut draft) = (Records::new(&text, separator), Draft::new(""));
    let mut fill = || {
        if stated.is_some() {
            records.advance()?;
        }
        let mut row = 0;
        while records.advance()? {
            interrupt::check()?;
            row += 1;
            (1..)
                .zip(records.fields())
                .try_for_each(|(column, field)| draft.put(Cell::new(row, column), field, None))?;
        }
        Ok(())
    };
    fill().map_err(|error| input.blame_line(records.line(), error))?;
    Ok(Drafts {
        sheets: vec![draft],
        has_formulas: false,
    })
}

/// Of equally even ones, the rarest in ordinary text wins: a comma may well be a decimal comma.
fn most_even(input: &Input, text: &str, notes: &mut Notes) -> Separator {
    let mut ranked = [b'\t', b';', b',']
        .map(Separator::Byte)
        .map(|separator| (evenness(text, separator), separator));
    ranked.sort_by_key(|&(evenness, _)| std::cmp::Reverse(evenness));
    let [(evenness, best), (next_evenness, next), _] = ranked;
    if evenness == 0 {
        return Separator::Byte(b',');
    } else if evenness == next_evenness {
        notes.push(format!(
            "{}: split at {}, but {} fit as well (--delimiter overrides)",
            input.name,
            best.name(),
            next.name()
        ));
    }
    best
}

/// Scores the rows that it splits into the same number of fields; one whose quotes it tears apart counts half.
fn evenness(text: &str, separator: Separator) -> usize {
    let (mut records, mut rows_by_width) = (Records::new(text, separator), HashMap::default());
    let is_torn = |field: &Cow<str>| match field {
        Cow::Borrowed(bare) => {
            bare.starts_with('"') || (bare.ends_with('"') && bare.matches('"').count() == 1)
        }
        Cow::Owned(_) => false,
    };
    while records.line() <= SAMPLE_ROWS && records.advance().unwrap_or(false) {
        if records.fields().len() > 1 {
            *rows_by_width.entry(records.fields().len()).or_insert(0) +=
                if records.fields().iter().any(is_torn) {
                    1
                } else {
                    2
                };
        }
    }
    rows_by_width.into_values().max().unwrap_or(0)
}
