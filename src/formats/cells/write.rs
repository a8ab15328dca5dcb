//! Writes a document. Equal documents give equal bytes.

use std::io::Write;

use itertools::Itertools;

use super::updated_source::UpdatedSource;
use super::version::{SIGNATURE, VERSION};
use super::{annotations, conventions, formulas, grid, markup, quoted, source, styles};
use crate::base::{Axis, Cell, ErrorKind, Notes, Result, progress};
use crate::book::{Document, Tab};
use crate::route::{Graph, Nodes};
use crate::sheet::{Content, Group, Hidden, Sheet, SheetState, Value};

/// Writes a `.cells` file. Its source is saved first, so that it holds nothing that was deleted.
pub(crate) fn write(document: &Document, out: &mut dyn Write, notes: &mut Notes) -> Result<()> {
    let updated = match UpdatedSource::of(&document.book) {
        Ok(updated) => updated,
        Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
        Err(error) => {
            notes.push(format!(
                "the file includes the workbook as it was opened, with any data that you have \
                 deleted, because the sheets cannot be saved into it: {error}"
            ));
            None
        }
    };
    write_document(document, updated.as_ref(), None, out)
}

/// Writes a journal's snapshot. It also holds the graph as it was loaded, so that the graph's
/// changes can be listed after recovery.
pub(crate) fn write_snapshot(document: &Document, out: &mut dyn Write) -> Result<()> {
    let edited = document.graph.as_ref().filter(|graph| graph.is_edited());
    write_document(
        document,
        None,
        edited.map(|graph| graph.original.as_ref()),
        out,
    )
}

fn write_document(
    document: &Document,
    updated: Option<&UpdatedSource>,
    loaded_graph: Option<&Graph>,
    out: &mut dyn Write,
) -> Result<()> {
    writeln!(out, "{SIGNATURE} {VERSION}")?;

    for tab in document.book.tabs() {
        write_sheet(tab, tab.id == document.book.current().id, out)?;

        let annotated = updated
            .and_then(|updated| updated.annotations.get(tab.name.as_str()))
            .unwrap_or(&tab.sheet);
        annotations::write(annotated, annotated.annotated_cells(), out)?;
        annotations::write_rules(annotated.rules(), out)?;
    }

    if let Some(grid) = &document.grid {
        grid::write(&grid.current, out)?;
    }
    if let Some(graph) = &document.graph {
        write_graph("graph", &graph.current, out)?;
    }
    if let Some(graph) = loaded_graph {
        write_graph("loaded-graph", graph, out)?;
    }

    source::write(&document.book, updated, out)?;
    writeln!(out, "end")?;
    Ok(())
}

fn write_sheet(tab: &Tab, is_current: bool, out: &mut dyn Write) -> Result<()> {
    let Tab {
        id: _,
        name,
        sheet,
        is_hidden,
        is_protected,
    } = tab;
    let state = sheet.state();

    write!(out, "sheet {} {}", quoted(name), state.size)?;
    for (is_set, word) in [
        (is_current, "current"),
        (*is_hidden, "hidden"),
        (*is_protected, "protected"),
    ] {
        if is_set {
            write!(out, " {word}")?;
        }
    }
    writeln!(out)?;

    write_lines(&state, out)?;

    // The styles come before the values, so that a reader knows each value's number format.
    let sheet = state.cells;
    styles::write(sheet.styles(), out)?;
    write_groups(sheet, sheet.groups(), out)?;
    formulas::write(sheet.formulas(), out)?;
    markup::write(sheet.markups(), out)
}

/// Writes everything that belongs to the whole sheet, or to whole rows and columns.
pub(super) fn write_lines(state: &SheetState, out: &mut dyn Write) -> Result<()> {
    let SheetState {
        // These three are written elsewhere.
        size: _,
        cells: _,
        rules: _,
        line_styles,
        widths,
        hidden,
        frozen,
        conventions,
    } = *state;

    conventions::write(conventions, out)?;
    if frozen != Cell::A1 {
        writeln!(out, "frozen {frozen}")?;
    }
    write_hidden(hidden, out)?;
    styles::write_lines(line_styles, out)?;
    styles::write_widths(widths, out)
}

fn write_hidden(hidden: &Hidden, out: &mut dyn Write) -> Result<()> {
    for axis in Axis::BOTH {
        for run in hidden.along(axis) {
            writeln!(
                out,
                "hidden {} {} {}",
                axis.name(),
                run.lines.start(),
                run.lines.end()
            )?;
        }
    }
    Ok(())
}

pub(super) fn write_groups(
    sheet: &Sheet,
    groups: impl Iterator<Item = Group>,
    out: &mut dyn Write,
) -> Result<()> {
    for group in groups {
        progress::report(group.first().row as usize, sheet.size().rows() as usize)?;

        write!(out, "{}", group.rectangles().iter().format(" "))?;
        if let Some(value) = sheet.value(group.first()) {
            write!(out, " {}", quoted(&value.stored_text()))?;
            write_type(value, out)?;
        } else if sheet.has_empty_text(group.first()) {
            write!(out, " \"\" text")?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_type(value: Value, out: &mut dyn Write) -> Result<()> {
    let name = value.value_type().name();

    match (value.content, value.number()) {
        (Content::Text(_), _) => {}
        (Content::Ambiguous(_), _) => write!(out, " ambiguous")?,
        (Content::Field(field), _) => {
            write!(out, " field {:?} {}", field.number, quoted(&field.code))?
        }
        (_, Some(number)) => write!(out, " {name} {number:?}")?,
        (_, None) => write!(out, " {name}")?,
    }
    Ok(())
}

fn write_graph(keyword: &str, graph: &Graph, out: &mut dyn Write) -> Result<()> {
    let nodes = graph.nodes();
    let edges = graph.canonical_edges();
    let direction = if graph.is_directed() {
        "directed"
    } else {
        "undirected"
    };
    write!(
        out,
        "{keyword} {} {} {direction} ",
        nodes.len(),
        edges.len()
    )?;

    match nodes {
        Nodes::Numbered { first, .. } => writeln!(out, "from {first}")?,
        Nodes::Named(_) => writeln!(out, "named")?,
    }
    for name in nodes.names() {
        writeln!(out, "{}", quoted(name))?;
    }

    for (done, edge) in edges.iter().enumerate() {
        progress::report(done, edges.len())?;

        let weight = graph.decimal(edge.weight);
        writeln!(out, "{} {} {weight}", edge.from + 1, edge.to + 1)?;
    }
    Ok(())
}
