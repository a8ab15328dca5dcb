//! Writes a grid so that cellsh can load it again.

use std::io::Write;

use crate::base::{Result, progress};
use crate::walls::Grid;

/// Writes the format that the extension names. For any other extension, it writes text in the style
/// of the grid's own file.
pub(crate) fn write(grid: &Grid, extension: &str, out: &mut dyn Write) -> Result<()> {
    let rows = grid.rows();
    let columns = grid.columns();

    match extension {
        "map" => {
            writeln!(out, "type octile\nheight {rows}\nwidth {columns}\nmap")?;
            write_rows(grid, ['.', '@'], None, out)
        }
        "pbm" => write_bitmap(grid, out),
        _ => {
            if grid.spelling.has_size_line {
                writeln!(out, "{rows} {columns}")?;
            }

            let open = char::from(grid.notation().open_cell());
            write_rows(
                grid,
                [open, grid.spelling.wall],
                grid.spelling.separator,
                out,
            )
        }
    }
}

pub(crate) fn write_rows(
    grid: &Grid,
    [open, wall]: [char; 2],
    separator: Option<char>,
    out: &mut dyn Write,
) -> Result<()> {
    let whole = grid.range();
    let mut line = String::new();

    for row in whole.rows() {
        progress::report(row as usize, grid.rows())?;

        line.clear();
        for cell in whole.cells_in_row(row) {
            if cell.column > 1 {
                line.extend(separator);
            }
            line.push(if grid.is_wall(cell) { wall } else { open });
        }
        writeln!(out, "{line}")?;
    }
    Ok(())
}

/// Writes a plain bitmap, whose lines may have at most 70 characters.
fn write_bitmap(grid: &Grid, out: &mut dyn Write) -> Result<()> {
    const LINE_LENGTH: u32 = 70;
    writeln!(out, "P1\n{} {}", grid.columns(), grid.rows())?;

    let whole = grid.range();
    for cell in whole.cells() {
        out.write_all(if grid.is_wall(cell) { b"1" } else { b"0" })?;

        if cell.column.is_multiple_of(LINE_LENGTH) || cell.column == whole.last.column {
            progress::report(cell.row as usize, grid.rows())?;
            writeln!(out)?;
        }
    }
    Ok(())
}
