//! Reads records of separated fields, which may be quoted. CSV tables and edge lists both use this
//! reader.
//!
//! The csv crate writes our CSV files but cannot read them. It skips blank lines, which are rows
//! here, and it lets an unclosed quote swallow the rest of the file.

use std::borrow::Cow;

use crate::base::{Error, Result, lines};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Separator {
    /// One ASCII character.
    Byte(u8),
    /// Any run of spaces and tabs.
    Blanks,
}

impl Separator {
    pub(super) const COMMA: Self = Self::Byte(b',');
    pub(super) const SEMICOLON: Self = Self::Byte(b';');
    pub(super) const PIPE: Self = Self::Byte(b'|');
    pub(super) const TAB: Self = Self::Byte(b'\t');

    pub(super) fn name(self) -> String {
        match self {
            Self::COMMA => "commas".into(),
            Self::SEMICOLON => "semicolons".into(),
            Self::PIPE => "pipes".into(),
            Self::TAB => "tabs".into(),
            Self::Byte(other) => format!("\"{}\"", char::from(other)),
            Self::Blanks => "spaces".into(),
        }
    }

    pub(super) fn matches(self, byte: u8) -> bool {
        match self {
            Self::Byte(separator) => byte == separator,
            Self::Blanks => byte == b' ' || byte == b'\t',
        }
    }

    fn ends_field(self, byte: u8) -> bool {
        self.matches(byte) || byte == b'\n' || byte == b'\r'
    }

    fn is_padded_by(self, byte: u8) -> bool {
        byte == b' ' || (byte == b'\t' && self != Self::TAB)
    }
}

#[derive(Clone)]
pub(super) struct Records<'a> {
    rest: &'a str,
    separator: Separator,
    /// True if spaces around a field are ignored, as in an edge list.
    trims: bool,
    next_line: usize,
    line: usize,
    fields: Vec<Cow<'a, str>>,
}

impl<'a> Records<'a> {
    pub(super) fn new(text: &'a str, separator: Separator) -> Self {
        Self {
            rest: text,
            separator,
            trims: false,
            next_line: 1,
            line: 1,
            fields: Vec::new(),
        }
    }

    pub(super) fn trimming(self) -> Self {
        Self {
            trims: true,
            ..self
        }
    }

    /// Returns the number of the line on which the current record starts, or on which its error is.
    pub(super) fn line(&self) -> usize {
        self.line
    }

    pub(super) fn fields(&self) -> &[Cow<'a, str>] {
        &self.fields
    }

    /// Returns the text after the current record.
    pub(super) fn rest(&self) -> &'a str {
        self.rest
    }

    pub(super) fn skip_line(&mut self) {
        self.rest = match lines::split_first(self.rest) {
            Some((_, rest)) => rest,
            None => "",
        };
        self.next_line += 1;
    }

    /// Moves to the next record. Returns false at the end of the text.
    pub(super) fn advance(&mut self) -> Result<bool> {
        Ok(self.advance_with(|_| {})?.is_some())
    }

    /// Moves to the next record, and shows `visit` each field as it is written. Returns the
    /// record's line end, or `None` at the end of the text.
    pub(super) fn advance_with(
        &mut self,
        mut visit: impl FnMut(&'a str),
    ) -> Result<Option<&'a str>> {
        self.fields.clear();
        self.line = self.next_line;
        if self.rest.is_empty() {
            return Ok(None);
        }

        loop {
            let from_field = self.rest;
            self.read_field()?;
            visit(&from_field[..from_field.len() - self.rest.len()]);

            let ending = match self.rest.as_bytes() {
                [] => 0,
                [b'\r', b'\n', ..] => 2,
                [b'\r' | b'\n', ..] => 1,
                _separator => {
                    self.rest = &self.rest[1..];
                    continue;
                }
            };
            let (line_end, rest) = self.rest.split_at(ending);
            self.rest = rest;
            self.next_line += 1;
            return Ok(Some(line_end));
        }
    }

    /// Takes the next line if it holds only three small whole numbers. Nearly every line of a
    /// contest's graph does, and this reads such a line in a fraction of the usual time. The record
    /// then has no fields.
    #[inline]
    pub(super) fn take_three_numbers(&mut self) -> Option<[u32; 3]> {
        let (first, rest) = leading_number(self.rest.as_bytes())?;
        let (second, rest) = leading_number(self.after_separator(rest)?)?;
        let (third, rest) = leading_number(self.after_separator(rest)?)?;
        let ([b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..]) = rest else {
            return None;
        };

        self.rest = &self.rest[self.rest.len() - rest.len()..];
        self.fields.clear();
        self.line = self.next_line;
        self.next_line += 1;
        Some([first, second, third])
    }

    fn after_separator<'b>(&self, bytes: &'b [u8]) -> Option<&'b [u8]> {
        let (&first, rest) = bytes.split_first()?;
        self.separator.matches(first).then_some(rest)
    }

    fn read_field(&mut self) -> Result<()> {
        if self.trims {
            let bytes = self.rest.bytes();
            let padding = bytes.take_while(|&byte| self.separator.is_padded_by(byte));
            self.rest = &self.rest[padding.count()..];
        }

        if self.rest.starts_with('"')
            && let Some(field) = self.quoted_field()?
        {
            self.fields.push(field);
            return Ok(());
        }

        // If blanks separate the fields, no field can be empty. An empty field then means the end
        // of the line.
        let field = self.bare_field();
        if !field.is_empty() || self.separator != Separator::Blanks {
            self.fields.push(field.into());
        }
        Ok(())
    }

    fn bare_field(&mut self) -> &'a str {
        let mut bytes = self.rest.bytes();
        let end = bytes.position(|byte| self.separator.ends_field(byte));
        let (field, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;

        if self.trims && self.separator != Separator::Blanks {
            field.trim()
        } else {
            field
        }
    }

    /// Reads a field that starts with a quote. Returns `None` for a text such as `"Big" apple`,
    /// which stays as it is typed.
    fn quoted_field(&mut self) -> Result<Option<Cow<'a, str>>> {
        let Some(closing) = closing_quote(self.rest) else {
            return Err(self.unclosed_quote());
        };
        let inside = &self.rest[1..closing];
        let line_breaks = lines::count_endings(inside);

        let mut after = &self.rest[closing + 1..];
        if !self.separator.matches(b' ') {
            after = after.trim_start_matches(' ');
        }

        let next_byte = after.bytes().next();
        if next_byte.is_some_and(|byte| !self.separator.ends_field(byte)) {
            // If the closing quote is on a later line, it more likely opens another field.
            if line_breaks > 0 {
                return Err(self.unclosed_quote());
            }
            return Ok(None);
        }

        self.rest = after;
        self.next_line += line_breaks;
        if inside.contains('"') {
            Ok(Some(inside.replace("\"\"", "\"").into()))
        } else {
            Ok(Some(inside.into()))
        }
    }

    fn unclosed_quote(&mut self) -> Error {
        self.line = self.next_line;

        Error::new("a quoted field starts here, but has no closing quote")
            .with_hint("inside a quoted field, write a quote as \"\"")
    }
}

/// Returns the value of a single field that [`Records::advance_with`] has shown as it is written.
pub(super) fn value_of(written: &str, separator: Separator) -> Cow<'_, str> {
    if written.starts_with('"')
        && let Ok(Some(value)) = Records::new(written, separator).quoted_field()
    {
        return value;
    }
    written.into()
}

/// Reads up to nine digits. Returns their number and the bytes after them.
#[inline]
fn leading_number(bytes: &[u8]) -> Option<(u32, &[u8])> {
    let mut number = 0;
    let mut length = 0;

    while length < 9
        && let Some(digit @ b'0'..=b'9') = bytes.get(length)
    {
        number = number * 10 + u32::from(digit - b'0');
        length += 1;
    }
    (length > 0).then_some((number, &bytes[length..]))
}

/// Returns the position of the quote that closes the quotation at the start of `text`. A doubled
/// quote does not close it.
fn closing_quote(text: &str) -> Option<usize> {
    let mut start = 1;
    loop {
        let quote = start + text[start..].find('"')?;
        if !text[quote + 1..].starts_with('"') {
            return Some(quote);
        }
        start = quote + 2;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn three_numbers_are_the_record_that_is_there(text in "([0-9]{1,11}[ \t,.]){2}[0-9]{1,11}[ \r]?\n?a") {
            let mut quick = Records::new(&text, Separator::Blanks).trimming();
            let mut usual = quick.clone();

            if let Some(numbers) = quick.take_three_numbers() {
                usual.advance().unwrap();
                let fields = usual.fields().iter().map(|field| field.parse::<u32>().unwrap());
                prop_assert_eq!(Vec::from_iter(fields), numbers);
            }
            prop_assert_eq!(quick.rest(), usual.rest());
            prop_assert_eq!(quick.next_line, usual.next_line);
        }
    }
}
