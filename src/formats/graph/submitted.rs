//! Reads a learner's own table of hops, and says where it first goes wrong.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::base::interrupt;
use crate::base::phrase::{counted, excerpt, some_of};
use crate::base::{Error, Result, bail};
use crate::formats::{Input, Notes, text};
use crate::route::{Graph, HopTable, Mistake, Node, Nodes};

pub(crate) fn check(graph: &Graph, input: &Input, notes: &mut Notes) -> Result<()> {
    graph.check_table_size()?;
    let (nodes, text) = (graph.nodes(), input.read_text(notes)?);
    let names: Vec<Cow<str>> = (0..nodes.len() as Node)
        .map(|node| nodes.escaped_name(node))
        .collect();
    let mut rows: Vec<_> = text::numbered_lines(&text)
        .filter(|(_, line)| !line.trim().is_empty())
        .collect();
    if nodes.are_named() && !rows.is_empty() {
        let (line, header) = rows.remove(0);
        if !header
            .trim()
            .split('\t')
            .eq(names.iter().map(|name| &**name))
        {
            return Err(input.blame_line(
                line,
                Error::new("the first row must name the nodes in order, separated by tabs"),
            ));
        }
    }
    if rows.len() != nodes.len() {
        let line = rows
            .get(nodes.len())
            .or(rows.last())
            .map_or(1, |&(line, _)| line);
        let message = format!(
            "the graph has {}, but the table has {}",
            counted(nodes.len(), "node"),
            counted(rows.len(), "row")
        );
        return Err(input.blame_line(line, Error::new(message)));
    }

    let by_name: HashMap<&str, Node> = names.iter().map(|name| &**name).zip(0..).collect();
    let mut table = HopTable::blank(nodes.len());
    for (source, &(line, row)) in (0..).zip(&rows) {
        interrupt::check()?;
        let fields = fields(nodes, &names[source as usize], row)
            .map_err(|error| input.blame_line(line, error))?;
        for (target, field) in (0..).zip(fields) {
            if field
                != if source == target {
                    "-"
                } else {
                    nodes.no_path()
                }
            {
                // A node is never its own hop, so that stands for anything that is no node.
                table.set(
                    source,
                    target,
                    by_name.get(field).copied().unwrap_or(source),
                );
            }
        }
    }

    let Some(Mistake {
        source,
        target,
        right_hops,
    }) = graph.first_mistake(&table)?
    else {
        return Ok(());
    };
    let ((line, row), from, to) = (
        rows[source as usize],
        &names[source as usize],
        &names[target as usize],
    );
    let right = match right_hops.len() {
        0 if source == target => "the diagonal holds -".into(),
        0 => format!(
            "there is no path, which is written {}",
            excerpt(nodes.no_path())
        ),
        count => {
            let hops = some_of(
                right_hops
                    .iter()
                    .map(|&hop| names[hop as usize].to_string()),
                50,
            );
            format!(
                "the right {} {hops}",
                if count == 1 { "hop is" } else { "hops are" }
            )
        }
    };
    let found = excerpt(fields(nodes, from, row)?[target as usize]);
    Err(input.blame_line(
        line,
        Error::new(format_args!(
            "from {from} to {to} the table says {found}, but {right}"
        )),
    ))
}

/// One field for each target.
fn fields<'a>(nodes: &Nodes, source: &str, row: &'a str) -> Result<Vec<&'a str>> {
    let mut fields: Vec<&str> = match nodes.names().first() {
        None => row.split_whitespace().collect(),
        Some(_) => row.trim_end().split('\t').collect(),
    };
    if nodes.are_named() {
        if fields.remove(0) != source {
            bail!("this row must start with {}", excerpt(source));
        }
        // Editors strip the tabs before empty fields at the end of a line.
        fields.resize(fields.len().max(nodes.len()), "");
    }
    if fields.len() != nodes.len() {
        bail!(
            "the graph has {}, but this row has {}",
            counted(nodes.len(), "node"),
            counted(fields.len(), "field")
        );
    }
    Ok(fields)
}
