//! Reads and writes the words of a `style` line that say what `:format` has changed.

use super::Tokens;
use crate::base::{Result, bail};
use crate::sheet::{Alignment, LookChanges, Rgb};

/// Returns the words, each with a space before it.
pub(super) fn words(changes: LookChanges) -> String {
    let LookChanges {
        is_bold,
        is_italic,
        colour,
        fill,
        alignment,
        wraps,
        has_border,
        // No command changes these.
        is_underlined: _,
        is_struck: _,
        indent: _,
    } = changes;
    let mut words = String::new();

    for (name, flag) in [
        ("bold", is_bold),
        ("italic", is_italic),
        ("wrap", wraps),
        ("border", has_border),
    ] {
        match flag {
            Some(true) => words += &format!(" {name}"),
            Some(false) => words += &format!(" no-{name}"),
            None => {}
        }
    }
    for (name, change) in [("color", colour), ("fill", fill)] {
        match change {
            Some(Some(colour)) => words += &format!(" {name} {colour}"),
            Some(None) => words += &format!(" {name} none"),
            None => {}
        }
    }
    if let Some(alignment) = alignment {
        words += &format!(" align {}", alignment.name());
    }
    words
}

/// The words must be in the order in which [`words`] writes them.
pub(super) fn read(tokens: &mut Tokens) -> Result<LookChanges> {
    Ok(LookChanges {
        is_bold: read_flag(tokens, "bold"),
        is_italic: read_flag(tokens, "italic"),
        wraps: read_flag(tokens, "wrap"),
        has_border: read_flag(tokens, "border"),
        colour: read_colour(tokens, "color")?,
        fill: read_colour(tokens, "fill")?,
        alignment: read_alignment(tokens)?,
        ..LookChanges::default()
    })
}

fn read_flag(tokens: &mut Tokens, name: &str) -> Option<bool> {
    if tokens.take(name) {
        Some(true)
    } else if tokens.take(&format!("no-{name}")) {
        Some(false)
    } else {
        None
    }
}

fn read_colour(tokens: &mut Tokens, name: &str) -> Result<Option<Option<Rgb>>> {
    if !tokens.take(name) {
        return Ok(None);
    }
    if tokens.take("none") {
        return Ok(Some(None));
    }

    match tokens.word().and_then(Rgb::parse) {
        Some(colour) => Ok(Some(Some(colour))),
        None => bail!("expected a colour as six hexadecimal digits, or none"),
    }
}

fn read_alignment(tokens: &mut Tokens) -> Result<Option<Alignment>> {
    if !tokens.take("align") {
        return Ok(None);
    }

    match tokens.word().and_then(Alignment::named) {
        Some(alignment) => Ok(Some(alignment)),
        None => bail!("expected general, left, center or right"),
    }
}
