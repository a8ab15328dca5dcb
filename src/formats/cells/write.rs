//! Writes a document. Equal documents give equal bytes.

use std::io::Write;

use itertools::Itertools;

use super::version::{FIRST_VERSION, SECOND_VERSION, SIGNATURE, VERSION};
use super::{formulas, grid, markup, quoted, source, styles};
use crate::base::{Axis, Cell, Result, progress};
use crate::book::{Book, Document, Source, Tab};
use crate::numbers::NumberFormat;
use crate::route::{Graph, Nodes};
use crate::sheet::{CellStyle, Content, Hidden, Sheet, SheetState, Value, ValueType};

pub(crate) fn write(document: &Document, out: &mut dyn Write) -> Result<()> {
    write_document(document, None, out)
}

/// Writes a journal's snapshot. It also holds the graph as it was loaded, so that the graph's
/// changes can be listed after recovery.
pub(crate) fn write_snapshot(document: &Document, out: &mut dyn Write) -> Result<()> {
    let edited = document.graph.as_ref().filter(|graph| graph.is_edited());
    write_document(document, edited.map(|graph| graph.original.as_ref()), out)
}

fn write_document(
    document: &Document,
    loaded_graph: Option<&Graph>,
    out: &mut dyn Write,
) -> Result<()> {
    let mut version = version_for(&document.book);
    if loaded_graph.is_some() {
        version = version.max(SECOND_VERSION);
    }
    if document
        .grid
        .as_ref()
        .is_some_and(|grid| grid.current.drawing.is_some())
    {
        version = VERSION;
    }
    writeln!(out, "{SIGNATURE} {version}")?;

    for tab in document.book.tabs() {
        write_sheet(tab, tab.id == document.book.current().id, version, out)?;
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

    source::write(&document.book, out)?;
    writeln!(out, "end")?;
    Ok(())
}

fn write_sheet(tab: &Tab, is_current: bool, version: u32, out: &mut dyn Write) -> Result<()> {
    let Tab {
        id: _,
        name,
        sheet,
        is_hidden,
        is_protected,
    } = tab;
    let SheetState {
        size,
        cells,
        line_styles,
        widths,
        hidden,
        frozen,
    } = sheet.state();

    write!(out, "sheet {} {size}", quoted(name))?;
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

    write_hidden(hidden, out)?;
    write_groups(cells, version, out)?;
    if version == FIRST_VERSION {
        return Ok(());
    }

    if frozen != Cell::A1 {
        writeln!(out, "frozen {frozen}")?;
    }
    styles::write(line_styles, cells, out)?;
    styles::write_widths(widths, out)?;
    formulas::write(cells, out)?;
    markup::write(cells, out)
}

fn version_for(book: &Book) -> u32 {
    let mut moves = book.source.iter().flat_map(Source::moves);

    if !book.tabs().iter().all(fits_second_version) || !moves.all(source::fits_second_version) {
        VERSION
    } else if book.source.is_none() && book.tabs().iter().all(fits_first_version) {
        FIRST_VERSION
    } else {
        SECOND_VERSION
    }
}

fn fits_second_version(tab: &Tab) -> bool {
    let has_spill = tab
        .sheet
        .formulas()
        .any(|(_, formula)| formula.role.spills());
    let has_field = tab
        .sheet
        .values()
        .any(|value| matches!(value.content, Content::Field(_)));
    let has_markup = tab.sheet.markups().next().is_some();
    let is_formatted = tab.sheet.all_styles().any(CellStyle::is_formatted_by_user);

    !has_spill && !has_field && !has_markup && !is_formatted && tab.sheet.widths().is_empty()
}

/// Version 1 can hold texts, booleans, and numbers with their formats.
fn fits_first_version(tab: &Tab) -> bool {
    let sheet = &tab.sheet;
    let is_marked = tab.is_hidden || tab.is_protected || !sheet.hidden().is_empty();
    let has_label = sheet
        .values()
        .any(|value| matches!(value.content, Content::Label(_)));
    let has_bare_style = sheet.styles().any(|(cell, _)| {
        sheet.first(cell) == cell && !matches!(sheet.content(cell), Some(Content::Number { .. }))
    });

    !(is_marked || has_label || has_bare_style || sheet.has_formulas())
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

fn write_groups(sheet: &Sheet, version: u32, out: &mut dyn Write) -> Result<()> {
    for group in sheet.groups() {
        progress::report(group.first().row as usize, sheet.size().rows() as usize)?;

        write!(out, "{}", group.rectangles().iter().format(" "))?;
        if let Some(value) = sheet.value(group.first()) {
            write!(out, " {}", quoted(&value.stored_text()))?;
            match version {
                FIRST_VERSION => write_type_and_format(value, out)?,
                _ => write_type(value, out)?,
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_type(value: Value, out: &mut dyn Write) -> Result<()> {
    let name = value.value_type().name();

    match (value.content, value.number()) {
        (Content::Text(_), _) => {}
        (Content::Field(field), _) => {
            write!(out, " field {:?} {}", field.number, quoted(&field.code))?
        }
        (_, Some(number)) => write!(out, " {name} {number:?}")?,
        (_, None) => write!(out, " {name}")?,
    }
    Ok(())
}

fn write_type_and_format(value: Value, out: &mut dyn Write) -> Result<()> {
    let Some(number) = value.number() else {
        return Ok(());
    };

    let value_type = value.value_type();
    let format = match value_type {
        ValueType::Boolean => NumberFormat::standard(),
        _ => value.format,
    };
    let number = format.counted_from_1900(number);
    write!(
        out,
        " {} {number:?} {}",
        value_type.name(),
        quoted(format.code())
    )?;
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
