//! Writes the current version. Equal contents give equal bytes.

use std::io::Write;

use super::{SIGNATURE, VERSION, quoted};
use crate::base::Result;
use crate::base::progress;
use crate::book::Document;
use crate::route::{Graph, Nodes};
use crate::sheet::shown::Value;
use crate::sheet::{Sheet, Typed};
use crate::walls::{Grid, Notation};

pub(crate) fn write(Document { book, grid, graph }: &Document, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "{SIGNATURE} {VERSION}")?;
    for (position, named) in book.tabs().iter().enumerate() {
        let current = if position == book.current_position() {
            " current"
        } else {
            ""
        };
        writeln!(
            out,
            "sheet {} {}{current}",
            quoted(&named.name),
            named.sheet.size()
        )?;
        write_groups(&named.sheet, out)?;
    }
    if let Some(grid) = grid {
        write_grid(grid, out)?;
    }
    if let Some(graph) = graph {
        write_graph(graph, out)?;
    }
    Ok(writeln!(out, "end")?)
}

fn write_groups(sheet: &Sheet, out: &mut dyn Write) -> Result<()> {
    for group in sheet.groups() {
        progress::report(group.cells[0].row as usize, sheet.size().rows() as usize)?;
        for (index, rectangle) in group.rectangles().into_iter().enumerate() {
            write!(out, "{}{rectangle}", if index == 0 { "" } else { " " })?;
        }
        if let Some(Value { text, typed }) = sheet.shown(group.first()) {
            write!(out, " {}", quoted(&text))?;
            if let Some(Typed { number, format }) = typed {
                write!(
                    out,
                    " {} {number:?} {}",
                    format.kind.name(),
                    quoted(&format.code)
                )?;
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_grid(grid: &Grid, out: &mut dyn Write) -> Result<()> {
    let notation = if grid.notation() == Notation::Digits {
        "digits"
    } else {
        "symbols"
    };
    writeln!(out, "grid {} {} {notation}", grid.rows(), grid.columns())?;
    for row in 0..grid.rows() {
        progress::report(row, grid.rows())?;
        let cells = (0..grid.columns()).map(|column| {
            if grid.is_wall(row, column) {
                b'#'
            } else {
                b'.'
            }
        });
        out.write_all(&cells.chain([b'\n']).collect::<Vec<_>>())?;
    }
    Ok(())
}

fn write_graph(graph: &Graph, out: &mut dyn Write) -> Result<()> {
    let (nodes, edges) = (graph.nodes(), graph.canonical_edges());
    let direction = if graph.is_directed() {
        "directed"
    } else {
        "undirected"
    };
    write!(out, "graph {} {} {direction} ", nodes.len(), edges.len())?;
    match nodes {
        Nodes::Numbered { first, .. } => writeln!(out, "from {first}")?,
        Nodes::Named(names) => {
            writeln!(out, "named")?;
            names
                .iter()
                .try_for_each(|name| writeln!(out, "{}", quoted(name)))?;
        }
    }
    for (done, edge) in edges.iter().enumerate() {
        progress::report(done, edges.len())?;
        writeln!(
            out,
            "{} {} {}",
            edge.from + 1,
            edge.to + 1,
            graph.decimal(edge.weight)
        )?;
    }
    Ok(())
}
