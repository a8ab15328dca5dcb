//! Records of separated, perhaps quoted fields, for both CSV tables and edge lists.
//!
//! The csv crate writes our CSV but cannot read it: it skips blank lines, which are rows here, and
//! it lets an unclosed quote swallow the rest of the file.

use std::borrow::Cow;

use crate::base::{Error, Result, lines};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Separator {
    /// One ASCII character.
    Byte(u8),
    /// Any stretch of spaces and tabs.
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
    /// Whether spaces round a field mean nothing, as in an edge list.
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

    /// Where the current record starts, or where its error is.
    pub(super) fn line(&self) -> usize {
        self.line
    }

    pub(super) fn fields(&self) -> &[Cow<'a, str>] {
        &self.fields
    }

    /// The text after the current record.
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

    /// Moves to the next record; false at the end.
    pub(super) fn advance(&mut self) -> Result<bool> {
        self.fields.clear();
        self.line = self.next_line;
        if self.rest.is_empty() {
            return Ok(false);
        }

        if self.separator == Separator::Blanks && self.read_unquoted_words() {
            return Ok(true);
        }

        loop {
            self.read_field()?;

            if self.take_ending() {
                return Ok(true);
            }
        }
    }

    /// Takes what ends a field. Returns whether that ends the record too.
    fn take_ending(&mut self) -> bool {
        let (length, ends_record) = match self.rest.as_bytes() {
            [] => (0, true),
            [b'\r', b'\n', ..] => (2, true),
            [b'\r' | b'\n', ..] => (1, true),
            _separator => (1, false),
        };

        self.rest = &self.rest[length..];
        self.next_line += usize::from(ends_record);
        ends_record
    }

    /// Takes a whole line at once, unless it has a quote. That is most of reading a contest's graph.
    fn read_unquoted_words(&mut self) -> bool {
        let mut start = 0;

        for (position, byte) in self.rest.bytes().enumerate() {
            if byte == b'"' {
                break;
            }
            if byte > b' ' || !Separator::Blanks.ends_field(byte) {
                continue;
            }

            if start < position {
                self.fields.push(self.rest[start..position].into());
            }
            start = position + 1;

            if !Separator::Blanks.matches(byte) {
                self.rest = &self.rest[position..];
                return self.take_ending();
            }
        }

        self.fields.clear();
        false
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

        // Between blanks nothing can be empty, so there an empty field is the end of the line.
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

    /// `None` for text that merely starts with a quotation, as in `"Big" apple`: it stays as typed.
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
            // Across lines, the second quote more likely opens another field.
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

        Error::new("a quote opens a field here and is never closed")
            .with_hint("inside a quoted field, write a quote as \"\"")
    }
}

/// Where the quotation with which `text` starts ends. A doubled quote does not end it.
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
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn words_between_blanks_are_the_same_with_quotes(text in "[a!가 \t\r\n]{0,12}") {
            let quoted = text.replace('a', " \"a\" ");
            let bare = quoted.replace('"', "");

            for text in [&quoted, &bare] {
                let mut records = Records::new(text, Separator::Blanks).trimming();
                for line in lines::numbered(&bare) {
                    prop_assert!(records.advance().unwrap());
                    prop_assert_eq!(records.line(), line.number);
                    prop_assert_eq!(records.fields(), Vec::from_iter(line.text.split_whitespace()));
                }
                prop_assert!(!records.advance().unwrap());
            }
        }
    }
}
