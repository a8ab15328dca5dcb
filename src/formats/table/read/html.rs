//! The outermost tables of a web page, with their cells placed as a browser places them.

use std::collections::BTreeMap;

use encoding_rs::Encoding;
use scraper::{ElementRef, Html, Node};

use super::draft::EDGE;
use super::{Draft, Drafts};
use crate::base::Result;
use crate::base::interrupt;
use crate::formats::table::{GROUP_ATTRIBUTE, MOST_COLSPAN, MOST_ROWSPAN};
use crate::formats::{Input, Notes, text};
use crate::sheet::{Cell, Range, whole_number};

pub(super) fn read(input: &Input, bytes: Vec<u8>, notes: &mut Notes) -> Result<Drafts> {
    let encoding = input.encoding.or_else(|| declared_encoding(&bytes));
    let page = Html::parse_document(&text::decode(bytes, &input.with_encoding(encoding), notes)?);
    let (mut sheets, mut waiting) = (Vec::new(), vec![page.root_element()]);
    while let Some(element) = waiting.pop() {
        if name(element) == "table" {
            sheets.push(table(element).map_err(|error| {
                input.blame(error.within(format_args!("table {}", sheets.len() + 1)))
            })?);
        } else {
            waiting.extend(element.children().rev().filter_map(ElementRef::wrap));
        }
    }
    Ok(Drafts {
        sheets,
        has_formulas: false,
    })
}

/// Pages are often converted to UTF-8 with their old declaration left in, so valid UTF-8 goes first.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    str::from_utf8(bytes).err()?;
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(2048)]).to_lowercase();
    let label = start
        .split_once("charset=")?
        .1
        .trim_start_matches(['"', '\''])
        .split(['"', '\'', ';', ' ', '/', '>'])
        .next()?;
    text::encoding_named(label)
        .ok()
        .filter(|encoding| encoding.output_encoding() != encoding_rs::UTF_8)
}

fn name(element: ElementRef<'_>) -> &str {
    element.value().name()
}

fn children<'a>(parent: ElementRef<'a>, names: &[&str]) -> impl Iterator<Item = ElementRef<'a>> {
    parent
        .child_elements()
        .filter(move |&child| names.contains(&name(child)))
}

fn table(table: ElementRef) -> Result<Draft> {
    let verbatim = keeps_spaces(table);
    let mut draft = Draft::new(
        children(table, &["caption"])
            .next()
            .map(|caption| shown_text(caption, verbatim))
            .unwrap_or_default(),
    );
    let mut sections: Vec<_> = children(table, &["thead", "tbody", "tfoot"]).collect();
    let (head, foot) = (
        children(table, &["thead"]).next(),
        children(table, &["tfoot"]).next(),
    );
    sections.sort_by_key(|&section| (Some(section) != head, Some(section) == foot));

    let (mut row, mut shapes) = (0, BTreeMap::<&str, Vec<Range>>::new());
    for section in sections {
        let last_row = row + children(section, &["tr"]).count() as u32;
        // For each column, the last row that a cell from above covers.
        let mut covered_until: Vec<u32> = Vec::new();
        for cells in children(section, &["tr"]) {
            interrupt::check()?;
            row += 1;
            let mut column = 1;
            for cell in children(cells, &["td", "th"]) {
                column += covered_until
                    .iter()
                    .skip(column as usize)
                    .take_while(|&&until| until >= row)
                    .count() as u32;
                let bottom = match span(cell, "rowspan") {
                    0 => last_row,
                    rows => last_row.min(row + rows.min(MOST_ROWSPAN) - 1),
                };
                let right = column + span(cell, "colspan").clamp(1, MOST_COLSPAN) - 1;
                let area = Range {
                    first: Cell::new(row, column),
                    last: Cell::new(bottom, right),
                };
                draft.put(area.first, &shown_text(cell, verbatim), None)?;
                draft.merge(area, Cell::new(EDGE, EDGE))?;
                if let Some(group) = cell.attr(GROUP_ATTRIBUTE) {
                    shapes.entry(group).or_default().push(area);
                }
                covered_until.resize(covered_until.len().max(right as usize + 1), 0);
                covered_until[column as usize..=right as usize]
                    .iter_mut()
                    .for_each(|until| *until = bottom.max(*until));
                column = right + 1;
            }
        }
    }
    shapes
        .into_values()
        .try_for_each(|rectangles| draft.shape(rectangles))?;
    Ok(draft)
}

/// Browsers read the leading digits and ignore the rest.
fn span(cell: ElementRef, attribute: &str) -> u32 {
    let written = cell
        .attr(attribute)
        .unwrap_or_default()
        .trim_start()
        .trim_start_matches('+');
    written
        .split(|character: char| !character.is_ascii_digit())
        .next()
        .and_then(whole_number)
        .unwrap_or(1)
}

fn has_style(element: ElementRef, declaration: &str) -> bool {
    element
        .attr("style")
        .is_some_and(|style| style.replace(' ', "").to_lowercase().contains(declaration))
}

fn keeps_spaces(element: ElementRef) -> bool {
    name(element) == "pre" || has_style(element, "white-space:pre-wrap")
}

/// The text that a browser shows in an element.
fn shown_text(element: ElementRef, verbatim: bool) -> String {
    let verbatim = verbatim || keeps_spaces(element);
    let mut shown = ShownText::default();
    // A stack, since a page may nest deeper than calls can. `None` marks the end of a block.
    let mut waiting: Vec<_> = element
        .children()
        .rev()
        .map(|child| Some((child, verbatim)))
        .collect();
    while let Some(next) = waiting.pop() {
        let Some((node, verbatim)) = next else {
            shown.gap = Some('\n');
            continue;
        };
        if let Node::Text(text) = node.value() {
            shown.add(text, verbatim);
        }
        let Some(inner) = ElementRef::wrap(node) else {
            continue;
        };
        match name(inner) {
            _ if inner.attr("hidden").is_some() || has_style(inner, "display:none") => continue,
            "script" | "style" | "template" => continue,
            "br" => shown.break_line(),
            "td" | "th" => shown.gap = shown.gap.or(Some(' ')),
            "p" | "div" | "li" | "tr" | "pre" | "dt" | "dd" | "h1" | "h2" | "h3" | "h4" | "h5"
            | "h6" => {
                shown.gap = Some('\n');
                waiting.push(None);
            }
            _ => {}
        }
        waiting.extend(
            node.children()
                .rev()
                .map(|child| Some((child, verbatim || keeps_spaces(inner)))),
        );
    }
    if verbatim {
        shown.text
    } else {
        shown.text.trim().to_owned()
    }
}

#[derive(Default)]
struct ShownText {
    text: String,
    /// A space or a break that shows only if more text follows on a line that has some.
    gap: Option<char>,
}

impl ShownText {
    fn add(&mut self, text: &str, verbatim: bool) {
        for character in text.chars() {
            if character.is_ascii_whitespace() && !verbatim {
                self.gap = self.gap.or(Some(' '));
            } else {
                let gap = self
                    .gap
                    .take()
                    .filter(|_| !self.text.is_empty() && !self.text.ends_with('\n'));
                self.text.extend(gap.into_iter().chain([character]));
            }
        }
    }

    fn break_line(&mut self) {
        self.gap = None;
        self.text.push('\n');
    }
}
