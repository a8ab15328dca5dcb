//! CSV and TSV. Text is kept as typed.

use std::borrow::Cow;
use std::cmp::Reverse;

use foldhash::HashMap;

use super::Draft;
use crate::base::{Cell, Notes, Result, interrupt, lines};
use crate::formats::delimited::{Records, Separator};
use crate::formats::{Input, encoding};

const SAMPLE_LINES: usize = 1000;

/// The rarest in ordinary text comes first: a comma may well be a decimal comma.
const CANDIDATES: [Separator; 3] = [Separator::TAB, Separator::SEMICOLON, Separator::COMMA];

pub(super) fn read(
    input: &Input,
    bytes: Vec<u8>,
    delimiter: Option<u8>,
    notes: &mut Notes,
) -> Result<Draft> {
    let text = encoding::decode(bytes, input, notes)?;
    let stated = stated_delimiter(&text);
    let separator = match delimiter.or(stated) {
        Some(byte) => Separator::Byte(byte),
        None => most_even(input, &text, notes),
    };

    let mut records = Records::new(&text, separator);
    if stated.is_some() {
        records.skip_line();
    }
    read_records(&mut records).map_err(|error| input.blame_line(records.line(), error))
}

fn read_records(records: &mut Records) -> Result<Draft> {
    let mut draft = Draft::new("");
    let mut row = 0;

    while records.advance()? {
        interrupt::check()?;

        row += 1;
        for (column, field) in (1..).zip(records.fields()) {
            draft.put_text(Cell::new(row, column), field)?;
        }
    }
    Ok(draft)
}

/// Excel's first line `sep=;`.
fn stated_delimiter(text: &str) -> Option<u8> {
    let first_line = lines::split(text).next()?;

    match first_line.trim_matches('"').as_bytes() {
        [label @ .., delimiter] if label.eq_ignore_ascii_case(b"sep=") => Some(*delimiter),
        _ => None,
    }
}

fn most_even(input: &Input, text: &str, notes: &mut Notes) -> Separator {
    let mut ranked = CANDIDATES.map(|separator| (separator, evenness(text, separator)));
    ranked.sort_by_key(|&(_, score)| Reverse(score));
    let [(best, best_score), (next, next_score), ..] = ranked;

    if best_score == 0 {
        return Separator::COMMA;
    }
    if best_score == next_score {
        notes.push(format!(
            "{}: split at {}, but {} fit as well (--delimiter overrides)",
            input.name,
            best.name(),
            next.name()
        ));
    }
    best
}

/// Scores the rows that it splits into the same number of fields.
fn evenness(text: &str, separator: Separator) -> usize {
    let mut records = Records::new(text, separator);
    let mut score_by_width: HashMap<usize, usize> = HashMap::default();

    while records.line() <= SAMPLE_LINES && records.advance().unwrap_or(false) {
        let fields = records.fields();
        if fields.len() > 1 {
            // A row whose quotes it tears apart counts half.
            let score = if has_torn_quotes(fields) { 1 } else { 2 };
            *score_by_width.entry(fields.len()).or_default() += score;
        }
    }
    score_by_width.into_values().max().unwrap_or(0)
}

fn has_torn_quotes(fields: &[Cow<str>]) -> bool {
    fields.iter().any(|field| match field {
        Cow::Borrowed(bare) => {
            bare.starts_with('"') || (bare.ends_with('"') && bare.matches('"').count() == 1)
        }
        // Only a well-quoted field is ever rewritten.
        Cow::Owned(_) => false,
    })
}
