//! Reads every released version of the format. Reading only builds data, and never runs a line as a
//! command.

use encoding_rs::UTF_8;
use foldhash::HashSet;
use itertools::Itertools;

use super::sheet_reader::SheetReader;
use super::version::{FIRST_VERSION, SIGNATURE, VERSION};
use super::{Tokens, grid, migration, source};
use crate::base::lines::{self, NumberedLine};
use crate::base::{Error, Notes, Result, bail, interrupt};
use crate::book::{Book, Document, Loaded};
use crate::formats::Input;
use crate::route::{Decimal, Edge, Graph, Node, Nodes};
use crate::sheet::{Look, Sheet};

pub(crate) fn read(input: &Input) -> Result<Document> {
    // The encoding is not guessed, because a guess would hide damage.
    let text = input
        .with_encoding(Some(UTF_8))
        .read_text(&mut Notes::new())?;
    let mut lines = lines::numbered(&text);
    let snapshot = Snapshot::parse(input, &mut lines)?;

    if let Some(extra) = lines.find(|line| !line.text.trim().is_empty()) {
        let error = Error::new("there is more after the end line");
        return Err(input.blame_line(extra.number, error));
    }
    snapshot.finish().map_err(|error| input.blame(error))
}

/// Returns the text of a file that a crash may have cut off or garbled. An unfinished last line is
/// left out.
pub(crate) fn read_whole_lines(input: &Input) -> Result<String> {
    let mut bytes = input.read_bytes(|_| Ok(()))?;
    bytes.truncate(memchr::memrchr(b'\n', &bytes).unwrap_or(0));

    // A garbled line is kept as a line that no parser accepts, so that it is reported.
    let mut text = String::new();
    for line in bytes.split(|&byte| byte == b'\n') {
        text += str::from_utf8(line).unwrap_or("\u{fffd}");
        text += "\n";
    }
    Ok(text)
}

/// A document whose lines have been read. A journal's effects may still be applied to it.
pub(crate) struct Snapshot {
    pub(super) document: Document,
    pub(super) version: u32,
    /// Holds the look of each style of the source workbook.
    looks: Vec<Look>,
}

impl Snapshot {
    /// Reads a document, up to and including its `end` line.
    pub(crate) fn parse<'a>(
        input: &Input,
        lines: impl Iterator<Item = NumberedLine<'a>>,
    ) -> Result<Self> {
        let mut parser = Parser {
            file_name: input.name.clone(),
            lines,
            line_number: 1,
            sheet_names: HashSet::default(),
        };

        parser
            .snapshot()
            .map_err(|error| input.blame_line(parser.line_number, error))
    }

    /// Works out whatever follows from the lines, now that all of them have been read.
    pub(crate) fn finish(mut self) -> Result<Document> {
        let book = &mut self.document.book;

        for id in Vec::from_iter(book.tabs().iter().map(|tab| tab.id)) {
            let sheet = &mut book.tab_mut(id).sheet;
            if !self.looks.is_empty() {
                sheet.builder().restore_looks(&self.looks);
            }

            // A damaged step of a journal may have moved cells without making the sheet larger.
            if let Some(corner) = sheet.far_corner() {
                sheet.builder().grow_to(corner)?;
            }
            book.may_have_formulas |= sheet.has_formulas();
        }

        if book.source.is_none() {
            book.watch_inputs();
        }
        migration::upgrade(book, self.version)?;
        book.calculate_missing()?;
        Ok(self.document)
    }
}

struct Parser<Lines> {
    file_name: String,
    lines: Lines,
    line_number: usize,
    /// Holds the names so far, because searching the book for each new name would take quadratic
    /// time.
    sheet_names: HashSet<String>,
}

impl<'a, Lines: Iterator<Item = NumberedLine<'a>>> Parser<Lines> {
    fn next_line(&mut self) -> Result<&'a str> {
        interrupt::check()?;
        let Some(line) = self.lines.next() else {
            bail!("the file is cut short: it has no end line");
        };

        self.line_number = line.number;
        Ok(line.text)
    }

    fn snapshot(&mut self) -> Result<Snapshot> {
        let version = read_version(self.next_line()?)?;
        let mut sheet_reader = SheetReader::new(version);
        let mut looks = Vec::new();

        let mut document = Document::from(Book::default());
        loop {
            let mut tokens = Tokens::new(self.next_line()?);

            match tokens.word() {
                None => {}
                Some("sheet") => self.add_sheet(&mut tokens, &mut document.book)?,
                Some("grid") if document.grid.is_none() => {
                    let grid = grid::read(&mut tokens, || self.next_line())?;
                    document.grid = Some(Loaded::new(&self.file_name, grid));
                }
                Some("graph") if document.graph.is_none() => {
                    let graph = self.graph(&mut tokens)?;
                    document.graph = Some(Loaded::new(&self.file_name, graph));
                }
                Some("loaded-graph") if let Some(loaded) = &mut document.graph => {
                    loaded.set_original(self.graph(&mut tokens)?);
                }
                Some("source") => {
                    looks = source::read(&mut tokens, || self.next_line(), &mut document.book)?;
                }
                Some("move") => source::read_move(&mut tokens, &mut document.book)?,
                Some(word) => {
                    let Some(tab) = document.book.last_tab_mut() else {
                        bail!("expected a sheet line");
                    };
                    if word == "end" {
                        break tokens.end()?;
                    }
                    sheet_reader.read_line(word, &mut tokens, &mut tab.sheet)?;
                }
            }
            tokens.end()?;
        }

        Ok(Snapshot {
            document,
            version,
            looks,
        })
    }

    fn add_sheet(&mut self, tokens: &mut Tokens, book: &mut Book) -> Result<()> {
        let name = tokens.text("the sheet's name")?;
        if name.is_empty() || !self.sheet_names.insert(name.clone()) {
            book.check_new_name(&name)?;
        }
        let size = tokens.word().unwrap_or_default().parse()?;

        let is_current = tokens.take("current");
        let tab = book.push(&name, Sheet::new(size));
        tab.is_hidden = tokens.take("hidden");
        tab.is_protected = tokens.take("protected");

        if is_current {
            book.switch_to(book.tabs().len() - 1);
        }
        Ok(())
    }

    fn graph(&mut self, tokens: &mut Tokens) -> Result<Graph> {
        let count = tokens.number("the number of nodes")?;
        let edge_count = tokens.number("the number of edges")?;
        Graph::check_size(count, edge_count)?;

        let directed = match tokens.word() {
            Some("directed") => true,
            Some("undirected") => false,
            _ => bail!("expected directed or undirected"),
        };
        let nodes = match (tokens.word(), tokens.word()) {
            (Some("from"), Some("0")) => Nodes::Numbered { first: 0, count },
            (Some("from"), Some("1")) => Nodes::Numbered { first: 1, count },
            (Some("named"), None) => self.named_nodes(count)?,
            _ => bail!("expected from 0, from 1 or named"),
        };

        let mut edges = Vec::new();
        for _ in 0..edge_count {
            edges.push(edge(self.next_line()?, count)?);
        }
        Graph::new(nodes, edges, directed)
    }

    fn named_nodes(&mut self, count: usize) -> Result<Nodes> {
        let mut names = Vec::new();
        for _ in 0..count {
            let mut tokens = Tokens::new(self.next_line()?);
            names.push(tokens.text("a node's name")?);
            tokens.end()?;
        }

        let (nodes, order) = Nodes::sorted(names);
        if !order.is_sorted() || !nodes.names().iter().all_unique() {
            bail!("the nodes' names are repeated or out of order");
        }
        Ok(nodes)
    }
}

fn read_version(line: &str) -> Result<u32> {
    let mut tokens = Tokens::new(line);

    match (tokens.word(), tokens.number("a version")) {
        (Some(SIGNATURE), Ok(version @ FIRST_VERSION..=VERSION)) => tokens.end().map(|()| version),
        (Some(SIGNATURE), Ok(version)) if version > VERSION => bail!(
            "format version {version} needs a newer cellsh; this one reads up to version {VERSION}"
        ),
        _ => {
            bail!("this is not a .cells file: it does not start with \"{SIGNATURE}\" and a version")
        }
    }
}

fn edge(line: &str, node_count: usize) -> Result<Edge<Decimal>> {
    let mut tokens = Tokens::new(line);
    let from = node(&mut tokens, node_count)?;
    let to = node(&mut tokens, node_count)?;
    let weight = Decimal::parse(tokens.word().unwrap_or_default())?;

    tokens.end()?;
    Ok(Edge { from, to, weight })
}

pub(super) fn node(tokens: &mut Tokens, node_count: usize) -> Result<Node> {
    let number: usize = tokens.number("a node's number")?;
    if !(1..=node_count).contains(&number) {
        bail!("node {number} is not among the {node_count} nodes");
    }
    Ok(number as Node - 1)
}
