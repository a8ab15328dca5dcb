//! Draws flat tables with comfy-table.

use comfy_table::{ContentArrangement, Row, Table, presets};

use super::{Screen, Style, StyledLine};
use crate::base::phrase::counted;
use crate::base::{Result, interrupt, text};

/// The first constant counts the lines above the rows, and the second counts all lines around them.
pub(super) const HEAD_LINES: usize = 3;
pub(super) const FRAME_LINES: usize = HEAD_LINES + 1;

/// Draws every row in full. On a screen, the rows are wrapped to its width.
pub(crate) fn whole(
    headings: &[impl AsRef<str>],
    rows: impl IntoIterator<Item = Vec<String>>,
    screen: Option<Screen>,
) -> Result<Vec<StyledLine>> {
    let mut table = new_table(headings);
    for cells in rows {
        interrupt::check()?;
        table.add_row(new_row(&cells));
    }

    Ok(draw(table, screen))
}

/// Returns how many rows fit, with one line to spare for a count of the others.
pub(crate) fn rows_fitting(screen: Screen) -> usize {
    screen.less(FRAME_LINES + 1).height.max(1)
}

/// Draws as many rows as fit on one line each, and counts the others.
pub(crate) fn fitted(
    headings: &[impl AsRef<str>],
    mut rows: impl ExactSizeIterator<Item = Vec<String>>,
    screen: Screen,
) -> Vec<StyledLine> {
    let room = rows_fitting(screen);

    let mut table = new_table(headings);
    for mut cells in rows.by_ref().take(room) {
        for cell in &mut cells {
            *cell = text::cut(&text::one_line(cell), screen.width).into_owned();
        }

        let mut row = new_row(&cells);
        row.max_height(1);
        table.add_row(row);
    }

    let mut lines = draw(table, Some(screen));
    if rows.len() > 0 {
        let left_out = counted(rows.len(), "more row");
        lines.push(StyledLine::styled(
            format!("{left_out} not shown; --plain prints all"),
            Style::DIM,
        ));
    }
    lines
}

fn new_table(headings: &[impl AsRef<str>]) -> Table {
    let mut table = Table::new();
    table
        .load_style(presets::UTF8_FULL_CONDENSED)
        .set_truncation_indicator("…")
        .set_header(new_row(headings));
    table
}

/// comfy-table passes control characters through, so they are escaped here.
fn new_row(cells: &[impl AsRef<str>]) -> Row {
    Row::from(cells.iter().map(|cell| text::printable(cell.as_ref())))
}

fn draw(mut table: Table, screen: Option<Screen>) -> Vec<StyledLine> {
    if let Some(screen) = screen {
        table.set_content_arrangement(ContentArrangement::Dynamic);
        table.set_width(screen.width.try_into().unwrap_or(u16::MAX));
    }

    table.lines().map(StyledLine::plain).collect()
}
