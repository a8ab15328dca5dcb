//! Splits a line into words, each with the span that it came from.

use std::ops::Range;

use crate::error::{Error, Result};

/// A word of some line.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Word<'a> {
    pub(crate) text: &'a str,
    start: usize,
    end: usize,
}

/// The words of the line last split.
#[derive(Default)]
pub(crate) struct Words {
    places: Vec<Place>,
    /// The texts of the quoted words.
    unquoted: String,
}

struct Place {
    in_line: Range<usize>,
    in_unquoted: Option<Range<usize>>,
}

impl Word<'_> {
    pub(crate) fn span(self) -> Range<usize> {
        self.start..self.end
    }

    pub(crate) fn is_quoted(self) -> bool {
        self.text.len() != self.end - self.start
    }

    /// Splits a bare word such as `--name=value`.
    pub(super) fn split_once(self, mark: char) -> Option<(Self, Self)> {
        let (before, after) = self.text.split_once(mark)?;
        Some((
            Self { text: before, end: self.start + before.len(), ..self },
            Self { text: after, start: self.end - after.len(), ..self },
        ))
    }
}

pub(crate) fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\u{a0}' | '\u{3000}')
}

/// The length in bytes of the space that `bytes` starts with, or 0.
#[inline]
fn space_length(bytes: &[u8]) -> usize {
    match bytes {
        [b' ' | b'\t', ..] => 1,
        [0xc2, 0xa0, ..] => 2,
        [0xe3, 0x80, 0x80, ..] => 3,
        _ => 0,
    }
}

/// The length in bytes of the bare word that `bytes` starts with.
#[inline]
fn word_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    while length < bytes.len() && (bytes[length] as i8 > b' ' as i8 || space_length(&bytes[length..]) == 0) {
        length += 1;
    }
    length
}

impl Words {
    /// A comment has no words. After an error, the words up to and including the bad one are there.
    #[inline]
    pub(crate) fn split(&mut self, line: &str) -> Result<()> {
        self.places.clear();
        self.unquoted.clear();
        let (bytes, mut at) = (line.as_bytes(), 0);
        while let Some(&first) = bytes.get(at) {
            match (space_length(&bytes[at..]), first) {
                (length @ 1.., _) => at += length,
                (0, b'#') if self.places.is_empty() => break,
                (0, b'"' | b'\'') => at = self.add_quoted(line, at)?,
                (0, _) => {
                    let end = at + word_length(&bytes[at..]);
                    self.places.push(Place { in_line: at..end, in_unquoted: None });
                    at = end + space_length(&bytes[end..]);
                }
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn get<'a>(&'a self, line: &'a str, index: usize) -> Option<Word<'a>> {
        let Place { in_line, in_unquoted } = self.places.get(index)?;
        let text = match in_unquoted {
            Some(range) => &self.unquoted[range.clone()],
            None => &line[in_line.clone()],
        };
        Some(Word { text, start: in_line.start, end: in_line.end })
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.places.len()
    }

    /// Returns where the word ends.
    fn add_quoted(&mut self, line: &str, start: usize) -> Result<usize> {
        let text_start = self.unquoted.len();
        let end = unquote(line, start, &mut self.unquoted);
        let in_line = start..*end.as_ref().unwrap_or(&line.len());
        self.places.push(Place { in_line, in_unquoted: Some(text_start..self.unquoted.len()) });
        end
    }
}

fn unquote(line: &str, start: usize, text: &mut String) -> Result<usize> {
    let quote = char::from(line.as_bytes()[start]);
    let mut characters =
        line[start..].char_indices().skip(1).map(|(offset, character)| (start + offset, character));
    while let Some((at, character)) = characters.next() {
        if character == quote {
            let stray = word_length(&line.as_bytes()[at + 1..]);
            let error = || {
                Error::new("a space must follow the closing quote")
                    .with_hint("inside double quotes, write a quote as \\\"")
            };
            return if stray == 0 { Ok(at + 1) } else { Err(error().at(at + 1..at + 1 + stray)) };
        } else if character != '\\' || quote == '\'' {
            text.push(character);
            continue;
        }
        text.push(match characters.next() {
            Some((_, 'n')) => '\n',
            Some((_, 'r')) => '\r',
            Some((_, 't')) => '\t',
            Some((_, escaped @ ('"' | '\\'))) => escaped,
            Some((_, other)) => {
                let error =
                    Error::new(format_args!("unknown escape \\{other}")).at(at..at + 1 + other.len_utf8());
                return Err(error.with_hint("write a backslash as \\\\, or use single quotes"));
            }
            None => break,
        });
    }
    Err(Error::new("this quote is never closed").at(start..line.len()))
}

/// The word that splits back into exactly this text.
pub(crate) fn quote(text: &str) -> String {
    let needs_quotes = text.is_empty()
        || text.starts_with(['"', '\''])
        || text.starts_with("--")
        || text.contains(|c| is_space(c) || c == '\n' || c == '\r');
    if needs_quotes { format!("\"{}\"", escape(text).replace('"', "\\\"")) } else { text.to_owned() }
}

/// With `\\ \t \n \r` in place of those characters.
pub(super) fn escape(text: &str) -> std::borrow::Cow<'_, str> {
    if !text.contains(['\\', '\t', '\n', '\r']) {
        return text.into();
    }
    text.replace('\\', "\\\\").replace('\t', "\\t").replace('\n', "\\n").replace('\r', "\\r").into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn split(line: &str) -> Result<Vec<String>> {
        let mut words = Words::default();
        words.split(line)?;
        Ok((0..words.len()).map(|index| words.get(line, index).unwrap().text.to_owned()).collect())
    }

    #[test]
    fn quotes_open_only_at_the_start_of_a_word() {
        assert_eq!(
            split(r#"it's C:\data "a \"b\"\n" 'x\n' "" #1"#).unwrap(),
            ["it's", r"C:\data", "a \"b\"\n", r"x\n", "", "#1"]
        );
    }

    #[test]
    fn every_kind_of_space_splits() {
        assert_eq!(split(" a\tb\u{a0}가\u{3000}\u{3001}¡ ").unwrap(), ["a", "b", "가", "\u{3001}¡"]);
        assert!(split("  # it's a comment").unwrap().is_empty());
    }

    #[test]
    fn errors_point_at_their_cause() {
        let span = |line| split(line).unwrap_err().span().unwrap();
        assert_eq!([span(r#"a "open"#), span(r#""a\d""#), span(r#""a"b c"#)], [2..7, 2..4, 3..4]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn quoted_text_splits_back(text in "[ab \t\n\r\"'\\\\#\u{a0}가-]{0,8}") {
            prop_assert_eq!(split(&format!("SET {}", quote(&text))).unwrap(), ["SET", &text]);
        }
    }
}
