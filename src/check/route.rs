//! Reads a learner's own table of hops, and says where it first goes wrong.

use std::borrow::Cow;

use foldhash::HashMap;

use super::{contrast, contrast_counts, tally};
use crate::base::lines::{self, NumberedLine};
use crate::base::phrase::{excerpt, some_of};
use crate::base::{Cell, Error, Result, bail, interrupt};
use crate::route::{Graph, HopTable, Mistake, Node, Nodes};

const MOST_HOPS_LISTED: usize = 50;

/// Succeeds if `text` is a table in which every hop starts a shortest path. Errors name `file` as
/// the text's origin.
pub(crate) fn check_hops(graph: &Graph, file: &str, text: &str) -> Result<()> {
    let submission = Submission::new(graph.nodes(), file, text)?;

    let table = submission.hops()?;
    let Some(mistakes) = graph.mistakes(&table)? else {
        return Ok(());
    };

    let Mistake { source, target, .. } = mistakes.first;
    let mut error = submission.explain(&mistakes.first)?;
    if !mistakes.first.right_hops.is_empty() {
        let hop = table.get(source, target).filter(|&hop| hop != source);
        error = error.followed_by(cost_of_hop(graph, source, hop, target)?);
    }

    let pairs = graph.nodes().len() * graph.nodes().len();
    Err(error
        .followed_by(tally(mistakes.count, pairs, "pair"))
        .in_answer_at(Cell::new(source + 1, target + 1))
        .with_hint(format!(
            ":route --why {} {} compares the hops",
            submission.name(source),
            submission.name(target)
        )))
}

/// Compares the distance through a wrong hop with the shortest one. `hop` is `None` if the answer
/// names no node.
fn cost_of_hop(graph: &Graph, source: Node, hop: Option<Node>, target: Node) -> Result<String> {
    let tree = graph.tree_to(target)?;
    let shortest = tree.distance(source).unwrap_or(0);
    let of_shortest = format!("the shortest path costs {}", graph.decimal(shortest));
    let Some(hop) = hop else {
        return Ok(of_shortest);
    };

    let name = graph.nodes().name(hop);
    let of_hop = match (graph.weight(source, hop), tree.distance(hop)) {
        (None, _) => format!("no edge leads from the start to {name}"),
        (_, None) => format!("no path leads from {name} to the target"),
        (Some(edge), Some(onward)) if edge + onward == shortest => {
            format!("the path through {name} only leads back to the start")
        }
        (Some(edge), Some(onward)) => {
            format!(
                "the path through {name} costs {}",
                graph.decimal(edge + onward)
            )
        }
    };
    Ok(format!("{of_hop}, but {of_shortest}"))
}

struct Submission<'a> {
    nodes: &'a Nodes,
    /// Holds each node's name as a table writes it.
    names: Vec<Cow<'a, str>>,
    file: &'a str,
    /// Holds one row for each source.
    rows: Vec<NumberedLine<'a>>,
}

impl<'a> Submission<'a> {
    fn new(nodes: &'a Nodes, file: &'a str, text: &'a str) -> Result<Self> {
        let names: Vec<Cow<str>> = nodes.all().map(|node| nodes.escaped_name(node)).collect();
        let mut rows: Vec<NumberedLine> = lines::numbered(text).collect();
        rows.retain(|row| !row.text.trim().is_empty());

        if nodes.are_named() && !rows.is_empty() {
            let header = rows.remove(0);
            if header.text.trim() != names.join("\t") {
                let message = "the first row must name the nodes in order, separated by tabs";
                return Err(Error::new(message).on_line(file, header.number));
            }
        }

        if rows.len() != nodes.len() {
            // The error points at the first extra row, or else at the last row.
            let line = match rows.get(nodes.len()).or(rows.last()) {
                Some(row) => row.number,
                None => 1,
            };
            let message = contrast_counts(rows.len(), nodes.len(), "row");
            return Err(Error::new(message).on_line(file, line));
        }

        Ok(Self {
            nodes,
            names,
            file,
            rows,
        })
    }

    fn hops(&self) -> Result<HopTable> {
        let all = self.nodes.all();
        let node_named: HashMap<&str, Node> = all.map(|node| (self.name(node), node)).collect();
        let mut table = HopTable::blank(self.nodes.len());

        for (source, row) in (0..).zip(&self.rows) {
            interrupt::check()?;
            let fields = self
                .fields(source)
                .map_err(|error| error.on_line(self.file, row.number))?;

            for (target, field) in (0..).zip(fields) {
                let no_hop = if source == target {
                    Nodes::DIAGONAL
                } else {
                    self.nodes.no_path()
                };

                if field != no_hop {
                    // A node is never its own hop, so the source stands for any field that is not a
                    // node.
                    let hop = node_named.get(field).copied().unwrap_or(source);
                    table.set(source, target, hop);
                }
            }
        }
        Ok(table)
    }

    /// Returns one field for each target.
    fn fields(&self, source: Node) -> Result<Vec<&'a str>> {
        let row = self.rows[source as usize].text;
        let mut fields: Vec<&str>;

        if self.nodes.are_named() {
            fields = row.trim_end().split('\t').collect();
            if fields.remove(0) != self.name(source) {
                bail!("this row must start with {}", excerpt(self.name(source)));
            }
            // Editors strip the tabs before empty fields at the end of a line.
            fields.resize(fields.len().max(self.nodes.len()), "");
        } else {
            fields = row.split_whitespace().collect();
        }

        if fields.len() != self.nodes.len() {
            let message = contrast_counts(fields.len(), self.nodes.len(), "field");
            return Err(Error::new(message));
        }
        Ok(fields)
    }

    fn explain(&self, mistake: &Mistake) -> Result<Error> {
        let from = self.name(mistake.source);
        let to = self.name(mistake.target);
        let found = excerpt(self.fields(mistake.source)?[mistake.target as usize]);

        let right = match mistake.right_hops[..] {
            [] if mistake.source == mistake.target => excerpt(Nodes::DIAGONAL),
            [] => format!(
                "{}, because there is no path",
                excerpt(self.nodes.no_path())
            ),
            [only] => excerpt(self.name(only)),
            _ => {
                let names = mistake
                    .right_hops
                    .iter()
                    .map(|&hop| excerpt(self.name(hop)));
                format!("any of {}", some_of(names, MOST_HOPS_LISTED))
            }
        };

        let message = format!("from {from} to {to}: {}", contrast(found, right));
        let row = self.rows[mistake.source as usize];
        Ok(Error::new(message).on_line(self.file, row.number))
    }

    fn name(&self, node: Node) -> &str {
        &self.names[node as usize]
    }
}
