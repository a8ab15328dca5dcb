//! Writes the XML of one cell.

use std::fmt::Write;

use super::job::SheetJob;
use crate::base::Cell;
use crate::formats::xlsx::parts::{DATA_TABLE, FormulaElement, strings};
use crate::formats::xml::{Element, Patch, Scanner, escape_text};
use crate::formula::ErrorCode;
use crate::numbers::number_format::{Epoch, general};
use crate::sheet::{Content, Formula, Markup, Role, State, Value};

pub(super) struct CellWriter<'a> {
    pub(super) job: &'a SheetJob<'a>,
    pub(super) prefix: &'a str,
}

/// A value in the form in which a cell's element holds it.
enum Stored<'a> {
    /// Holds the cell's type, and the content of its `v` element.
    Plain(&'static str, String),
    /// A text is written into its cell, so no shared text is ever added.
    InlineText(String),
    /// Holds a whole `is` element.
    RichText(&'a str),
}

impl CellWriter<'_> {
    /// Appends the `c` element of a changed cell, unless the cell needs no element. If `kept` is
    /// given, that formula element is written as it is.
    pub(super) fn write(
        &self,
        cell: Cell,
        style_index: u32,
        kept: Option<&FormulaElement>,
        xml: &mut String,
    ) {
        let Self { job, prefix } = *self;
        let sheet = &job.tab.sheet;
        let label = job
            .table_labels
            .get(&cell)
            .map(|text| Content::Label(text.as_str().into()));
        let content = label.as_ref().or(sheet.saved_content(cell));
        if content.is_none() && sheet.style(cell) == sheet.line_styles().at(cell) {
            return;
        }

        let formula = content.and_then(Content::as_formula);
        let markup = content.and_then(Content::markup);
        // A result that may be out of date is left for the spreadsheet program to calculate.
        let stored = content
            .filter(|_| formula.is_none_or(has_result_for_file))
            .map(|content| self.stored(content, cell));

        // Writing to a `String` cannot fail.
        _ = write!(xml, "<{prefix}c r=\"{cell}\"");
        if style_index > 0 {
            _ = write!(xml, " s=\"{style_index}\"");
        }
        if formula.is_some_and(|formula| formula.role.spills() && !formula.role.is_part()) {
            _ = write!(xml, " cm=\"{}\"", job.spill_metadata);
        }
        if let Some(Markup::Metadata(number)) = markup {
            _ = write!(xml, " vm=\"{number}\"");
        }
        match &stored {
            None | Some(Stored::Plain("", _)) => xml.push('>'),
            Some(Stored::Plain(kind, _)) => xml.extend([" t=\"", kind, "\">"]),
            Some(Stored::InlineText(_) | Stored::RichText(_)) => xml.push_str(" t=\"inlineStr\">"),
        }

        match (formula, kept) {
            (Some(_), Some(element)) => xml.push_str(element.outer),
            (Some(formula), None) => xml.push_str(&formula_element(formula, cell, prefix)),
            (None, _) => {}
        }
        if let Some(stored) = stored {
            self.write_value(&stored, xml);
        }
        xml.extend(["</", prefix, "c>"]);
    }

    fn write_value(&self, stored: &Stored, xml: &mut String) {
        let prefix = self.prefix;

        match stored {
            Stored::Plain(_, value) => xml.extend(["<", prefix, "v>", value, "</", prefix, "v>"]),
            Stored::InlineText(text) => {
                let has_outer_spaces = text.trim_ascii().len() < text.len();
                let space = if has_outer_spaces {
                    " xml:space=\"preserve\""
                } else {
                    ""
                };
                _ = write!(
                    xml,
                    "<{prefix}is><{prefix}t{space}>{text}</{prefix}t></{prefix}is>"
                );
            }
            Stored::RichText(element) => xml.push_str(element),
        }
    }

    fn stored<'a>(&self, content: &'a Content, cell: Cell) -> Stored<'a> {
        let sheet = &self.job.tab.sheet;
        if content.is_empty_text() {
            return Stored::InlineText(String::new());
        }
        let Some(value) = Value::new(content, sheet.style(sheet.first(cell))) else {
            return Stored::Plain("str", String::new());
        };

        if let Some(rich_text) = content
            .markup()
            .and_then(|markup| self.rich_text(value, markup))
        {
            return rich_text;
        }
        if let Some(number) = value.counted_number() {
            // The cells of an xls file may count from 1904, although the saved file does not.
            let number = match self.job.epoch {
                Epoch::From1900 => value.format.counted_from_1900(number),
                Epoch::From1904 => number,
            };
            return Stored::Plain("", general(number));
        }

        match value.content {
            Content::Boolean(truth) => Stored::Plain("b", u8::from(*truth).to_string()),
            Content::Error(code) => Stored::Plain("e", escaped(code)),
            _ if content.as_formula().is_some() => Stored::Plain("str", escaped(&value.text())),
            _ => Stored::InlineText(escaped(&value.text())),
        }
    }

    /// Returns a rich text as the source stores it. Someone may have edited a `.cells` file by
    /// hand, so the markup must still spell the value.
    fn rich_text<'a>(&self, value: Value, markup: &'a Markup) -> Option<Stored<'a>> {
        match markup {
            Markup::SharedText(index) => {
                let shared = self.job.shared_texts.get(*index as usize)?;
                (shared.text == value.text()).then(|| Stored::Plain("s", index.to_string()))
            }
            Markup::InlineText(xml) => {
                let element = Element::parse(xml).ok()?;
                let mut scanner = Scanner::new(element.outer);
                scanner.next_child().ok()?;

                let text = strings::read_item(&mut scanner).ok()?.text;
                let fits = element.name() == "is" && element.prefix() == self.prefix;
                (fits && text == value.text().as_str()).then_some(Stored::RichText(element.outer))
            }
            Markup::Metadata(_) | Markup::UnreadFormula(_) => None,
        }
    }
}

/// An error that a file cannot hold is left to be calculated too.
fn has_result_for_file(formula: &Formula) -> bool {
    let is_storable = match &formula.result {
        Some(Content::Error(code)) => ErrorCode::parse(code).is_none_or(ErrorCode::is_storable),
        _ => true,
    };
    formula.state == State::Fresh && is_storable
}

/// Escapes a text first for xlsx, and then for XML.
fn escaped(text: &str) -> String {
    escape_text(&strings::escape(text))
}

fn formula_element(formula: &Formula, cell: Cell, prefix: &str) -> String {
    let text = escaped(&formula.text);
    let block = formula.block(cell);

    match formula.role {
        Role::Single => format!("<{prefix}f>{text}</{prefix}f>"),
        Role::Array { .. } if let Some(inputs) = data_table_inputs(&text) => {
            format!("<{prefix}f t=\"dataTable\" ref=\"{block}\"{inputs}/>")
        }
        Role::Array { .. } => format!("<{prefix}f t=\"array\" ref=\"{block}\">{text}</{prefix}f>"),
        Role::Part { .. } => String::new(),
    }
}

/// Returns the attributes that name the input cells of a what-if table, or `None` for any other
/// formula.
fn data_table_inputs(text: &str) -> Option<String> {
    let (row_input, column_input) = text
        .strip_prefix(DATA_TABLE)?
        .strip_suffix(')')?
        .split_once(',')?;

    let (mut attributes, inputs) = match (row_input, column_input) {
        ("", only) => (String::new(), vec![only]),
        (only, "") => (" dtr=\"1\"".to_owned(), vec![only]),
        _ => (
            " dt2D=\"1\" dtr=\"1\"".to_owned(),
            vec![row_input, column_input],
        ),
    };
    for (number, input) in (1..).zip(inputs) {
        attributes += &match Cell::parse(input) {
            Some(cell) => format!(" r{number}=\"{cell}\""),
            None => format!(" r{number}=\"A1\" del{number}=\"1\""),
        };
    }
    Some(attributes)
}

/// Updates the formula of a cell that is otherwise unchanged. A shared, array or what-if formula is
/// always written out again, because its attributes name cells that may have moved.
pub(super) fn patch_formula(
    job: &SheetJob,
    cell: Cell,
    written: &FormulaElement,
    old: &Formula,
    patch: &mut Patch,
) {
    let content = job.tab.sheet.saved_content(cell);
    let new = match content.and_then(Content::as_formula) {
        Some(formula) => formula.clone(),
        // The formula lies under a merge, so only the file has it.
        None => old.with_text(job.move_list.formula(&old.text)),
    };

    let is_plain = written.tag.get("t").is_none();
    if is_plain && new.text == old.text {
        return;
    }

    let element = formula_element(&new, cell, written.tag.prefix());
    patch.replace(written.outer, element);
}
