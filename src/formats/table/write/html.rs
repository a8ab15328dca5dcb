//! Exports sheets as the tables of one web page, with their looks and their links.

use std::io::Write;

use foldhash::HashMap;

use crate::base::{Cell, Range, Result, progress};
use crate::formats::table::web_page::{GROUP_ATTRIBUTE, MOST_COLSPAN, MOST_ROWSPAN};
use crate::sheet::{Alignment, CellStyle, Excerpt, Link, Look, Rgb, Sheet};

const STYLE: &str = "table { border-collapse: collapse; margin-bottom: 2em } \
                     td { border: 1px solid #999; padding: 0.2em 0.5em }";
const HEADER_STYLE: &str = "th { border: 1px solid #999; padding: 0.2em 0.5em }";
/// Other schemes, such as `javascript:` and `file:`, could do harm when the page is published.
const SAFE_SCHEMES: [&str; 3] = ["http://", "https://", "mailto:"];
/// Only a text that could hardly be seen at all gets another colour.
const LEAST_CONTRAST: f32 = 1.25;

pub(super) struct Table<'a> {
    pub(super) name: &'a str,
    pub(super) excerpt: Excerpt,
    /// The part of the excerpt to write, which starts at A1. It is `None` for an empty table.
    pub(super) range: Option<Range>,
    pub(super) header_rows: u32,
    /// Holds the targets of the `HYPERLINK` formulas, by their cells in the excerpt.
    pub(super) formula_links: HashMap<Cell, String>,
}

/// There must be at least one table.
pub(super) fn write(tables: &[Table], out: &mut dyn Write) -> Result<()> {
    writeln!(
        out,
        "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">"
    )?;
    writeln!(out, "<title>{}</title>", escaped(tables[0].name))?;
    writeln!(out, "<style>{STYLE}</style>")?;
    if tables.iter().any(|table| table.header_rows > 0) {
        writeln!(out, "<style>{HEADER_STYLE}</style>")?;
    }
    writeln!(out, "</head>\n<body>")?;

    for table in tables {
        // The style keeps runs of spaces, both for browsers and for reading the page back.
        writeln!(out, "<table style=\"white-space: pre-wrap\">")?;
        writeln!(out, "<caption>{}</caption>", escaped(table.name))?;
        if let Some(range) = table.range {
            write_rows(table, range, out)?;
        }
        writeln!(out, "</table>")?;
    }

    writeln!(out, "</body>\n</html>")?;
    Ok(())
}

fn write_rows(table: &Table, range: Range, out: &mut dyn Write) -> Result<()> {
    let sheet = &table.excerpt.sheet;
    let spans = span_attributes(sheet, table.header_rows);
    let has_looks = sheet
        .all_styles()
        .any(|style: &CellStyle| style.look() != Look::default() || style.is_formatted_by_user());
    let aligns_numbers = has_looks || table.header_rows > 0;

    if table.header_rows > 0 {
        writeln!(out, "<thead>")?;
    }
    for row in range.rows() {
        progress::report(row as usize, range.height())?;
        let tag = if row <= table.header_rows { "th" } else { "td" };

        write!(out, "<tr>")?;
        for cell in range.cells_in_row(row) {
            let span = match spans.get(&cell) {
                Some(attributes) => attributes,
                // Another cell's span covers this cell.
                None if sheet.is_merged(cell) => continue,
                None => "",
            };

            let look = look_of(sheet, cell, aligns_numbers);
            write!(
                out,
                "<{tag}{span}{}>{}</{tag}>",
                style_attribute(look),
                content(table, cell, look)
            )?;
        }
        writeln!(out, "</tr>")?;

        if row == table.header_rows {
            writeln!(out, "</thead>")?;
        }
    }
    Ok(())
}

fn look_of(sheet: &Sheet, cell: Cell, aligns_numbers: bool) -> Look {
    let mut look = sheet.shown_look(cell);

    // White text is often meant for the fill of a table's style, which the page does not have.
    let wanted = look.colour.unwrap_or(Rgb::BLACK);
    let readable = Rgb::readable_on(
        look.fill.unwrap_or(Rgb::WHITE),
        Some(wanted),
        LEAST_CONTRAST,
    );
    if readable != wanted {
        look.colour = Some(readable);
    }

    let is_number = || {
        sheet
            .value(cell)
            .is_some_and(|value| value.counted_number().is_some())
    };
    if aligns_numbers && look.alignment == Alignment::General && is_number() {
        look.alignment = Alignment::Right;
    }
    look
}

fn style_attribute(look: Look) -> String {
    let mut rules = Vec::new();

    if let Some(colour) = look.colour {
        rules.push(format!("color: #{colour}"));
    }
    if let Some(fill) = look.fill {
        rules.push(format!("background-color: #{fill}"));
    }
    if look.alignment != Alignment::General {
        rules.push(format!("text-align: {}", look.alignment.name()));
    }
    if look.indent > 0 {
        let side = if look.alignment == Alignment::Right {
            "right"
        } else {
            "left"
        };
        rules.push(format!("padding-{side}: {}.5em", look.indent));
    }
    if look.has_border {
        // Where two lines meet, a double line wins over the grid's grey one. At this width it looks
        // like a single line.
        rules.push("border: 1px double #000".to_owned());
    }

    if rules.is_empty() {
        return String::new();
    }
    format!(" style=\"{}\"", rules.join("; "))
}

/// Emphasis is written as elements, because converters such as pandoc ignore styles.
fn content(table: &Table, cell: Cell, look: Look) -> String {
    let Some(text) = table.excerpt.sheet.output_text(cell) else {
        return String::new();
    };
    let mut html = escaped(&text);

    let emphases = [
        ("s", look.is_struck),
        ("u", look.is_underlined),
        ("i", look.is_italic),
        ("b", look.is_bold),
    ];
    for (tag, _) in emphases.into_iter().filter(|&(_, is_on)| is_on) {
        html = format!("<{tag}>{html}</{tag}>");
    }

    let own_link = table.excerpt.sheet.link(cell).map(Link::destination);
    match own_link.or_else(|| table.formula_links.get(&cell).cloned()) {
        Some(target) if is_safe(&target) => {
            format!(
                "<a href=\"{}\">{html}</a>",
                quick_xml::escape::escape(target.as_str())
            )
        }
        _ => html,
    }
}

fn is_safe(target: &str) -> bool {
    let lower = target.to_ascii_lowercase();
    SAFE_SCHEMES.iter().any(|scheme| lower.starts_with(scheme))
}

/// Returns the attributes for the first cell of each rectangle of a merged group.
fn span_attributes(sheet: &Sheet, header_rows: u32) -> HashMap<Cell, String> {
    let mut spans = HashMap::default();

    for (number, group) in (1..).zip(sheet.merged_groups()) {
        let rectangles = group.rectangles().into_iter();
        let rectangles = rectangles.flat_map(|whole| split_below(header_rows, whole));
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

/// Cuts a rectangle below the last header row, because a span cannot leave the table's head.
fn split_below(row: u32, whole: Range) -> Vec<Range> {
    if row < whole.first.row || row >= whole.last.row {
        return vec![whole];
    }

    let upper = Range::spanning(whole.first, Cell::new(row, whole.last.column));
    let lower = Range::spanning(Cell::new(row + 1, whole.first.column), whole.last);
    vec![upper, lower]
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
