//! Reads and escapes the texts of xlsx. A text may be shared or inline, and plain or in runs.

use std::borrow::Cow;
use std::io;

use crate::base::{Result, memory};
use crate::formats::draft::rich_text::RichText;
use crate::formats::package::Package;
use crate::formats::xml::{Scanner, Tag, Xml};
use crate::sheet::Text;

/// This is the length of an escape such as `_x000D_`.
const ESCAPE_LENGTH: usize = 7;

/// One of the workbook's shared texts.
pub(crate) struct SharedText {
    pub(crate) text: Text,
    pub(crate) is_rich: bool,
}

/// What an `si` or `is` element holds.
pub(crate) struct Item<'a> {
    /// The text has no phonetic guides.
    pub(crate) text: Cow<'a, str>,
    /// True if the element has runs with their own fonts, or phonetic guides.
    pub(super) is_rich: bool,
}

pub(super) fn read_shared(package: &Package, part: &str) -> Result<Vec<SharedText>> {
    let mut strings = Vec::new();

    package.stream(part, "si", |chunk| {
        let mut scanner = Scanner::new(&chunk);
        while let Some(xml) = scanner.next_chosen()? {
            if let Xml::Open("si", _) = xml {
                let item = read_item(&mut scanner)?;

                strings.try_reserve(1).map_err(io::Error::from)?;
                strings.push(SharedText {
                    text: item.text.into(),
                    is_rich: item.is_rich,
                });
            }
        }

        memory::count(chunk.len());
        Ok(())
    })?;
    Ok(strings)
}

/// Reads an `si` or `is` element that has just opened.
pub(crate) fn read_item<'a>(scanner: &mut Scanner<'a>) -> Result<Item<'a>> {
    let mut text = Cow::Borrowed("");
    let mut runs: Option<RichText> = None;
    let mut has_guide = false;

    while let Some(child) = scanner.next_child()? {
        match child.name() {
            "t" => text += read_text(child, scanner)?,
            "r" => read_run(scanner, runs.get_or_insert_default())?,
            name => {
                has_guide |= name == "rPh";
                scanner.rest_of_element()?;
            }
        }
    }

    let is_rich = has_guide || runs.is_some();
    if let Some(runs) = runs {
        text += Cow::Owned(runs.finish());
    }
    Ok(Item { text, is_rich })
}

fn read_run(scanner: &mut Scanner, runs: &mut RichText) -> Result<()> {
    let mut is_raised = false;

    while let Some(child) = scanner.next_child()? {
        match child.name() {
            "rPr" => is_raised = is_superscript(scanner)?,
            "t" => runs.push(&read_text(child, scanner)?, is_raised),
            _ => drop(scanner.rest_of_element()?),
        }
    }
    Ok(())
}

fn is_superscript(scanner: &mut Scanner) -> Result<bool> {
    let mut is_raised = false;

    while let Some(property) = scanner.next_child()? {
        is_raised |= property.name() == "vertAlign" && property.text("val") == "superscript";
        scanner.rest_of_element()?;
    }
    Ok(is_raised)
}

/// Reads a `t` element. Excel drops outer spaces unless the element says to keep them.
fn read_text<'a>(tag: Tag, scanner: &mut Scanner<'a>) -> Result<Cow<'a, str>> {
    let text = scanner.rest_of_element()?;
    let trimmed = text.trim_ascii();

    if trimmed.len() < text.len() && tag.text("space") != "preserve" {
        Ok(unescape(trimmed).into_owned().into())
    } else if may_have_escapes(&text) {
        Ok(unescape(&text).into_owned().into())
    } else {
        Ok(text)
    }
}

/// On a short text this is quicker than `contains`.
fn may_have_escapes(text: &str) -> bool {
    text.as_bytes().windows(2).any(|pair| pair == b"_x")
}

/// Replaces each `_xHHHH_` by the UTF-16 unit that it stands for.
pub(crate) fn unescape(text: &str) -> Cow<'_, str> {
    if !may_have_escapes(text) {
        return text.into();
    }

    let mut units = Vec::new();
    let mut rest = text;
    while let Some(character) = rest.chars().next() {
        if let Some(unit) = leading_escape(rest) {
            units.push(unit);
            rest = &rest[ESCAPE_LENGTH..];
        } else {
            units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
            rest = &rest[character.len_utf8()..];
        }
    }
    String::from_utf16_lossy(&units).into()
}

/// Writes each character that XML cannot hold as `_xHHHH_`. It also escapes any text that looks
/// like such an escape.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());

    for (offset, character) in text.char_indices() {
        let is_barred =
            matches!(character, '\0'..='\u{8}' | '\u{b}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}');
        if is_barred || leading_escape(&text[offset..]).is_some() {
            escaped += &format!("_x{:04X}_", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

fn leading_escape(text: &str) -> Option<u16> {
    let escape = text.get(..ESCAPE_LENGTH)?;
    let digits = escape.strip_prefix("_x")?.strip_suffix('_')?;

    // Rust's parser would also accept a plus sign.
    if digits.starts_with('+') {
        return None;
    }
    u16::from_str_radix(digits, 16).ok()
}
