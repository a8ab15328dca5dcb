//! Reads every released version. It only builds data: no line is ever run as a command.

use std::sync::Arc;

use foldhash::HashMap;

use super::{SIGNATURE, Tokens, VERSION};
use crate::base::interrupt;
use crate::base::phrase::excerpt;
use crate::base::{Error, Result, bail};
use crate::book::Book;
use crate::book::Document;
use crate::formats::{Input, Notes, text};
use crate::route::{Decimal, Edge, Graph, Node, Nodes};

use crate::sheet::shown::NumberFormat;
use crate::sheet::shown::Value;
use crate::sheet::{Kind, Range, Sheet, Typed};
use crate::walls::{Grid, Notation};

pub(crate) fn read(input: &Input) -> Result<Document> {
    // Always UTF-8: a guess at the encoding would hide damage.
    let input = input.with_encoding(Some(encoding_rs::UTF_8));
    let text = input.read_text(&mut Notes::new())?;
    let mut lines = text::numbered_lines(&text);
    let contents = parse(&input, &mut lines)?;
    match lines.find(|(_, line)| !line.trim().is_empty()) {
        Some((number, _)) => {
            Err(input.blame_line(number, Error::new("there is more after the end line")))
        }
        None => Ok(contents),
    }
}

pub(crate) fn read_whole_lines(input: &Input) -> Result<String> {
    let mut bytes = input.read_bytes(|_| Ok(()))?;
    bytes.truncate(memchr::memrchr(b'\n', &bytes).unwrap_or(0));
    text::decode(
        bytes,
        &input.with_encoding(Some(encoding_rs::UTF_8)),
        &mut Notes::new(),
    )
}

/// Reads up to and including the `end` line.
pub(crate) fn parse(
    input: &Input,
    lines: &mut dyn Iterator<Item = (usize, &str)>,
) -> Result<Document> {
    let mut reader = Reader {
        lines,
        number: 1,
        formats: HashMap::default(),
    };
    reader
        .contents()
        .map_err(|error| input.blame_line(reader.number, error))
}

struct Reader<'a, 'lines> {
    lines: &'lines mut dyn Iterator<Item = (usize, &'a str)>,
    number: usize,
    formats: HashMap<(&'static str, String), Arc<NumberFormat>>,
}

impl<'a> Reader<'a, '_> {
    fn line(&mut self) -> Result<&'a str> {
        interrupt::check()?;
        let Some((number, line)) = self.lines.next() else {
            bail!("the file is cut short: it has no end line")
        };
        self.number = number;
        Ok(line)
    }

    fn contents(&mut self) -> Result<Document> {
        let mut first = Tokens::new(self.line()?);
        match (first.word(), first.number::<u32>("a version")) {
            (Some(SIGNATURE), Ok(VERSION)) => first.end()?,
            (Some(SIGNATURE), Ok(version)) if version > VERSION => {
                bail!(
                    "format version {version} needs a newer cellsh; this one reads up to version {VERSION}"
                )
            }
            _ => {
                bail!("this is not a .cells file: it does not start with \"{SIGNATURE} {VERSION}\"")
            }
        }
        let mut contents = Document {
            book: Book::default(),
            grid: None,
            graph: None,
        };
        loop {
            let mut tokens = Tokens::new(self.line()?);
            match (tokens.word(), contents.book.tabs().last().map(|tab| tab.id)) {
                (Some("sheet"), _) => add_sheet(&mut tokens, &mut contents.book)?,
                (Some("grid"), _) if contents.grid.is_none() => {
                    contents.grid = Some(self.grid(&mut tokens)?.into())
                }
                (Some("graph"), _) if contents.graph.is_none() => {
                    contents.graph = Some(self.graph(&mut tokens)?.into())
                }
                (Some("end"), Some(_)) => return tokens.end().map(|()| contents),
                (Some(first), Some(named)) => {
                    self.group(first, &mut tokens, &mut contents.book.tab_mut(named).sheet)?
                }
                (Some(_), None) => bail!("expected a sheet line"),
                (None, _) => {}
            }
            tokens.end()?;
        }
    }

    fn group(&mut self, first: &str, tokens: &mut Tokens, sheet: &mut Sheet) -> Result<()> {
        let (mut word, mut anchor) = (Some(first), None);
        while let Some(written) = word {
            let Some(range) = Range::parse(written) else {
                bail!("{} is not a cell or a range", excerpt(written))
            };
            if !sheet.size().contains(range.first) || !sheet.size().contains(range.last) {
                return Err(sheet.size().outside(written));
            } else if let Some(cell) = range.cells().find(|&cell| sheet.is_used(cell)) {
                bail!("{cell} is in two groups");
            }
            sheet.put_group(
                [*anchor.get_or_insert(range.first)]
                    .into_iter()
                    .chain(range.cells()),
                None,
            );
            word = tokens.word();
        }
        if !tokens.is_done() {
            let text = tokens.text("a value")?;
            let typed = tokens
                .word()
                .map(|kind| self.typed(kind, tokens))
                .transpose()?;
            sheet.put_group(anchor, Value::new(&text, typed)?);
        }
        Ok(())
    }

    fn typed(&mut self, kind: &str, tokens: &mut Tokens) -> Result<Typed> {
        let Some(kind) = Kind::ALL.into_iter().find(|known| known.name() == kind) else {
            bail!("{} is not a type", excerpt(kind))
        };
        let number: f64 = tokens.number("the stored number")?;
        if !number.is_finite() {
            bail!("the stored number is not finite");
        }
        let format = self
            .formats
            .entry((kind.name(), tokens.text("a number format")?));
        let format = format
            .or_insert_with_key(|(_, code)| {
                Arc::new(NumberFormat {
                    kind,
                    code: code.clone(),
                })
            })
            .clone();
        Ok(Typed { number, format })
    }

    fn grid(&mut self, tokens: &mut Tokens) -> Result<Grid> {
        let (rows, columns) = (tokens.number("the rows")?, tokens.number("the columns")?);
        Grid::check_size(rows, columns)?;
        let mut grid = match tokens.word() {
            Some("digits") => Grid::new(columns, Notation::Digits)?,
            Some("symbols") => Grid::new(columns, Notation::Symbols)?,
            _ => bail!("expected digits or symbols"),
        };
        for _ in 0..rows {
            let row = self.line()?.as_bytes();
            if !row.iter().all(|cell| b"#.".contains(cell)) {
                bail!("expected a row of # and .");
            }
            grid.push_row(row, b'.')?;
        }
        Ok(grid)
    }

    fn graph(&mut self, tokens: &mut Tokens) -> Result<Graph> {
        let (count, edge_count) = (
            tokens.number("the number of nodes")?,
            tokens.number("the number of edges")?,
        );
        Graph::check_size(count, edge_count)?;
        let directed = match tokens.word() {
            Some("directed") => true,
            Some("undirected") => false,
            _ => bail!("expected directed or undirected"),
        };
        let nodes = match (tokens.word(), tokens.word()) {
            (Some("from"), Some("0")) => Nodes::Numbered { first: 0, count },
            (Some("from"), Some("1")) => Nodes::Numbered { first: 1, count },
            (Some("named"), None) => self.names(count)?,
            _ => bail!("expected from 0, from 1 or named"),
        };
        let edges = (0..edge_count)
            .map(|_| self.edge(count))
            .collect::<Result<_>>()?;
        Graph::new(nodes, edges, directed)
    }

    fn names(&mut self, count: usize) -> Result<Nodes> {
        let name = |_| {
            let mut tokens = Tokens::new(self.line()?);
            tokens
                .text("a node's name")
                .and_then(|name| tokens.end().map(|()| name))
        };
        let (nodes, order) = Nodes::sorted((0..count).map(name).collect::<Result<_>>()?);
        if !order.is_sorted() || nodes.names().windows(2).any(|pair| pair[0] == pair[1]) {
            bail!("the nodes' names are repeated or out of order");
        }
        Ok(nodes)
    }

    fn edge(&mut self, count: usize) -> Result<Edge<Decimal>> {
        let mut tokens = Tokens::new(self.line()?);
        let mut end = || match tokens.number::<usize>("a node's number")? {
            node if (1..=count).contains(&node) => Ok(node as Node - 1),
            node => bail!("node {node} is not among the {count} nodes"),
        };
        let edge = Edge {
            from: end()?,
            to: end()?,
            weight: Decimal::parse(tokens.word().unwrap_or_default())?,
        };
        tokens.end().map(|()| edge)
    }
}

fn add_sheet(tokens: &mut Tokens, book: &mut Book) -> Result<()> {
    let name = tokens.text("the sheet's name")?;
    book.check_new_name(&name)?;
    let size = tokens.word().unwrap_or_default().parse()?;
    book.push(&name, Sheet::new(size));
    match tokens.word() {
        Some("current") => book.switch_to(usize::MAX),
        Some(other) => bail!("unexpected {}", excerpt(other)),
        None => {}
    }

    Ok(())
}
