//! `:walls --path`, which finds the path that breaks the fewest walls.

use std::sync::Arc;

use crate::base::phrase::{counted, some_of};
use crate::base::{Cell, Range, Result};
use crate::command::{Args, Bounds, Context, Reply};
use crate::render::{Highlight, Screen, Style, StyledLine, WallMap};
use crate::walls::{Grid, Walls};

const MOST_WALLS_NAMED: usize = 12;

pub(super) fn find(context: &Context, grid: Arc<Grid>, mut ends: Args) -> Result<Reply> {
    let start = open_cell(&grid, &mut ends)?;
    let goal = open_cell(&grid, &mut ends)?;

    let way = grid.way(start, goal)?;
    let walls: Vec<Cell> = way
        .iter()
        .copied()
        .filter(|&cell| grid.is_wall(cell))
        .collect();

    if let Some(screen) = context.mode.screen {
        return Ok(Reply::drawing(draw(grid, &way, &walls, screen)?));
    }
    Ok(Reply::plain(move |_, out, _| {
        writeln!(out, "{} {}", way.len() - 1, walls.len())?;
        for cell in way {
            writeln!(out, "{}", cell.numbers())?;
        }
        Ok(())
    }))
}

fn open_cell(grid: &Grid, ends: &mut Args) -> Result<Cell> {
    let words = ends.remaining();
    let cell = ends.cell(Bounds::Grid(grid))?;

    if grid.is_wall(cell) {
        let error = words[0].error(format!("{} is a wall", cell.numbers()));
        return Err(
            error.with_hint("a path must start and end at open cells; :walls --regions lists some")
        );
    }
    Ok(cell)
}

fn draw(grid: Arc<Grid>, way: &[Cell], walls: &[Cell], screen: Screen) -> Result<Vec<StyledLine>> {
    let steps = counted(way.len() - 1, "step");
    let summary = match walls {
        [] => format!("The path (o) takes {steps}, and breaks no wall."),
        _ => format!(
            "The path (o) takes {steps}, and breaks {} (X), at {}.",
            counted(walls.len(), "wall"),
            some_of(walls.iter().map(|wall| wall.numbers()), MOST_WALLS_NAMED)
        ),
    };
    let summary = screen.wrapped(&summary, Style::PLAIN);

    let area = way.iter().copied().fold(way[0].into(), Range::including);
    let highlight = Highlight {
        cells: way.iter().copied().collect(),
        ..Highlight::default()
    };
    let map = WallMap::new(Walls::new(grid)?)?.highlighting(highlight);

    let mut lines = map.around(area, screen.less(summary.len()))?;
    lines.extend(summary);
    Ok(lines)
}
