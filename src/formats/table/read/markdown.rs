//! Reads each table of a Markdown file as a sheet, which is named after the heading above it.

use crate::base::{Cell, Notes, Result};
use crate::formats::draft::{Draft, Workbook};
use crate::formats::{Input, decoding, markdown};

pub(super) fn read(input: &Input, bytes: Vec<u8>, notes: &mut Notes) -> Result<Workbook> {
    let text = decoding::decode(bytes, input, notes)?;
    let mut workbook = Workbook::default();

    for table in markdown::tables(&input.name, &text)? {
        let mut draft = Draft::new(&table.heading);

        for (row, fields) in (1..).zip(&table.rows) {
            for (column, field) in (1..).zip(fields) {
                draft
                    .put_text(Cell::new(row, column), field.clone())
                    .map_err(|error| input.blame(error))?;
            }
        }
        workbook.add(draft)?;
    }
    Ok(workbook)
}
