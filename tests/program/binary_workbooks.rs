//! Reading xlsb and xls.

use crate::support::binary::{
    Records, integers, shorts, substream, wide_string, xls, xls_number, xls_record, xlsb_parts,
};
use crate::support::files::zip;
use crate::support::{Folder, Outcome};

fn open(name: &str, bytes: Vec<u8>, lines: &str) -> Outcome {
    Folder::with(name, bytes).call(&[name, "-c", lines])
}

#[test]
fn xlsb_keeps_its_number_formats_and_merges() {
    let mut cells = Records::default();
    cells.add(5, &[&integers(&[0, 1]), &0.125_f64.to_le_bytes()]); // CellReal

    let outcome = open("b.xlsb", zip(&xlsb_parts(cells)), "PRINT A2:C2");

    assert_eq!(outcome.ok(), "12.5%\t12.5%\tEMPTY\n");
}

#[test]
fn xlsb_rich_strings_are_read() {
    let mut cells = Records::default();
    cells.add(62, &[&integers(&[2, 0]), &[0], &wide_string("rich")]); // CellRString

    assert_eq!(
        open("b.xlsb", zip(&xlsb_parts(cells)), "PRINT C2").ok(),
        "rich\n"
    );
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
