//! Reads edge lists and CSV files whose nodes have names.

use std::borrow::Cow;

use foldhash::HashMap;

use super::columns::{Columns, Headings};
use super::header::{self, SampleRow};
use super::options::Parsed;
use super::rows::Rows;
use super::{Options, lookalikes};
use crate::base::phrase::{counted, excerpt};
use crate::base::{Error, Notes, Result, bail};
use crate::formats::delimited::Separator;
use crate::route::{Decimal, Edge, Graph, Node, Nodes};
use crate::sheet::check_length;

/// This many rows are examined to tell a header from data.
const SAMPLE_ROWS: usize = 1000;

/// Says how a list is read.
struct Layout {
    rows_before_edges: usize,
    field_count: usize,
    columns: Columns,
    /// Describes the layout for a note.
    description: String,
}

/// Reads the list. `manner` says how the fields are separated, for the note.
pub(super) fn read(
    mut rows: Rows,
    manner: &str,
    options: &Options,
    notes: &mut Notes,
) -> Result<Parsed> {
    let input = rows.input;
    let layout = find_layout(rows.clone(), options)?;
    for _ in 0..layout.rows_before_edges {
        rows.advance()?;
    }
    if layout.rows_before_edges > 0 {
        rows.header_width = Some(layout.field_count);
    }

    let mut builder = Builder {
        allows_decimal_comma: rows.separator == Separator::SEMICOLON,
        ..Builder::default()
    };
    while rows.advance()? {
        builder
            .add(&rows, &layout)
            .map_err(|error| rows.blame(error))?;
    }
    if builder.edges.is_empty() {
        let error = Error::new("there are no edges below the header");
        return Err(
            input.blame(error.with_hint("with --no-header, the first row is read as an edge"))
        );
    }

    let edge = match options.directed {
        Some(true) => "directed edge",
        _ => "undirected edge",
    };
    let skipped = match rows.remarks_skipped {
        0 => String::new(),
        count => format!("; skipped {}", counted(count, "comment line")),
    };
    notes.push(format!(
        "{}: read {} and {}, {manner}; {}{skipped}",
        input.name,
        counted(builder.node_named.len(), "node"),
        counted(builder.edges.len(), edge),
        layout.description
    ));

    let parsed = builder.finish();
    if let Some(note) = lookalikes::note(parsed.nodes.names()) {
        notes.push(format!("{}: {note}", input.name));
    }
    Ok(parsed)
}

fn find_layout(mut rows: Rows, options: &Options) -> Result<Layout> {
    let mut sample = Vec::new();
    while sample.len() < SAMPLE_ROWS && rows.advance()? {
        sample.push(SampleRow {
            line: rows.line(),
            fields: rows.fields().to_vec(),
        });
    }

    let header = header::find(&sample, options.header);
    let Some(first) = sample.get(header.unwrap_or(0)) else {
        return Err(rows
            .input
            .blame(Error::new("there is no graph in this file")));
    };
    let rows_before_edges = match header {
        Some(position) => position + 1,
        None => 0,
    };
    let headings = Headings {
        header: header.map(|position| &sample[position]),
        count: first.fields.len(),
        edges: &sample[rows_before_edges..],
    };
    let columns = headings
        .assign(options)
        .map_err(|error| rows.input.blame_line(first.line, error))?;

    let start = match header {
        None => "no header".to_owned(),
        Some(0) => format!("line {} is a header", first.line),
        Some(_) => format!("line {} is a header below a title", first.line),
    };
    Ok(Layout {
        rows_before_edges,
        field_count: headings.count,
        description: format!("{start}; {}", headings.describe(&columns)),
        columns,
    })
}

/// Collects edges. The nodes are numbered in the order in which they first occur.
#[derive(Default)]
struct Builder<'a> {
    node_named: HashMap<Cow<'a, str>, Node>,
    edges: Vec<Edge<Decimal>>,
    allows_decimal_comma: bool,
    /// Holds the decimal point or comma of the first weight that had one.
    decimal_mark: Option<char>,
}

impl<'a> Builder<'a> {
    fn add(&mut self, row: &Rows<'a>, layout: &Layout) -> Result<()> {
        // An empty field at the end may be one of the row's own fields, or only padding.
        let fields = row.records.fields();
        let filled = row.fields().len();
        if fields.len() < layout.field_count || filled > layout.field_count {
            let found = counted(filled, "field");
            bail!(
                "this row has {found}, but the first has {}",
                layout.field_count
            );
        }

        let weight = match layout.columns.weight {
            Some(column) => self.weight(&fields[column])?,
            None => Decimal::ONE,
        };
        let from = self.node(fields[layout.columns.from].clone())?;
        let to = self.node(fields[layout.columns.to].clone())?;
        self.edges.push(Edge { from, to, weight });

        Graph::check_size(self.node_named.len(), self.edges.len())
    }

    fn node(&mut self, name: Cow<'a, str>) -> Result<Node> {
        if name.is_empty() {
            bail!("a node's name is missing");
        }
        check_length(&name)?;

        let next = self.node_named.len() as Node;
        Ok(*self.node_named.entry(name).or_insert(next))
    }

    fn weight(&mut self, text: &str) -> Result<Decimal> {
        if !self.allows_decimal_comma {
            return Decimal::parse(text);
        }

        // In a file where `1,5` is one and a half, `1.500` may be fifteen hundred.
        for mark in text
            .chars()
            .filter(|character| matches!(character, '.' | ','))
        {
            if *self.decimal_mark.get_or_insert(mark) != mark {
                let weight = excerpt(text);
                bail!("the weight {weight} is ambiguous: the weights use both points and commas");
            }
        }
        Decimal::parse(&text.replace(',', "."))
    }

    fn finish(mut self) -> Parsed {
        let mut names = vec![String::new(); self.node_named.len()];
        for (name, node) in self.node_named {
            names[node as usize] = name.into_owned();
        }

        let (nodes, sorted_node) = Nodes::sorted(names);
        for edge in &mut self.edges {
            edge.from = sorted_node[edge.from as usize];
            edge.to = sorted_node[edge.to as usize];
        }

        Parsed {
            nodes,
            edges: self.edges,
        }
    }
}
