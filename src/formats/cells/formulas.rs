//! The `formula` lines, which came with version 2. Each makes its cell's value the result of a
//! formula.

use std::io::Write;
use std::sync::{Arc, OnceLock};

use super::{Tokens, quoted};
use crate::base::{Cell, Offset, Result, bail, interrupt};
use crate::book::NOT_REPRODUCED;
use crate::sheet::{ArrayKind, Content, Formula, Role, Sheet, State};

pub(super) fn write<'a>(
    formulas: impl Iterator<Item = (Cell, &'a Formula)>,
    out: &mut dyn Write,
) -> Result<()> {
    for (cell, formula) in formulas {
        interrupt::check()?;
        write!(out, "formula {cell} {}", quoted(&formula.text))?;

        match formula.role {
            Role::Single => {}
            Role::Part { to_first, .. } => {
                write!(out, " part {} {}", to_first.rows, to_first.columns)?
            }
            Role::Array { to_last, kind } => {
                let keyword = match kind {
                    ArrayKind::Fixed => "array",
                    ArrayKind::Spill => "spill",
                };
                write!(out, " {keyword} {} {}", to_last.rows, to_last.columns)?;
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

    let mut formula = Formula::new(tokens.text("a formula")?, role(tokens, cell, sheet)?);
    formula.result = sheet.content(cell).and_then(Content::resolved).cloned();

    if tokens.take("stale") {
        formula.state = State::Stale(tokens.text("a cause")?.into());
    } else if tokens.take("distrusted") {
        let cause = tokens.text("a cause")?;

        // Version 2 also distrusted a formula for good if it had a function that was unknown then.
        if cause == NOT_REPRODUCED {
            formula.verdict = Some(Arc::new(OnceLock::from(false)));
        }
        formula.state = State::Stale(cause.into());
    } else if !tokens.take("uncalculated") {
        let result = formula.result.take();
        formula = formula.with_stored_result(result);
    }

    sheet.builder().set_content(cell, Some(formula.into()));
    Ok(())
}

/// Reads a formula's role. A part takes its kind from its block's first cell, which an earlier line
/// has described.
fn role(tokens: &mut Tokens, cell: Cell, sheet: &Sheet) -> Result<Role> {
    if tokens.take("part") {
        let to_first = offset(tokens)?;
        let first = cell
            .moved_by(to_first)
            .and_then(|first| sheet.formula_in(first));
        let kind = match first.map(|formula| formula.role) {
            Some(Role::Array { kind, .. }) => kind,
            _ => ArrayKind::Fixed,
        };
        return Ok(Role::Part { to_first, kind });
    }

    let mut kind = if tokens.take("spill") {
        ArrayKind::Spill
    } else if tokens.take("array") {
        ArrayKind::Fixed
    } else {
        return Ok(Role::Single);
    };
    let to_last = offset(tokens)?;

    // Version 2 marked a spilling formula by the number of its metadata in the workbook.
    if tokens.take("metadata") {
        tokens.number::<u32>("an index")?;
        kind = ArrayKind::Spill;
    }
    Ok(Role::Array { to_last, kind })
}

fn offset(tokens: &mut Tokens) -> Result<Offset> {
    Ok(Offset {
        rows: tokens.number("a number of rows")?,
        columns: tokens.number("a number of columns")?,
    })
}
