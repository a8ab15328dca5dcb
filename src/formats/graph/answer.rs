//! The table of hops or distances, as plain text and as a sheet.

use std::io::Write;

use crate::base::Result;
use crate::base::progress;
use crate::formats::batches;
use crate::route::Quantity;
use crate::route::{Graph, Node, Nodes};
use crate::sheet::{Cell, Sheet, Size, Unlogged};

fn separator(nodes: &Nodes) -> char {
    if nodes.are_named() { '\t' } else { ' ' }
}

/// Writes the lines, with names above and before them if the nodes have names.
/// `add_fields` appends a source's fields, each followed by the separator.
fn write_table(
    nodes: &Nodes,
    out: &mut dyn Write,
    add_fields: impl Fn(Node, &mut Vec<u8>) -> Result<()> + Sync,
) -> Result<()> {
    if nodes.are_named() {
        (0..nodes.len() as Node)
            .try_for_each(|node| write!(out, "\t{}", nodes.escaped_name(node)))?;
        writeln!(out)?;
    }
    batches::write_rows(out, nodes.len(), 5 * nodes.len(), |sources, text| {
        for source in sources.map(|source| source as Node) {
            if nodes.are_named() {
                write!(text, "{}\t", nodes.escaped_name(source))?;
            }
            add_fields(source, text)?;
            text.pop();
            text.push(b'\n');
        }
        Ok(())
    })
}

pub(crate) fn write_hops(graph: &Graph, out: &mut dyn Write) -> Result<()> {
    let (table, nodes) = (graph.hop_table()?, graph.nodes());
    let names = (0..nodes.len() as Node).map(|node| nodes.escaped_name(node));
    let fields = Fields::new(
        names
            .chain(["-".into(), nodes.no_path().into()])
            .map(|name| format!("{name}{}", separator(nodes))),
    );
    write_table(nodes, out, |source, text| {
        let mut hops = table.row(source);
        hops[source as usize] = nodes.len() as u16;
        fields.append(&hops, text);
        Ok(())
    })
}

pub(crate) fn write_distances(graph: &Graph, out: &mut dyn Write) -> Result<()> {
    graph.check_table_size()?;
    let nodes = graph.nodes();
    write_table(nodes, out, |source, text| {
        let tree = graph.tree_from(source)?;
        for target in 0..nodes.len() as Node {
            match tree.distance(target) {
                Some(distance) => write!(text, "{}{}", graph.decimal(distance), separator(nodes))?,
                None => write!(text, "{}{}", nodes.no_path(), separator(nodes))?,
            }
        }
        Ok(())
    })
}

/// Every text that a field can have; an index past the end means the last.
enum Fields {
    /// Each in a word whose top byte is its length: copying whole words is several times faster.
    Short(Vec<u64>),
    Long(Vec<String>),
}

impl Fields {
    fn new(texts: impl Iterator<Item = String>) -> Self {
        let texts: Vec<String> = texts.collect();
        let pack = |text: &String| {
            let bytes = || {
                text.bytes()
                    .rev()
                    .fold(0, |word, byte| word << 8 | u64::from(byte))
            };
            (text.len() < 8).then(|| (text.len() as u64) << 56 | bytes())
        };
        texts
            .iter()
            .map(pack)
            .collect::<Option<_>>()
            .map_or(Self::Long(texts), Self::Short)
    }

    fn append(&self, indices: &[u16], text: &mut Vec<u8>) {
        match self {
            Self::Long(texts) => indices.iter().for_each(|&index| {
                text.extend(texts[usize::from(index).min(texts.len() - 1)].bytes())
            }),
            Self::Short(words) => {
                let mut end = text.len();
                text.resize(end + 8 * indices.len(), 0);
                let room = &mut text[..];
                for &index in indices {
                    let word = words[usize::from(index).min(words.len() - 1)];
                    room[end..end + 8].copy_from_slice(&word.to_le_bytes());
                    end += (word >> 56) as usize;
                }
                text.truncate(end);
            }
        }
    }
}

/// Laid out as printed.
pub(crate) fn as_sheet(graph: &Graph, entries: Quantity) -> Result<Sheet> {
    let nodes = graph.nodes();
    let (all, margin) = (0..nodes.len() as Node, u32::from(nodes.are_named()));
    let mut sheet = Sheet::new(Size::new(all.end + margin, all.end + margin)?);
    for target in all.clone() {
        progress::report(target as usize, all.len())?;
        let (tree, place) = (graph.tree_to(target)?, target + margin + 1);
        if margin > 0 {
            sheet.set(Cell::new(1, place), &nodes.name(target), &mut Unlogged);
            sheet.set(Cell::new(place, 1), &nodes.name(target), &mut Unlogged);
        }
        for source in all.clone() {
            sheet.set(
                Cell::new(source + margin + 1, place),
                &graph.entry(entries, &tree, source),
                &mut Unlogged,
            );
        }
    }
    Ok(sheet)
}
