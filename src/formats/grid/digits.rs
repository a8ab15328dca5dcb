//! Reads grids of `0` and `1`, with or without separators.

use super::body::{Body, OPEN, WALL, is_separator, unknown_character};
use crate::base::phrase::excerpt;
use crate::base::{Result, bail};
use crate::walls::{Grid, Notation};

const PUNCTUATION: [char; 3] = [',', ';', '\t'];

pub(super) fn read(body: &Body, walls: Option<&str>) -> Result<Grid> {
    let Some(walls) = walls else {
        return body.build(Notation::Digits, |row, cells| read_row(row, b'1', cells));
    };

    body.build(Notation::Digits, |row, cells| {
        read_row(row, b'9', cells)?;

        for cell in cells {
            let is_wall = walls.as_bytes().contains(cell);
            *cell = if is_wall { WALL } else { OPEN };
        }
        Ok(())
    })
}

/// Appends the digits of a row. No digit may be greater than `highest`.
fn read_row(row: &str, highest: u8, cells: &mut Vec<u8>) -> Result<()> {
    let content = row.trim_end_matches(is_separator).trim_start();

    if is_packed(content, highest) {
        cells.extend_from_slice(content.as_bytes());
    } else if content.contains(PUNCTUATION) {
        read_fields(content.split(PUNCTUATION).map(str::trim), highest, cells)?;
    } else if content.contains(is_separator) {
        read_fields(content.split_whitespace(), highest, cells)?;
    } else {
        let allowed = '0'..=char::from(highest);
        let odd = content.chars().find(|cell| !allowed.contains(cell));
        return Err(unknown_character(odd.unwrap_or_default(), row, "0 or 1"));
    }
    Ok(())
}

fn is_packed(content: &str, highest: u8) -> bool {
    // The loop has no early exit, so that the compiler can vectorise it. This loop is most of the
    // time that reading a large grid takes.
    let mut all_digits = true;
    for byte in content.bytes() {
        all_digits &= (b'0'..=highest).contains(&byte);
    }
    all_digits
}

fn read_fields<'a>(
    fields: impl Iterator<Item = &'a str>,
    highest: u8,
    cells: &mut Vec<u8>,
) -> Result<()> {
    for field in fields {
        let field = field.trim_matches('"');
        match digit(field, highest) {
            Some(digit) => cells.push(digit),
            None => bail!(
                "cell {} is {}; expected 0 or 1",
                cells.len() + 1,
                excerpt(field)
            ),
        }
    }
    Ok(())
}

fn digit(field: &str, highest: u8) -> Option<u8> {
    if let [digit] = *field.as_bytes()
        && (b'0'..=highest).contains(&digit)
    {
        return Some(digit);
    }

    // NumPy and pandas write whole numbers as `1.0`.
    if !field.contains(['.', 'e', 'E']) {
        return None;
    }
    match field.parse::<f64>() {
        Ok(0.0) => Some(b'0'),
        Ok(1.0) => Some(b'1'),
        _ => None,
    }
}
