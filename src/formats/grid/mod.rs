//! Grids as people have them, recognised by content, and the answers that go with them.

mod answer;
mod digits;
mod moving_ai;
mod pbm;
mod symbols;

pub(crate) use answer::{as_sheet, write_digits};

use super::{Input, Notes, text};
use crate::base::phrase::counted;
use crate::base::progress;
use crate::base::{Error, Result};
use crate::walls::{Grid, Notation};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Digits,
    Symbols,
    MovingAi,
    Pbm,
}

impl Format {
    /// In the order of [`Self::ALL`].
    pub(crate) const NAMES: &str = "digits|symbols|movingai|pbm";
    pub(crate) const ALL: [Self; 4] = [Self::Digits, Self::Symbols, Self::MovingAi, Self::Pbm];
}

#[derive(Default)]
pub(crate) struct Options<'a> {
    pub(crate) format: Option<Format>,
    /// The characters that are walls, in place of the format's own.
    pub(crate) walls: Option<&'a str>,
}

/// A line and its number.
type Row<'a> = (usize, &'a str);

/// A size that a file states, and the line that does.
#[derive(Clone, Copy)]
struct Stated {
    line: usize,
    rows: usize,
    columns: usize,
}

/// The lines that hold a grid's cells.
struct Body<'a> {
    input: &'a Input,
    rows: &'a [Row<'a>],
    stated: Option<Stated>,
}

pub(crate) fn read(input: &Input, options: &Options, notes: &mut Notes) -> Result<Grid> {
    let is_pbm = |start: &[u8]| {
        options
            .format
            .map_or(pbm::is_recognised(start), |format| format == Format::Pbm)
    };
    let bytes = input.read_vetted(|start| {
        if is_pbm(start) {
            Ok(())
        } else {
            text::check_is_text(start, input.encoding)
        }
    })?;
    if is_pbm(&bytes) && bytes.starts_with(b"P4") {
        return pbm::read(input, &bytes);
    }
    let text = text::decode(bytes, input, notes)?;
    if is_pbm(text.trim_start().as_bytes()) {
        return pbm::read(input, text.as_bytes());
    }
    let lines: Vec<Row> = text::numbered_lines(&text).collect();
    let rows = without_blank_ends(&lines[usize::from(text.starts_with("sep="))..]);
    let Some(&first) = rows.first() else {
        return Err(input.blame(Error::new("there is no grid in this file")));
    };
    if options
        .format
        .map_or(moving_ai::is_recognised(first.1), |format| {
            format == Format::MovingAi
        })
    {
        return moving_ai::read(input, rows, options.walls);
    }
    let stated = size_line(first, &rows[1..]);
    let mut body = Body {
        input,
        rows: without_blank_ends(&rows[usize::from(stated.is_some())..]),
        stated,
    };
    // In a maze, a row of spaces at the top or bottom looks blank; the size tells that it is a row.
    if let Some(Stated {
        line,
        rows: height,
        columns,
    }) = stated
        && let Some((all, after)) = lines[line..].split_at_checked(height)
        && body.rows.len() < height
        && without_blank_ends(after).is_empty()
        && all.iter().all(|(_, row)| row.chars().count() == columns)
    {
        body.rows = all;
    }
    let starts_with_digit = |(_, row): &Row| {
        row.trim_start_matches(|c| c == '"' || is_separator(c))
            .starts_with(|c: char| c.is_ascii_digit())
    };
    // The last row too, so that a title above digits is named as the fault.
    let is_digits = [body.rows.first(), body.rows.last()]
        .into_iter()
        .any(|row| row.is_none_or(starts_with_digit));
    if options
        .format
        .map_or(is_digits, |format| format == Format::Digits)
    {
        digits::read(&body, options.walls)
    } else {
        symbols::read(&body, options.walls, notes)
    }
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';')
}

fn without_blank_ends<'a>(rows: &'a [Row<'a>]) -> &'a [Row<'a>] {
    let has_cells = |(_, row): &Row| !row.chars().all(is_separator);
    let start = rows.iter().position(has_cells).unwrap_or(0);
    &rows[start..rows.iter().rposition(has_cells).map_or(0, |last| last + 1)]
}

/// Two whole numbers are the size if they cannot be a row, or if the rows match them.
fn size_line((line, first): Row, rest: &[Row]) -> Option<Stated> {
    let mut words = first
        .split(is_separator)
        .filter(|word| !word.is_empty())
        .map(|word| word.trim_matches('"'));
    let (Some(rows), Some(columns), None) = (words.next(), words.next(), words.next()) else {
        return None;
    };
    let stated = Stated {
        line,
        rows: count(rows)?,
        columns: count(columns)?,
    };
    let can_be_row = [rows, columns]
        .iter()
        .all(|word| matches!(*word, "0" | "1"));
    let is_one_cell = match without_blank_ends(rest) {
        [(_, only)] => only.trim_matches(is_separator).chars().count() == 1,
        _ => false,
    };
    (!can_be_row || ((rows, columns) == ("1", "1") && is_one_cell)).then_some(stated)
}

fn count(word: &str) -> Option<usize> {
    crate::sheet::whole_number(word).map(|number| number as usize)
}

impl Body<'_> {
    /// Builds the grid from rows that `cells_of` turns into a `0` or `1` for each cell.
    fn build(
        &self,
        notation: Notation,
        mut cells_of: impl FnMut(&str, &mut Vec<u8>) -> Result<()>,
    ) -> Result<Grid> {
        if let Some(Stated {
            line,
            rows,
            columns,
        }) = self.stated
        {
            Grid::check_size(rows, columns).map_err(|error| self.input.blame_line(line, error))?;
        }
        let (mut grid, mut cells) = (None, Vec::new());
        for (done, &(line, row)) in self.rows.iter().enumerate() {
            progress::report(done, self.rows.len())?;
            let mut add_row = || {
                cells.clear();
                cells_of(row, &mut cells)?;
                self.check_against_size(done, cells.len())?;
                let grid = match &mut grid {
                    Some(grid) => grid,
                    None => grid.insert(Grid::new(
                        self.stated.map_or(cells.len(), |stated| stated.columns),
                        notation,
                    )?),
                };
                grid.push_row(&cells, b'0')
            };
            add_row().map_err(|error| self.input.blame_line(line, error))?;
        }
        match self.stated {
            Some(Stated { line, rows, .. }) if rows != self.rows.len() => {
                let message = format!(
                    "the size says {}, but the file has {}",
                    counted(rows, "row"),
                    self.rows.len()
                );
                Err(self.input.blame_line(line, Error::new(message)))
            }
            _ => grid.ok_or_else(|| {
                self.input
                    .blame(Error::new("there is no grid in this file"))
            }),
        }
    }

    fn check_against_size(&self, rows_before: usize, width: usize) -> Result<()> {
        let Some(Stated { rows, columns, .. }) = self.stated else {
            return Ok(());
        };
        if rows != columns && (self.rows.len(), width) == (columns, rows) {
            let message = format!("this row has {width} cells, but the size says {columns}");
            Err(Error::new(message)
                .with_hint("the size line gives the rows first, then the columns"))
        } else if rows_before == rows {
            Err(Error::new(format_args!(
                "the size says {}, but here is one more",
                counted(rows, "row")
            )))
        } else {
            Ok(())
        }
    }
}

fn unknown_character(character: char, row: &str, expected: &str) -> Error {
    let column = row.chars().take_while(|&other| other != character).count() + 1;
    Error::new(format_args!(
        "unknown character {character:?} at column {column}; expected {expected}"
    ))
}
