//! The `formula` lines of version 2. Each makes its cell's value the result of a formula.

use std::io::Write;
use std::sync::{Arc, OnceLock};

use super::{Tokens, quoted};
use crate::base::{Cell, Offset, Result, bail, interrupt};
use crate::sheet::{Content, Formula, Role, Sheet, State};

pub(super) fn write(sheet: &Sheet, out: &mut dyn Write) -> Result<()> {
    for (cell, formula) in sheet.formulas() {
        interrupt::check()?;
        write!(out, "formula {cell} {}", quoted(&formula.text))?;

        match formula.role {
            Role::Single => {}
            Role::Part { to_first } => write!(out, " part {} {}", to_first.rows, to_first.columns)?,
            Role::Array { to_last, metadata } => {
                write!(out, " array {} {}", to_last.rows, to_last.columns)?;
                if let Some(index) = metadata {
                    write!(out, " metadata {index}")?;
                }
            }
        }

        match &formula.state {
            State::Fresh => {}
            State::Uncalculated => write!(out, " uncalculated")?,
            State::Stale(cause) if formula.is_distrusted() => {
                write!(out, " distrusted {}", quoted(cause))?
            }
            State::Stale(cause) => write!(out, " stale {}", quoted(cause))?,
        }
        writeln!(out)?;
    }
    Ok(())
}

pub(super) fn read(tokens: &mut Tokens, sheet: &mut Sheet) -> Result<()> {
    let written = tokens.word().and_then(Cell::parse);
    let Some(cell) =
        written.filter(|&cell| sheet.size().contains(cell) && sheet.first(cell) == cell)
    else {
        bail!("expected the first cell of a group");
    };

    let mut formula = Formula::new(tokens.text("a formula")?, role(tokens)?);
    formula.result = sheet.content(cell).and_then(Content::resolved).cloned();

    if tokens.take("stale") {
        formula.state = State::Stale(tokens.text("a cause")?.into());
    } else if tokens.take("distrusted") {
        formula.state = State::Stale(tokens.text("a cause")?.into());
        formula.verdict = Some(Arc::new(OnceLock::from(false)));
    } else if !tokens.take("uncalculated") {
        let result = formula.result.take();
        formula = formula.with_stored_result(result);
    }

    sheet.builder().set_content(cell, Some(formula.into()));
    Ok(())
}

fn role(tokens: &mut Tokens) -> Result<Role> {
    if tokens.take("part") {
        return Ok(Role::Part {
            to_first: offset(tokens)?,
        });
    }
    if !tokens.take("array") {
        return Ok(Role::Single);
    }

    let to_last = offset(tokens)?;
    let mut metadata = None;
    if tokens.take("metadata") {
        metadata = Some(tokens.number("an index")?);
    }
    Ok(Role::Array { to_last, metadata })
}

fn offset(tokens: &mut Tokens) -> Result<Offset> {
    Ok(Offset {
        rows: tokens.number("a number of rows")?,
        columns: tokens.number("a number of columns")?,
    })
}
