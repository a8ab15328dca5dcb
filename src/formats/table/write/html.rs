//! Every sheet as a table of one web page.

use std::io::Write;

use foldhash::HashMap;

use crate::base::Result;
use crate::base::progress;
use crate::book::Book;
use crate::formats::table::{GROUP_ATTRIBUTE, MOST_SPAN};
use crate::sheet::{Cell, Range, Sheet};

const STYLE: &str = "table { border-collapse: collapse; margin-bottom: 2em } \
                     td { border: 1px solid #999; padding: 0.2em 0.5em }";

pub(super) fn write(book: &Book, out: &mut dyn Write) -> Result<()> {
    writeln!(
        out,
        "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">"
    )?;
    writeln!(
        out,
        "<title>{}</title>\n<style>{STYLE}</style>\n</head>\n<body>",
        escaped(&book.tabs()[0].name)
    )?;
    for named in book.tabs() {
        // The style keeps runs of spaces, both for browsers and for reading the page back.
        writeln!(
            out,
            "<table style=\"white-space: pre-wrap\">\n<caption>{}</caption>",
            escaped(&named.name)
        )?;
        write_rows(&named.sheet, out)?;
        writeln!(out, "</table>")?;
    }
    Ok(writeln!(out, "</body>\n</html>")?)
}

fn write_rows(sheet: &Sheet, out: &mut dyn Write) -> Result<()> {
    let Some(used) = sheet.used_range() else {
        return Ok(());
    };
    let spanning = spanning_cells(sheet);
    for row in used.rows() {
        progress::report(row as usize, used.height())?;
        write!(out, "<tr>")?;
        for cell in used.columns().map(|column| Cell::new(row, column)) {
            let attributes = if sheet.group_id(cell).is_some() {
                spanning.get(&cell).map(String::as_str)
            } else {
                Some("")
            };
            if let Some(attributes) = attributes {
                write!(
                    out,
                    "<td{attributes}>{}</td>",
                    escaped(sheet.text(cell).unwrap_or_default().as_str())
                )?;
            }
        }
        writeln!(out, "</tr>")?;
    }
    Ok(())
}

/// The attributes of the first cell of each rectangle of a merged group.
fn spanning_cells(sheet: &Sheet) -> HashMap<Cell, String> {
    let mut spanning = HashMap::default();
    for (number, group) in (1..).zip(sheet.merged_groups()) {
        let rectangles: Vec<Range> = group
            .rectangles()
            .into_iter()
            .flat_map(within_span_limits)
            .collect();
        let shared = if rectangles.len() > 1 {
            format!(" {GROUP_ATTRIBUTE}=\"{number}\"")
        } else {
            String::new()
        };
        for rectangle in rectangles {
            let span = |name, count| {
                if count > 1 {
                    format!(" {name}=\"{count}\"")
                } else {
                    String::new()
                }
            };
            spanning.insert(
                rectangle.first,
                span("rowspan", rectangle.height()) + &span("colspan", rectangle.width()) + &shared,
            );
        }
    }
    spanning
}

fn within_span_limits(whole: Range) -> impl Iterator<Item = Range> {
    let (rows, columns) = MOST_SPAN;
    whole.rows().step_by(rows as usize).flat_map(move |row| {
        whole
            .columns()
            .step_by(columns as usize)
            .map(move |column| {
                let last = Cell::new(
                    whole.last.row.min(row + rows - 1),
                    whole.last.column.min(column + columns - 1),
                );
                Range {
                    first: Cell::new(row, column),
                    last,
                }
            })
    })
}

fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text)
        .replace('\n', "<br>")
        .replace('\r', "&#13;")
}
