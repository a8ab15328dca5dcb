//! Reads the records of a graph's file, and skips the comments and the empty lines.

use std::borrow::Cow;

use crate::base::{Error, Result, interrupt, lines};
use crate::formats::Input;
use crate::formats::delimited::{Records, Separator};

/// This many lines are examined to find the separator.
const SAMPLE_LINES: usize = 50;

#[derive(Clone)]
pub(super) struct Rows<'a> {
    pub(super) input: &'a Input,
    pub(super) separator: Separator,
    pub(super) records: Records<'a>,
    /// Holds the number of fields in the header. A line with that many fields is not a comment,
    /// even if it starts with `#`.
    pub(super) header_width: Option<usize>,
    pub(super) remarks_skipped: usize,
}

impl<'a> Rows<'a> {
    pub(super) fn new(input: &'a Input, text: &'a str, separator: Separator) -> Self {
        Self {
            input,
            separator,
            records: Records::new(text, separator).trimming(),
            header_width: None,
            remarks_skipped: 0,
        }
    }

    /// Moves to the next row. Returns false at the end of the file.
    pub(super) fn advance(&mut self) -> Result<bool> {
        loop {
            interrupt::check()?;
            while is_remark(self.records.rest()) && !self.is_at_hashtag_edge() {
                self.remarks_skipped += usize::from(!self.records.rest().starts_with("sep="));
                self.records.skip_line();
            }

            let has_record = self.records.advance().map_err(|error| self.blame(error))?;
            if !has_record || !self.fields().is_empty() {
                return Ok(has_record);
            }
        }
    }

    fn is_at_hashtag_edge(&self) -> bool {
        let mut ahead = self.records.clone();
        if self.header_width.is_none() || !ahead.advance().unwrap_or(false) {
            return false;
        }

        // If spaces separate the fields, a `#` that stands alone starts a comment.
        let first = &ahead.fields()[0];
        let is_name = first.starts_with('#') && first.len() > 1;
        is_name && self.header_width == Some(ahead.fields().len())
    }

    /// Returns the row's fields, without the empty fields that spreadsheets add at the end.
    pub(super) fn fields(&self) -> &[Cow<'a, str>] {
        let mut fields = self.records.fields();
        while let [rest @ .., last] = fields
            && last.is_empty()
        {
            fields = rest;
        }
        fields
    }

    pub(super) fn line(&self) -> usize {
        self.records.line()
    }

    /// Adds the current row to an error as its place.
    pub(super) fn blame(&self, error: Error) -> Error {
        self.input.blame_line(self.line(), error)
    }
}

/// Returns whether the first line of `text` is a comment, or Excel's `sep=` line.
pub(super) fn is_remark(text: &str) -> bool {
    let first = text.bytes().find(|&byte| byte != b' ' && byte != b'\t');
    matches!(first, Some(b'#' | b'%')) || text.starts_with("sep=")
}

/// Returns whichever of tab, semicolon and comma the most rows have, if at least half of the rows
/// have it. Otherwise spaces separate the fields.
pub(super) fn likeliest_separator(text: &str) -> Separator {
    let sample: Vec<&str> = lines::split(text)
        .map(str::trim)
        .filter(|line| !line.is_empty() && !is_remark(line))
        .take(SAMPLE_LINES)
        .collect();

    // If two separators are equally common, the later one wins, because it is rarer inside names
    // and weights.
    let mut likeliest = Separator::Blanks;
    let mut most_rows = sample.len().div_ceil(2).max(1);
    for candidate in [Separator::COMMA, Separator::SEMICOLON, Separator::TAB] {
        let rows = sample
            .iter()
            .filter(|line| has_outside_quotes(line, candidate));
        let count = rows.count();
        if count >= most_rows {
            likeliest = candidate;
            most_rows = count;
        }
    }
    likeliest
}

fn has_outside_quotes(line: &str, separator: Separator) -> bool {
    let unquoted = line.split('"').step_by(2);
    unquoted
        .flat_map(str::bytes)
        .any(|byte| separator.matches(byte))
}

/// Returns a text as a field. It is quoted if it would otherwise be read as a comment, or as
/// another text.
pub(super) fn field(text: &str) -> String {
    let is_plain = !text.contains([',', ';', '\t', '"', '\n', '\r'])
        && !is_remark(text)
        && text.trim() == text;

    if is_plain {
        text.to_owned()
    } else {
        format!("\"{}\"", text.replace('"', "\"\""))
    }
}
