//! The `markup` lines, which came with version 3. Each line says what the source workbook stores
//! with a cell's value.

use std::io::Write;

use super::{Tokens, quoted};
use crate::base::{Cell, Result, bail, interrupt};
use crate::sheet::{Content, Inputs, Markup, Sheet};

pub(super) fn write<'a>(
    markups: impl Iterator<Item = (Cell, &'a Markup)>,
    out: &mut dyn Write,
) -> Result<()> {
    for (cell, markup) in markups {
        interrupt::check()?;

        match markup {
            Markup::SharedText(index) => writeln!(out, "markup {cell} shared {index}")?,
            Markup::InlineText(xml) => writeln!(out, "markup {cell} inline {}", quoted(xml))?,
            Markup::Metadata(number) => writeln!(out, "markup {cell} metadata {number}")?,
            Markup::UnreadFormula(Inputs::Numbers) => writeln!(out, "markup {cell} result")?,
            Markup::UnreadFormula(Inputs::AnyValues) => {
                writeln!(out, "markup {cell} result-of-texts")?
            }
        }
    }
    Ok(())
}

pub(super) fn read(tokens: &mut Tokens, sheet: &mut Sheet) -> Result<()> {
    let written = tokens.word().and_then(Cell::parse);
    let Some(cell) = written.filter(|&cell| sheet.size().contains(cell)) else {
        bail!("expected a cell of the sheet");
    };
    let value = match sheet.content(cell).and_then(Content::resolved) {
        Some(value) => value.clone(),
        None if sheet.has_empty_text(cell) => Content::empty_text(),
        None => bail!("{cell} has no value"),
    };

    let markup = match tokens.word() {
        Some("shared") => Markup::SharedText(tokens.number("an index")?),
        Some("inline") => Markup::InlineText(tokens.text("XML")?.into()),
        Some("metadata") => Markup::Metadata(tokens.number("a number")?),
        Some("result") => Markup::UnreadFormula(Inputs::Numbers),
        Some("result-of-texts") => Markup::UnreadFormula(Inputs::AnyValues),
        _ => bail!("expected shared, inline, metadata, result or result-of-texts"),
    };

    sheet.builder().put(cell, value.with_markup(markup), None);
    Ok(())
}
