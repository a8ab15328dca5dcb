//! Records of separated, perhaps quoted fields, for both CSV tables and edge lists.
//!
//! The csv crate writes our CSV but cannot read it: it skips blank lines, which are rows here, and
//! it lets an unclosed quote swallow the rest of the file.

use std::borrow::Cow;

use super::text;
use crate::base::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Separator {
    /// One ASCII character.
    Byte(u8),
    /// Any stretch of spaces and tabs.
    Blanks,
}

impl Separator {
    pub(super) fn name(self) -> String {
        match self {
            Self::Byte(b',') => "commas".into(),
            Self::Byte(b';') => "semicolons".into(),
            Self::Byte(b'\t') => "tabs".into(),
            Self::Byte(other) => format!("\"{}\"", char::from(other)),
            Self::Blanks => "spaces".into(),
        }
    }

    #[inline]
    fn matches(self, byte: u8) -> bool {
        match self {
            Self::Byte(separator) => byte == separator,
            Self::Blanks => byte == b' ' || byte == b'\t',
        }
    }

    #[inline]
    fn is_padded_by(self, byte: u8) -> bool {
        byte == b' ' || (byte == b'\t' && self != Self::Byte(b'\t'))
    }
}

#[derive(Clone)]
pub(super) struct Records<'a> {
    rest: &'a str,
    separator: Separator,
    /// For each byte, whether it ends a bare field.
    stops: [bool; 256],
    /// Whether spaces round a field mean nothing, as in an edge list.
    trims: bool,
    next_line: usize,
    /// Where the last record starts, or where its error is.
    pub(super) line: usize,
    pub(super) fields: Vec<Cow<'a, str>>,
}

impl<'a> Records<'a> {
    pub(super) fn new(text: &'a str, separator: Separator) -> Self {
        let stops = std::array::from_fn(|byte| {
            separator.matches(byte as u8) || b"\r\n".contains(&(byte as u8))
        });
        Self {
            rest: text,
            separator,
            stops,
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

    pub(super) fn bytes_left(&self) -> usize {
        self.rest.len()
    }

    /// Passes over whole lines for as long as they are unwanted.
    pub(super) fn skip_lines(&mut self, is_unwanted: impl Fn(&str) -> bool) {
        while !self.rest.is_empty() && is_unwanted(self.rest) {
            self.rest =
                text::line_end(self.rest.as_bytes()).map_or("", |(_, next)| &self.rest[next..]);
            self.next_line += 1;
        }
    }

    /// Reads the next record into `fields`; false at the end.
    pub(super) fn advance(&mut self) -> Result<bool> {
        self.fields.clear();
        self.line = self.next_line;
        if self.rest.is_empty() {
            return Ok(false);
        }
        loop {
            while self.trims
                && self
                    .rest
                    .as_bytes()
                    .first()
                    .is_some_and(|&byte| self.separator.is_padded_by(byte))
            {
                self.rest = &self.rest[1..];
            }
            if self.rest.starts_with('"')
                && let Some(field) = self.quoted()?
            {
                self.fields.push(field);
            } else {
                let field = self.bare();
                // Between blanks nothing can be empty, so this is the end of the line.
                if !field.is_empty() || self.separator != Separator::Blanks {
                    // With the room made first, the field need not wait on the stack.
                    self.fields.reserve(1);
                    self.fields.push(field.into());
                }
            }
            let (length, ends_record) = match self.rest.as_bytes() {
                [] => (0, true),
                [b'\r', b'\n', ..] => (2, true),
                [stop, ..] => (1, matches!(stop, b'\r' | b'\n')),
            };
            self.rest = &self.rest[length..];
            if ends_record {
                self.next_line += 1;
                return Ok(true);
            }
        }
    }

    fn ends_field(&self, byte: u8) -> bool {
        self.stops[usize::from(byte)]
    }

    fn bare(&mut self) -> &'a str {
        let end = self
            .rest
            .bytes()
            .position(|byte| self.ends_field(byte))
            .unwrap_or(self.rest.len());
        let field;
        (field, self.rest) = self.rest.split_at(end);
        if self.trims && self.separator != Separator::Blanks {
            field.trim()
        } else {
            field
        }
    }

    /// `None` for text that merely starts with a quotation, as in `"Big" apple`, and is kept as typed.
    fn quoted(&mut self) -> Result<Option<Cow<'a, str>>> {
        let mut end = 1;
        let closed = loop {
            let Some(quote) = memchr::memchr(b'"', &self.rest.as_bytes()[end..]) else {
                break false;
            };
            end += quote + 1;
            if !self.rest[end..].starts_with('"') {
                break true;
            }
            end += 1;
        };
        if closed {
            let (inside, after) = (&self.rest[1..end - 1], &self.rest[end..]);
            let after = after.trim_start_matches(|c| c == ' ' && !self.separator.matches(b' '));
            let breaks = text::line_at(inside, inside.len()) - 1;
            if after
                .bytes()
                .next()
                .is_none_or(|byte| self.ends_field(byte))
            {
                (self.rest, self.next_line) = (after, self.next_line + breaks);
                return Ok(Some(if inside.contains('"') {
                    inside.replace("\"\"", "\"").into()
                } else {
                    inside.into()
                }));
            } else if breaks == 0 {
                return Ok(None);
            }
        }
        self.line = self.next_line;
        Err(Error::new("a quote opens a field here and is never closed")
            .with_hint("inside a quoted field, write a quote as \"\""))
    }
}
