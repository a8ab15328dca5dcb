//! The `.map` files of the MovingAI pathfinding benchmarks.

use super::{Body, Row, Stated, count, unknown_character, without_blank_ends};
use crate::base::{Error, Result};
use crate::formats::Input;
use crate::walls::{Grid, Notation};

pub(super) fn is_recognised(first_line: &str) -> bool {
    first_line
        .split_whitespace()
        .next()
        .is_some_and(|word| word.eq_ignore_ascii_case("type"))
}

pub(super) fn read(input: &Input, lines: &[Row], walls: Option<&str>) -> Result<Grid> {
    let (mut height, mut width) = (None, None);
    for (index, &(line, text)) in lines.iter().enumerate() {
        let text = text.to_lowercase();
        match (
            &text.split_whitespace().collect::<Vec<_>>()[..],
            height.zip(width),
        ) {
            ([] | ["type", "octile"], _) => {}
            (["height", number], _) if count(number).is_some() => {
                height = count(number).map(|rows| (line, rows))
            }
            (["width", number], _) if count(number).is_some() => width = count(number),
            (["map"], Some(((line, rows), columns))) => {
                let stated = Some(Stated {
                    line,
                    rows,
                    columns,
                });
                return read_cells(
                    &Body {
                        input,
                        rows: without_blank_ends(&lines[index + 1..]),
                        stated,
                    },
                    walls,
                );
            }
            _ => {
                return Err(input.blame_line(
                    line,
                    Error::new("a MovingAI map starts with the lines type octile, height N, width N and map"),
                ));
            }
        }
    }
    Err(input.blame(Error::new("the file ends before its map line")))
}

fn read_cells(body: &Body, walls: Option<&str>) -> Result<Grid> {
    let walls = walls.unwrap_or("@OTW");
    body.build(Notation::Symbols, |row, cells| {
        for cell in row.trim().chars() {
            cells.push(match cell {
                _ if walls.contains(cell) => b'1',
                '.' | 'G' | 'S' | '@' | 'O' | 'T' | 'W' => b'0',
                _ => return Err(unknown_character(cell, row, "one of . G S @ O T W")),
            });
        }
        Ok(())
    })
}
