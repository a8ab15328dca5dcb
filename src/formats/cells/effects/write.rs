//! Writes the effects of some steps.

use std::io::Write;

use itertools::Itertools;

use crate::base::{Cell, Renumbering, Result, bail};
use crate::book::{Document, Footprint, SheetFootprint, SheetListChange};
use crate::formats::cells::write::{write_groups, write_lines};
use crate::formats::cells::{annotations, formulas, markup, quoted, source, styles};
use crate::route::{Graph, Node};
use crate::sheet::{Group, Sheet};
use crate::walls::Grid;

/// `document` is the document after the steps.
pub(crate) fn write_effects(
    document: &Document,
    footprint: &Footprint,
    out: &mut dyn Write,
) -> Result<()> {
    for change in &footprint.sheet_list {
        match change {
            SheetListChange::Add(position) => writeln!(out, "add-sheet {}", position + 1)?,
            SheetListChange::Remove(position) => writeln!(out, "remove-sheet {}", position + 1)?,
        }
    }

    for (number, tab) in (1..).zip(document.book.tabs()) {
        if let Some(edited) = footprint.sheets.get(&tab.id) {
            writeln!(out, "edit {number} {}", quoted(&tab.name))?;
            write_sheet(&tab.sheet, edited, out)?;
        }
    }

    if let Some(source) = &document.book.source {
        let first_new = source.moves().len() - footprint.move_count;
        source::write_moves(&source.moves()[first_new..], out)?;
    }
    if let Some(grid) = &document.grid {
        write_grid(&grid.current, &footprint.grid_cells, out)?;
    }
    if let Some(graph) = &document.graph {
        write_edges(&graph.current, &footprint.edges, out)?;
    }
    Ok(())
}

fn write_sheet(sheet: &Sheet, footprint: &SheetFootprint, out: &mut dyn Write) -> Result<()> {
    for renumbering in footprint.renumberings.iter().rev() {
        match renumbering {
            Renumbering::Shift(shift) => writeln!(out, "{}", source::shift_words(*shift))?,
            Renumbering::Remove(rows) => writeln!(out, "{}", source::removal_words(rows))?,
            Renumbering::Restore(_) => bail!("only :undo brings deleted rows back"),
        }
    }

    let cells = edited_cells(sheet, footprint);
    write_ranges("clear", cells.clone(), out)?;

    // The size comes between the old cells and the new ones, so that it cuts off neither.
    writeln!(out, "size {}", sheet.size())?;
    if footprint.is_new || footprint.has_changed_lines {
        writeln!(out, "clear-lines")?;
        write_lines(&sheet.state(), out)?;
    }
    if footprint.is_new || footprint.has_changed_rules {
        writeln!(out, "clear-rules")?;
        annotations::write_rules(sheet.rules(), out)?;
    }

    write_cells(sheet, &cells, out)?;
    annotations::write(sheet, cells.into_iter(), out)
}

/// Returns the cells to describe, in reading order. One line describes a whole group, so all the
/// members of an edited cell's group are among these cells.
fn edited_cells(sheet: &Sheet, footprint: &SheetFootprint) -> Vec<Cell> {
    if footprint.is_new {
        return sheet
            .occupied_cells()
            .merge(sheet.annotated_cells())
            .dedup()
            .collect();
    }

    let mut cells = Vec::new();
    for cell in sheet.one_of_each_group(footprint.cells.iter().copied()) {
        cells.extend(sheet.group(cell).cells);
    }

    cells.sort_unstable();
    cells.dedup();
    cells
}

fn write_cells(sheet: &Sheet, cells: &[Cell], out: &mut dyn Write) -> Result<()> {
    let cells = cells.iter().copied();
    let firsts = cells.clone().filter(|&cell| sheet.first(cell) == cell);

    let styled = cells.filter_map(|cell| Some((cell, sheet.own_style(cell)?)));
    styles::write(styled, out)?;

    let groups = firsts
        .clone()
        .filter(|&cell| {
            sheet.is_merged(cell) || sheet.value(cell).is_some() || sheet.has_empty_text(cell)
        })
        .map(|cell| sheet.group(cell));
    write_groups(sheet, groups, out)?;

    let with_formulas = firsts
        .clone()
        .filter_map(|cell| Some((cell, sheet.formula_in(cell)?)));
    formulas::write(with_formulas, out)?;

    let with_markup = firsts.filter_map(|cell| Some((cell, sheet.content(cell)?.markup()?)));
    markup::write(with_markup, out)
}

fn write_grid(grid: &Grid, edited: &[Cell], out: &mut dyn Write) -> Result<()> {
    let cells = edited.iter().copied().sorted().dedup();
    let (walls, open_cells) = cells.partition(|&cell| grid.is_wall(cell));

    write_ranges("build", walls, out)?;
    write_ranges("break", open_cells, out)
}

fn write_edges(graph: &Graph, edited: &[(Node, Node)], out: &mut dyn Write) -> Result<()> {
    for &(from, to) in edited.iter().unique() {
        write!(out, "edge {} {} ", from + 1, to + 1)?;

        match graph.weight(from, to) {
            Some(weight) => writeln!(out, "{}", graph.decimal(weight))?,
            None => writeln!(out, "none")?,
        }
    }
    Ok(())
}

/// Writes a line that lists these cells, unless there are none. They must be in reading order.
fn write_ranges(keyword: &str, cells: Vec<Cell>, out: &mut dyn Write) -> Result<()> {
    if !cells.is_empty() {
        let rectangles = Group { cells }.rectangles();
        writeln!(out, "{keyword} {}", rectangles.iter().format(" "))?;
    }
    Ok(())
}
