//! Every sheet as JSON, written group by group.

use std::io::Write;

use serde_json::Value;

use crate::base::Result;
use crate::base::progress;
use crate::book::Book;
use crate::book::Tab;

pub(super) fn write(book: &Book, out: &mut dyn Write) -> Result<()> {
    let comma = |index: usize| if index == 0 { "" } else { "," };
    write!(out, r#"{{"sheets":["#)?;
    for (index, Tab { name, sheet, .. }) in book.tabs().iter().enumerate() {
        let (name, rows, columns) = (
            Value::from(&**name),
            sheet.size().rows(),
            sheet.size().columns(),
        );
        write!(
            out,
            r#"{}{{"name":{name},"rows":{rows},"columns":{columns},"groups":["#,
            comma(index)
        )?;
        for (index, group) in sheet.groups().enumerate() {
            progress::report(group.cells[0].row as usize, rows as usize)?;
            write!(out, r#"{}{{"cells":["#, comma(index))?;
            for (index, cell) in group.cells.iter().enumerate() {
                write!(out, "{}[{},{}]", comma(index), cell.row, cell.column)?;
            }
            write!(
                out,
                r#"],"value":{}}}"#,
                Value::from(sheet.text(group.first()).as_deref())
            )?;
        }
        write!(out, "]}}")?;
    }
    Ok(writeln!(out, "]}}")?)
}
