//! `:walls --why`, which explains a wall's count as a sum.

use std::sync::Arc;

use crate::base::phrase::{counted, listed};
use crate::base::{Cell, Result};
use crate::check::sum;
use crate::command::{Context, Reply};
use crate::render::{Highlight, StyledLine, WallMap, region_letter};
use crate::walls::{Grid, Region, Sides, Tile, Walls};

const SIDE_NAMES: [&str; 4] = ["above", "below", "left", "right"];

pub(in crate::command) fn explain(context: &Context, cell: Cell, grid: Arc<Grid>) -> Result<Reply> {
    let walls = Walls::new(grid)?;

    let (regions, text) = match walls.tile(cell) {
        Tile::Wall { .. } => (walls.sides(cell).distinct().collect(), terms(&walls, cell)),
        Tile::Open { region, size } => {
            let line = format!(
                "{} is open, in a region of {}",
                cell.numbers(),
                counted(size, "cell")
            );
            (vec![region], vec![line])
        }
    };

    let mut lines = Vec::new();
    if let Some(screen) = context.mode.screen {
        let cells = [cell].into_iter().collect();
        let map = WallMap::new(walls)?.highlighting(Highlight { cells, regions });
        lines = map.around(cell.into(), screen.less(text.len() + 1))?;
    }

    lines.extend(text.into_iter().map(StyledLine::plain));
    Ok(Reply::drawing(lines))
}

/// Returns a line with the sum, and then a line for each of its terms.
fn terms(walls: &Walls, wall: Cell) -> Vec<String> {
    let sides = walls.sides(wall);
    let width = walls.count(sides).to_string().len() + 2;

    let mut lines = vec![sum(walls, wall), format!("{:width$}  the wall itself", 1)];
    for (position, region) in sides.distinct().enumerate() {
        let letter = region_letter(position);
        lines.push(format!(
            "{:width$}  region {letter}, {}",
            walls.size(region),
            sides_of(region, sides)
        ));
    }
    lines
}

fn sides_of(region: Region, Sides(sides): Sides) -> String {
    let touching = SIDE_NAMES
        .into_iter()
        .zip(sides)
        .filter(|&(_, side)| side == Some(region));
    let names: Vec<String> = touching.map(|(name, _)| name.to_owned()).collect();

    match names.len() {
        1 => listed(names),
        _ => format!("{}: one region, which counts once", listed(names)),
    }
}
