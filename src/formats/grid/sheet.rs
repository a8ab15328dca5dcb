//! Turns a sheet into a grid.

use crate::base::{Result, bail, progress};
use crate::sheet::Sheet;
use crate::walls::{Grid, Notation};

/// The cells that hold `1`, `#` or `*` are walls, unless `walls` names other characters. All other
/// cells are open.
pub(crate) fn of_sheet(sheet: &Sheet, walls: Option<&str>) -> Result<Grid> {
    let Some(used) = sheet.used_range() else {
        bail!("the sheet is empty");
    };
    sheet.check_nothing_is_stale(used)?;

    let walls: Vec<String> = walls.unwrap_or("1#*").chars().map(String::from).collect();
    let has_symbols = sheet
        .find(|value| matches!(value.text().trim(), "#" | "*"))
        .next()
        .is_some();
    let notation = if has_symbols {
        Notation::Symbols
    } else {
        Notation::Digits
    };

    let mut grid = Grid::new(used.width(), notation)?;
    for row in used.rows() {
        progress::report(row as usize, used.height())?;

        let cells = used.cells_in_row(row).map(|cell| {
            let text = sheet.text(cell).unwrap_or_default();
            u8::from(walls.iter().any(|wall| wall == text.trim()))
        });
        grid.push_row(&Vec::from_iter(cells), 0)?;
    }
    Ok(grid)
}
