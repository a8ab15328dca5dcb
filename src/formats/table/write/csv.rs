//! CSV and TSV, guarded against programs that would run a field as a formula.

use std::io::Write;

use super::flat::{self, FlatOptions, Tally};
use crate::base::phrase::{counted, excerpt};
use crate::base::{Error, Notes, Result};
use crate::sheet::Sheet;

/// What may stand round a number's digits.
const UNITS: [char; 8] = ['%', '$', '€', '£', '¥', '₩', ' ', '\u{a0}'];

pub(super) fn write(
    sheet: &Sheet,
    delimiter: u8,
    options: &FlatOptions,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .from_writer(out);
    let mut guarded = Tally::default();

    flat::for_each_row(sheet, options, notes, |fields| {
        let mut record = csv::StringRecord::new();
        for field in fields {
            if would_run(field) && !options.allow_formulas {
                guarded.add(|| excerpt(field));
                record.push_field(&format!("'{field}"));
            } else {
                record.push_field(field);
            }
        }
        writer.write_record(&record).map_err(as_error)
    })?;
    writer.flush()?;

    if let Some(example) = guarded.example {
        let values = counted(guarded.count, "value");
        notes.push(format!(
            "put ' before {values} that a spreadsheet would run, such as {example} \
             (--allow-formulas does not)"
        ));
    }
    Ok(())
}

/// A closed pipe must still be recognised as one.
fn as_error(error: csv::Error) -> Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.into(),
        other => Error::new(format!("{other:?}")),
    }
}

/// Whether a spreadsheet program would take this field for a formula.
fn would_run(field: &str) -> bool {
    match field.strip_prefix(['+', '-']) {
        Some(unsigned) => !unsigned.is_empty() && !is_number(unsigned),
        None => field.starts_with(['=', '@', '\t', '\r']),
    }
}

fn is_number(unsigned: &str) -> bool {
    let digits = unsigned.trim_matches(UNITS).replace([',', '.'], "");
    digits.starts_with(|first: char| first.is_ascii_digit()) && digits.parse::<f64>().is_ok()
}
