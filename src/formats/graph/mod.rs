//! Graphs as people have them, recognised by content, and the tables that answer them.

mod answer;
mod columns;
mod edge_list;
mod numbered;
mod submitted;

pub(crate) use answer::{as_sheet, write_distances, write_hops};
pub(crate) use submitted::check;

use super::delimited::{Records, Separator};
use super::{Input, Notes, text};
use crate::base::interrupt;
use crate::base::{Error, Result};
use crate::route::{Decimal, Edge, Graph, Nodes};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Contest,
    Dimacs,
    Edges,
}

impl Format {
    /// In the order of [`Self::ALL`].
    pub(crate) const NAMES: &str = "contest|dimacs|edges";
    pub(crate) const ALL: [Self; 3] = [Self::Contest, Self::Dimacs, Self::Edges];
}

/// Whatever is `None` is left to the file.
#[derive(Default)]
pub(crate) struct Options<'a> {
    pub(crate) format: Option<Format>,
    pub(crate) directed: Option<bool>,
    pub(crate) header: Option<bool>,
    /// The columns of the two ends and the weight, by name or number.
    pub(crate) columns: [Option<&'a str>; 3],
}

type Parts = (Nodes, Vec<Edge<Decimal>>);

pub(crate) fn read(input: &Input, options: &Options, notes: &mut Notes) -> Result<Graph> {
    let text = input.read_text(notes)?;
    let separator = separator(&text);
    let rows = |separator| Rows {
        records: Records::new(&text, separator).trimming(),
        input,
    };
    // The numbered forms have no names with spaces, so tabs and spaces may mix.
    let numbers = || {
        rows(if separator == Separator::Byte(b'\t') {
            Separator::Blanks
        } else {
            separator
        })
    };

    let has_columns = options.header.is_some() || options.columns.iter().any(Option::is_some);
    let format = match options.format {
        Some(format) => format,
        None if has_columns => Format::Edges,
        None if numbered::is_dimacs(&text) => Format::Dimacs,
        None if numbered::is_contest(numbers(), notes) => Format::Contest,
        None => Format::Edges,
    };
    let directed = options.directed.unwrap_or(format == Format::Dimacs);
    let (nodes, edges) = match format {
        Format::Contest => numbered::read_contest(numbers())?,
        Format::Dimacs => numbered::read_dimacs(input, &text)?,
        Format::Edges => edge_list::read(rows(separator), separator, options, notes)?,
    };
    let graph = Graph::new(nodes, edges, directed).map_err(|error| input.blame(error))?;
    if graph.is_rounded() {
        notes.push(format!(
            "{}: the weights are too far apart to add up exactly, so the finest digits are rounded",
            input.name
        ));
    }
    Ok(graph)
}

fn is_remark(line: &str) -> bool {
    matches!(
        line.bytes().find(|byte| !b" \t".contains(byte)),
        Some(b'#' | b'%')
    ) || line.starts_with("sep=")
}

/// The first of tab, semicolon and comma that most rows have outside quotes; else spaces.
fn separator(text: &str) -> Separator {
    let lines = text::numbered_lines(text).map(|(_, line)| line.trim());
    let sample: Vec<&str> = lines
        .filter(|line| !line.is_empty() && !is_remark(line))
        .take(50)
        .collect();
    let rows_with = |&separator: &u8| {
        let has_it = |line: &&&str| {
            line.split('"')
                .step_by(2)
                .any(|unquoted| unquoted.as_bytes().contains(&separator))
        };
        sample.iter().filter(has_it).count()
    };
    let likeliest = [b',', b';', b'\t'].into_iter().max_by_key(rows_with);
    likeliest
        .filter(|separator| 2 * rows_with(separator) >= sample.len().max(1))
        .map_or(Separator::Blanks, Separator::Byte)
}

/// The records that are neither remarks nor empty.
#[derive(Clone)]
struct Rows<'a> {
    records: Records<'a>,
    input: &'a Input,
}

impl<'a> Rows<'a> {
    /// Moves to the next row; false at the end.
    fn advance(&mut self) -> Result<bool> {
        loop {
            interrupt::check()?;
            while is_remark(self.records.rest()) {
                self.records.skip_line();
            }
            let more = self.records.advance().map_err(|error| self.blame(error))?;
            if !more || !self.fields().is_empty() {
                return Ok(more);
            }
        }
    }

    /// Without the empty fields with which spreadsheets pad a row.
    fn fields(&self) -> &[std::borrow::Cow<'a, str>] {
        let fields = self.records.fields();
        &fields[..fields
            .iter()
            .rposition(|field| !field.is_empty())
            .map_or(0, |last| last + 1)]
    }

    fn blame(&self, error: Error) -> Error {
        self.input.blame_line(self.records.line(), error)
    }
}
