//! Mazes drawn with `#` or `*`, in which dots, spaces and letters are open.

use super::{Body, unknown_character};
use crate::base::{Error, Result};
use crate::formats::Notes;
use crate::walls::{Grid, Notation};

const USUAL_WALLS: &str = "#*";

pub(super) fn read(body: &Body, chosen: Option<&str>, notes: &mut Notes) -> Result<Grid> {
    let name = &body.input.name;
    let uses = |characters: &str| {
        body.rows
            .iter()
            .any(|(_, row)| characters.chars().any(|character| row.contains(character)))
    };
    let (walls, is_dotted) = (chosen.unwrap_or(USUAL_WALLS), uses("."));
    let is_separated = [' ', ',', ';', '\t']
        .into_iter()
        .any(|gap| (gap != ' ' || is_dotted) && is_separated_by(body, gap));
    let width = width(body, is_dotted);

    let classify = |cell: char| match cell {
        _ if walls.contains(cell) => Some(b'1'),
        '.' | ' ' | '\u{a0}' | '#' | '*' => Some(b'0'),
        _ => (cell.is_alphabetic() || (chosen.is_some() && cell.is_ascii_digit())).then_some(b'0'),
    };
    let ascii: [Option<u8>; 128] = std::array::from_fn(|byte| classify(char::from(byte as u8)));
    let grid = body.build(Notation::Symbols, |row, cells| {
        let content = if is_separated {
            row.trim()
        } else {
            row.trim_end()
        };
        for cell in content.chars().step_by(1 + usize::from(is_separated)) {
            let unknown = || {
                unknown_character(cell, row, "a wall, a dot, a space or a letter")
                    .with_hint("--wall CHARS names the wall characters")
            };
            cells.push(
                ascii
                    .get(cell as usize)
                    .copied()
                    .unwrap_or_else(|| classify(cell))
                    .ok_or_else(unknown)?,
            );
        }
        if !is_separated {
            let trailing = row[content.len()..]
                .chars()
                .count()
                .min(width.saturating_sub(cells.len()));
            cells.extend(std::iter::repeat_n(
                b'0' + u8::from(walls.contains(' ')),
                trailing,
            ));
        }
        Ok(())
    })?;

    if chosen.is_none() && !uses(USUAL_WALLS) {
        if !is_dotted {
            let error = Error::new("this grid has only letters, so its walls are unknown");
            return Err(body.input.blame_line(
                body.rows[0].0,
                error.with_hint("name them with --wall CHARS"),
            ));
        } else if body
            .rows
            .iter()
            .any(|(_, row)| row.contains(char::is_alphabetic))
        {
            notes.push(format!(
                "{name} has no # or *, so it has no walls; --wall CHARS makes letters walls"
            ));
        }
    } else if let Some(usual) = USUAL_WALLS
        .chars()
        .find(|&usual| !walls.contains(usual) && uses(&usual.to_string()))
    {
        notes.push(format!(
            "{name}: read {usual} as open, since --wall does not name it"
        ));
    }
    if body.stated.is_none()
        && !is_separated
        && body
            .rows
            .iter()
            .all(|(_, row)| row.trim_end().chars().count() < width)
    {
        notes.push(format!(
            "{name}: read the spaces at the end of every row as open cells"
        ));
    }
    Ok(grid)
}

fn is_separated_by(body: &Body, gap: char) -> bool {
    let mut gaps = body
        .rows
        .iter()
        .flat_map(|(_, row)| row.trim_end().chars().skip(1).step_by(2))
        .peekable();
    let is_as_stated = body.stated.is_some_and(|stated| {
        body.rows
            .iter()
            .all(|(_, row)| row.chars().count() == stated.columns)
    });
    !is_as_stated && gaps.peek().is_some() && gaps.all(|character| character == gap)
}

/// Spaces at the end of a row are cells up to this width, and stray beyond it.
fn width(body: &Body, is_dotted: bool) -> usize {
    let lengths = || {
        body.rows
            .iter()
            .map(|(_, row)| (row.trim_end().chars().count(), row.chars().count()))
    };
    let shortest = lengths().map(|(_, whole)| whole).min().unwrap_or(0);
    let longest_content = lengths().map(|(content, _)| content).max().unwrap_or(0);
    body.stated.map_or(
        if is_dotted {
            shortest.min(longest_content)
        } else {
            shortest
        },
        |stated| stated.columns,
    )
}
