//! Chooses what the picture after an edit shows.
//!
//! In a filled table, that is the window around the edit. A table with scattered values is folded
//! instead, so that it shows the edit and as many of the other values as fit.

use itertools::Itertools;

use super::fold::Fold;
use super::layout::{Layout, Plan};
use super::{Picture, Rules, is_too_tall};
use crate::base::{Cell, Range, Result};
use crate::render::Screen;
use crate::sheet::Sheet;

// The window starts at the sheet's edge if that is near, and otherwise a little before the edit.
const NEAR_EDGE: u32 = 10;
const CONTEXT_BEFORE: u32 = 2;
const WINDOW_REACH: u32 = 20;
/// A folded picture looks this far for other values, which covers the contest's whole table.
const FOLD_REACH: u32 = 50;
/// At most this many cells are tried for a place in a folded picture.
const MOST_TRIED: usize = 200;

/// The cells that a picture after an edit is about.
pub(crate) struct Focus {
    /// This cell is always shown.
    pub(crate) cell: Cell,
    /// The other cell of a merge is shown too, however far away it is.
    pub(crate) other_end: Option<Cell>,
    /// These changed cells come before all the unchanged ones.
    pub(crate) changed: Vec<Cell>,
}

impl Picture {
    /// Only the cells near the edit are examined, whatever the sheet's size.
    pub(crate) fn after_edit(
        sheet: &Sheet,
        focus: &Focus,
        screen: Screen,
        rules: Rules,
    ) -> Result<Self> {
        let cell = focus.cell.nearest(sheet.size().last_cell());
        let window = window_around(sheet, cell, screen, rules)?;
        let shown = window.layout.window();

        let has_both_ends = focus.other_end.is_none_or(|end| shown.contains(end));
        let has_everything = || {
            sheet
                .used_cells_in(reach_of(sheet, cell))
                .all(|used| shown.contains(used))
        };
        if has_both_ends && (!is_scattered(sheet) || has_everything()) {
            return Ok(window);
        }

        let mut chosen = vec![cell];
        let mut best = None;
        for candidate in candidates(sheet, focus, cell) {
            chosen.push(candidate);

            match whole_layout(sheet, &Fold::of_cells(&chosen), screen, rules)? {
                Some(layout) => best = Some(layout),
                None => _ = chosen.pop(),
            }
        }
        Ok(best.map_or(window, Self::of))
    }
}

fn window_around(sheet: &Sheet, cell: Cell, screen: Screen, rules: Rules) -> Result<Picture> {
    let first = Cell::new(start_before(cell.row), start_before(cell.column));
    let limit = Cell::new(first.row + WINDOW_REACH, first.column + WINDOW_REACH);
    let nearby = Range::spanning(first, limit.nearest(sheet.size().last_cell()));

    let last = sheet.used_cells_in(nearby).fold(cell, Cell::farthest);
    let range = Range { first, last };
    Picture::showing(sheet, range, cell, screen, plan_for(range, screen, rules))
}

fn start_before(line: u32) -> u32 {
    if line <= NEAR_EDGE {
        1
    } else {
        line - CONTEXT_BEFORE
    }
}

fn plan_for<'a>(places: Range, screen: Screen, rules: Rules) -> Plan<'a> {
    Plan {
        is_compact: rules.are_compact(is_too_tall(places, screen)),
        ..Plan::ON_SCREEN
    }
}

fn is_scattered(sheet: &Sheet) -> bool {
    let used = sheet.used_range();
    used.is_some_and(|used| super::is_mostly_blank(sheet.cells_in_use(), used))
}

fn reach_of(sheet: &Sheet, cell: Cell) -> Range {
    let first = Cell::new(
        cell.row.saturating_sub(FOLD_REACH),
        cell.column.saturating_sub(FOLD_REACH),
    );
    let last = Cell::new(cell.row + FOLD_REACH, cell.column + FOLD_REACH);

    Range::spanning(
        first.farthest(Cell::A1),
        last.nearest(sheet.size().last_cell()),
    )
}

/// Returns the cells that are worth showing beside the edited one, the most important first.
fn candidates(sheet: &Sheet, focus: &Focus, cell: Cell) -> impl Iterator<Item = Cell> {
    let group = sheet.group_id(cell);
    let rank = |&other: &Cell| {
        let is_in_group = group.is_some() && sheet.group_id(other) == group;
        let distance = other.row.abs_diff(cell.row) + other.column.abs_diff(cell.column);
        (!is_in_group, distance)
    };
    let nearby = sheet
        .used_cells_in(reach_of(sheet, cell))
        .sorted_by_key(rank);

    let edited = focus.other_end.iter().chain(&focus.changed).copied();
    edited
        .filter(|&other| sheet.size().contains(other))
        .chain(nearby)
        .unique()
        .take(MOST_TRIED)
}

/// Returns `None` if the fold does not fit the screen.
fn whole_layout(
    sheet: &Sheet,
    fold: &Fold,
    screen: Screen,
    rules: Rules,
) -> Result<Option<Layout>> {
    let places = fold.places();
    let plan = Plan {
        fold: Some(fold),
        ..plan_for(places, screen, rules)
    };

    let layout = Layout::fitted(sheet, places, screen, plan)?;
    Ok((layout.window() == places).then_some(layout))
}
