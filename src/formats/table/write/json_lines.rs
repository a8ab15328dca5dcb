//! Exports one JSON object for each row. The keys are the headings, and the values have their types.

use std::io::Write;

use foldhash::HashSet;
use serde_json::json;

use super::flat::{FlatTable, MergedValue};
use crate::base::{Cell, Result, column_letters, progress};
use crate::numbers::NumberFormat;
use crate::numbers::number_format::{general, without_noise};
use crate::report::{Table, on_one_line};
use crate::sheet::{Content, Value};

pub(super) fn write(table: FlatTable, out: &mut dyn Write) -> Result<()> {
    let FlatTable {
        sheet,
        range,
        columns,
        options,
    } = table;
    let keys = keys_of(table);
    let mut written_groups = HashSet::default();

    for (done, row) in range.rows().enumerate().skip(options.header_rows) {
        progress::report(done, range.height())?;
        if range
            .cells_in_row(row)
            .all(|cell| sheet.output_value(cell).is_none())
        {
            continue;
        }

        for (position, (key, &column)) in keys.iter().zip(columns).enumerate() {
            let cell = Cell::new(row, column);
            let is_repeat = options.merged == MergedValue::First
                && sheet
                    .group_id(cell)
                    .is_some_and(|group| !written_groups.insert(group));
            let value = sheet.output_value(cell).filter(|_| !is_repeat);

            let before = if position == 0 { '{' } else { ',' };
            write!(
                out,
                "{before}{key}:{}",
                value.map_or("null".to_owned(), |value| as_json(value, options.trims))
            )?;
        }
        writeln!(out, "}}")?;
    }
    Ok(())
}

/// A column whose heading is empty or repeated gets its letter too, so that no value is lost.
fn keys_of(flat: FlatTable) -> Vec<serde_json::Value> {
    let table = Table {
        range: flat.range,
        header_rows: flat.options.header_rows as u32,
        label_columns: 0,
    };
    let mut taken = HashSet::default();

    let mut keys = Vec::new();
    for &column in flat.columns {
        let mut key = table.heading(flat.sheet, column).to_string();
        while key.is_empty() || !taken.insert(key.clone()) {
            key = format!("{key} {}", column_letters(column))
                .trim_start()
                .to_owned();
        }
        keys.push(json!(key));
    }
    keys
}

/// Dates and times are texts in ISO form.
fn as_json(value: Value, trims: bool) -> String {
    match (value.content, value.counted_number()) {
        (Content::Boolean(truth), _) => truth.to_string(),
        (Content::Field(field), Some(number)) if field.is_date() => {
            json!(NumberFormat::new(&field.code).show_raw(number)).to_string()
        }
        (_, Some(number)) if value.is_date_or_time() => {
            json!(value.format.show_raw(number)).to_string()
        }
        (_, Some(number)) => general(without_noise(number)),
        (_, None) if trims => json!(on_one_line(value.text()).as_str()).to_string(),
        (_, None) => json!(value.text().as_str()).to_string(),
    }
}
