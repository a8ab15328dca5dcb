//! The two forms that announce how many nodes and edges follow: the contest's `N M`, and DIMACS.

use super::{Parts, Rows, is_remark};
use crate::base::interrupt;
use crate::base::phrase::{counted, excerpt};
use crate::base::{Error, Result, bail};
use crate::formats::{Input, Notes, text};
use crate::route::{Decimal, Edge, Graph, Node, Nodes};
use crate::sheet::whole_number;

/// The lines that are neither blank nor comments.
fn dimacs_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text::numbered_lines(text).filter(|(_, line)| {
        !matches!(line.split_whitespace().next(), None | Some("c")) && !is_remark(line)
    })
}

pub(super) fn is_dimacs(text: &str) -> bool {
    dimacs_lines(text).next().is_some_and(|(_, line)| {
        matches!(
            line.split_whitespace().collect::<Vec<_>>()[..],
            ["p", "sp", _, _]
        )
    })
}

pub(super) fn is_contest(mut rows: Rows, notes: &mut Notes) -> bool {
    let whole = rows.clone();
    let (Ok(true), [nodes, edges]) = (rows.advance(), rows.fields()) else {
        return false;
    };
    let (Some(_), Some(edges)) = (whole_number(nodes), whole_number(edges)) else {
        return false;
    };
    match (rows.advance(), rows.fields().len()) {
        (Ok(false), _) => edges == 0,
        (Ok(true), 3) => true,
        (Ok(true), 2) if read_contest(whole).is_ok() => {
            let name = &rows.input.name;
            notes.push(format!(
                "{name}: read the first line as N M, with weights of 1 (--format edges makes it an edge)"
            ));
            true
        }
        _ => false,
    }
}

pub(super) fn read_contest(mut rows: Rows) -> Result<Parts> {
    rows.advance()?;
    let mut builder = match rows.fields() {
        [nodes, edges] => {
            Builder::new(nodes, edges, rows.records.line(), rows.records.rest().len())
        }
        _ => Err(Error::new("expected N M: the numbers of nodes and edges")),
    }
    .map_err(|error| rows.blame(error))?;
    let mut is_weighted = None;
    while rows.advance()? {
        let (line, fields) = (rows.records.line(), rows.fields());
        match (fields, *is_weighted.get_or_insert(fields.len() != 2)) {
            ([from, to, weight], true) => builder.add(from, to, weight, line),
            ([from, to], false) => builder.add(from, to, "1", line),
            _ => Err(Error::new(format_args!(
                "expected an edge, a b weight, but this line has {}",
                counted(fields.len(), "field")
            ))),
        }
        .map_err(|error| rows.blame(error))?;
    }
    builder.finish(rows.input, true)
}

pub(super) fn read_dimacs(input: &Input, text: &str) -> Result<Parts> {
    let (mut builder, mut words) = (None, Vec::new());
    for (line, content) in dimacs_lines(text) {
        interrupt::check()?;
        words.clear();
        words.extend(content.split_whitespace());
        match (&words[..], &mut builder) {
            (["p", "sp", nodes, edges], None) => {
                Builder::new(nodes, edges, line, text.len()).map(|new| builder = Some(new))
            }
            (["a", from, to, weight], Some(builder)) => builder.add(from, to, weight, line),
            (_, None) => Err(Error::new("expected the line p sp N M")),
            (_, Some(_)) => Err(Error::new("expected an arc, a FROM TO WEIGHT")),
        }
        .map_err(|error| input.blame_line(line, error))?;
    }
    builder
        .ok_or_else(|| input.blame(Error::new("there is no line p sp N M")))?
        .finish(input, false)
}

/// Collects edges, trusting the announced count only as far as the text is long.
struct Builder {
    nodes: usize,
    announced_edges: usize,
    announcing_line: usize,
    edges: Vec<Edge<Decimal>>,
    first_line_with_zero: Option<usize>,
    has_last_node: bool,
}

impl Builder {
    fn new(nodes: &str, edges: &str, announcing_line: usize, text_bytes: usize) -> Result<Self> {
        let (Some(nodes), Some(edges)) = (whole_number(nodes), whole_number(edges)) else {
            bail!("the numbers of nodes and edges must be whole numbers");
        };
        let (nodes, announced_edges) = (nodes as usize, edges as usize);
        Graph::check_size(nodes, announced_edges)?;
        Ok(Self {
            nodes,
            announced_edges,
            announcing_line,
            edges: Vec::with_capacity(announced_edges.min(text_bytes / 8)),
            first_line_with_zero: None,
            has_last_node: false,
        })
    }

    fn add(&mut self, from: &str, to: &str, weight: &str, line: usize) -> Result<()> {
        if self.edges.len() == self.announced_edges {
            bail!(
                "line {} announces {}, but here is one more",
                self.announcing_line,
                counted(self.announced_edges, "edge")
            );
        }
        let edge = Edge {
            from: self.node(from, line)?,
            to: self.node(to, line)?,
            weight: Decimal::parse(weight)?,
        };
        self.edges.push(edge);
        Ok(())
    }

    #[inline(always)]
    fn node(&mut self, name: &str, line: usize) -> Result<Node> {
        let Some(node) = whole_number(name).filter(|&node| node as usize <= self.nodes) else {
            bail!("node {} is not among 1..{}", excerpt(name), self.nodes);
        };
        self.has_last_node |= node as usize == self.nodes;
        if node == 0 {
            self.first_line_with_zero.get_or_insert(line);
        }
        Ok(node)
    }

    fn finish(mut self, input: &Input, may_count_from_zero: bool) -> Result<Parts> {
        if self.edges.len() < self.announced_edges {
            let message = format!(
                "this line announces {}, but the file has {}",
                counted(self.announced_edges, "edge"),
                self.edges.len()
            );
            return Err(input.blame_line(self.announcing_line, Error::new(message)));
        }
        let first = match self.first_line_with_zero {
            None => 1,
            Some(_) if may_count_from_zero && !self.has_last_node => 0,
            Some(line) => {
                return Err(input.blame_line(
                    line,
                    Error::new(format_args!("node 0 is not among 1..{}", self.nodes)),
                ));
            }
        };
        for edge in &mut self.edges {
            (edge.from, edge.to) = (edge.from - first, edge.to - first);
        }
        Ok((
            Nodes::Numbered {
                first,
                count: self.nodes,
            },
            self.edges,
        ))
    }
}
