//! Flat tables, drawn by comfy-table.

use comfy_table::{ContentArrangement, Row, Table, presets};

use super::{Line, Screen, Style, text};
use crate::base::Result;
use crate::base::interrupt;
use crate::base::phrase::counted;

/// The lines round the rows: three above and one below.
pub(super) const FRAME_LINES: usize = 4;

pub(super) fn table(header: impl IntoIterator<Item = impl AsRef<str>>) -> Table {
    let mut table = Table::new();
    table
        .load_style(presets::UTF8_FULL_CONDENSED)
        .set_truncation_indicator("…")
        .set_header(row(header));
    table
}

/// comfy-table passes control characters through, so they are escaped here.
pub(super) fn row(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Row {
    cells
        .into_iter()
        .map(|cell| text::printable(cell.as_ref()).into_owned())
        .collect::<Vec<_>>()
        .into()
}

fn lines(mut table: Table, screen: Option<Screen>) -> Vec<Line> {
    if let Some(screen) = screen {
        table
            .set_content_arrangement(ContentArrangement::Dynamic)
            .set_width(screen.width.try_into().unwrap_or(u16::MAX));
    }
    table.lines().map(Line::plain).collect()
}

/// Every row in full, wrapped to the screen's width.
pub(crate) fn whole<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    screen: Option<Screen>,
) -> Vec<Line> {
    let mut table = table(header);
    table.add_rows(rows.into_iter().map(row));
    lines(table, screen)
}

/// A row for each item. On a screen, as many as fit at a line each, and a count of the others.
pub(crate) fn fitted<T, const N: usize>(
    header: [&str; N],
    mut items: impl Iterator<Item = T>,
    cells_of: impl Fn(T) -> [String; N],
    screen: Option<Screen>,
) -> Result<Vec<Line>> {
    let mut table = table(header);
    let room = screen.map_or(usize::MAX, |screen| {
        screen.height.saturating_sub(FRAME_LINES + 1).max(1)
    });
    for cells in items.by_ref().take(room).map(cells_of) {
        interrupt::check()?;
        let short = |screen: Screen| {
            cells
                .iter()
                .map(move |cell| text::cut(&text::one_line(cell), screen.width).into_owned())
        };
        let mut row = screen.map_or_else(|| row(&cells), |screen| row(short(screen)));
        if screen.is_some() {
            row.max_height(1);
        }
        table.add_row(row);
    }
    let mut lines = lines(table, screen);
    if let left_out @ 1.. = items.count() {
        lines.push(Line::of(
            format!(
                "{} not shown; --plain prints all",
                counted(left_out, "more row")
            ),
            Style::DIM,
        ));
    }
    Ok(lines)
}
