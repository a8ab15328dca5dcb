//! The `conventions` line, which came with version 4. It says how the sheet's text file spells
//! numbers and dates.

use std::io::Write;

use super::Tokens;
use crate::base::{Result, bail};
use crate::numbers::fields::{Conventions, DateOrder, DecimalMark};

pub(super) fn write(conventions: Conventions, out: &mut dyn Write) -> Result<()> {
    if conventions == Conventions::STANDARD {
        return Ok(());
    }

    let mark = match conventions.decimal_mark {
        Some(DecimalMark::Point) => "point",
        Some(DecimalMark::Comma) => "comma",
        None => "unknown",
    };
    write!(out, "conventions {mark}")?;

    for (name, order) in DateOrder::NAMES {
        if conventions.date_order == Some(order) {
            write!(out, " {name}")?;
        }
    }
    writeln!(out)?;
    Ok(())
}

pub(super) fn read(tokens: &mut Tokens) -> Result<Conventions> {
    let decimal_mark = match tokens.word() {
        Some("point") => Some(DecimalMark::Point),
        Some("comma") => Some(DecimalMark::Comma),
        Some("unknown") => None,
        _ => bail!("expected point, comma or unknown"),
    };
    let named = DateOrder::NAMES.iter().find(|(name, _)| tokens.take(name));

    Ok(Conventions {
        decimal_mark,
        date_order: named.map(|&(_, order)| order),
    })
}
