//! Reads graphs in the forms that people have, and writes the tables of answers. A file's content
//! decides its form.

mod answer;
mod columns;
mod dot;
mod edge_list;
mod header;
mod lookalikes;
mod networkx;
mod numbered;
mod options;
mod rows;
mod write;

pub(crate) use answer::{table_rows, write_distances, write_hops};
pub(crate) use dot::write_dot;
use itertools::Itertools;
use options::Parsed;
pub(crate) use options::{Format, Options};
use rows::{Rows, field};
pub(crate) use write::{Target, write};

use super::Input;
use super::delimited::Separator;
use crate::base::{Error, Notes, Result, progress};
use crate::route::Graph;
use crate::sheet::{Sheet, Value};

pub(crate) fn read(input: &Input, options: &Options, notes: &mut Notes) -> Result<Graph> {
    let mut text = input.read_text(notes)?;
    let mut options = *options;
    if let Some(plain) = networkx::with_plain_weights(input, &text, options.weight_column, notes) {
        text = plain;
        options.header = Some(false);
        options.weight_column = None;
    }
    let separator = rows::likeliest_separator(&text);

    // The contest's form has no names with spaces, so tabs and spaces may be mixed in it.
    let contest_rows = match separator {
        Separator::TAB => Rows::new(input, &text, Separator::Blanks),
        _ => Rows::new(input, &text, separator),
    };

    let format = match options.format {
        Some(format) => format,
        None if options.imply_edge_list() => Format::Edges,
        None if numbered::is_dimacs(&text) => Format::Dimacs,
        None if numbered::is_contest(&contest_rows, notes) => Format::Contest,
        None => Format::Edges,
    };
    let parsed = match format {
        Format::Contest => numbered::read_contest(contest_rows)?,
        Format::Dimacs => numbered::read_dimacs(input, &text)?,
        Format::Edges => {
            let manner = format!("separated by {}", separator.name());
            edge_list::read(Rows::new(input, &text, separator), &manner, &options, notes)?
        }
    };

    let directed = options.directed.unwrap_or(format == Format::Dimacs);
    build(parsed, directed, input, notes)
}

/// Reads a sheet's rows as an edge list. Numbers count as they are stored, not as they are shown.
pub(crate) fn of_sheet(
    name: &str,
    sheet: &Sheet,
    options: &Options,
    notes: &mut Notes,
) -> Result<Graph> {
    let Some(used) = sheet.used_range() else {
        return Err(Error::new("the sheet is empty"));
    };
    sheet.check_nothing_is_stale(used)?;

    let mut text = String::new();
    for row in used.rows() {
        progress::report(row as usize, used.height())?;

        let texts = used
            .cells_in_row(row)
            .map(|cell| sheet.value(cell).map(Value::raw_text));
        text += &texts
            .map(|text| field(text.unwrap_or_default().trim()))
            .join(",");
        text += "\n";
    }

    let input = Input::of_text(name, "");
    let rows = Rows::new(&input, &text, Separator::COMMA);
    let parsed = edge_list::read(rows, "one in each row", options, notes)?;
    build(parsed, options.directed.unwrap_or(false), &input, notes)
}

fn build(parsed: Parsed, directed: bool, input: &Input, notes: &mut Notes) -> Result<Graph> {
    let graph =
        Graph::new(parsed.nodes, parsed.edges, directed).map_err(|error| input.blame(error))?;
    if graph.is_rounded() {
        notes.push(format!(
            "{}: the weights differ too much in size to be added exactly, so their last digits \
             are rounded",
            input.name
        ));
    }
    Ok(graph)
}
