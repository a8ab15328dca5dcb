//! Reads a learner's own counts for a grid, and says where they first go wrong.

use itertools::Itertools;

use super::{contrast, contrast_counts, tally};
use crate::base::lines::{self, NumberedLine};
use crate::base::{Cell, Error, Result, progress};
use crate::walls::{Sides, Tile, Walls};

/// Succeeds if `text` is the contest's answer. Errors name `file` as the text's origin.
pub(crate) fn check_counts(walls: &Walls, file: &str, text: &str) -> Result<()> {
    let grid = walls.grid();
    let rows: Vec<NumberedLine> = lines::numbered(text)
        .filter(|line| !line.text.trim().is_empty())
        .collect();
    check_shape(walls, file, &rows)?;

    let mut first_mistake = None;
    let mut wrong_count = 0;
    let mut right_row = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        progress::report(index, rows.len())?;
        right_row.clear();
        walls.write_digits(index..index + 1, &mut right_row);

        for (column, (claimed, &right)) in (1..).zip(row.text.trim().chars().zip(&right_row)) {
            if claimed != char::from(right) {
                let cell = Cell::new(index as u32 + 1, column);
                wrong_count += 1;
                first_mistake.get_or_insert_with(|| {
                    describe(walls, cell, claimed)
                        .on_line(file, row.number)
                        .in_answer_at(cell)
                });
            }
        }
    }

    match first_mistake {
        Some(mistake) => {
            Err(mistake.followed_by(tally(wrong_count, grid.range().cell_count(), "cell")))
        }
        None => Ok(()),
    }
}

/// Explains a wall's count, as in `6 = 1 + 3 + 1 + 1`.
pub(crate) fn sum(walls: &Walls, wall: Cell) -> String {
    let sides = walls.sides(wall);
    let sizes = sides.distinct().map(|region| walls.size(region));

    format!(
        "{} = {}",
        walls.count(sides),
        [1].into_iter().chain(sizes).join(" + ")
    )
}

fn check_shape(walls: &Walls, file: &str, rows: &[NumberedLine]) -> Result<()> {
    let grid = walls.grid();

    if rows.len() != grid.rows() {
        let message = contrast_counts(rows.len(), grid.rows(), "row");
        return Err(Error::new(message).within(file));
    }

    for row in rows {
        let length = row.text.trim().chars().count();
        if length != grid.columns() {
            let message = contrast_counts(length, grid.columns(), "character");
            return Err(Error::new(message).on_line(file, row.number).with_hint(
                "each cell is one digit, the count modulo 10, with no spaces between the digits",
            ));
        }
    }
    Ok(())
}

fn describe(walls: &Walls, cell: Cell, claimed: char) -> Error {
    let place = format!("row {}, column {}", cell.row, cell.column);
    let Tile::Wall { count } = walls.tile(cell) else {
        let open = char::from(walls.grid().notation().open_cell());
        let right = format!("{open}, because the cell is open");
        return Error::new(contrast(claimed, right)).within(place);
    };

    let mut right = sum(walls, cell);
    if count >= 10 {
        right = format!("{}, the last digit of {right}", count % 10);
    }

    let Sides(sides) = walls.sides(cell);
    let with_repeats: u32 = sides
        .into_iter()
        .flatten()
        .map(|region| walls.size(region))
        .sum();
    let hint = if claimed.to_digit(10) == Some((1 + with_repeats) % 10) {
        "one region is on several sides of this wall, and it counts only once".to_owned()
    } else {
        format!(":walls --why {} shows the regions", cell.numbers())
    };
    Error::new(contrast(claimed, right))
        .within(place)
        .with_hint(hint)
}
