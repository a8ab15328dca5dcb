//! Edge lists and CSV files with named nodes.

use std::borrow::Cow;

use foldhash::HashMap;

use super::columns::{Columns, SampleRow};
use super::{Options, Parts, Rows};
use crate::base::phrase::{counted, excerpt};
use crate::base::{Error, Result, bail};
use crate::formats::Notes;
use crate::formats::delimited::Separator;
use crate::route::{Decimal, Edge, Graph, Node, Nodes};
use crate::sheet::check_length;

/// How many rows are looked at to tell a header from data.
const SAMPLE_ROWS: usize = 1000;

pub(super) fn read(
    mut rows: Rows,
    separator: Separator,
    options: &Options,
    notes: &mut Notes,
) -> Result<Parts> {
    let (input, mut ahead, mut sample) = (rows.input, rows.clone(), Vec::new());
    while sample.len() < SAMPLE_ROWS && ahead.advance()? {
        sample.push(SampleRow {
            line: ahead.records.line(),
            fields: ahead.fields().to_vec(),
        });
    }
    let columns = Columns::choose(input, &sample, options)?;
    for _ in 0..columns.rows_before_data {
        rows.advance()?;
    }
    let mut builder = Builder {
        allows_decimal_comma: separator == Separator::Byte(b';'),
        ..Builder::default()
    };
    while rows.advance()? {
        builder
            .add(&rows, &columns)
            .map_err(|error| rows.blame(error))?;
    }
    if builder.edges.is_empty() {
        return Err(input.blame(
            Error::new("there are no edges below the header")
                .with_hint("--no-header makes it an edge"),
        ));
    }
    let direction = if options.directed == Some(true) {
        "directed"
    } else {
        "undirected"
    };
    let counts = format!(
        "{} and {}",
        counted(builder.ids.len(), "node"),
        counted(builder.edges.len(), &format!("{direction} edge"))
    );
    notes.push(format!(
        "{}: read {counts}, separated by {}; {}",
        input.name,
        separator.name(),
        columns.description
    ));
    Ok(builder.finish())
}

#[derive(Default)]
struct Builder<'a> {
    ids: HashMap<Cow<'a, str>, Node>,
    edges: Vec<Edge<Decimal>>,
    allows_decimal_comma: bool,
    decimal_mark: Option<char>,
}

impl<'a> Builder<'a> {
    fn add(&mut self, rows: &Rows<'a>, columns: &Columns) -> Result<()> {
        let (fields, filled) = (rows.records.fields(), rows.fields().len());
        if fields.len() < columns.count || filled > columns.count {
            bail!(
                "this row has {}, but the first has {}",
                counted(filled, "field"),
                columns.count
            );
        }
        let weight = columns
            .weight
            .map_or(Ok(Decimal::ONE), |column| self.weight(&fields[column]))?;
        let edge = Edge {
            from: self.node(fields[columns.from].clone())?,
            to: self.node(fields[columns.to].clone())?,
            weight,
        };
        self.edges.push(edge);
        Graph::check_size(self.ids.len(), self.edges.len())
    }

    fn node(&mut self, name: Cow<'a, str>) -> Result<Node> {
        if name.is_empty() {
            bail!("a node's name is missing");
        }
        check_length(&name)?;
        let next = self.ids.len() as Node;
        Ok(*self.ids.entry(name).or_insert(next))
    }

    fn weight(&mut self, text: &str) -> Result<Decimal> {
        let mark = text
            .chars()
            .rfind(|character| matches!(character, '.' | ','))
            .filter(|_| self.allows_decimal_comma);
        let Some(mark) = mark else {
            return Decimal::parse(text);
        };
        // Where `1,5` is one and a half, `1.500` may be fifteen hundred.
        if *self.decimal_mark.get_or_insert(mark) != mark
            || (text.contains('.') && text.contains(','))
        {
            bail!(
                "the weight {} is ambiguous: the weights use both points and commas",
                excerpt(text)
            );
        }
        Decimal::parse(&text.replace(',', "."))
    }

    fn finish(mut self) -> Parts {
        let mut names = vec![String::new(); self.ids.len()];
        self.ids
            .into_iter()
            .for_each(|(name, id)| names[id as usize] = name.into_owned());
        let (nodes, node_of) = Nodes::sorted(names);
        for edge in &mut self.edges {
            (edge.from, edge.to) = (node_of[edge.from as usize], node_of[edge.to as usize]);
        }
        (nodes, self.edges)
    }
}
