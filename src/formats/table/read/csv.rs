//! CSV and TSV. Each field keeps its spelling, even if it counts as a number.

use std::borrow::Cow;
use std::cmp::Reverse;

use foldhash::HashMap;

use crate::base::{Cell, Error, Notes, Result, interrupt, lines};
use crate::book::{Dialect, TextFile};
use crate::formats::delimited::{Records, Separator};
use crate::formats::draft::{Draft, Expectation, Workbook};
use crate::formats::refusals::not_a_workbook;
use crate::formats::{Input, decoding};
use crate::numbers::fields::{self, Conventions, Meaning};

const SAMPLE_LINES: usize = 1000;

/// If two separators fit equally well, the earlier one wins. A comma may be a decimal comma, and
/// pipes often separate the items within one field.
const CANDIDATES: [Separator; 4] = [
    Separator::TAB,
    Separator::SEMICOLON,
    Separator::COMMA,
    Separator::PIPE,
];

/// A row scores this much. It scores half if the separator splits it inside its quotes.
const WHOLE_ROW_SCORE: usize = 2;
const TORN_ROW_SCORE: usize = 1;

/// Says how well a separator suits a file. A better fit compares as greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    splits_most: bool,
    /// The total score of the rows that are split into the most common number of fields.
    evenness: usize,
}

pub(super) fn read(
    input: &Input,
    bytes: Vec<u8>,
    delimiter: Option<u8>,
    expectation: Expectation,
    notes: &mut Notes,
) -> Result<Workbook> {
    let (text, encoding) = decoding::decode_naming_encoding(bytes, input, notes)?;
    let separator = match delimiter {
        Some(byte) => Separator::Byte(byte),
        None => find_separator(input, &text, notes).unwrap_or(Separator::COMMA),
    };

    let mut workbook = read_text(input, &text, separator, expectation)?;
    if let (Some(path), Separator::Byte(separator)) = (input.path(), separator) {
        workbook.text_file = Some(TextFile {
            path: std::path::absolute(path)?,
            dialect: Dialect {
                encoding,
                separator,
            },
        });
    }
    Ok(workbook)
}

/// Reads a text file that has a workbook's name. If the text has no columns, it is probably not a
/// table at all.
pub(super) fn read_misnamed(
    input: &Input,
    bytes: Vec<u8>,
    expectation: Expectation,
    notes: &mut Notes,
) -> Result<Workbook> {
    let text = decoding::decode(bytes, input, notes)?;
    if text.trim_start().starts_with('<') {
        return Err(input.blame(Error::new("this is XML, but not a workbook")));
    }
    let Some(separator) = find_separator(input, &text, notes) else {
        return Err(input.blame(not_a_workbook()));
    };

    notes.push(format!(
        "{} is really text separated by {}, and was read as such text",
        input.name,
        separator.name()
    ));
    read_text(input, &text, separator, expectation)
}

fn read_text(
    input: &Input,
    text: &str,
    separator: Separator,
    mut expectation: Expectation,
) -> Result<Workbook> {
    let mut records = Records::new(text, separator);
    if stated_delimiter(text).is_some() {
        records.skip_line();
    }
    let draft =
        read_records(&mut records).map_err(|error| input.blame_line(records.line(), error))?;

    // Spreadsheets separate fields by semicolons where the comma is the decimal mark. Other
    // programs do so anywhere.
    if separator == Separator::SEMICOLON {
        expectation.usual_mark = None;
    }
    Workbook::of_one(draft)?.with_fields(expectation)
}

fn read_records(records: &mut Records) -> Result<Draft> {
    let mut draft = Draft::new("");
    let mut row = 0;

    while records.advance()? {
        interrupt::check()?;

        row += 1;
        for (column, field) in (1..).zip(records.fields()) {
            draft.put_text(Cell::new(row, column), field.as_ref())?;
        }
    }
    Ok(draft)
}

/// Returns the separator that a first line such as `sep=;` names. Excel writes and reads such
/// lines.
pub(crate) fn stated_delimiter(text: &str) -> Option<u8> {
    let first_line = lines::split(text).next()?;

    match first_line.trim_matches('"').as_bytes() {
        [label @ .., delimiter] if label.eq_ignore_ascii_case(b"sep=") => Some(*delimiter),
        _ => None,
    }
}

/// Returns `None` if no separator splits most of the rows.
fn find_separator(input: &Input, text: &str, notes: &mut Notes) -> Option<Separator> {
    if let Some(byte) = stated_delimiter(text) {
        return Some(Separator::Byte(byte));
    }

    if is_one_column_with_decimal_commas(text) {
        return Some(Separator::SEMICOLON);
    }

    let mut ranked = CANDIDATES.map(|separator| (separator, fit(text, separator)));
    ranked.sort_by_key(|&(_, fit)| Reverse(fit));
    let [(best, best_fit), (next, next_fit), ..] = ranked;

    if !best_fit.splits_most {
        if best_fit.evenness >= 2 * WHOLE_ROW_SCORE && best != Separator::COMMA {
            notes.push(format!(
                "{}: not split at {}, which too few rows have (--delimiter overrides)",
                input.name,
                best.name()
            ));
        }
        return None;
    }
    if best_fit == next_fit && !(next == Separator::COMMA && has_commas_only_in_numbers(text, best))
    {
        notes.push(format!(
            "{}: split at {}, but {} would also fit (--delimiter overrides)",
            input.name,
            best.name(),
            next.name()
        ));
    }
    Some(best)
}

/// Where the comma is the decimal mark, a spreadsheet saves a single column without any separator
/// or quote. The heading gives such a file away, because the heading has no comma.
fn is_one_column_with_decimal_commas(text: &str) -> bool {
    let mut lines = lines::split(text).filter(|line| !line.trim().is_empty());
    if lines
        .next()
        .is_none_or(|heading| heading.contains([',', ';', '\t']))
    {
        return false;
    }

    let mut with_commas = lines.filter(|line| line.contains(',')).peekable();
    with_commas.peek().is_some() && with_commas.all(is_number)
}

fn has_commas_only_in_numbers(text: &str, separator: Separator) -> bool {
    let mut records = Records::new(text, separator);

    while records.line() <= SAMPLE_LINES && records.advance().unwrap_or(false) {
        let mut with_commas = records.fields().iter().filter(|field| field.contains(','));
        if !with_commas.all(|field| is_number(field)) {
            return false;
        }
    }
    true
}

fn is_number(field: &str) -> bool {
    fields::meaning_of(field, Conventions::UNKNOWN) != Meaning::Text
}

fn fit(text: &str, separator: Separator) -> Fit {
    let mut records = Records::new(text, separator);
    let mut score_by_width: HashMap<usize, usize> = HashMap::default();
    let mut split_rows = 0;
    let mut unsplit_rows = 0;

    while records.line() <= SAMPLE_LINES && records.advance().unwrap_or(false) {
        match records.fields() {
            [only] if only.trim().is_empty() => {}
            [_] => unsplit_rows += 1,
            fields => {
                let is_torn = has_torn_quotes(fields);
                let score = if is_torn {
                    TORN_ROW_SCORE
                } else {
                    WHOLE_ROW_SCORE
                };
                *score_by_width.entry(fields.len()).or_default() += score;
                split_rows += 1;
            }
        }
    }

    Fit {
        splits_most: split_rows > unsplit_rows,
        evenness: score_by_width.into_values().max().unwrap_or(0),
    }
}

fn has_torn_quotes(fields: &[Cow<str>]) -> bool {
    fields.iter().any(|field| match field {
        Cow::Borrowed(bare) => {
            bare.starts_with('"') || (bare.ends_with('"') && bare.matches('"').count() == 1)
        }
        // A field is only copied if it was correctly quoted, so a copied field is never torn.
        Cow::Owned(_) => false,
    })
}
