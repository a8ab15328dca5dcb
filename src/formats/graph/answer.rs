//! Writes the table of hops or distances, as plain text and as fields.

use std::io::Write;

use crate::base::Result;
use crate::formats::batches;
use crate::route::{Graph, HopTable, Node, Nodes, Quantity};

/// The approximate size of a field with its separator.
const FIELD_BYTES: usize = 5;

pub(crate) fn write_hops(graph: &Graph, out: &mut dyn Write) -> Result<()> {
    let nodes = graph.nodes();
    let table = graph.hop_table()?;

    // The list has the nodes' names, then the mark for the diagonal, and last the mark for a
    // missing hop.
    let diagonal = nodes.len() as u16;
    let names = nodes.all().map(|node| nodes.escaped_name(node));
    let texts = names.chain([Nodes::DIAGONAL.into(), nodes.no_path().into()]);
    let fields = Fields::new(
        texts
            .map(|text| format!("{text}{}", separator(nodes)))
            .collect(),
    );

    write_table(nodes, out, |source, line| {
        let mut hops = table.row(source);
        hops[source as usize] = diagonal;
        fields.append(&hops, line);
        Ok(())
    })
}

pub(crate) fn write_distances(graph: &Graph, out: &mut dyn Write) -> Result<()> {
    graph.check_table_size()?;
    let nodes = graph.nodes();

    write_table(nodes, out, |source, line| {
        let tree = graph.tree_from(source)?;
        for target in nodes.all() {
            match tree.distance(target) {
                Some(distance) => write!(line, "{}", graph.decimal(distance))?,
                None => write!(line, "{}", nodes.no_path())?,
            }
            write!(line, "{}", separator(nodes))?;
        }
        Ok(())
    })
}

fn separator(nodes: &Nodes) -> char {
    if nodes.are_named() { '\t' } else { ' ' }
}

/// Writes a line for each source. If the nodes have names, the names head the rows and the columns.
/// `add_fields` appends one source's fields, each followed by the separator.
fn write_table(
    nodes: &Nodes,
    out: &mut dyn Write,
    add_fields: impl Fn(Node, &mut Vec<u8>) -> Result<()> + Sync,
) -> Result<()> {
    if nodes.are_named() {
        for node in nodes.all() {
            write!(out, "\t{}", nodes.escaped_name(node))?;
        }
        writeln!(out)?;
    }

    let row_bytes = FIELD_BYTES * nodes.len();
    batches::write_rows(out, nodes.len(), row_bytes, |sources, text| {
        for source in sources {
            let source = source as Node;
            if nodes.are_named() {
                write!(text, "{}\t", nodes.escaped_name(source))?;
            }
            add_fields(source, text)?;

            // The line end replaces the last separator.
            text.pop();
            text.push(b'\n');
        }
        Ok(())
    })
}

/// Holds every text that a field can have. An index past the end means the last text.
enum Fields {
    /// Every text is short. Copying a fixed number of bytes is several times faster than copying
    /// exactly enough.
    Short(Vec<ShortField>),
    Long(Vec<String>),
}

/// Holds up to seven bytes of text. The last byte holds their count.
type ShortField = [u8; 8];

impl Fields {
    fn new(texts: Vec<String>) -> Self {
        if texts.iter().any(|text| text.len() > 7) {
            return Self::Long(texts);
        }

        let mut fields = vec![ShortField::default(); texts.len()];
        for (field, text) in fields.iter_mut().zip(&texts) {
            field[..text.len()].copy_from_slice(text.as_bytes());
            field[7] = text.len() as u8;
        }
        Self::Short(fields)
    }

    fn append(&self, indices: &[u16], line: &mut Vec<u8>) {
        match self {
            Self::Long(texts) => {
                for &index in indices {
                    line.extend_from_slice(at_or_last(texts, index).as_bytes());
                }
            }
            Self::Short(fields) => {
                let mut end = line.len();
                line.resize(end + 8 * indices.len(), 0);

                // Each field overwrites the extra bytes that were copied with the field before it.
                let room = line.as_mut_slice();
                for &index in indices {
                    let field = at_or_last(fields, index);
                    room[end..end + 8].copy_from_slice(field);
                    end += usize::from(field[7]);
                }
                line.truncate(end);
            }
        }
    }
}

fn at_or_last<T>(items: &[T], index: u16) -> &T {
    &items[usize::from(index).min(items.len() - 1)]
}

/// Returns the table's fields as they are printed, one row at a time.
pub(crate) fn table_rows(
    graph: &Graph,
    quantity: Quantity,
) -> Result<impl Iterator<Item = Result<Vec<String>>>> {
    let nodes = graph.nodes();
    let hops = match quantity {
        Quantity::Hop => Some(graph.hop_table()?),
        Quantity::Distance => None,
    };

    let mut header = None;
    if nodes.are_named() {
        header = Some(Ok([&[String::new()], nodes.names()].concat()));
    }

    let rows = nodes.all().map(move |source| {
        let mut row = match &hops {
            Some(table) => hop_fields(nodes, table, source),
            None => distance_fields(graph, source)?,
        };
        if nodes.are_named() {
            row.insert(0, nodes.name(source).into_owned());
        }
        Ok(row)
    });
    Ok(header.into_iter().chain(rows))
}

fn hop_fields(nodes: &Nodes, table: &HopTable, source: Node) -> Vec<String> {
    let fields = nodes.all().map(|target| match table.get(source, target) {
        Some(hop) => nodes.name(hop).into_owned(),
        None if source == target => Nodes::DIAGONAL.to_owned(),
        None => nodes.no_path().to_owned(),
    });
    fields.collect()
}

fn distance_fields(graph: &Graph, source: Node) -> Result<Vec<String>> {
    let tree = graph.tree_from(source)?;

    let targets = graph.nodes().all();
    let fields = targets.map(|target| graph.entry(Quantity::Distance, &tree, target).into_owned());
    Ok(fields.collect())
}
