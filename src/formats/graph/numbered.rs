//! Reads the two forms that first announce their numbers of nodes and edges: the contest's `N M`,
//! and DIMACS.

use super::options::Parsed;
use super::rows::{Rows, is_remark};
use crate::base::lines::{self, NumberedLine};
use crate::base::phrase::{counted, excerpt};
use crate::base::{Error, Notes, Result, bail, interrupt, whole_number};
use crate::formats::Input;
use crate::route::{Decimal, Edge, Graph, Node, Nodes};

/// A line with an edge takes about this many bytes at least.
const BYTES_PER_EDGE: usize = 8;

pub(super) fn is_contest(start: &Rows, notes: &mut Notes) -> bool {
    let mut rows = start.clone();
    let Some(edge_count) = announced_edges(&mut rows) else {
        return false;
    };

    match rows.advance() {
        Ok(true) => {}
        Ok(false) => return edge_count == 0,
        Err(_) => return false,
    }
    if rows.fields().len() != 2 {
        return rows.fields().len() == 3;
    }

    // If the later lines have two fields, the first line could be an edge too. It only counts as `N
    // M` if the file fits it exactly.
    let fits = read_contest(start.clone()).is_ok();
    if fits {
        notes.push(format!(
            "{}: read the first line as N M, with weights of 1 (with --format edges, that line is \
             an edge)",
            rows.input.name
        ));
    }
    fits
}

/// Returns M if the next row is `N M`.
fn announced_edges(rows: &mut Rows) -> Option<u32> {
    rows.advance().ok()?;

    match rows.fields() {
        [nodes, edges] if whole_number(nodes).is_some() => whole_number(edges),
        _ => None,
    }
}

pub(super) fn read_contest(mut rows: Rows) -> Result<Parsed> {
    rows.advance()?;
    let [nodes, edges] = rows.fields() else {
        let error = Error::new("expected N M: the numbers of nodes and edges");
        return Err(rows.blame(error));
    };
    let mut builder = Builder::new(nodes, edges, rows.line(), rows.records.rest())
        .map_err(|error| rows.blame(error))?;

    // The first edge decides whether all edges have weights.
    let mut is_weighted = true;
    while rows.advance()? {
        let fields = rows.fields();
        if builder.edges.is_empty() {
            is_weighted = fields.len() != 2;
        }

        let added = match fields {
            [from, to, weight] if is_weighted => builder.add(from, to, weight, rows.line()),
            [from, to] if !is_weighted => builder.add(from, to, "1", rows.line()),
            _ => Err(Error::new(format!(
                "expected an edge, a b weight, but this line has {}",
                counted(fields.len(), "field")
            ))),
        };
        added.map_err(|error| rows.blame(error))?;

        while is_weighted && let Some(numbers) = rows.records.take_three_numbers() {
            interrupt::check()?;
            builder
                .add_numbers(numbers, rows.line())
                .map_err(|error| rows.blame(error))?;
        }
    }

    let counts_from_zero = builder.first_line_with_zero.is_some() && !builder.has_last_node;
    let first_node = if counts_from_zero { 0 } else { 1 };
    builder.finish(rows.input, first_node)
}

pub(super) fn is_dimacs(text: &str) -> bool {
    let Some(first) = dimacs_lines(text).next() else {
        return false;
    };

    let words: Vec<&str> = first.text.split_whitespace().collect();
    matches!(words[..], ["p", "sp", _, _])
}

pub(super) fn read_dimacs(input: &Input, text: &str) -> Result<Parsed> {
    let mut lines = dimacs_lines(text);
    let Some(problem) = lines.next() else {
        return Err(input.blame(Error::new("there is no line p sp N M")));
    };

    let mut words: Vec<&str> = problem.text.split_whitespace().collect();
    let builder = match words[..] {
        ["p", "sp", nodes, edges] => Builder::new(nodes, edges, problem.number, text),
        _ => Err(Error::new("expected the line p sp N M")),
    };
    let mut builder = builder.map_err(|error| input.blame_line(problem.number, error))?;

    for line in lines {
        interrupt::check()?;
        words.clear();
        words.extend(line.text.split_whitespace());

        let added = match words[..] {
            ["a", from, to, weight] => builder.add(from, to, weight, line.number),
            _ => Err(Error::new("expected an arc, a FROM TO WEIGHT")),
        };
        added.map_err(|error| input.blame_line(line.number, error))?;
    }

    builder.finish(input, 1)
}

/// Returns the lines that are neither blank nor comments.
fn dimacs_lines(text: &str) -> impl Iterator<Item = NumberedLine<'_>> {
    lines::numbered(text).filter(|line| {
        let first_word = line.text.split_whitespace().next();
        !matches!(first_word, None | Some("c")) && !is_remark(line.text)
    })
}

/// Collects edges. The nodes keep the numbers that they have in the file.
struct Builder {
    node_count: usize,
    announced_edges: usize,
    announcing_line: usize,
    edges: Vec<Edge<Decimal>>,
    first_line_with_zero: Option<usize>,
    has_last_node: bool,
}

impl Builder {
    /// The announced number of edges may be false, so no more room is reserved than the length of
    /// `text` allows.
    fn new(nodes: &str, edges: &str, announcing_line: usize, text: &str) -> Result<Self> {
        let (Some(nodes), Some(edges)) = (whole_number(nodes), whole_number(edges)) else {
            bail!("the numbers of nodes and edges must be whole numbers");
        };
        let node_count = nodes as usize;
        let announced_edges = edges as usize;
        Graph::check_size(node_count, announced_edges)?;

        Ok(Self {
            node_count,
            announced_edges,
            announcing_line,
            edges: Vec::with_capacity(announced_edges.min(text.len() / BYTES_PER_EDGE)),
            first_line_with_zero: None,
            has_last_node: false,
        })
    }

    fn add(&mut self, from: &str, to: &str, weight: &str, line: usize) -> Result<()> {
        self.check_room()?;

        let from = self.node(from)?;
        let to = self.node(to)?;
        let weight = Decimal::parse(weight)?;
        self.push(Edge { from, to, weight }, line);
        Ok(())
    }

    #[inline]
    fn add_numbers(&mut self, [from, to, weight]: [u32; 3], line: usize) -> Result<()> {
        self.check_room()?;
        for node in [from, to] {
            if node as usize > self.node_count {
                return Err(self.no_such_node(&node.to_string()));
            }
        }

        let weight = Decimal::new(weight.into(), 0);
        self.push(Edge { from, to, weight }, line);
        Ok(())
    }

    #[inline]
    fn check_room(&self) -> Result<()> {
        if self.edges.len() == self.announced_edges {
            let announced = counted(self.announced_edges, "edge");
            bail!(
                "line {} announces {announced}, but this line is one too many",
                self.announcing_line
            );
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, edge: Edge<Decimal>, line: usize) {
        self.edges.push(edge);

        if edge.from.min(edge.to) == 0 {
            self.first_line_with_zero.get_or_insert(line);
        }
        if edge.from.max(edge.to) as usize == self.node_count {
            self.has_last_node = true;
        }
    }

    fn node(&self, name: &str) -> Result<Node> {
        match whole_number(name) {
            Some(node) if node as usize <= self.node_count => Ok(node),
            _ => Err(self.no_such_node(name)),
        }
    }

    fn no_such_node(&self, name: &str) -> Error {
        Error::new(format!(
            "node {} is not among 1..{}",
            excerpt(name),
            self.node_count
        ))
    }

    /// `first_node` is the file's lowest node number, which is 0 or 1.
    fn finish(mut self, input: &Input, first_node: Node) -> Result<Parsed> {
        if self.edges.len() < self.announced_edges {
            let announced = counted(self.announced_edges, "edge");
            let found = self.edges.len();
            let error = Error::new(format!(
                "this line announces {announced}, but the file has {found}"
            ));
            return Err(input.blame_line(self.announcing_line, error));
        }

        if first_node == 1
            && let Some(line) = self.first_line_with_zero
        {
            let error = Error::new(format!("node 0 is not among 1..{}", self.node_count));
            return Err(input.blame_line(line, error));
        }

        for edge in &mut self.edges {
            edge.from -= first_node;
            edge.to -= first_node;
        }
        Ok(Parsed {
            nodes: Nodes::Numbered {
                first: first_node,
                count: self.node_count,
            },
            edges: self.edges,
        })
    }
}
