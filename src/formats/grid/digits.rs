//! Grids of `0` and `1`, packed or separated.

use super::{Body, is_separator, unknown_character};
use crate::base::phrase::excerpt;
use crate::base::{Result, bail};
use crate::walls::{Grid, Notation};

pub(super) fn read(body: &Body, walls: Option<&str>) -> Result<Grid> {
    body.build(Notation::Digits, |row, cells| {
        let trimmed = row.trim_end_matches(is_separator).trim_start();
        let is_cell = |byte: u8| byte.wrapping_sub(b'0') <= if walls.is_some() { 9 } else { 1 };
        if trimmed.bytes().fold(true, |all, byte| all & is_cell(byte)) {
            cells.extend_from_slice(trimmed.as_bytes());
        } else if trimmed.contains([',', ';', '\t']) {
            split(
                trimmed.split([',', ';', '\t']).map(str::trim),
                is_cell,
                cells,
            )?;
        } else if trimmed.contains(is_separator) {
            split(trimmed.split_whitespace(), is_cell, cells)?;
        } else if let Some(odd) = trimmed
            .chars()
            .find(|&character| !u8::try_from(character).is_ok_and(is_cell))
        {
            return Err(unknown_character(odd, row, "0 or 1"));
        }
        if let Some(walls) = walls {
            cells
                .iter_mut()
                .for_each(|cell| *cell = b'0' + u8::from(walls.as_bytes().contains(cell)));
        }
        Ok(())
    })
}

fn split<'a>(
    fields: impl Iterator<Item = &'a str>,
    is_cell: impl Fn(u8) -> bool,
    cells: &mut Vec<u8>,
) -> Result<()> {
    for field in fields.map(|field| field.trim_matches('"')) {
        // NumPy and pandas write whole numbers as `1.0`.
        let as_float = || {
            field
                .parse()
                .ok()
                .filter(|_| field.contains(['.', 'e', 'E']))
        };
        cells.push(match field.as_bytes() {
            &[digit] if is_cell(digit) => digit,
            _ if as_float() == Some(0.0) => b'0',
            _ if as_float() == Some(1.0) => b'1',
            _ => bail!(
                "cell {} is {}; expected 0 or 1",
                cells.len() + 1,
                excerpt(field)
            ),
        });
    }
    Ok(())
}
