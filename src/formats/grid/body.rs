//! Finds the lines that hold a grid's cells, and the size that the file states for the grid.

use crate::base::lines::NumberedLine;
use crate::base::phrase::counted;
use crate::base::{Error, Result, bail, progress, whole_number};
use crate::formats::Input;
use crate::walls::{Grid, Notation};

/// Readers pass on the cells of a row as these two bytes.
pub(super) const OPEN: u8 = b'0';
pub(super) const WALL: u8 = b'1';

pub(super) struct Body<'a> {
    pub(super) input: &'a Input,
    pub(super) rows: &'a [NumberedLine<'a>],
    pub(super) stated: Option<StatedSize>,
}

#[derive(Clone, Copy)]
pub(super) struct StatedSize {
    /// The number of the line that states the size.
    pub(super) line: usize,
    pub(super) rows: usize,
    pub(super) columns: usize,
}

impl<'a> Body<'a> {
    /// Finds the grid's rows. It leaves out the blank lines around the grid, and the size line if
    /// there is one.
    pub(super) fn find(input: &'a Input, lines: &'a [NumberedLine<'a>]) -> Self {
        let filled = without_blank_ends(lines);
        let stated = size_line(filled);

        let rows = match stated {
            Some(size) => {
                let below = lines.partition_point(|line| line.number <= size.line);
                rows_below(size, &lines[below..])
            }
            None => filled,
        };
        Self {
            input,
            rows,
            stated,
        }
    }

    /// Builds the grid. `read_row` appends [`OPEN`] or [`WALL`] for each cell of a line.
    pub(super) fn build(
        &self,
        notation: Notation,
        mut read_row: impl FnMut(&str, &mut Vec<u8>) -> Result<()>,
    ) -> Result<Grid> {
        if let Some(size) = self.stated {
            Grid::check_size(size.rows, size.columns)
                .map_err(|error| self.input.blame_line(size.line, error))?;
        }

        let mut grid = None;
        let mut cells = Vec::new();
        for (done, row) in self.rows.iter().enumerate() {
            progress::report(done, self.rows.len())?;

            cells.clear();
            read_row(row.text, &mut cells)
                .and_then(|()| self.add_row(&mut grid, &cells, notation))
                .map_err(|error| self.input.blame_line(row.number, error))?;
        }

        if let Some(size) = self.stated
            && size.rows != self.rows.len()
        {
            let stated = counted(size.rows, "row");
            let message = format!(
                "the size says {stated}, but the file has {}",
                self.rows.len()
            );
            return Err(self.input.blame_line(size.line, Error::new(message)));
        }
        grid.ok_or_else(|| {
            self.input
                .blame(Error::new("there is no grid in this file"))
        })
    }

    /// Adds a row. The first row creates the grid, and decides its width unless the file states
    /// that.
    fn add_row(&self, grid: &mut Option<Grid>, cells: &[u8], notation: Notation) -> Result<()> {
        let grid = match (grid.as_mut(), self.stated) {
            (Some(grid), _) => grid,
            (None, Some(size)) => grid.insert(Grid::new(size.columns, notation)?),
            (None, None) => grid.insert(Grid::new(cells.len(), notation)?),
        };

        if let Some(size) = self.stated {
            let is_transposed = self.rows.len() == size.columns && cells.len() == size.rows;
            if is_transposed && size.rows != size.columns {
                let found = counted(cells.len(), "cell");
                let message = format!("this row has {found}, but the size says {}", size.columns);
                return Err(Error::new(message)
                    .with_hint("the size line gives the rows first, then the columns"));
            }

            if grid.rows() == size.rows {
                let stated = counted(size.rows, "row");
                bail!("the size says {stated}, but this line is one too many");
            }
        }

        grid.push_row(cells, OPEN)
    }
}

pub(super) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';')
}

pub(super) fn without_blank_ends<'a>(mut lines: &'a [NumberedLine<'a>]) -> &'a [NumberedLine<'a>] {
    while let [first, rest @ ..] = lines
        && is_blank(first)
    {
        lines = rest;
    }

    while let [rest @ .., last] = lines
        && is_blank(last)
    {
        lines = rest;
    }
    lines
}

fn is_blank(line: &NumberedLine) -> bool {
    line.text.chars().all(is_separator)
}

/// Reads a first line of two whole numbers as the size, if the line cannot be a row or if the other
/// rows match it.
fn size_line(lines: &[NumberedLine]) -> Option<StatedSize> {
    let (first, rest) = lines.split_first()?;
    let words = first
        .text
        .split(is_separator)
        .filter(|word| !word.is_empty());
    let words: Vec<&str> = words.take(3).map(|word| word.trim_matches('"')).collect();
    let [rows, columns] = words[..] else {
        return None;
    };

    // Among the lines that could also be a row, only `1 1` above a single cell fits as a size.
    let can_be_row = matches!((rows, columns), ("0" | "1", "0" | "1"));
    let is_above_one_cell = match without_blank_ends(rest) {
        [only] => only.text.trim_matches(is_separator).chars().count() == 1,
        _ => false,
    };
    if can_be_row && !(rows == "1" && columns == "1" && is_above_one_cell) {
        return None;
    }

    Some(StatedSize {
        line: first.number,
        rows: whole_number(rows)? as usize,
        columns: whole_number(columns)? as usize,
    })
}

/// Returns the rows below the size line. In a maze, a row of spaces at the top or the bottom looks
/// blank, and only the size shows that it is a row.
fn rows_below<'a>(size: StatedSize, lines: &'a [NumberedLine<'a>]) -> &'a [NumberedLine<'a>] {
    let filled = without_blank_ends(lines);

    if filled.len() < size.rows
        && let Some((rows, after)) = lines.split_at_checked(size.rows)
        && after.iter().all(is_blank)
        && rows
            .iter()
            .all(|row| row.text.chars().count() == size.columns)
    {
        return rows;
    }
    filled
}

pub(super) fn unknown_character(character: char, row: &str, expected: &str) -> Error {
    let column = row.chars().take_while(|&other| other != character).count() + 1;

    Error::new(format!(
        "unknown character {character:?} at column {column}; expected {expected}"
    ))
}
