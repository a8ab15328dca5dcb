//! Splits a text into lines, which may end with LF, CRLF or CR.

/// A line without its ending.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct NumberedLine<'a> {
    /// Lines count from 1.
    pub(crate) number: usize,
    pub(crate) text: &'a str,
}

/// Returns the first line and the text after its ending, or `None` if the text has no line ending.
pub(crate) fn split_first(text: &str) -> Option<(&str, &str)> {
    let end = memchr::memchr2(b'\n', b'\r', text.as_bytes())?;
    let (line, rest) = text.split_at(end);
    let ending = if rest.starts_with("\r\n") { 2 } else { 1 };

    Some((line, &rest[ending..]))
}

pub(crate) fn split(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }

        let (line, rest) = split_first(text).unwrap_or((text, ""));
        text = rest;
        Some(line)
    })
}

pub(crate) fn numbered(text: &str) -> impl Iterator<Item = NumberedLine<'_>> + Clone {
    (1..)
        .zip(split(text))
        .map(|(number, text)| NumberedLine { number, text })
}

pub(crate) fn count_endings(mut text: &str) -> usize {
    let mut count = 0;
    while let Some((_, rest)) = split_first(text) {
        count += 1;
        text = rest;
    }
    count
}

/// Returns the number of the line that holds the byte at `offset`.
pub(crate) fn number_at(text: &str, offset: usize) -> usize {
    let before = &text[..text.floor_char_boundary(offset)];
    count_endings(before) + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_ending_ends_one_line() {
        let text = "a\r\nb\r\rc\nd";

        assert_eq!(split(text).collect::<Vec<_>>(), ["a", "b", "", "c", "d"]);
        assert_eq!(number_at(text, text.find('c').unwrap()), 4);
    }
}
