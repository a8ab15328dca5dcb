//! Reads the lines that describe the cells, the rows and the columns of one sheet.

use std::sync::Arc;

use foldhash::HashMap;

use super::version::{FIRST_VERSION, FOURTH_VERSION};
use super::{Tokens, annotations, conventions, formulas, markup, styles};
use crate::base::phrase::excerpt;
use crate::base::{Cell, Range, Result, bail};
use crate::numbers::NumberFormat;
use crate::sheet::{CellStyle, Content, Field, Sheet, check_length};

pub(super) struct SheetReader {
    version: u32,
    /// Holds the styles by their format codes, so that each code is parsed and stored only once.
    styles: HashMap<String, Option<CellStyle>>,
}

impl SheetReader {
    pub(super) fn new(version: u32) -> Self {
        Self {
            version,
            styles: HashMap::default(),
        }
    }

    /// Reads the rest of a line that starts with `word`.
    pub(super) fn read_line(
        &mut self,
        word: &str,
        tokens: &mut Tokens,
        sheet: &mut Sheet,
    ) -> Result<()> {
        match word {
            "hidden" => hide(tokens, sheet)?,
            "frozen" => sheet.frozen = frozen_corner(tokens)?,
            "conventions" => sheet.conventions = conventions::read(tokens)?,
            "style" => styles::read(tokens, sheet)?,
            "width" => styles::read_width(tokens, sheet)?,
            "markup" => markup::read(tokens, sheet)?,
            "comment" => annotations::read_comment(tokens, sheet)?,
            "link" => annotations::read_link(tokens, sheet)?,
            "rule" => annotations::read_rule(tokens, sheet)?,
            "formula" => formulas::read(tokens, sheet)?,
            _ => self.group(word, tokens, sheet)?,
        }
        Ok(())
    }

    fn group(&mut self, first_range: &str, tokens: &mut Tokens, sheet: &mut Sheet) -> Result<()> {
        let anchor = add_rectangle(first_range, sheet)?.first;
        while let Some(written) = tokens.word() {
            let rectangle = add_rectangle(written, sheet)?;
            sheet.builder().merge(anchor, rectangle.first);
        }
        if tokens.is_done() {
            return Ok(());
        }

        let text = tokens.text("a value")?;
        check_length(&text)?;
        let Some(type_name) = tokens.word() else {
            sheet.builder().set(anchor, &text);
            return Ok(());
        };

        let mut content = typed_content(&text, type_name, tokens)?;
        if self.version >= FOURTH_VERSION
            && let Content::Number { number, .. } = content
            && sheet.format(anchor).show(number) == text
        {
            // The text only came from the format, so the text must change when the format does.
            content = Content::number(number);
        }

        let mut style = None;
        if self.version == FIRST_VERSION {
            style = self.style(tokens.text("a number format")?);
        }
        if !text.is_empty() || (content.is_empty_text() && self.version >= FOURTH_VERSION) {
            sheet.builder().put(anchor, content, style);
        }
        Ok(())
    }

    fn style(&mut self, code: String) -> Option<CellStyle> {
        self.styles
            .entry(code)
            .or_insert_with_key(|code| CellStyle::with_format(NumberFormat::new(code)))
            .clone()
    }
}

fn hide(tokens: &mut Tokens, sheet: &mut Sheet) -> Result<()> {
    let Some(axis) = tokens.axis() else {
        bail!("expected row or column");
    };

    sheet.builder().hide(axis, tokens.lines()?);
    Ok(())
}

fn frozen_corner(tokens: &mut Tokens) -> Result<Cell> {
    match tokens.word().and_then(Cell::parse) {
        Some(cell) if cell.row > 0 => Ok(cell.nearest(Cell::LAST)),
        _ => bail!("expected a cell"),
    }
}

/// Merges a range of cells that are not yet in use.
fn add_rectangle(written: &str, sheet: &mut Sheet) -> Result<Range> {
    let Some(range) = Range::parse(written) else {
        bail!("{} is not a cell or a range", excerpt(written));
    };
    if !sheet.size().contains_range(range) {
        return Err(sheet.size().outside(written));
    }
    if let Some(cell) = range.cells().find(|&cell| sheet.is_used(cell)) {
        bail!("{cell} is in two groups");
    }

    if range.first != range.last {
        sheet.builder().merge_range(range)?;
    }
    Ok(range)
}

/// Reads a value with its type. A number keeps the text that was saved with it.
fn typed_content(text: &str, type_name: &str, tokens: &mut Tokens) -> Result<Content> {
    match type_name {
        "text" => return Ok(Content::Label(text.into())),
        "ambiguous" => return Ok(Content::Ambiguous(text.into())),
        "error" => return Ok(Content::Error(text.into())),
        "number" | "date" | "boolean" | "field" => {}
        _ => bail!("{} is not a type", excerpt(type_name)),
    }

    let number: f64 = tokens.number("the stored number")?;
    if !number.is_finite() {
        bail!("the stored number is not finite");
    }

    Ok(match (type_name, text) {
        ("boolean", "TRUE") => Content::Boolean(true),
        ("boolean", "FALSE") => Content::Boolean(false),
        ("field", _) => Content::Field(Arc::new(Field {
            text: text.into(),
            number,
            code: tokens.text("a number format")?.into(),
        })),
        _ => Content::written_number(number, text),
    })
}
