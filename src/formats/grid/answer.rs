//! The walls' counts as plain text and as a sheet.

use crate::base::Result;
use crate::base::progress;
use crate::sheet::{Cell, Sheet, Size};
use crate::walls::{Grid, Tile, Walls};

/// Each wall holds its count, and each region is a group that holds its size in brackets.
pub(crate) fn as_sheet(grid: &Grid) -> Result<Sheet> {
    let mut sheet = Sheet::new(Size::new(grid.rows(), grid.columns())?);
    let walls = Walls::new(grid)?;
    let mut first_cells: Vec<Cell> = Vec::new();
    for cell in sheet.size().range().cells() {
        progress::report(cell.row as usize, grid.rows())?;
        match walls.tile(cell.row as usize - 1, cell.column as usize - 1) {
            Tile::Wall { count } => sheet.builder().set(cell, &count.to_string()),
            Tile::Open { region, size } => match first_cells.get(region as usize) {
                Some(&first) => drop(sheet.builder().merge(first, cell)),
                None => {
                    first_cells.push(cell);
                    sheet.builder().set(cell, &format!("({size})"));
                }
            },
        }
    }
    Ok(sheet)
}
