//! Reads and writes the lines of a grid, and of the drawing that a maze was read from.

use std::io::Write;
use std::sync::Arc;

use super::{Tokens, quoted};
use crate::base::{Result, bail};
use crate::formats::grid::write_rows;
use crate::walls::{Drawing, Grid, Layout, Notation};

pub(super) fn write(grid: &Grid, out: &mut dyn Write) -> Result<()> {
    let notation = match grid.notation() {
        Notation::Digits => "digits",
        Notation::Symbols => "symbols",
    };
    write!(out, "grid {} {} {notation}", grid.rows(), grid.columns())?;

    if let Some(drawing) = &grid.drawing {
        write_layout(&drawing.layout, out)?;
    }
    writeln!(out)?;
    write_rows(grid, ['.', '#'], None, out)?;

    for part in grid.drawing.iter().flat_map(|drawing| drawing.parts()) {
        writeln!(out, "{}", quoted(part))?;
    }
    Ok(())
}

fn write_layout(layout: &Layout, out: &mut dyn Write) -> Result<()> {
    write!(out, " drawn {}", quoted(&layout.walls))?;

    if layout.is_separated {
        write!(out, " separated")?;
    }
    if layout.is_moving_ai {
        write!(out, " movingai")?;
    }
    Ok(())
}

/// Reads the rest of a `grid` line, and the lines that follow it.
pub(super) fn read<'a>(
    tokens: &mut Tokens,
    mut next_line: impl FnMut() -> Result<&'a str>,
) -> Result<Grid> {
    let rows = tokens.number("the rows")?;
    let columns = tokens.number("the columns")?;
    Grid::check_size(rows, columns)?;

    let notation = match tokens.word() {
        Some("digits") => Notation::Digits,
        Some("symbols") => Notation::Symbols,
        _ => bail!("expected digits or symbols"),
    };
    let layout = read_layout(tokens)?;

    let mut grid = Grid::new(columns, notation)?;
    for _ in 0..rows {
        let row = next_line()?.as_bytes();
        if !row.iter().all(|cell| matches!(cell, b'#' | b'.')) {
            bail!("expected a row of # and .");
        }
        grid.push_row(row, b'.')?;
    }

    if let Some(layout) = layout {
        let mut parts = Vec::new();
        for _ in 0..=rows {
            let mut tokens = Tokens::new(next_line()?);
            parts.push(tokens.text("a part of the drawing")?);
            tokens.end()?;
        }
        grid.drawing = Some(Arc::new(Drawing::of_parts(&parts, layout, columns)?));
    }
    Ok(grid)
}

fn read_layout(tokens: &mut Tokens) -> Result<Option<Layout>> {
    if !tokens.take("drawn") {
        return Ok(None);
    }

    Ok(Some(Layout {
        walls: tokens.text("the wall characters")?,
        is_separated: tokens.take("separated"),
        is_moving_ai: tokens.take("movingai"),
    }))
}
