//! Splits a line into words. Each word keeps its position in the line.

use std::borrow::Cow;

use crate::base::{Error, Result, Span};
use crate::command::running::catalogue;

/// This is enough for every form of the contest's commands.
const USUAL_WORD_COUNT: usize = 6;

#[derive(Debug, Clone)]
pub(crate) struct Word<'a> {
    /// The word's text, without its quotes and escapes.
    pub(crate) text: Cow<'a, str>,
    span: Span,
}

impl Word<'_> {
    /// Returns the `-` that a command uses when it is given no file. Errors about the word point at
    /// `position`.
    pub(crate) fn dash(position: usize) -> Self {
        Self {
            text: "-".into(),
            span: position..position,
        }
    }

    /// Returns a part of a line as it is written.
    pub(crate) fn spanning(line: &str, span: Span) -> Word<'static> {
        Word {
            text: line[span.clone()].to_owned().into(),
            span,
        }
    }

    pub(crate) fn span(&self) -> Span {
        self.span.clone()
    }

    pub(crate) fn is_quoted(&self) -> bool {
        self.text.len() != self.span.len()
    }

    /// Splits an unquoted word such as `--name=value` at the first `mark`.
    pub(crate) fn split_once(&self, mark: char) -> Option<(Self, Self)> {
        let (before, after) = self.text.split_once(mark)?;

        let before = Self {
            span: self.span.start..self.span.start + before.len(),
            text: before.to_owned().into(),
        };
        let after = Self {
            span: self.span.end - after.len()..self.span.end,
            text: after.to_owned().into(),
        };
        Some((before, after))
    }
}

pub(crate) fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\u{a0}' | '\u{3000}')
}

/// Returns whether a line is neither blank nor a comment.
pub(crate) fn is_command(line: &str) -> bool {
    !matches!(
        line.trim_start_matches(is_space).chars().next(),
        None | Some('#')
    )
}

/// Returns a line's words and its first mistake. A comment has no words. A word with a mistake,
/// such as an unclosed quote, runs to the end of the line.
pub(crate) fn split_leniently(line: &str) -> (Vec<Word<'_>>, Option<Error>) {
    let mut words = Vec::with_capacity(USUAL_WORD_COUNT);
    let mut fault = None;
    let mut position = 0;

    while let Some(&first) = line.as_bytes().get(position) {
        let word = match first {
            b'#' if words.is_empty() => break,
            b'\'' if let Some(word) = address_with_quoted_sheet(line, position) => word,
            b'"' if let Some(word) = windows_path(line, position, &words) => word,
            b'"' | b'\'' => quoted_word(line, position, &mut fault),
            _ => bare_word(line, position),
        };

        // A word is followed by a space character, which may be longer than one byte.
        position = line.ceil_char_boundary(word.span.end + 1);
        if !word.span.is_empty() {
            words.push(word);
        }
    }
    (words, fault)
}

/// Joins everything from an unquoted `=` to the end of the line into one word. Quotes in that word
/// belong to the formula, so they cannot be mistakes.
pub(crate) fn join_formula<'a>(
    line: &'a str,
    words: &mut Vec<Word<'a>>,
    fault: &mut Option<Error>,
) {
    let Some(position) = words
        .iter()
        .position(|word| line[word.span.start..].starts_with('='))
    else {
        return;
    };

    // A word with a mistake runs to the end of the line, so any mistake lies within the formula.
    *fault = None;
    let span = words[position].span.start..line.trim_end_matches(is_space).len();
    words.truncate(position);
    words.push(Word {
        text: line[span.clone()].into(),
        span,
    });
}

/// Returns the unquoted word at `start`. The word is empty if a space is there.
#[inline]
fn bare_word(line: &str, start: usize) -> Word<'_> {
    let rest = &line[start..];

    // Long scripts spend much of their time here, so characters are only decoded after a byte that
    // is not plain ASCII.
    let length = match rest.bytes().position(|byte| !byte.is_ascii_graphic()) {
        None => rest.len(),
        Some(length) if rest.as_bytes()[length] == b' ' => length,
        Some(_) => rest.find(is_space).unwrap_or(rest.len()),
    };

    Word {
        text: rest[..length].into(),
        span: start..start + length,
    }
}

/// Returns a word such as `'My data'!A1`, which keeps its quotes. As in a formula, an apostrophe in
/// the sheet's name is doubled.
fn address_with_quoted_sheet(line: &str, start: usize) -> Option<Word<'static>> {
    let mut end = start;
    while line[end..].starts_with('\'') {
        end += line[end + 1..].find('\'')? + 2;
    }

    let cells = bare_word(line, end);
    cells
        .text
        .starts_with('!')
        .then(|| Word::spanning(line, start..cells.span.end))
}

/// Returns a file's name such as `"C:\new\table.csv"`, in the form that Windows copies a path in.
/// Its backslashes are not escapes. `earlier` holds the words before it.
fn windows_path(line: &str, start: usize, earlier: &[Word]) -> Option<Word<'static>> {
    let (path, _) = line[start + 1..].split_once('"')?;

    // A second backslash shows that the user has escaped the path's backslashes.
    let has_drive = match path.as_bytes() {
        [letter, b':', b'\\', next, ..] => letter.is_ascii_alphabetic() && *next != b'\\',
        _ => false,
    };
    if !has_drive || !catalogue::find(&earlier.first()?.text)?.takes_file() {
        return None;
    }

    let end = start + path.len() + 2;
    check_word_ends(line, end).ok()?;
    Some(Word {
        text: path.to_owned().into(),
        span: start..end,
    })
}

fn quoted_word<'a>(line: &str, start: usize, fault: &mut Option<Error>) -> Word<'a> {
    let mut text = String::new();
    let end = match unquote(line, start, &mut text) {
        Ok(end) => end,
        Err(error) => {
            *fault = Some(error);
            line.len()
        }
    };

    Word {
        text: text.into(),
        span: start..end,
    }
}

/// Appends the text between the quotes to `text`, and returns where the word ends.
fn unquote(line: &str, start: usize, text: &mut String) -> Result<usize> {
    let quote = char::from(line.as_bytes()[start]);
    let inside = start + 1;

    let mut characters = line[inside..].char_indices();
    while let Some((offset, character)) = characters.next() {
        let position = inside + offset;

        if character == quote {
            check_word_ends(line, position + 1)?;
            return Ok(position + 1);
        }
        if character != '\\' || quote == '\'' {
            text.push(character);
        } else if let Some((_, escaped)) = characters.next() {
            text.push(unescape(escaped, position)?);
        }
    }

    Err(Error::new("this quote is never closed").at(start..line.len()))
}

fn check_word_ends(line: &str, end: usize) -> Result<()> {
    let stray = bare_word(line, end);
    if stray.text.is_empty() {
        return Ok(());
    }

    Err(Error::new("a space must follow the closing quote")
        .with_hint("inside double quotes, write a quote as \\\"")
        .at(stray.span))
}

/// Returns the character that an escape stands for. `backslash` is the escape's position, for the
/// error.
fn unescape(escaped: char, backslash: usize) -> Result<char> {
    match escaped {
        'n' => Ok('\n'),
        'r' => Ok('\r'),
        't' => Ok('\t'),
        '"' | '\\' => Ok(escaped),
        _ => Err(Error::new(format!("unknown escape \\{escaped}"))
            .with_hint("write a backslash as \\\\, or use single quotes")
            .at(backslash..backslash + 1 + escaped.len_utf8())),
    }
}

/// Returns a word that gives exactly this text when the line is split again.
pub(crate) fn quote(text: &str) -> String {
    let needs_quotes = text.is_empty()
        || text.starts_with(['"', '\''])
        || text.starts_with("--")
        || text.contains(is_space)
        || text.contains(['\n', '\r']);
    if !needs_quotes {
        return text.to_owned();
    }

    format!("\"{}\"", escape(text).replace('"', "\\\""))
}

/// Replaces backslashes, tabs and line breaks with `\\`, `\t`, `\n` and `\r`.
pub(crate) fn escape(text: &str) -> Cow<'_, str> {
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
    use proptest::prelude::*;

    use super::*;

    fn split(line: &str) -> Result<Vec<Word<'_>>> {
        match split_leniently(line) {
            (words, None) => Ok(words),
            (_, Some(error)) => Err(error),
        }
    }

    fn texts(line: &str) -> Vec<Cow<'_, str>> {
        let words = split(line).unwrap();
        words.into_iter().map(|word| word.text).collect()
    }

    fn span_of_error(line: &str) -> Span {
        split(line).unwrap_err().span().unwrap()
    }

    #[test]
    fn quotes_open_only_at_the_start_of_a_word() {
        assert_eq!(
            texts(r#"it's C:\data "a \"b\"\n" 'x\n' "" #1"#),
            ["it's", r"C:\data", "a \"b\"\n", r"x\n", "", "#1"]
        );
    }

    #[test]
    fn a_quoted_sheet_stays_with_its_cells() {
        assert_eq!(
            texts("'Bob''s data'!A1:B2 'a b' !"),
            ["'Bob''s data'!A1:B2", "a b", "!"]
        );
    }

    #[test]
    fn a_windows_path_has_no_escapes_where_a_file_is_wanted() {
        assert_eq!(
            texts(r#":open "C:\new data\t.csv""#)[1],
            r"C:\new data\t.csv"
        );
        assert_eq!(texts(r#":open "C:\\new""#)[1], r"C:\new");
        assert_eq!(texts(r#"SET A1 "Q:\nanswer""#)[2], "Q:\nanswer");
    }

    #[test]
    fn every_kind_of_space_splits() {
        assert_eq!(
            texts(" a\tb\u{a0}가\u{3000}\u{3001}¡ "),
            ["a", "b", "가", "\u{3001}¡"]
        );
    }

    #[test]
    fn a_comment_has_no_words() {
        assert!(texts("  # it's a comment").is_empty());
    }

    #[test]
    fn errors_point_at_their_cause() {
        assert_eq!(span_of_error(r#"a "open"#), 2..7);
        assert_eq!(span_of_error(r#""a\d""#), 2..4);
        assert_eq!(span_of_error(r#""a"b c"#), 3..4);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn quoted_text_splits_back(text in "[ab \t\n\r\"'\\\\#\u{a0}가-]{0,8}") {
            let line = format!("SET {}", quote(&text));

            prop_assert_eq!(texts(&line), ["SET", &text]);
        }
    }
}
