//! Reads the `.map` files of the MovingAI pathfinding benchmarks.

use super::MazeText;
use super::body::{Body, OPEN, StatedSize, WALL, unknown_character, without_blank_ends};
use crate::base::lines::NumberedLine;
use crate::base::{Error, Result, whole_number};
use crate::formats::Input;
use crate::walls::{Grid, Layout, Notation};

const TERRAIN: &str = ".GS@OTW";
const USUAL_WALLS: &str = "@OTW";

pub(super) fn is_recognised(first_line: &str) -> bool {
    let first_word = first_line.split_whitespace().next();
    first_word.is_some_and(|word| word.eq_ignore_ascii_case("type"))
}

pub(super) fn read(
    input: &Input,
    text: &str,
    lines: &[NumberedLine],
    walls: Option<&str>,
) -> Result<(Grid, MazeText)> {
    let body = read_header(input, lines)?;

    let grid = body.build(Notation::Symbols, |row, cells| {
        for character in row.trim().chars() {
            if walls.unwrap_or(USUAL_WALLS).contains(character) {
                cells.push(WALL);
            } else if walls.is_some() || TERRAIN.contains(character) {
                cells.push(OPEN);
            } else {
                return Err(unknown_character(character, row, "one of . G S @ O T W"));
            }
        }
        Ok(())
    })?;

    let layout = Layout {
        walls: walls.unwrap_or(USUAL_WALLS).to_owned(),
        is_separated: false,
        is_moving_ai: true,
    };
    let rows = body.rows.iter().map(|row| row.text.trim_start());
    Ok((grid, MazeText::new(text, rows, layout)))
}

fn read_header<'a>(input: &'a Input, lines: &'a [NumberedLine<'a>]) -> Result<Body<'a>> {
    let mut height = None;
    let mut height_line = 0;
    let mut width = None;

    for (index, line) in lines.iter().enumerate() {
        let text = line.text.to_lowercase();
        let words: Vec<&str> = text.split_whitespace().collect();

        match words[..] {
            [] | ["type", "octile"] => {}
            ["height", number] if let Some(rows) = whole_number(number) => {
                height = Some(rows as usize);
                height_line = line.number;
            }
            ["width", number] if let Some(columns) = whole_number(number) => {
                width = Some(columns as usize);
            }
            ["map"] if let (Some(rows), Some(columns)) = (height, width) => {
                return Ok(Body {
                    input,
                    rows: without_blank_ends(&lines[index + 1..]),
                    stated: Some(StatedSize {
                        line: height_line,
                        rows,
                        columns,
                    }),
                });
            }
            _ => {
                let expected = "type octile, height N, width N and map";
                let error = Error::new(format!("a MovingAI map starts with the lines {expected}"));
                return Err(input.blame_line(line.number, error));
            }
        }
    }

    Err(input.blame(Error::new("the file ends before its map line")))
}
