//! Splits a line into words, each with the span that it came from.

use std::ops::Range;

use super::eight::Eight;
use crate::base::{Error, Result};

/// Where a word lies in its line. Small, because a long script has millions.
#[derive(Debug, Clone, Copy)]
pub(super) struct Token {
    start: u32,
    end: u32,
    /// Its value if it is a few bare digits, as a row or a column is; else 0.
    pub(super) number: u32,
    /// Which of the line's quoted texts it is, counted from 1; else 0.
    quoted: u32,
}

/// A word of some line.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Word<'a> {
    pub(crate) text: &'a str,
    start: u32,
    end: u32,
}

/// A line's words; a comment has none.
pub(crate) struct Words<'a> {
    line: &'a str,
    pub(super) tokens: Vec<Token>,
    pub(super) quoted: Vec<String>,
    /// If there is one, the words go up to and include the bad one.
    pub(crate) error: Option<Error>,
}

impl Token {
    #[inline(always)]
    pub(super) fn word<'a>(self, line: &'a str, quoted: &'a [String]) -> Word<'a> {
        let Self { start, end, .. } = self;
        let text = match self.quoted {
            0 => line.get(start as usize..end as usize).unwrap_or_default(),
            number => &quoted[number as usize - 1],
        };
        Word { text, start, end }
    }
}

impl Word<'_> {
    pub(crate) fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn is_quoted(self) -> bool {
        self.text.len() != self.span().len()
    }

    /// Splits a bare word such as `--name=value`.
    pub(super) fn split_once(self, mark: char) -> Option<(Self, Self)> {
        let (before, after) = self.text.split_once(mark)?;
        let after = Self {
            text: after,
            start: self.end - after.len() as u32,
            ..self
        };
        Some((
            Self {
                text: before,
                end: self.start + before.len() as u32,
                ..self
            },
            after,
        ))
    }
}

impl<'a> Words<'a> {
    pub(crate) fn new(line: &'a str) -> Self {
        let mut words = Self {
            line,
            tokens: Vec::new(),
            quoted: Vec::new(),
            error: None,
        };
        if line.trim_start_matches(is_space).starts_with('#') {
            return words;
        }
        let mut start = add_bare_words(line, 0, &mut words.tokens);
        while line[start..].starts_with(['"', '\'']) {
            let mut text = String::new();
            let end = unquote(line, start, &mut text).unwrap_or_else(|error| {
                words.error = Some(error);
                line.len()
            });
            words.quoted.push(text);
            words.tokens.push(Token {
                start: start as u32,
                end: end as u32,
                number: 0,
                quoted: words.quoted.len() as u32,
            });
            start = add_bare_words(line, end, &mut words.tokens);
        }
        words
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Word<'_>> {
        self.tokens
            .iter()
            .map(|token| token.word(self.line, &self.quoted))
    }
}

pub(crate) fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\u{a0}' | '\u{3000}')
}

/// Adds the words from `start` on, up to a quote or the end of the line, and returns where it stopped.
/// `text` may go on with further lines.
#[inline(always)]
pub(super) fn add_bare_words(text: &str, mut start: usize, tokens: &mut Vec<Token>) -> usize {
    let bytes = text.as_bytes();
    loop {
        let first = Eight::at(bytes, start);
        if matches!(first.byte(0), b'"' | b'\'') {
            return start;
        }
        let (mut last, mut end) = (first, start);
        while last.plain_length() == 8 {
            end += 8;
            last = Eight::at(bytes, end);
        }
        let stop = last.byte(last.plain_length());
        end += last.plain_length();
        let mut space = usize::from(stop == b' ');
        if !matches!(stop, b' ' | b'\n') {
            (end, space) = end_of_any_word(text, end);
        }
        if end > start {
            tokens.push(Token {
                start: start as u32,
                end: end as u32,
                number: first.number(end - start),
                quoted: 0,
            });
        }
        if space == 0 {
            return end;
        }
        start = end + space;
    }
}

/// Where the word that goes on at `at` ends, and the length of the space there, if it is one.
#[inline(never)]
fn end_of_any_word(text: &str, at: usize) -> (usize, usize) {
    let ends_word = |character| is_space(character) || matches!(character, '\n' | '\r');
    match text[at..]
        .char_indices()
        .find(|&(_, character)| ends_word(character))
    {
        Some((offset, stop)) => (
            at + offset,
            if is_space(stop) { stop.len_utf8() } else { 0 },
        ),
        None => (text.len(), 0),
    }
}

fn unquote(line: &str, start: usize, text: &mut String) -> Result<usize> {
    let quote = char::from(line.as_bytes()[start]);
    let mut characters = line[start..]
        .char_indices()
        .skip(1)
        .map(|(offset, character)| (start + offset, character));
    while let Some((at, character)) = characters.next() {
        if character == quote {
            let stray = at + 1..end_of_any_word(line, at + 1).0;
            let error = || {
                Error::new("a space must follow the closing quote")
                    .with_hint("inside double quotes, write a quote as \\\"")
            };
            return if stray.is_empty() {
                Ok(at + 1)
            } else {
                Err(error().at(stray))
            };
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
                let error = Error::new(format_args!("unknown escape \\{other}"))
                    .at(at..at + 1 + other.len_utf8());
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
    if needs_quotes {
        format!("\"{}\"", escape(text).replace('"', "\\\""))
    } else {
        text.to_owned()
    }
}

/// With `\\ \t \n \r` in place of those characters.
pub(super) fn escape(text: &str) -> std::borrow::Cow<'_, str> {
    if !text.contains(['\\', '\t', '\n', '\r']) {
        return text.into();
    }
    text.replace('\\', "\\\\")
        .replace('\t', "\\t")
        .replace('\n', "\\n")
        .replace('\r', "\\r")
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn split(line: &str) -> Result<Vec<String>> {
        let mut words = Words::new(line);
        words.error.take().map_or_else(
            || Ok(words.iter().map(|word| word.text.to_owned()).collect()),
            Err,
        )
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
        assert_eq!(
            split(" a\tb\u{a0}가\u{3000}\u{3001}¡ ").unwrap(),
            ["a", "b", "가", "\u{3001}¡"]
        );
        assert!(split("  # it's a comment").unwrap().is_empty());
    }

    #[test]
    fn errors_point_at_their_cause() {
        let span = |line| split(line).unwrap_err().span().unwrap();
        assert_eq!(
            [span(r#"a "open"#), span(r#""a\d""#), span(r#""a"b c"#)],
            [2..7, 2..4, 3..4]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn bare_words_split_as_the_standard_library_would(line in "[a!~\x01\x7f \t\u{a0}\u{3000}가¡]{0,3}([a-z]{0,12}[ \t가\x7f]){0,4}[a-z]{0,17}") {
            prop_assert_eq!(split(&line).unwrap(), line.split(is_space).filter(|word| !word.is_empty()).collect::<Vec<_>>());
        }

        #[test]
        fn quoted_text_splits_back(text in "[ab \t\n\r\"'\\\\#\u{a0}가-]{0,8}") {
            prop_assert_eq!(split(&format!("SET {}", quote(&text))).unwrap(), ["SET", &text]);
        }
    }
}
