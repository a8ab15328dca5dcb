//! Reads grids in the forms that people have, and writes the contest's answer. A file's content
//! decides its form.

mod body;
mod digits;
mod maze_text;
mod moving_ai;
mod pbm;
mod sheet;
mod symbols;
mod write;

use std::io::Write;

use body::{Body, is_separator, without_blank_ends};
use maze_text::MazeText;
pub(crate) use sheet::of_sheet;
pub(crate) use write::{write, write_rows};

use super::{Input, batches};
use crate::base::lines::{self, NumberedLine};
use crate::base::{Error, Notes, Result};
use crate::formats::decoding;
use crate::walls::{Grid, Spelling, Walls};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Digits,
    Symbols,
    MovingAi,
    Pbm,
}

pub(crate) struct Options<'a> {
    /// If this is `None`, the file's content decides.
    pub(crate) format: Option<Format>,
    /// These characters are the walls, instead of the format's own wall characters.
    pub(crate) walls: Option<&'a str>,
}

impl Options<'_> {
    /// Returns whether the file has this format. The user's choice counts first, and otherwise
    /// `looks_so`.
    fn is(&self, format: Format, looks_so: bool) -> bool {
        match self.format {
            Some(chosen) => chosen == format,
            None => looks_so,
        }
    }
}

pub(crate) fn read(input: &Input, options: &Options, notes: &mut Notes) -> Result<Grid> {
    let bytes = input.read_bytes(|start| {
        if options.is(Format::Pbm, pbm::is_recognised(start)) {
            return Ok(());
        }
        decoding::check_is_text(start, input)
    })?;

    // A raw bitmap is the only form that is not text.
    if bytes.starts_with(b"P4") && options.is(Format::Pbm, pbm::is_recognised(&bytes)) {
        return pbm::read(input, &bytes);
    }

    let text = decoding::decode(bytes, input, notes)?;
    if options.is(
        Format::Pbm,
        pbm::is_recognised(text.trim_start().as_bytes()),
    ) {
        return pbm::read(input, text.as_bytes());
    }

    let (mut grid, maze) = read_text(input, &text, options, notes)?;
    grid.drawing = maze.and_then(|maze| maze.into_drawing(text, &grid));
    Ok(grid)
}

fn read_text(
    input: &Input,
    text: &str,
    options: &Options,
    notes: &mut Notes,
) -> Result<(Grid, Option<MazeText>)> {
    let mut lines: Vec<NumberedLine> = lines::numbered(text).collect();
    if text.starts_with("sep=") {
        lines.remove(0);
    }

    let filled = without_blank_ends(&lines);
    let Some(first) = filled.first() else {
        return Err(input.blame(Error::new("there is no grid in this file")));
    };
    if options.is(Format::MovingAi, moving_ai::is_recognised(first.text)) {
        let (grid, maze) = moving_ai::read(input, text, filled, options.walls)?;
        return Ok((grid, Some(maze)));
    }

    // The last row is examined too, so that a title above digits is reported as the fault.
    let body = Body::find(input, &lines);
    let looks_like_digits = match body.rows {
        [] => true,
        [only] => starts_with_digit(only.text),
        [first, .., last] => starts_with_digit(first.text) || starts_with_digit(last.text),
    };

    // If the user has named the walls, letters for a start and a goal may stand among the digits.
    let has_marks = options.walls.is_some() && body.rows.iter().any(|row| has_mark(row.text));

    if !options.is(Format::Digits, looks_like_digits && !has_marks) {
        let (grid, maze) = symbols::read(text, &body, options.walls, notes)?;
        return Ok((grid, Some(maze)));
    }

    let mut grid = digits::read(&body, options.walls)?;
    grid.spelling = Spelling {
        has_size_line: body.stated.is_some(),
        separator: body.rows[0]
            .text
            .trim()
            .chars()
            .find(|&character| is_separator(character)),
    };
    Ok((grid, None))
}

/// Returns whether a row has a character that belongs to no number and no separator.
fn has_mark(row: &str) -> bool {
    row.contains(|character| !is_separator(character) && !"0123456789\".e+".contains(character))
}

fn starts_with_digit(row: &str) -> bool {
    row.trim_start_matches(|character| character == '"' || is_separator(character))
        .starts_with(|character: char| character.is_ascii_digit())
}

/// Writes each wall's count modulo 10, with one line for each row.
pub(crate) fn write_digits(walls: &Walls, out: &mut dyn Write) -> Result<()> {
    let grid = walls.grid();

    batches::write_rows(out, grid.rows(), grid.columns() + 1, |rows, text| {
        walls.write_digits(rows, text);
        Ok(())
    })
}
