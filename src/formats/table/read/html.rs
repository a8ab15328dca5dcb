//! The outermost tables of a web page, with their cells placed as a browser places them.

use std::collections::BTreeMap;

use encoding_rs::{Encoding, UTF_8};
use scraper::{ElementRef, Html};

use super::Draft;
use super::draft::EDGE;
use super::html_text::{keeps_spaces, name, shown_text};
use crate::base::{Cell, Notes, Range, Result, interrupt, whole_number};
use crate::formats::table::{GROUP_ATTRIBUTE, MOST_COLSPAN, MOST_ROWSPAN};
use crate::formats::{Input, encoding};

/// How far into a page its encoding may be declared.
const HEAD_BYTES: usize = 2048;

pub(super) fn read(input: &Input, bytes: Vec<u8>, notes: &mut Notes) -> Result<Vec<Draft>> {
    let stated = input.encoding.or_else(|| declared_encoding(&bytes));
    let text = encoding::decode(bytes, &input.with_encoding(stated), notes)?;
    let page = Html::parse_document(&text);

    let mut drafts = Vec::new();
    for (number, table) in (1..).zip(outermost_tables(&page)) {
        let draft = read_table(table).map_err(|error| error.within(format!("table {number}")));
        drafts.push(draft.map_err(|error| input.blame(error))?);
    }
    Ok(drafts)
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    // Pages are often converted to UTF-8 with their old declaration left in.
    if str::from_utf8(bytes).is_ok() {
        return None;
    }

    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]).to_lowercase();
    let (_, declared) = head.split_once("charset=")?;
    let declared = declared.trim_start_matches(['"', '\'']);
    let label = declared.split(['"', '\'', ';', ' ', '/', '>']).next()?;

    match encoding::named(label) {
        Ok(encoding) if encoding.output_encoding() != UTF_8 => Some(encoding),
        _ => None,
    }
}

/// In the order of the page.
fn outermost_tables(page: &Html) -> Vec<ElementRef<'_>> {
    let mut tables = Vec::new();
    let mut waiting = vec![page.root_element()];

    while let Some(element) = waiting.pop() {
        if name(element) == "table" {
            tables.push(element);
        } else {
            waiting.extend(element.children().rev().filter_map(ElementRef::wrap));
        }
    }
    tables
}

fn children<'a>(parent: ElementRef<'a>, names: &[&str]) -> impl Iterator<Item = ElementRef<'a>> {
    parent
        .child_elements()
        .filter(move |&child| names.contains(&name(child)))
}

fn read_table(table: ElementRef) -> Result<Draft> {
    let keeps_spaces = keeps_spaces(table);
    let caption = match children(table, &["caption"]).next() {
        Some(caption) => shown_text(caption, keeps_spaces),
        None => String::new(),
    };

    let mut draft = Draft::new(&caption);
    let mut shapes: BTreeMap<&str, Vec<Range>> = BTreeMap::new();
    let mut placer = Placer::default();
    for section in sections(table) {
        placer.start_section(children(section, &["tr"]).count());

        for row in children(section, &["tr"]) {
            interrupt::check()?;
            placer.start_row();

            for cell in children(row, &["td", "th"]) {
                let area = placer.place(span(cell, "rowspan"), span(cell, "colspan"));
                draft.put_text(area.first, &shown_text(cell, keeps_spaces))?;
                draft.merge(area, Cell::new(EDGE, EDGE))?;

                if let Some(group) = cell.attr(GROUP_ATTRIBUTE) {
                    shapes.entry(group).or_default().push(area);
                }
            }
        }
    }

    for rectangles in shapes.into_values() {
        draft.add_shape(rectangles)?;
    }
    Ok(draft)
}

/// The row groups from top to bottom: the first head and foot go there wherever they are written.
fn sections(table: ElementRef<'_>) -> Vec<ElementRef<'_>> {
    let head = children(table, &["thead"]).next();
    let foot = children(table, &["tfoot"]).next();
    let others = children(table, &["thead", "tbody", "tfoot"])
        .filter(|&section| Some(section) != head && Some(section) != foot);

    head.into_iter().chain(others).chain(foot).collect()
}

/// Browsers read the leading digits and ignore the rest.
fn span(cell: ElementRef, attribute: &str) -> u32 {
    let written = cell.attr(attribute).unwrap_or_default();
    let unsigned = written.trim_start().trim_start_matches('+');
    let digit_count = unsigned.bytes().take_while(u8::is_ascii_digit).count();

    whole_number(&unsigned[..digit_count]).unwrap_or(1)
}

/// Finds each cell's place among those that reach down from above.
#[derive(Default)]
struct Placer {
    next: Cell,
    /// No cell spans past the end of its row group.
    last_row_of_section: u32,
    /// By column, the last row that is taken.
    taken_until: Vec<u32>,
}

impl Placer {
    fn start_section(&mut self, row_count: usize) {
        self.last_row_of_section = self.next.row + row_count as u32;
    }

    fn start_row(&mut self) {
        self.next = Cell::new(self.next.row + 1, 1);
    }

    fn place(&mut self, rowspan: u32, colspan: u32) -> Range {
        let mut first = self.next;
        while self.is_taken(first) {
            first.column += 1;
        }

        let bottom = match rowspan {
            0 => self.last_row_of_section,
            _ => self
                .last_row_of_section
                .min(first.row + rowspan.min(MOST_ROWSPAN) - 1),
        };
        let right = first.column + colspan.clamp(1, MOST_COLSPAN) - 1;
        let area = Range::spanning(first, Cell::new(bottom, right));

        if self.taken_until.len() <= right as usize {
            self.taken_until.resize(right as usize + 1, 0);
        }
        for column in area.columns() {
            let until = &mut self.taken_until[column as usize];
            *until = bottom.max(*until);
        }

        self.next.column = right + 1;
        area
    }

    fn is_taken(&self, cell: Cell) -> bool {
        let until = self.taken_until.get(cell.column as usize);
        until.is_some_and(|&until| until >= cell.row)
    }
}
