//! Reads mazes that are drawn with `#`, `*`, `█` or lines. Dots, spaces and letters are open cells.

use super::MazeText;
use super::body::{Body, OPEN, WALL, unknown_character};
use crate::base::lines::NumberedLine;
use crate::base::{Error, Notes, Result};
use crate::walls::{Grid, Layout, Notation};

const USUAL_WALLS: &str = "#*█";
/// These characters are walls too in a maze that has no `#` or `*`.
const LINE_WALLS: &str = "█+-|";

struct Maze<'a> {
    body: &'a Body<'a>,
    /// Holds the wall characters that the user has named.
    chosen: Option<&'a str>,
    walls: &'a str,
    /// True if every second column only separates the cells.
    is_separated: bool,
    /// Spaces at the end of a row count as cells up to this width. Further spaces are ignored.
    width: usize,
}

pub(super) fn read(
    text: &str,
    body: &Body,
    chosen: Option<&str>,
    notes: &mut Notes,
) -> Result<(Grid, MazeText)> {
    let rows = without_indent(body);
    let body = &Body {
        rows: &rows,
        ..*body
    };
    let usual = if uses(body, '#') || uses(body, '*') {
        USUAL_WALLS
    } else {
        LINE_WALLS
    };

    let maze = Maze {
        body,
        chosen,
        walls: chosen.unwrap_or(usual),
        is_separated: is_separated(body),
        width: width(body),
    };

    // Looking a character up in a table is several times faster than classifying it.
    let ascii: [Option<u8>; 128] =
        std::array::from_fn(|code| maze.classify(char::from(code as u8)));
    let grid = body.build(Notation::Symbols, |row, cells| {
        maze.read_row(row, &ascii, cells)
    })?;

    maze.check_walls(notes)?;
    if maze.ends_every_row_with_spaces() {
        let name = &body.input.name;
        notes.push(format!(
            "{name}: read the spaces at the end of every row as open cells"
        ));
    }

    let layout = Layout {
        walls: maze.walls.to_owned(),
        is_separated: maze.is_separated,
        is_moving_ai: false,
    };
    let rows = body
        .rows
        .iter()
        .map(|row| maze.starting_at_first_cell(row.text));
    Ok((grid, MazeText::new(text, rows, layout)))
}

impl Maze<'_> {
    /// Returns `None` for a character that cannot occur in a maze.
    fn classify(&self, character: char) -> Option<u8> {
        if self.walls.contains(character) {
            return Some(WALL);
        }

        let is_open = matches!(character, '.' | ' ' | '\u{a0}')
            || character.is_alphabetic()
            || self.chosen.is_some();
        if is_open { Some(OPEN) } else { None }
    }

    fn starting_at_first_cell<'a>(&self, row: &'a str) -> &'a str {
        if self.is_separated {
            row.trim_start()
        } else {
            row
        }
    }

    fn read_row(&self, row: &str, ascii: &[Option<u8>], cells: &mut Vec<u8>) -> Result<()> {
        let content = self.starting_at_first_cell(row).trim_end();
        let step = if self.is_separated { 2 } else { 1 };

        for character in content.chars().step_by(step) {
            let cell = match ascii.get(character as usize) {
                Some(&known) => known,
                None => self.classify(character),
            };
            let Some(cell) = cell else {
                let error = unknown_character(character, row, "a wall, a dot, a space or a letter");
                return Err(error.with_hint("--wall CHARS names the wall characters"));
            };
            cells.push(cell);
        }

        if !self.is_separated && cells.len() < self.width {
            let space = if self.walls.contains(' ') { WALL } else { OPEN };
            cells.resize(self.width.min(row.chars().count()), space);
        }
        Ok(())
    }

    /// Gives an error or a note if the maze's walls may not be the characters that its author
    /// meant.
    fn check_walls(&self, notes: &mut Notes) -> Result<()> {
        let body = self.body;
        let name = &body.input.name;

        if let Some(chosen) = self.chosen {
            let mut usual = USUAL_WALLS.chars().filter(|&wall| uses(body, wall));
            if let Some(unnamed) = usual.find(|&wall| !chosen.contains(wall)) {
                notes.push(format!(
                    "{name}: read {unnamed} as open, since --wall does not name it"
                ));
            }
            return Ok(());
        }
        if self.walls.chars().any(|wall| uses(body, wall)) {
            return Ok(());
        }

        if !uses(body, '.') {
            let error = Error::new("this grid has only letters, so its walls are unknown")
                .with_hint("name them with --wall CHARS");
            return Err(body.input.blame_line(body.rows[0].number, error));
        }
        if body
            .rows
            .iter()
            .any(|row| row.text.contains(char::is_alphabetic))
        {
            notes.push(format!(
                "{name} has no # or *, so it has no walls; --wall CHARS makes letters walls"
            ));
        }
        Ok(())
    }

    fn ends_every_row_with_spaces(&self) -> bool {
        self.body.stated.is_none() && !self.is_separated && longest_content(self.body) < self.width
    }
}

fn uses(body: &Body, character: char) -> bool {
    body.rows.iter().any(|row| row.text.contains(character))
}

/// Returns whether each row has exactly as many characters as the size line says.
fn fits_its_size(body: &Body) -> bool {
    let mut lengths = body.rows.iter().map(|row| row.text.chars().count());
    body.stated
        .is_some_and(|size| lengths.all(|length| length == size.columns))
}

/// Removes the spaces with which all rows start. If dots are the open cells, those spaces are not
/// cells.
fn without_indent<'a>(body: &Body<'a>) -> Vec<NumberedLine<'a>> {
    let mut rows = body.rows.to_vec();
    if !uses(body, '.') || fits_its_size(body) {
        return rows;
    }

    let indents = rows
        .iter()
        .map(|row| row.text.chars().take_while(|c| c.is_whitespace()).count());
    for _ in 0..indents.min().unwrap_or(0) {
        for row in &mut rows {
            row.text = &row.text[row.text.ceil_char_boundary(1)..];
        }
    }
    rows
}

fn is_separated(body: &Body) -> bool {
    if fits_its_size(body) {
        return false;
    }

    let mut gaps = body
        .rows
        .iter()
        .flat_map(|row| row.text.trim_end().chars().skip(1).step_by(2));
    let gap = match gaps.next() {
        Some(gap @ (',' | ';' | '\t')) => gap,
        // In a maze without dots, spaces are the open cells.
        Some(' ') if uses(body, '.') => ' ',
        _ => return false,
    };
    gaps.all(|other| other == gap)
}

fn width(body: &Body) -> usize {
    if let Some(size) = body.stated {
        return size.columns;
    }

    let lengths = body.rows.iter().map(|row| row.text.chars().count());
    let shortest = lengths.min().unwrap_or(0);
    if uses(body, '.') {
        shortest.min(longest_content(body))
    } else {
        shortest
    }
}

/// Returns the length of the longest row, without the spaces at its end.
fn longest_content(body: &Body) -> usize {
    let lengths = body
        .rows
        .iter()
        .map(|row| row.text.trim_end().chars().count());
    lengths.max().unwrap_or(0)
}
