//! Reads one cell of an OpenDocument spreadsheet: the value that it stores, and the paragraphs that
//! it shows.

use super::attributes::count;
use super::styles::Styles;
use crate::base::{Cell, Result};
use crate::formats::draft::Draft;
use crate::formats::draft::rich_text::RichText;
use crate::formats::table::read::formula_inputs;
use crate::formats::xml::{Tag, Xml};
use crate::numbers::DAY_SECONDS;
use crate::numbers::NumberFormat;
use crate::sheet::{CellStyle, Content, Inputs, Text, check_length};

/// A text stops growing at this size. That is well past the longest allowed value, so the draft
/// then refuses it.
const MOST_TEXT_BYTES: usize = 1 << 18;
const MOST_SPACES: u32 = 1 << 15;

/// A cell whose paragraphs are still being read.
pub(super) struct OpenCell {
    cell: ClosedCell,
    /// Holds the paragraphs so far, with line breaks between them.
    shown: RichText,
    shown_bytes: usize,
    paragraph_count: usize,
    in_paragraph: bool,
    /// Says for each open span whether it is a superscript.
    spans: Vec<bool>,
}

pub(super) struct ClosedCell {
    pub(super) repeats: u32,
    pub(super) rows_spanned: u32,
    pub(super) columns_spanned: u32,
    /// This is `None` if the cell has no formula.
    pub(super) formula_inputs: Option<Inputs>,
    stored: Stored,
    style_name: String,
    shown: Text,
}

enum Stored {
    Text(Text),
    Number(f64),
    /// The date is in ISO form.
    Date(String),
    /// The duration counts days.
    Duration(f64),
    Boolean(bool),
}

impl OpenCell {
    pub(super) fn new(cell: Tag, default_style: &str) -> Self {
        let style_name = cell.get("style-name").unwrap_or(default_style.into());

        let cell = ClosedCell {
            repeats: count(cell, "number-columns-repeated"),
            rows_spanned: count(cell, "number-rows-spanned"),
            columns_spanned: count(cell, "number-columns-spanned"),
            formula_inputs: cell
                .get("formula")
                .map(|formula| formula_inputs::of_ods(&formula)),
            stored: typed_value(cell)
                .unwrap_or_else(|| Stored::Text(cell.text("string-value").into())),
            style_name: style_name.into_owned(),
            shown: Text::default(),
        };

        Self {
            cell,
            shown: RichText::default(),
            shown_bytes: 0,
            paragraph_count: 0,
            in_paragraph: false,
            spans: Vec::new(),
        }
    }

    /// Returns whether an element that opens now adds nothing to the cell's text.
    pub(super) fn is_foreign(&self, name: &str) -> bool {
        if self.in_paragraph {
            matches!(name, "annotation" | "ruby-text")
        } else {
            !matches!(name, "p" | "h")
        }
    }

    pub(super) fn visit(&mut self, xml: &Xml, styles: &Styles) {
        match xml {
            Xml::Open("p" | "h", _) if !self.in_paragraph => {
                self.in_paragraph = true;
                self.paragraph_count += 1;
                if self.paragraph_count > 1 {
                    self.add("\n");
                }
            }
            Xml::Close("p" | "h") => self.in_paragraph = false,
            Xml::Open("s", spaces) => {
                self.add(&" ".repeat(count(*spaces, "c").min(MOST_SPACES) as usize));
            }
            Xml::Open("span", span) => {
                let is_raised = styles.of_superscripts.contains(&span.text("style-name"));
                self.spans
                    .push(is_raised || self.spans.last() == Some(&true));
            }
            Xml::Close("span") => drop(self.spans.pop()),
            Xml::Open("tab", _) => self.add("\t"),
            Xml::Open("line-break", _) => self.add("\n"),
            Xml::Text(text) => self.add(text),
            _ => {}
        }
    }

    fn add(&mut self, text: &str) {
        if self.in_paragraph && self.shown_bytes < MOST_TEXT_BYTES {
            self.shown.push(text, self.spans.last() == Some(&true));
            self.shown_bytes += text.len();
        }
    }

    pub(super) fn finish(self) -> ClosedCell {
        ClosedCell {
            shown: self.shown.finish().into(),
            ..self.cell
        }
    }
}

impl ClosedCell {
    /// Returns whether the cell has no value, no formula and no span.
    pub(super) fn is_blank(&self) -> bool {
        let stores_nothing = matches!(&self.stored, Stored::Text(text) if text.is_empty());
        let is_single = self.rows_spanned == 1 && self.columns_spanned == 1;
        stores_nothing && self.shown.is_empty() && self.formula_inputs.is_none() && is_single
    }

    pub(super) fn put(&self, draft: &mut Draft, cell: Cell, styles: &Styles) -> Result<()> {
        let style = styles.of_cell_style(&self.style_name);

        match &self.stored {
            Stored::Text(stored) if self.shown.is_empty() => draft.put_text(cell, stored.clone()),
            Stored::Text(_) => draft.put_text(cell, self.shown.clone()),
            Stored::Boolean(truth) => draft.put(cell, Content::Boolean(*truth), None),
            Stored::Date(text) => draft.put_iso_date(cell, text, style),
            Stored::Number(number) => {
                let content = self
                    .number(*number, style)
                    .map_err(|error| error.within(cell))?;
                draft.put(cell, content, style.cloned())
            }
            Stored::Duration(days) => {
                let style = match style {
                    Some(style) if style.format().is_date_for(*days) => Some(style.clone()),
                    _ => CellStyle::with_format(NumberFormat::new("[hh]:mm:ss")),
                };
                draft.put(cell, Content::number(*days), style)
            }
        }
    }

    /// Makes the content of a number. The file's own text is preferred, because our format code is
    /// only a translation. A General number is the exception, because the file rounds its text to
    /// the column's width.
    fn number(&self, number: f64, style: Option<&CellStyle>) -> Result<Content> {
        let written = self.shown.trim();
        if written.is_empty() || style.is_none_or(|style| style.format().is_general()) {
            return Ok(Content::number(number));
        }

        check_length(written)?;
        Ok(Content::written_number(number, written))
    }
}

fn typed_value(cell: Tag) -> Option<Stored> {
    match cell.get("value-type")?.as_ref() {
        "float" | "percentage" | "currency" => cell.get("value")?.parse().ok().map(Stored::Number),
        "date" => Some(Stored::Date(cell.text("date-value"))),
        "time" => days_of_duration(&cell.text("time-value")).map(Stored::Duration),
        "boolean" => Some(Stored::Boolean(cell.text("boolean-value") == "true")),
        _ => None,
    }
}

/// Reads a duration such as `PT14H30M00S`.
fn days_of_duration(text: &str) -> Option<f64> {
    let parts = text
        .trim_start_matches('-')
        .strip_prefix('P')?
        .replace('T', "");

    let mut days = 0.0;
    for part in parts.split_inclusive(['D', 'H', 'M', 'S']) {
        let (number, unit) = part.split_at_checked(part.len() - 1)?;
        let in_a_day = match unit {
            "D" => 1.0,
            "H" => 24.0,
            "M" => 1440.0,
            "S" => DAY_SECONDS,
            _ => return None,
        };
        days += number.parse::<f64>().ok()? / in_a_day;
    }

    if text.starts_with('-') {
        Some(-days)
    } else {
        Some(days)
    }
}
