//! Writes the XML of one cell.

use super::job::SheetJob;
use crate::base::Cell;
use crate::formats::xlsx::parts::{DATA_TABLE, FormulaElement, strings};
use crate::formats::xml::{Element, Patch, Scanner, escape_text};
use crate::formula::ErrorCode;
use crate::numbers::number_format::general;
use crate::sheet::{Content, Formula, Markup, Role, State, Value};

/// Returns the `c` element of a changed cell, or the empty text if the cell needs no element. If
/// `kept` is given, that formula element is written as it is.
pub(super) fn write(
    job: &SheetJob,
    cell: Cell,
    kept: Option<&FormulaElement>,
    prefix: &str,
) -> String {
    let sheet = &job.tab.sheet;
    let header = job
        .headers
        .get(&cell)
        .map(|&name| Content::Label(name.into()));
    let content = header.as_ref().or(sheet.saved_content(cell));
    if content.is_none() && sheet.style(cell) == sheet.line_styles().at(cell) {
        return String::new();
    }

    let mut attributes = format!("r=\"{cell}\"");
    if let Some(index @ 1..) = job.style_indices.get(&cell) {
        attributes += &format!(" s=\"{index}\"");
    }

    let mut children = String::new();
    let formula = content.and_then(Content::as_formula);
    if let Some(formula) = formula {
        match kept {
            Some(element) => children += element.outer,
            None => children += &formula_element(formula, cell, prefix),
        }
        if formula.role.spills() && !formula.role.is_part() {
            attributes += &format!(" cm=\"{}\"", job.spill_metadata);
        }
    }

    let markup = content.and_then(Content::markup);
    if let Some(Markup::Metadata(number)) = markup {
        attributes += &format!(" vm=\"{number}\"");
    }

    // A result that may be out of date is left for the spreadsheet program to calculate.
    if let Some(content) = content
        && formula.is_none_or(has_result_for_file)
    {
        let value = Value::new(content, sheet.style(sheet.first(cell)));
        let (kind, element) = match rich_text_element(job, value, markup, prefix) {
            Some(rich_text) => rich_text,
            None => value_element(job, value, formula.is_some(), prefix),
        };
        attributes += kind;
        children += &element;
    }
    format!("<{prefix}c {attributes}>{children}</{prefix}c>")
}

/// Excel stores its two newest errors in parts that cellsh does not write, so those errors are
/// left to be calculated too.
fn has_result_for_file(formula: &Formula) -> bool {
    let is_newer_error =
        |code: &str| code == ErrorCode::Spill.text() || code == ErrorCode::Calc.text();

    formula.state == State::Fresh
        && !matches!(&formula.result, Some(Content::Error(code)) if is_newer_error(code))
}

/// Returns the type attribute and the element of a rich text, as the source stores that text.
/// Someone may have edited a `.cells` file by hand, so the markup must still spell the value.
fn rich_text_element(
    job: &SheetJob,
    value: Option<Value>,
    markup: Option<&Markup>,
    prefix: &str,
) -> Option<(&'static str, String)> {
    match markup? {
        Markup::SharedText(index) => {
            let shared = job.shared_texts.get(*index as usize)?;
            let element = format!("<{prefix}v>{index}</{prefix}v>");
            (shared.text == value?.text()).then_some((" t=\"s\"", element))
        }
        Markup::InlineText(xml) => {
            let element = Element::parse(xml).ok()?;
            let mut scanner = Scanner::new(element.outer);
            scanner.next_child().ok()?;

            let text = strings::read_item(&mut scanner).ok()?.text;
            let fits = element.name() == "is" && element.prefix() == prefix;
            (fits && text == value?.text().as_str())
                .then(|| (" t=\"inlineStr\"", element.outer.to_owned()))
        }
        Markup::Metadata(_) | Markup::UnreadFormula => None,
    }
}

/// Returns the type attribute and the element of a value. A text is written inline, so the shared
/// texts stay unchanged.
fn value_element(
    job: &SheetJob,
    value: Option<Value>,
    is_result: bool,
    prefix: &str,
) -> (&'static str, String) {
    let text = || escaped(&value.map(Value::text).unwrap_or_default());

    // A new workbook always counts days from 1900.
    let number = value.and_then(|value| match value.counted_number() {
        Some(number) if job.is_for_new_workbook => Some(value.format.counted_from_1900(number)),
        other => other,
    });

    let (kind, stored) = match value.map(|value| value.content) {
        _ if let Some(number) = number => ("", general(number)),
        Some(Content::Boolean(truth)) => (" t=\"b\"", u8::from(*truth).to_string()),
        Some(Content::Error(_)) => (" t=\"e\"", text()),
        _ if is_result => (" t=\"str\"", text()),
        _ => {
            let run = format!("<{prefix}t xml:space=\"preserve\">{}</{prefix}t>", text());
            return (
                " t=\"inlineStr\"",
                format!("<{prefix}is>{run}</{prefix}is>"),
            );
        }
    };
    (kind, format!("<{prefix}v>{stored}</{prefix}v>"))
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
