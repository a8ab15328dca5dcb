//! Builds xlsb and xls files from records.

use std::io::{Cursor, Write};

use super::files::{relationships, utf16};

/// The records of one part of an xlsb file.
#[derive(Default)]
pub(crate) struct Records {
    bytes: Vec<u8>,
}

impl Records {
    /// The fields must take less than 128 bytes.
    pub(crate) fn add(&mut self, kind: u16, fields: &[&[u8]]) {
        if kind < 128 {
            self.bytes.push(kind as u8);
        } else {
            self.bytes.extend([kind as u8 | 0x80, (kind >> 7) as u8]);
        }

        let body = fields.concat();
        self.bytes.push(body.len() as u8);
        self.bytes.extend(body);
    }
}

pub(crate) fn integers(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().copied().flat_map(u32::to_le_bytes).collect()
}

pub(crate) fn wide_string(text: &str) -> Vec<u8> {
    [integers(&[text.len() as u32]), utf16(text)].concat()
}

/// Returns the parts of a workbook with one sheet, whose second row has these cell records and a merge of A2:B2. Style 1 is `0.0%`.
pub(crate) fn xlsb_parts(cells: Records) -> [(&'static str, Vec<u8>); 5] {
    let mut workbook = Records::default();
    let link = wide_string("worksheet");
    workbook.add(131, &[]); // BeginBook
    workbook.add(156, &[&integers(&[0, 1]), &link, &wide_string("Data")]); // BundleSh
    workbook.add(144, &[]); // EndBundleShs
    workbook.add(132, &[]); // EndBook

    let mut styles = Records::default();
    styles.add(615, &[&integers(&[1])]); // BeginFmts
    styles.add(44, &[&[164, 0], &wide_string("0.0%")]); // Fmt
    styles.add(617, &[&integers(&[2])]); // BeginCellXFs
    styles.add(47, &[&[0, 0, 0, 0], &[0; 12]]); // XF
    styles.add(47, &[&[0, 0, 164, 0], &[0; 12]]); // XF
    styles.add(618, &[]); // EndCellXFs
    styles.add(279, &[]); // EndStyleSheet

    let mut sheet = Records::default();
    sheet.add(129, &[]); // BeginSheet
    sheet.add(148, &[&integers(&[1, 1, 0, 1])]); // WsDim
    sheet.add(145, &[]); // BeginSheetData
    sheet.add(0, &[&integers(&[1]), &[0; 13]]); // RowHdr
    sheet.bytes.extend(cells.bytes);
    sheet.add(146, &[]); // EndSheetData
    sheet.add(177, &[&integers(&[1])]); // BeginMergeCells
    sheet.add(176, &[&integers(&[1, 1, 0, 1])]); // MergeCell
    sheet.add(178, &[]); // EndMergeCells
    sheet.add(130, &[]); // EndSheet

    let package_links = relationships(&[("officeDocument", "xl/workbook.bin")]);
    let workbook_links = relationships(&[("worksheet", "worksheets/1.bin")]);
    [
        ("_rels/.rels", package_links.into_bytes()),
        ("xl/_rels/workbook.bin.rels", workbook_links.into_bytes()),
        ("xl/workbook.bin", workbook.bytes),
        ("xl/styles.bin", styles.bytes),
        ("xl/worksheets/1.bin", sheet.bytes),
    ]
}

pub(crate) fn shorts(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().copied().flat_map(u16::to_le_bytes).collect()
}

pub(crate) fn xls_record(kind: u16, fields: &[&[u8]]) -> Vec<u8> {
    let body = fields.concat();
    [shorts(&[kind, body.len() as u16]), body].concat()
}

/// Puts the records between a BOF record of this kind and an EOF record.
pub(crate) fn substream(kind: u16, records: &[Vec<u8>]) -> Vec<u8> {
    let start = xls_record(0x809, &[&shorts(&[0x600, kind])]);
    [start, records.concat(), xls_record(0x0a, &[])].concat()
}

pub(crate) fn xls_number(row: u16, column: u16, style: u16, number: f64) -> Vec<u8> {
    xls_record(
        0x203,
        &[&shorts(&[row, column, style]), &number.to_le_bytes()],
    )
}

/// Returns a workbook with one sheet. Style 1 is a date, font 1 is raised, and shared text 0 ends in that font.
pub(crate) fn xls(records: &[Vec<u8>]) -> Vec<u8> {
    let globals = |sheet_offset: u32| {
        let text_with_a_run = [&[5, 0, 0b1000, 1, 0], b"12503".as_slice(), &shorts(&[4, 1])];
        substream(
            5,
            &[
                xls_record(0x31, &[&shorts(&[0, 0, 0, 0, 0])]),
                xls_record(0x31, &[&shorts(&[0, 0, 0, 0, 1])]),
                xls_record(0xe0, &[&shorts(&[0, 0])]),
                xls_record(0xe0, &[&shorts(&[0, 14])]),
                xls_record(0x85, &[&integers(&[sheet_offset]), &[0, 0, 4, 0], b"Data"]),
                xls_record(0xfc, &[&integers(&[1, 1]), &text_with_a_run.concat()]),
            ],
        )
    };
    let stream = [globals(globals(0).len() as u32), substream(0x10, records)].concat();

    let mut container = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    container
        .create_stream("/Workbook")
        .unwrap()
        .write_all(&stream)
        .unwrap();
    container.into_inner().into_inner()
}
