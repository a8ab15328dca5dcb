//! Cells as spreadsheets copy them: tab-separated rows, quoted where a value needs it.

use super::delimited::{Records, Separator};
use crate::base::{Result, interrupt};
use crate::numbers::typed;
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

/// Whether the rows are one column with a comma or a semicolon in each, and not just `1,500`.
pub(crate) fn looks_like_csv(rows: &[Vec<Text>]) -> bool {
    let is_record = |row: &Vec<Text>| match &row[..] {
        [line] => line.contains([',', ';']),
        _ => false,
    };

    rows.len() > 1 && rows.iter().all(is_record) && !typed::is_ambiguous(&rows[0][0])
}
