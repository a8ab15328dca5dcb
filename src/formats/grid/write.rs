//! Writes a grid so that cellsh can load it again.

use std::io::Write;

use super::{Options, read_text};
use crate::base::{Notes, Result, progress};
use crate::formats::Input;
use crate::walls::{Drawing, Grid};

/// Writes the format that the extension names. For any other extension, it writes text in the style
/// of the grid's own file.
pub(crate) fn write(
    grid: &Grid,
    extension: &str,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    if extension == "pbm" {
        return write_bitmap(grid, out);
    }
    let wants_moving_ai = extension == "map";

    if let Some(drawing) = &grid.drawing
        && drawing.layout.is_moving_ai == wants_moving_ai
    {
        let text = drawing.with_edits_of(grid)?;
        if reads_back(&text, drawing, grid) {
            return Ok(out.write_all(text.as_bytes())?);
        }

        notes.push(
            "wrote the maze with only # and ., because after these edits its own characters would \
             be read as a different grid"
                .to_owned(),
        );
    }

    let rows = grid.rows();
    let columns = grid.columns();
    if wants_moving_ai {
        writeln!(out, "type octile\nheight {rows}\nwidth {columns}\nmap")?;
        return write_rows(grid, ['.', '@'], None, out);
    }

    if grid.spelling.has_size_line {
        writeln!(out, "{rows} {columns}")?;
    }
    let notation = grid.notation();
    let characters = [notation.open_cell(), notation.wall_cell()].map(char::from);
    write_rows(grid, characters, grid.spelling.separator, out)
}

/// Returns whether a text gives this grid. An edit can change how a text is read. For example, a
/// top row that has become all spaces is taken for a blank line.
fn reads_back(text: &str, drawing: &Drawing, grid: &Grid) -> bool {
    let options = Options {
        format: None,
        walls: Some(&drawing.layout.walls),
    };

    match read_text(&Input::of_text("", ""), text, &options, &mut Notes::new()) {
        Ok((read, _)) => {
            read.range() == grid.range() && read.cells_that_differ_from(grid).next().is_none()
        }
        Err(_) => false,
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
