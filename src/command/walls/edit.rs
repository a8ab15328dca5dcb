//! `:break` and `:build`, which edit the grid and say how its regions changed.

use std::cmp::Reverse;

use foldhash::HashSet;
use itertools::Itertools;

use crate::base::phrase::{counted, grouped, listed};
use crate::base::{Range, Result, interrupt};
use crate::command::{Args, Bounds, Command, Context, Parameter, Reply};
use crate::render::{Highlight, Screen, Style, WallMap};
use crate::walls::Walls;

const FORM: &[Parameter] = &[Parameter::RANGE.called("CELL|RANGE")];
const MOST_SIZES_NAMED: usize = 4;
/// The height of the map that is drawn around an edit.
const REDRAW_LINES: usize = 14;

pub(in crate::command) const BREAK: Command = Command {
    name: ":break",
    forms: &[FORM],
    options: &[],
    summary: "remove walls from the grid",
    details: "In :view walls, Space does the same for the cell at the cursor.",
    example: ":break 2 7",
    run: |context, args| edit(context, args, false),
};

pub(in crate::command) const BUILD: Command = Command {
    name: ":build",
    forms: &[FORM],
    options: &[],
    summary: "add walls to the grid",
    details: "In :view walls, Space does the same for the cell at the cursor.",
    example: ":build B2:D2",
    run: |context, args| edit(context, args, true),
};

fn edit(context: &mut Context, args: &mut Args, builds: bool) -> Result<Reply> {
    let grid = context.grid()?;
    let range = args.range(Bounds::Grid(&grid))?;
    args.end()?;

    let flips = grid.flips_to_make(range, builds);
    if flips.is_empty() {
        let state = if builds { "all wall" } else { "open" };
        return Ok(context.feedback(|| format!("Nothing changed, because that is already {state}")));
    }
    if !context.mode.wants_feedback {
        // While this reference to the grid exists, editing would have to copy the grid.
        drop(grid);
        context.session.edit_grid(flips);
        return Ok(Reply::Nothing);
    }

    context.session.edit_grid(flips);
    let after = Walls::new(context.grid()?)?;
    let message = describe(&Walls::new(grid)?, &after, range)?;

    match context.screen_for_redraw() {
        Some(screen) => redraw(after, range, &message, screen),
        None => Ok(context.feedback(|| message)),
    }
}

fn redraw(walls: Walls, range: Range, message: &str, screen: Screen) -> Result<Reply> {
    let message = screen.wrapped(message, Style::PLAIN);
    let room = Screen {
        height: screen.less(message.len() + 1).height.min(REDRAW_LINES),
        ..screen
    };

    let mut highlight = Highlight::default();
    if range.cell_count() <= Highlight::MOST_CELLS {
        highlight.cells.extend(range.cells());
    }
    let map = WallMap::new(walls)?
        .highlighting(highlight)
        .around(range, room)?;
    Ok(Reply::drawing(map.into_iter().chain(message)))
}

fn describe(before: &Walls, after: &Walls, range: Range) -> Result<String> {
    let old = sizes_at_edit(before, after, range)?;
    let new = sizes_at_edit(after, before, range)?;

    let change = match (&old[..], &new[..]) {
        ([], _) => format!("Opened {}", regions_of(&new)),
        (_, []) => format!("Filled {}", regions_of(&old)),
        ([from], [to]) if from < to => format!("Grew {} to {}", regions_of(&old), grouped(*to)),
        ([_], [to]) => format!("Shrank {} to {}", regions_of(&old), grouped(*to)),
        ([_], _) => format!("Split {} into {}", regions_of(&old), sizes(&new)),
        (_, [_]) if new[0] > old[0] => {
            format!("Joined {} into {}", regions_of(&old), sizes(&new))
        }
        _ => format!("Turned {} into {}", regions_of(&old), sizes(&new)),
    };

    let count = after.region_count();
    let ending = if count < before.region_count() {
        "left"
    } else {
        "in all"
    };
    Ok(format!("{change}; {} {ending}", counted(count, "region")))
}

/// Returns the sizes of the regions in and beside the cells where two grids differ. The largest
/// size comes first.
fn sizes_at_edit(walls: &Walls, other: &Walls, range: Range) -> Result<Vec<u32>> {
    let mut regions = HashSet::default();

    for cell in range.cells() {
        interrupt::check()?;
        if walls.grid().is_wall(cell) != other.grid().is_wall(cell) {
            regions.extend(walls.region(cell));
            regions.extend(walls.sides(cell).distinct());
        }
    }

    let sizes = regions.into_iter().map(|region| walls.size(region));
    Ok(sizes.sorted_by_key(|&size| Reverse(size)).collect())
}

fn regions_of(regions: &[u32]) -> String {
    match regions {
        [only] => format!("a region of {}", counted(*only, "cell")),
        _ if regions.len() > MOST_SIZES_NAMED => counted(regions.len(), "region"),
        _ => format!("regions of {} cells", sizes(regions)),
    }
}

fn sizes(regions: &[u32]) -> String {
    if regions.len() > MOST_SIZES_NAMED {
        return counted(regions.len(), "region");
    }
    listed(regions.iter().copied().map(grouped))
}
