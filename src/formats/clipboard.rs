//! Reads cells as spreadsheets copy them. The rows are separated by tabs, and a value is quoted
//! where it needs to be. A Markdown table is read too.

use super::delimited::{Records, Separator};
use super::markdown;
use crate::base::{Error, Result, interrupt};
use crate::numbers::typed;
use crate::sheet::{Text, check_length};

/// Splits pasted text into rows of fields. Errors name `file` as the text's origin.
pub(crate) fn rows(file: &str, text: &str) -> Result<Vec<Vec<Text>>> {
    if !text.contains('\t') || file.to_ascii_lowercase().ends_with(".md") {
        let mut tables = markdown::tables(file, text)?;
        if tables.len() > 1 {
            return Err(Error::new(format!("{file} has {} tables", tables.len()))
                .with_hint(":open reads each table as a sheet"));
        }
        if let Some(table) = tables.pop() {
            return Ok(table.rows);
        }
    }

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

/// Returns whether the rows have only one column, with a comma or a semicolon in each row. A number
/// such as `1,500` does not count.
pub(crate) fn looks_like_csv(rows: &[Vec<Text>]) -> bool {
    let is_record = |row: &Vec<Text>| match &row[..] {
        [line] => line.contains([',', ';']),
        _ => false,
    };

    rows.len() > 1 && rows.iter().all(is_record) && !typed::is_ambiguous(&rows[0][0])
}
