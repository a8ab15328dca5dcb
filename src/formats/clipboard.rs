//! Cells as spreadsheets copy them: tab-separated rows, quoted where a value needs it.

use super::delimited::{Records, Separator};
use crate::base::{Result, interrupt};
use crate::sheet::{Text, check_length};

/// `file` names where the text came from.
pub(crate) fn rows(file: &str, text: &str) -> Result<Vec<Vec<Text>>> {
    let mut records = Records::new(text, Separator::TAB);
    let mut rows = Vec::new();

    while records
        .advance()
        .map_err(|error| error.on_line(file, records.line()))?
    {
        interrupt::check()?;

        for field in records.fields() {
            check_length(field).map_err(|error| error.on_line(file, records.line()))?;
        }
        rows.push(records.fields().iter().map(Text::new).collect());
    }
    Ok(rows)
}
