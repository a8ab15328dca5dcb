//! Reads every released version of the format. Reading only builds data, and never runs a line as a
//! command.

use std::sync::Arc;

use encoding_rs::UTF_8;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::version::{FIRST_VERSION, FOURTH_VERSION, SIGNATURE, VERSION};
use super::{Tokens, formulas, grid, markup, migration, source, styles};
use crate::base::lines::{self, NumberedLine};
use crate::base::phrase::excerpt;
use crate::base::{Cell, Error, Notes, Range, Result, bail, interrupt};
use crate::book::{Book, Document, Loaded};
use crate::formats::Input;
use crate::numbers::NumberFormat;
use crate::route::{Decimal, Edge, Graph, Node, Nodes};
use crate::sheet::{CellStyle, Content, Field, Sheet, check_length};

pub(crate) fn read(input: &Input) -> Result<Document> {
    // The encoding is not guessed, because a guess would hide damage.
    let text = input
        .with_encoding(Some(UTF_8))
        .read_text(&mut Notes::new())?;
    let mut lines = lines::numbered(&text);
    let document = parse(input, &mut lines)?;

    if let Some(extra) = lines.find(|line| !line.text.trim().is_empty()) {
        let error = Error::new("there is more after the end line");
        return Err(input.blame_line(extra.number, error));
    }
    Ok(document)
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

/// Reads a document, up to and including its `end` line.
pub(crate) fn parse<'a>(
    input: &Input,
    lines: impl Iterator<Item = NumberedLine<'a>>,
) -> Result<Document> {
    let mut parser = Parser {
        file_name: input.name.clone(),
        lines,
        line_number: 1,
        version: VERSION,
        styles: HashMap::default(),
        sheet_names: HashSet::default(),
    };

    parser
        .document()
        .map_err(|error| input.blame_line(parser.line_number, error))
}

struct Parser<Lines> {
    file_name: String,
    lines: Lines,
    line_number: usize,
    version: u32,
    /// Holds the styles by their format codes, so that each code is parsed and stored only once.
    styles: HashMap<String, Option<CellStyle>>,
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

    fn document(&mut self) -> Result<Document> {
        self.version = read_version(self.next_line()?)?;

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
                    source::read(&mut tokens, || self.next_line(), &mut document.book)?
                }
                Some("move") => source::read_move(&mut tokens, &mut document.book)?,
                Some(word) => {
                    let Some(tab) = document.book.last_tab_mut() else {
                        bail!("expected a sheet line");
                    };
                    match word {
                        "end" => break tokens.end()?,
                        "hidden" => hide(&mut tokens, &mut tab.sheet)?,
                        "frozen" => tab.sheet.frozen = frozen_corner(&mut tokens)?,
                        "style" => styles::read(&mut tokens, &mut tab.sheet)?,
                        "width" => styles::read_width(&mut tokens, &mut tab.sheet)?,
                        "markup" => markup::read(&mut tokens, &mut tab.sheet)?,
                        "formula" => {
                            formulas::read(&mut tokens, &mut tab.sheet)?;
                            document.book.may_have_formulas = true;
                        }
                        _ => self.group(word, &mut tokens, &mut tab.sheet)?,
                    }
                }
            }
            tokens.end()?;
        }

        migration::upgrade(&mut document.book, self.version)?;
        document.book.calculate_missing()?;
        Ok(document)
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

    fn group(&mut self, first_range: &str, tokens: &mut Tokens, sheet: &mut Sheet) -> Result<()> {
        let anchor = add_rectangle(first_range, sheet)?.first;
        while let Some(written) = tokens.word() {
            let rectangle = add_rectangle(written, sheet)?;
            sheet.builder().merge(anchor, rectangle.first);
        }
        if tokens.is_done() {
            return Ok(());
        }

        let text = tokens.text("a value")?;
        check_length(&text)?;
        let Some(type_name) = tokens.word() else {
            sheet.builder().set(anchor, &text);
            return Ok(());
        };

        let mut content = typed_content(&text, type_name, tokens)?;
        if self.version >= FOURTH_VERSION
            && let Content::Number { number, .. } = content
            && sheet.format(anchor).show(number) == text
        {
            // The text only came from the format, so the text must change when the format does.
            content = Content::number(number);
        }

        let mut style = None;
        if self.version == FIRST_VERSION {
            style = self.style(tokens.text("a number format")?);
        }
        if !text.is_empty() {
            sheet.builder().put(anchor, content, style);
        }
        Ok(())
    }

    fn style(&mut self, code: String) -> Option<CellStyle> {
        self.styles
            .entry(code)
            .or_insert_with_key(|code| CellStyle::with_format(NumberFormat::new(code)))
            .clone()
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

fn hide(tokens: &mut Tokens, sheet: &mut Sheet) -> Result<()> {
    let Some(axis) = tokens.axis() else {
        bail!("expected row or column");
    };

    sheet.builder().hide(axis, tokens.lines()?);
    Ok(())
}

fn frozen_corner(tokens: &mut Tokens) -> Result<Cell> {
    match tokens.word().and_then(Cell::parse) {
        Some(cell) if cell.row > 0 => Ok(cell.nearest(Cell::LAST)),
        _ => bail!("expected a cell"),
    }
}

/// Merges a range of cells that are not yet in use.
fn add_rectangle(written: &str, sheet: &mut Sheet) -> Result<Range> {
    let Some(range) = Range::parse(written) else {
        bail!("{} is not a cell or a range", excerpt(written));
    };
    if !sheet.size().contains_range(range) {
        return Err(sheet.size().outside(written));
    }
    if let Some(cell) = range.cells().find(|&cell| sheet.is_used(cell)) {
        bail!("{cell} is in two groups");
    }

    if range.first != range.last {
        sheet.builder().merge_range(range)?;
    }
    Ok(range)
}

/// Reads a value with its type. A number keeps the text that was saved with it.
fn typed_content(text: &str, type_name: &str, tokens: &mut Tokens) -> Result<Content> {
    match type_name {
        "text" => return Ok(Content::Label(text.into())),
        "error" => return Ok(Content::Error(text.into())),
        "number" | "date" | "boolean" | "field" => {}
        _ => bail!("{} is not a type", excerpt(type_name)),
    }

    let number: f64 = tokens.number("the stored number")?;
    if !number.is_finite() {
        bail!("the stored number is not finite");
    }

    Ok(match (type_name, text) {
        ("boolean", "TRUE") => Content::Boolean(true),
        ("boolean", "FALSE") => Content::Boolean(false),
        ("field", _) => Content::Field(Arc::new(Field {
            text: text.into(),
            number,
            code: tokens.text("a number format")?.into(),
        })),
        _ => Content::written_number(number, text),
    })
}

fn edge(line: &str, node_count: usize) -> Result<Edge<Decimal>> {
    let mut tokens = Tokens::new(line);
    let from = node(&mut tokens, node_count)?;
    let to = node(&mut tokens, node_count)?;
    let weight = Decimal::parse(tokens.word().unwrap_or_default())?;

    tokens.end()?;
    Ok(Edge { from, to, weight })
}

fn node(tokens: &mut Tokens, node_count: usize) -> Result<Node> {
    let number: usize = tokens.number("a node's number")?;
    if !(1..=node_count).contains(&number) {
        bail!("node {number} is not among the {node_count} nodes");
    }
    Ok(number as Node - 1)
}
