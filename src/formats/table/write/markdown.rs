//! Exports a Markdown table, whose first row is its header.

use std::io::Write;

use super::flat::{self, FlatTable};
use crate::base::Result;

pub(super) fn write(table: FlatTable, out: &mut dyn Write) -> Result<()> {
    let mut is_header = true;

    flat::for_each_row(table, |fields| {
        for field in fields {
            write!(out, "| {} ", escaped(field))?;
        }
        writeln!(out, "|")?;

        if is_header {
            writeln!(out, "{}|", "| --- ".repeat(fields.len()))?;
            is_header = false;
        }
        Ok(())
    })
}

fn escaped(field: &str) -> String {
    let mut escaped = String::new();
    for character in field.replace("\r\n", "\n").chars() {
        match character {
            '\n' | '\r' => escaped += "<br>",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '~' | '$' => {
                escaped.push('\\');
                escaped.push(character);
            }
            _ => escaped.push(character),
        }
    }

    // Inside a text that GitHub takes for a link, an escape would be shown as it is written.
    if escaped == field {
        escaped
    } else {
        escaped.replace("://", "\\://").replace("www.", "www\\.")
    }
}
