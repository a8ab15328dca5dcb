//! Exports every sheet as a table of one web page.

use std::io::Write;

use foldhash::HashMap;

use crate::base::{Cell, Range, Result, progress};
use crate::book::Book;
use crate::formats::table::web_page::{GROUP_ATTRIBUTE, MOST_COLSPAN, MOST_ROWSPAN};
use crate::sheet::Sheet;

const STYLE: &str = "table { border-collapse: collapse; margin-bottom: 2em } \
                     td { border: 1px solid #999; padding: 0.2em 0.5em }";

pub(super) fn write(book: &Book, out: &mut dyn Write) -> Result<()> {
    writeln!(
        out,
        "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">"
    )?;
    writeln!(out, "<title>{}</title>", escaped(&book.tabs()[0].name))?;
    writeln!(out, "<style>{STYLE}</style>\n</head>\n<body>")?;

    for tab in book.tabs() {
        // The style keeps runs of spaces, both for browsers and for reading the page back.
        writeln!(out, "<table style=\"white-space: pre-wrap\">")?;
        writeln!(out, "<caption>{}</caption>", escaped(&tab.name))?;
        write_rows(&tab.sheet, out)?;
        writeln!(out, "</table>")?;
    }

    writeln!(out, "</body>\n</html>")?;
    Ok(())
}

fn write_rows(sheet: &Sheet, out: &mut dyn Write) -> Result<()> {
    let Some(used) = sheet.used_range() else {
        return Ok(());
    };
    let spans = span_attributes(sheet);

    for row in used.rows() {
        progress::report(row as usize, used.height())?;

        write!(out, "<tr>")?;
        for cell in used.cells_in_row(row) {
            let attributes = match spans.get(&cell) {
                Some(attributes) => attributes,
                // Another cell's span covers it.
                None if sheet.is_merged(cell) => continue,
                None => "",
            };

            let text = sheet.text(cell).unwrap_or_default();
            write!(out, "<td{attributes}>{}</td>", escaped(&text))?;
        }
        writeln!(out, "</tr>")?;
    }
    Ok(())
}

/// Returns the attributes for the first cell of each rectangle of a merged group.
fn span_attributes(sheet: &Sheet) -> HashMap<Cell, String> {
    let mut spans = HashMap::default();

    for (number, group) in (1..).zip(sheet.merged_groups()) {
        let rectangles = group.rectangles().into_iter();
        let rectangles: Vec<Range> = rectangles.flat_map(within_span_limits).collect();

        for rectangle in &rectangles {
            let mut attributes = String::new();
            if rectangle.height() > 1 {
                attributes += &format!(" rowspan=\"{}\"", rectangle.height());
            }
            if rectangle.width() > 1 {
                attributes += &format!(" colspan=\"{}\"", rectangle.width());
            }
            if rectangles.len() > 1 {
                attributes += &format!(" {GROUP_ATTRIBUTE}=\"{number}\"");
            }
            spans.insert(rectangle.first, attributes);
        }
    }
    spans
}

/// Cuts a rectangle into several if browsers would not accept its span.
fn within_span_limits(whole: Range) -> Vec<Range> {
    let mut pieces = Vec::new();
    for row in whole.rows().step_by(MOST_ROWSPAN as usize) {
        for column in whole.columns().step_by(MOST_COLSPAN as usize) {
            let farthest = Cell::new(row + MOST_ROWSPAN - 1, column + MOST_COLSPAN - 1);
            pieces.push(Range {
                first: Cell::new(row, column),
                last: whole.last.nearest(farthest),
            });
        }
    }
    pieces
}

fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text)
        .replace('\n', "<br>")
        .replace('\r', "&#13;")
}
