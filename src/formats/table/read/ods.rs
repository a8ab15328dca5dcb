//! OpenDocument spreadsheets, read here because calamine leaves out their merges.
//! Rows and cells carry repeat counts, which cost nothing while they are empty.

use super::excel::LAST_CELL;
use super::ods_styles::DataStyles;
use super::package::{Element, Package, Xml};
use super::{Draft, Drafts, encrypted};
use crate::base::Result;
use crate::base::interrupt;
use crate::formats::table::numbers::{self, Formatter};
use crate::sheet::{Cell, Range, Typed};

pub(super) fn read(mut package: Package) -> Result<Drafts> {
    package.walk("META-INF/manifest.xml", |xml| {
        if matches!(xml, Xml::Open("encryption-data", _)) {
            Err(encrypted())
        } else {
            Ok(())
        }
    })?;
    let mut reader = Reader::default();
    package.walk("styles.xml", |xml| {
        reader.styles.visit(&xml);
        Ok(())
    })?;
    package.walk("content.xml", |xml| reader.visit(xml))?;
    Ok(reader.drafts)
}

#[derive(Default)]
struct Reader {
    styles: DataStyles,
    drafts: Drafts,
    table: Option<Table>,
    cell: Option<OpenCell>,
    /// How deep the walk is inside something that is no part of the table, such as a comment.
    skipped_depth: usize,
}

struct Table {
    draft: Draft,
    /// The last column of each stretch, and the style of its cells that name none.
    column_styles: Vec<(u32, String)>,
    next: Cell,
    row_repeats: u32,
}

struct OpenCell {
    repeats: u32,
    /// The rows and columns that it spans.
    span: (u32, u32),
    stored: Stored,
    style: String,
    paragraphs: Vec<String>,
    in_paragraph: bool,
}

enum Stored {
    Text(String),
    Number(f64),
    Date(String),
    Duration(f64),
    Boolean(bool),
}

impl Reader {
    fn visit(&mut self, xml: Xml) -> Result<()> {
        if self.skipped_depth > 0 {
            self.skipped_depth = self.skipped_depth + usize::from(matches!(xml, Xml::Open(..)))
                - usize::from(matches!(xml, Xml::Close(_)));
            return Ok(());
        }
        match (xml, &mut self.table, &mut self.cell) {
            (Xml::Open("dde-links" | "shapes" | "tracked-changes", _), ..) => {
                self.skipped_depth = 1
            }
            (Xml::Open("table", table), None, _) => {
                self.table = Some(Table {
                    draft: Draft::new(table.text("name")),
                    column_styles: Vec::new(),
                    next: Cell::A1,
                    row_repeats: 1,
                });
            }
            (xml, None, _) => self.styles.visit(&xml),
            (Xml::Close("table"), _, None) => self
                .drafts
                .sheets
                .extend(self.table.take().map(|table| table.draft)),
            (Xml::Open("table-column", column), Some(table), None) => {
                let last = table
                    .column_styles
                    .last()
                    .map_or(0, |(last, _)| *last)
                    .saturating_add(count(&column, "number-columns-repeated"));
                table
                    .column_styles
                    .push((last, column.text("default-cell-style-name")));
            }
            (Xml::Open("table-row", row), Some(table), None) => {
                table.row_repeats = count(&row, "number-rows-repeated")
            }
            (Xml::Close("table-row"), Some(table), None) => {
                table.next = Cell::new(table.next.row.saturating_add(table.row_repeats), 1)
            }
            (Xml::Open("table-cell" | "covered-table-cell", cell), Some(table), None) => {
                self.drafts.has_formulas |= cell.get("formula").is_some();
                self.cell = Some(OpenCell::new(&cell, table));
            }
            (Xml::Close("table-cell" | "covered-table-cell"), Some(table), Some(cell)) => {
                table
                    .add(cell, &self.styles)
                    .map_err(|error| error.within(&table.draft.name))?;
                self.cell = None;
            }
            (Xml::Open("p" | "h", _), _, Some(cell)) if !cell.in_paragraph => {
                cell.in_paragraph = true;
                cell.paragraphs.push(String::new());
            }
            (Xml::Close("p" | "h"), _, Some(cell)) => cell.in_paragraph = false,
            (Xml::Open(name, _), _, Some(cell)) if !cell.in_paragraph || name == "annotation" => {
                self.skipped_depth = 1
            }
            (Xml::Open("s", spaces), _, Some(cell)) => {
                cell.add(&" ".repeat(count(&spaces, "c").min(1 << 15) as usize))
            }
            (Xml::Open("tab", _), _, Some(cell)) => cell.add("\t"),
            (Xml::Open("line-break", _), _, Some(cell)) => cell.add("\n"),
            (Xml::Text(text), _, Some(cell)) => cell.add(text),
            _ => {}
        }
        Ok(())
    }
}

fn count(element: &Element, attribute: &str) -> u32 {
    element.number(attribute).unwrap_or(1).max(1)
}

impl Table {
    fn add(&mut self, cell: &OpenCell, styles: &DataStyles) -> Result<()> {
        let extended = |from: Cell, (rows, columns): (u32, u32)| {
            Cell::new(
                from.row.saturating_add(rows - 1),
                from.column.saturating_add(columns - 1),
            )
        };
        let copies = Range {
            first: self.next,
            last: extended(self.next, (self.row_repeats, cell.repeats)),
        };
        self.next.column = copies.last.column.saturating_add(1);
        let (text, typed) = cell.value(styles);
        if text.is_empty() && cell.span == (1, 1) {
            return Ok(());
        }
        self.draft.reach(copies.last)?;
        copies.cells().try_for_each(|first| {
            interrupt::check()?;
            self.draft.put(first, &text, typed.clone())?;
            self.draft.merge(
                Range {
                    first,
                    last: extended(first, cell.span),
                },
                LAST_CELL,
            )
        })
    }
}

impl OpenCell {
    fn new(cell: &Element, table: &Table) -> Self {
        let number = || cell.get("value")?.parse().ok().map(Stored::Number);
        let stored = match &*cell.text("value-type") {
            "float" | "percentage" | "currency" => number(),
            "date" => Some(Stored::Date(cell.text("date-value"))),
            "time" => days_of_duration(&cell.text("time-value")).map(Stored::Duration),
            "boolean" => Some(Stored::Boolean(cell.text("boolean-value") == "true")),
            _ => None,
        };
        let column_style = || {
            table.column_styles.get(
                table
                    .column_styles
                    .partition_point(|(last, _)| *last < table.next.column),
            )
        };
        Self {
            repeats: count(cell, "number-columns-repeated"),
            span: (
                count(cell, "number-rows-spanned"),
                count(cell, "number-columns-spanned"),
            ),
            stored: stored.unwrap_or_else(|| Stored::Text(cell.text("string-value"))),
            style: cell
                .get("style-name")
                .map(Into::into)
                .or_else(|| column_style().map(|(_, style)| style.clone()))
                .unwrap_or_default(),
            paragraphs: Vec::new(),
            in_paragraph: false,
        }
    }

    /// Stops growing well past the longest value, which the draft then refuses.
    fn add(&mut self, text: &str) {
        if let Some(paragraph) = self
            .paragraphs
            .last_mut()
            .filter(|paragraph| self.in_paragraph && paragraph.len() < 1 << 18)
        {
            paragraph.push_str(text);
        }
    }

    fn value(&self, styles: &DataStyles) -> (String, Option<Typed>) {
        let (written, styled) = (self.paragraphs.join("\n"), styles.formatter(&self.style));
        let shown =
            |formatter: &Formatter, number| (formatter.show(number), formatter.typed(number));
        match self.stored {
            Stored::Text(ref text) => (
                if written.is_empty() {
                    text.clone()
                } else {
                    written
                },
                None,
            ),
            Stored::Boolean(truth) => shown(&Formatter::boolean(), truth.into()),
            Stored::Number(number) if styled.is_general() || written.trim().is_empty() => {
                shown(styled, number)
            }
            Stored::Number(number) => (written.trim().to_owned(), styled.typed(number)),
            Stored::Duration(days) if styled.is_date() => shown(styled, days),
            Stored::Duration(days) => shown(&Formatter::new("[hh]:mm:ss"), days),
            Stored::Date(ref date) => match numbers::serial_of_iso(date) {
                Some(number) if styled.is_date() => shown(styled, number),
                Some(number) => shown(&Formatter::iso(number), number),
                None => (date.replace('T', " "), None),
            },
        }
    }
}

/// Reads `PT14H30M00S`.
fn days_of_duration(text: &str) -> Option<f64> {
    let mut days = 0.0;
    for part in text
        .trim_start_matches('-')
        .strip_prefix('P')?
        .replace('T', "")
        .split_inclusive(['D', 'H', 'M', 'S'])
    {
        let (number, unit) = part.split_at_checked(part.len() - 1)?;
        let in_a_day = [("D", 1.0), ("H", 24.0), ("M", 1440.0), ("S", 86_400.0)]
            .into_iter()
            .find(|&(name, _)| name == unit)?
            .1;
        days += number.parse::<f64>().ok()? / in_a_day;
    }
    Some(if text.starts_with('-') { -days } else { days })
}
