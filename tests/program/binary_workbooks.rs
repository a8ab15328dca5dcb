//! Reading xlsb and xls, from records that are built here.

use std::io::{Cursor, Write};

use crate::support::files::{relationships, utf16, zip};
use crate::support::{Folder, Outcome};

fn open(name: &str, bytes: Vec<u8>, lines: &str) -> Outcome {
    Folder::with(name, bytes).call(&[name, "-c", lines])
}

/// The records of one part of an xlsb file.
#[derive(Default)]
struct Records {
    bytes: Vec<u8>,
}

impl Records {
    /// The fields must take less than 128 bytes.
    fn add(&mut self, kind: u16, fields: &[&[u8]]) {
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

fn integers(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().copied().flat_map(u32::to_le_bytes).collect()
}

fn wide_string(text: &str) -> Vec<u8> {
    [integers(&[text.len() as u32]), utf16(text)].concat()
}

/// One sheet, whose second row has these cell records and a merge of A2:B2. Style 1 is `0.0%`.
fn xlsb(cells: Records) -> Vec<u8> {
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
    zip(&[
        ("_rels/.rels", package_links.into_bytes()),
        ("xl/_rels/workbook.bin.rels", workbook_links.into_bytes()),
        ("xl/workbook.bin", workbook.bytes),
        ("xl/styles.bin", styles.bytes),
        ("xl/worksheets/1.bin", sheet.bytes),
    ])
}

#[test]
fn xlsb_keeps_its_number_formats_and_merges() {
    let mut cells = Records::default();
    cells.add(5, &[&integers(&[0, 1]), &0.125_f64.to_le_bytes()]); // CellReal

    let outcome = open("b.xlsb", xlsb(cells), "PRINT A2:C2");

    assert_eq!(outcome.ok(), "12.5%\t12.5%\tEMPTY\n");
}

#[test]
fn xlsb_rich_strings_are_read() {
    let mut cells = Records::default();
    cells.add(62, &[&integers(&[2, 0]), &[0], &wide_string("rich")]); // CellRString

    assert_eq!(open("b.xlsb", xlsb(cells), "PRINT C2").ok(), "rich\n");
}

fn shorts(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().copied().flat_map(u16::to_le_bytes).collect()
}

fn xls_record(kind: u16, fields: &[&[u8]]) -> Vec<u8> {
    let body = fields.concat();
    [shorts(&[kind, body.len() as u16]), body].concat()
}

/// The records between a BOF of this kind and an EOF.
fn substream(kind: u16, records: &[Vec<u8>]) -> Vec<u8> {
    let start = xls_record(0x809, &[&shorts(&[0x600, kind])]);
    [start, records.concat(), xls_record(0x0a, &[])].concat()
}

fn xls_number(row: u16, column: u16, style: u16, number: f64) -> Vec<u8> {
    xls_record(
        0x203,
        &[&shorts(&[row, column, style]), &number.to_le_bytes()],
    )
}

/// One sheet. Style 1 is a date, font 1 is raised, and shared text 0 ends in that font.
fn xls(records: &[Vec<u8>]) -> Vec<u8> {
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

#[test]
fn the_numbers_of_an_embedded_chart_are_no_cells() {
    let chart = substream(0x20, &[xls_number(0, 0, 0, 7.0), xls_number(1, 0, 0, 8.0)]);
    let records = [
        xls_number(0, 0, 1, 46_031.0),
        chart,
        xls_number(2, 0, 0, 9.0),
    ];

    let outcome = open("b.xls", xls(&records), "PRINT A1:A3");

    assert_eq!(outcome.ok(), "2026-01-09\nEMPTY\n9\n");
}

#[test]
fn xls_superscripts_stay_apart() {
    let shared_text = xls_record(0xfd, &[&shorts(&[0, 0, 0]), &integers(&[0])]);

    assert_eq!(
        open("b.xls", xls(&[shared_text]), "PRINT A1").ok(),
        "1250³\n"
    );
}

#[test]
fn xls_rows_and_columns_stay_hidden() {
    let records = [
        xls_record(0x7d, &[&shorts(&[1, 1, 0, 0, 1])]),
        xls_record(0x208, &[&shorts(&[0, 0, 0, 0, 0, 0, 1 << 5])]),
        xls_number(0, 0, 0, 1.0),
        xls_number(1, 0, 0, 2.0),
        xls_number(1, 1, 0, 3.0),
    ];

    let outcome = open("b.xls", xls(&records), ":export - --format csv --visible");

    assert_eq!(outcome.ok(), "2\n");
}
