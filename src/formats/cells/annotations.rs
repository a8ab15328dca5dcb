//! Reads and writes the lines for comments, links and rules.

use std::io::Write;
use std::sync::Arc;

use super::source::range;
use super::{Tokens, quoted};
use crate::base::{Cell, Result, interrupt};
use crate::sheet::{CellRule, Comment, Link, RulePart, Sheet};

/// Writes the comments and the links of these cells.
pub(super) fn write(
    sheet: &Sheet,
    cells: impl Iterator<Item = Cell>,
    out: &mut dyn Write,
) -> Result<()> {
    for cell in cells {
        interrupt::check()?;

        if let Some(Comment {
            text,
            author,
            xml,
            box_xml,
            thread_xml,
        }) = sheet.comment(cell)
        {
            write!(out, "comment {cell} {}", quoted(text))?;
            write_texts([author, xml, box_xml].into_iter().chain(thread_xml), out)?;
            writeln!(out)?;
        }
        if let Some(Link {
            target,
            location,
            xml,
        }) = sheet.link(cell)
        {
            write!(out, "link {cell}")?;
            write_texts([target, location, xml], out)?;
            writeln!(out)?;
        }
    }
    Ok(())
}

pub(super) fn write_rules(rules: &[CellRule], out: &mut dyn Write) -> Result<()> {
    for CellRule {
        xml,
        is_list,
        parts,
    } in rules
    {
        interrupt::check()?;
        let kind = if *is_list { "list " } else { "" };
        write!(out, "rule {kind}{}", quoted(xml))?;

        for RulePart {
            area,
            range,
            formulas,
        } in parts
        {
            write!(out, " {range} {area} {}", formulas.len())?;
            write_texts(formulas, out)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_texts<'a>(texts: impl IntoIterator<Item = &'a String>, out: &mut dyn Write) -> Result<()> {
    for text in texts {
        write!(out, " {}", quoted(text))?;
    }
    Ok(())
}

pub(super) fn read_comment(tokens: &mut Tokens, sheet: &mut Sheet) -> Result<()> {
    let cell = range(tokens)?.first;
    let mut comment = Comment {
        text: tokens.text("the comment")?.into(),
        author: tokens.text("its author")?,
        xml: tokens.text("its XML")?,
        box_xml: tokens.text("the XML of its box")?,
        thread_xml: Vec::new(),
    };
    while !tokens.is_done() {
        comment
            .thread_xml
            .push(tokens.text("the XML of a message")?);
    }

    sheet.builder().set_comment(cell, Some(Arc::new(comment)));
    Ok(())
}

pub(super) fn read_link(tokens: &mut Tokens, sheet: &mut Sheet) -> Result<()> {
    let cell = range(tokens)?.first;
    let link = Link {
        target: tokens.text("the link's target")?,
        location: tokens.text("its location")?,
        xml: tokens.text("its XML")?,
    };

    sheet.builder().set_link(cell, Some(Arc::new(link)));
    Ok(())
}

pub(super) fn read_rule(tokens: &mut Tokens, sheet: &mut Sheet) -> Result<()> {
    let mut rule = CellRule {
        is_list: tokens.take("list"),
        xml: tokens.text("the rule's XML")?.into(),
        parts: Vec::new(),
    };

    while !tokens.is_done() {
        let range = range(tokens)?;
        let area = tokens.number("the number of an area")?;
        let count: usize = tokens.number("a number of formulas")?;
        let formulas = (0..count)
            .map(|_| tokens.text("a formula"))
            .collect::<Result<_>>()?;

        rule.parts.push(RulePart {
            area,
            range,
            formulas,
        });
    }
    sheet.builder().add_rule(rule);
    Ok(())
}
