//! Shows which cells of the grid have been edited since it was loaded.

use crate::base::phrase::{counted, some_of};
use crate::base::{Cell, Range, Result};
use crate::command::{Context, Reply};
use crate::render::{Highlight, Screen, Style, WallMap};
use crate::walls::Walls;

const MOST_CELLS_NAMED: usize = 8;

pub(in crate::command) fn draw_changes(context: &Context, screen: Screen) -> Result<Reply> {
    let loaded = context.loaded_grid()?;
    let grid = &loaded.current;
    let changed = || grid.cells_that_differ_from(&loaded.original);

    let Some(first) = changed().next() else {
        return Ok(Reply::text(
            "No cell differs from the grid as it was loaded\n".to_owned(),
        ));
    };

    let sentences = [
        describe("broken", 'o', || {
            changed().filter(|&cell| !grid.is_wall(cell))
        }),
        describe("built", 'X', || {
            changed().filter(|&cell| grid.is_wall(cell))
        }),
    ];
    let summary = screen.wrapped(&sentences.concat(), Style::PLAIN);

    let area = changed().fold(first.into(), Range::including);
    let highlight = Highlight {
        cells: changed().take(Highlight::MOST_CELLS).collect(),
        ..Highlight::default()
    };
    let map = WallMap::new(Walls::new(grid.clone())?)?.highlighting(highlight);

    let lines = map.around(area, screen.less(summary.len()))?;
    Ok(Reply::drawing(lines.into_iter().chain(summary)))
}

/// Returns a line about some changed cells, or no text if there are none.
fn describe<I: Iterator<Item = Cell>>(done: &str, mark: char, cells: impl Fn() -> I) -> String {
    match cells().count() {
        0 => String::new(),
        count => format!(
            "You have {done} {} ({mark}), at {}.\n",
            counted(count, "wall"),
            some_of(cells().map(Cell::numbers), MOST_CELLS_NAMED)
        ),
    }
}
