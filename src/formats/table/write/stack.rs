//! Gathers the rows of several sheets and files under one header, in one CSV or TSV file.

use std::{fs, str};

use csv::Terminator;
use itertools::Itertools;

use super::csv::RecordWriter;
use super::{Export, ExportFormat, flat};
use crate::base::phrase::excerpt;
use crate::base::{Error, Notes, Result};
use crate::book::Book;
use crate::formats::delimited::{Records, Separator};
use crate::formats::formula_guard::FormulaGuard;
use crate::sheet::Text;

const BYTE_ORDER_MARK: &str = "\u{feff}";
const ORIGIN_HEADINGS: [&str; 2] = ["file", "sheet"];

/// The content of a stacked file. What the file held before stays byte for byte.
pub(crate) struct Stack {
    bytes: Vec<u8>,
    delimiter: u8,
    terminator: Terminator,
    /// This is empty until the file has a header. It holds the fields as the file spells them.
    header: Vec<String>,
    /// Holds the file and the sheet of the rows that were there before.
    earlier_origins: Vec<[String; 2]>,
}

impl Stack {
    /// Starts from the bytes of an existing file, which may be empty.
    pub(crate) fn new(name: &str, mut bytes: Vec<u8>, export: &Export) -> Result<Self> {
        let delimiter = if export.format == ExportFormat::Tsv {
            b'\t'
        } else {
            b','
        };
        let Ok(text) = str::from_utf8(&bytes) else {
            return Err(Error::new(format!(
                "{name} is not in UTF-8, so rows cannot be added to it"
            )));
        };
        let text = text.trim_start_matches(BYTE_ORDER_MARK);

        let (header, earlier_origins) = read_records(name, text, delimiter)?;
        let uses_crlf = text
            .split_once('\n')
            .is_some_and(|(first_line, _)| first_line.ends_with('\r'));
        let ending = if uses_crlf { "\r\n" } else { "\n" };

        if bytes.is_empty() && export.flat.byte_order_mark {
            bytes.extend(BYTE_ORDER_MARK.as_bytes());
        } else if !text.is_empty() && !text.ends_with(['\n', '\r']) {
            bytes.extend(ending.as_bytes());
        }

        let terminator = if uses_crlf {
            Terminator::CRLF
        } else {
            Terminator::Any(b'\n')
        };
        Ok(Self {
            bytes,
            delimiter,
            terminator,
            header,
            earlier_origins,
        })
    }

    /// Fails if the file already has rows from the export's sheet of this book's file.
    pub(crate) fn check_is_new(&self, book: &Book, export: &Export) -> Result<()> {
        // Sheets that no file holds may be different ones each time.
        let Some(file) = book
            .file_name
            .as_ref()
            .filter(|_| !book.baseline.is_in_no_file)
        else {
            return Ok(());
        };
        let sheet = &export.tabs_of(book)?[0].name;

        let is_same_origin = |[earlier_file, earlier_sheet]: &[String; 2]| {
            spells(earlier_sheet, sheet)
                && (spells(earlier_file, file) || is_same_file(earlier_file, file))
        };
        if self.earlier_origins.iter().any(is_same_origin) {
            let error = Error::new(format!(
                "the stack already has rows from the sheet {sheet} of {file}"
            ));
            return Err(error.with_hint("to add them a second time, add --force"));
        }
        Ok(())
    }

    /// Adds the rows of the export's one sheet. The export must have header rows.
    pub(crate) fn add(&mut self, book: &Book, export: &Export, notes: &mut Notes) -> Result<()> {
        let tab = export.tabs_of(book)?[0];
        let file = book.file_name.as_deref().unwrap_or_default();
        let origin = [Text::new(file), tab.name.clone()];

        let mut writer = RecordWriter::new(
            &mut self.bytes,
            self.delimiter,
            self.terminator,
            export.flat.allow_formulas,
        );
        let mut is_header = true;
        let mut order = Vec::new();
        export.with_flat_table(tab, |table| {
            flat::for_each_row(table, |fields| {
                if !is_header {
                    let all = Vec::from_iter(origin.iter().chain(fields));
                    return writer
                        .write(order.iter().map(|&position: &usize| all[position].as_str()));
                }
                is_header = false;

                let headings = ORIGIN_HEADINGS
                    .into_iter()
                    .chain(fields.iter().map(Text::as_str));
                let mut guard = FormulaGuard::new(export.flat.allow_formulas);
                let header: Vec<String> = headings
                    .clone()
                    .map(|heading| guard.guarded(heading).into_owned())
                    .collect();
                if self.header.is_empty() {
                    self.header = header.clone();
                    writer.write(headings)?;
                }
                order = positions_in(&header, &self.header)
                    .ok_or_else(|| header_mismatch(&self.header, &header, &tab.name))?;
                Ok(())
            })
        })?;
        writer.finish(notes)?;

        notes.extend(export.note_on_hidden(&[tab]));
        Ok(())
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

/// Returns whether a field of the stack holds this name, which may have got a guarding apostrophe.
fn spells(field: &str, name: &str) -> bool {
    field == name || field.strip_prefix('\'') == Some(name)
}

/// `a.csv` and `./a.csv` are one file.
fn is_same_file(one: &str, other: &str) -> bool {
    match (fs::canonicalize(one), fs::canonicalize(other)) {
        (Ok(one), Ok(other)) => one == other,
        _ => false,
    }
}

/// Returns the header of a stacked file, and the file and the sheet that its rows name.
fn read_records(name: &str, text: &str, delimiter: u8) -> Result<(Vec<String>, Vec<[String; 2]>)> {
    let mut records = Records::new(text, Separator::Byte(delimiter));
    let mut header = Vec::new();
    let mut origins: Vec<[String; 2]> = Vec::new();

    while records
        .advance()
        .map_err(|error| error.on_line(name, records.line()))?
    {
        match records.fields() {
            fields if header.is_empty() => {
                header = fields.iter().map(|field| field.to_string()).collect()
            }
            [file, sheet, ..]
                if origins
                    .last()
                    .is_none_or(|last| last[0] != *file || last[1] != *sheet) =>
            {
                origins.push([file.to_string(), sheet.to_string()]);
            }
            _ => {}
        }
    }
    Ok((header, origins))
}

/// Returns where each wanted heading stands among the found ones, or `None` unless both lists have
/// the same headings. Equal headings keep their order.
fn positions_in(found: &[String], wanted: &[String]) -> Option<Vec<usize>> {
    let mut free = Vec::from_iter(0..found.len());

    let mut positions = Vec::new();
    for heading in wanted {
        let taken = free
            .iter()
            .position(|&position| found[position] == *heading)?;
        positions.push(free.remove(taken));
    }
    free.is_empty().then_some(positions)
}

fn header_mismatch(wanted: &[String], found: &[String], sheet: &str) -> Error {
    let count = wanted.len().max(found.len());
    let position = (0..count)
        .find(|&position| wanted.get(position) != found.get(position))
        .unwrap_or(0);

    let heading = |header: &[String]| {
        header
            .get(position)
            .map_or("nothing".to_owned(), |heading| excerpt(heading))
    };
    let list = |header: &[String]| header.iter().map(|heading| excerpt(heading)).join(", ");
    let error = Error::new(format!(
        "the header of the sheet {sheet} differs from the stack's: in column {}, it has {} where \
         the stack has {}",
        position + 1,
        heading(found),
        heading(wanted)
    ));
    error.with_hint(format!(
        "the stack has {}, and the sheet would add {}",
        list(wanted),
        list(found)
    ))
}
