//! Reads the tables of a Markdown text. A cell keeps its text, without emphasis marks or links.

use std::mem;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::base::{Error, Result, interrupt, lines};
use crate::sheet::{Text, check_length};

pub(crate) struct Table {
    /// The nearest heading above the table. It is empty if there is none.
    pub(crate) heading: String,
    pub(crate) rows: Vec<Vec<Text>>,
}

/// Errors name `file` as the text's origin.
pub(crate) fn tables(file: &str, markdown: &str) -> Result<Vec<Table>> {
    let blame =
        |error: Error, offset: usize| error.on_line(file, lines::number_at(markdown, offset));

    let mut tables = Vec::new();
    let mut heading = String::new();
    let mut rows = Vec::new();
    let mut row = Vec::new();
    let mut text = String::new();
    let mut end_of_cell = 0;

    let parser = Parser::new_ext(
        markdown,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
    );
    for (event, span) in parser.into_offset_iter() {
        interrupt::check()?;

        match event {
            Event::Start(Tag::Heading { .. } | Tag::TableCell) => text.clear(),
            Event::Start(Tag::Paragraph) => {
                if let Some(index) = find_line_of_dashes(&markdown[span.clone()]) {
                    let first_line = lines::number_at(markdown, span.start);
                    return Err(mistyped_table().on_line(file, first_line + index));
                }
            }
            Event::Text(part) | Event::Code(part) => text += &part,
            Event::InlineHtml(tag) => text += text_of_tag(&tag),
            Event::End(TagEnd::Heading(_)) => heading = mem::take(&mut text),
            Event::End(TagEnd::TableCell) => {
                check_length(&text).map_err(|error| blame(error, span.start))?;
                row.push(Text::new(&text));
                end_of_cell = span.end;
            }
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                let rest = markdown.get(end_of_cell..span.end).unwrap_or_default();
                check_nothing_is_dropped(rest).map_err(|error| blame(error, span.start))?;
                rows.push(mem::take(&mut row));
            }
            Event::End(TagEnd::Table) => tables.push(Table {
                heading: heading.clone(),
                rows: mem::take(&mut rows),
            }),
            _ => {}
        }
    }
    Ok(tables)
}

/// Markdown reads a mistyped table as a paragraph, so the table would be left out silently. Such a
/// paragraph has a line like `|---|---|` under a line with bars. Returns that line's index.
fn find_line_of_dashes(paragraph: &str) -> Option<usize> {
    let mut follows_header = false;

    for (index, line) in lines::split(paragraph).enumerate() {
        let has_bar = line.contains('|');
        let has_only_marks = line.trim().chars().all(|mark| "|-: ".contains(mark));
        if follows_header && has_bar && has_only_marks && line.contains('-') {
            return Some(index);
        }

        follows_header = has_bar;
    }
    None
}

fn mistyped_table() -> Error {
    Error::new("this line of dashes does not form a table with the header above it").with_hint(
        "give both lines the same number of cells, and leave a blank line before the header",
    )
}

/// A tag that only styles the text is dropped. Any other text in angle brackets is kept, because
/// people write things such as `List<String>`.
fn text_of_tag(tag: &str) -> &str {
    let name = tag.trim_matches(['<', '>', '/', ' ']).to_ascii_lowercase();

    match name.as_str() {
        "br" => "\n",
        "b" | "i" | "u" | "s" | "em" | "strong" | "del" | "code" => "",
        _ => tag,
    }
}

/// Markdown silently drops the cells of a row that go beyond the header's cells.
fn check_nothing_is_dropped(rest_of_row: &str) -> Result<()> {
    if rest_of_row
        .chars()
        .all(|character| character == '|' || character.is_whitespace())
    {
        return Ok(());
    }

    let error = Error::new("this row has more cells than the table's header");
    Err(error.with_hint("write a bar inside a cell as \\|"))
}
