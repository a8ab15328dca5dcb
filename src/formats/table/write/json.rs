//! Exports every sheet as JSON. It writes group by group, so a large sheet takes no extra memory.

use std::io::Write;

use serde_json::json;

use crate::base::{Result, progress};
use crate::book::{Book, Tab};

pub(super) fn write(book: &Book, out: &mut dyn Write) -> Result<()> {
    write!(out, r#"{{"sheets":["#)?;
    for (index, tab) in book.tabs().iter().enumerate() {
        write!(out, "{}", comma_before(index))?;
        write_sheet(tab, out)?;
    }

    writeln!(out, "]}}")?;
    Ok(())
}

fn write_sheet(tab: &Tab, out: &mut dyn Write) -> Result<()> {
    let name = json!(tab.name.as_str());
    let rows = tab.sheet.size().rows();
    let columns = tab.sheet.size().columns();
    write!(
        out,
        r#"{{"name":{name},"rows":{rows},"columns":{columns},"groups":["#
    )?;

    for (index, group) in tab.sheet.output_groups().enumerate() {
        progress::report(group.first().row as usize, rows as usize)?;

        write!(out, r#"{}{{"cells":["#, comma_before(index))?;
        for (index, cell) in group.cells.iter().enumerate() {
            write!(out, "{}[{},{}]", comma_before(index), cell.row, cell.column)?;
        }

        let value = json!(tab.sheet.output_text(group.first()).as_deref());
        write!(out, r#"],"value":{value}}}"#)?;
    }

    write!(out, "]}}")?;
    Ok(())
}

fn comma_before(index: usize) -> &'static str {
    if index == 0 { "" } else { "," }
}
