//! Measures, wraps and cuts text for a terminal, and makes control characters harmless.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

pub(crate) fn width(text: &str) -> usize {
    if text.is_ascii() {
        return text.len();
    }
    text.graphemes(true).map(UnicodeWidthStr::width).sum()
}

/// Returns true for control characters, and for the marks that would reorder or break the rest of a
/// line.
pub(crate) fn is_unsafe(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spells out the control characters in a text, except those in `kept`.
pub(crate) fn escaped<'a>(text: &'a str, kept: &[char]) -> Cow<'a, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }

    let mut safe = String::new();
    for character in text.chars() {
        if !is_unsafe(character) || kept.contains(&character) {
            safe.push(character);
            continue;
        }

        match character {
            '\t' | '\n' | '\r' => safe.extend(character.escape_default()),
            '\0'..='\u{ff}' => safe += &format!("\\x{:02x}", u32::from(character)),
            _ => safe.extend(character.escape_unicode()),
        }
    }
    safe.into()
}

/// Returns the superscript form of a digit or a sign.
pub(crate) fn raised(character: char) -> Option<char> {
    const RAISED_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

    match character {
        '+' => Some('⁺'),
        '-' | '−' => Some('⁻'),
        _ => Some(RAISED_DIGITS[character.to_digit(10)? as usize]),
    }
}

/// Makes a text safe to print, and keeps its line breaks.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    escaped(text, &['\n'])
}

/// Makes a text safe to print on one line.
pub(crate) fn one_line(text: &str) -> Cow<'_, str> {
    escaped(text, &[])
}

/// Returns the longest start of `text` that is no wider than `room`. It never splits a grapheme.
pub(crate) fn fitting_prefix(text: &str, room: usize) -> &str {
    // A text is never wider than its number of bytes.
    if text.len() <= room {
        return text;
    }

    let mut used = 0;
    for (start, grapheme) in text.grapheme_indices(true) {
        used += grapheme.width();
        if used > room {
            return &text[..start];
        }
    }
    text
}

/// Returns the longest end of `text` that is no wider than `room`. It never splits a grapheme.
pub(crate) fn fitting_suffix(text: &str, room: usize) -> &str {
    let mut used = 0;
    for (start, grapheme) in text.grapheme_indices(true).rev() {
        used += grapheme.width();
        if used > room {
            return &text[start + grapheme.len()..];
        }
    }
    text
}

/// Cuts a text to the width `room`. A text that was cut ends in an ellipsis.
pub(crate) fn cut(text: &str, room: usize) -> Cow<'_, str> {
    if fitting_prefix(text, room).len() == text.len() {
        return text.into();
    }

    let kept = fitting_prefix(text, room.saturating_sub(1));
    format!("{kept}…").into()
}

/// Breaks a text into lines that are no wider than `room`. It breaks at spaces where it can.
pub(crate) fn wrap(text: &str, room: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    for paragraph in text.split('\n') {
        let mut rest = paragraph;
        loop {
            let (line, after) = break_line(rest, room);
            lines.push(line);

            if after.is_empty() {
                break;
            }
            rest = after;
        }
    }
    lines
}

/// Returns the first line of a paragraph, and the text that is left for the other lines.
pub(crate) fn break_line(paragraph: &str, room: usize) -> (&str, &str) {
    let fitting = fitting_prefix(paragraph, room);
    let overflow = &paragraph[fitting.len()..];
    if overflow.is_empty() {
        return (fitting, overflow);
    }

    if fitting.is_empty() {
        // Not even one grapheme fits, so an ellipsis stands for it.
        let mut graphemes = paragraph.graphemes(true);
        graphemes.next();
        return ("…", graphemes.as_str());
    }

    if let Some(rest) = overflow.strip_prefix(' ') {
        return (fitting, rest);
    }
    match fitting.rfind(' ') {
        Some(space) if space > 0 => (&paragraph[..space], &paragraph[space + 1..]),
        _ => (fitting, overflow),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wraps_at_spaces_and_between_graphemes() {
        assert_eq!(wrap("open all day", 8), ["open all", "day"]);
        assert_eq!(wrap("비빔밥\nx", 5), ["비빔", "밥", "x"]);
        assert_eq!(
            wrap("e\u{301}e\u{301}e\u{301}", 2),
            ["e\u{301}e\u{301}", "e\u{301}"]
        );
        assert_eq!(wrap("밥", 1), ["…"]);
    }

    #[test]
    fn cuts_never_split_a_wide_character() {
        assert_eq!(cut("비빔밥", 4), "비…");
        assert_eq!(cut("비빔밥", 6), "비빔밥");
    }

    #[test]
    fn control_characters_are_spelt_out() {
        assert_eq!(
            printable("a\x1b[2J\t\u{9b}\u{202e}\nb"),
            "a\\x1b[2J\\t\\x9b\\u{202e}\nb"
        );
    }
}
