//! Reading xlsx, xlsb, xls and ODS.

use std::fs;
use std::io::Cursor;

use crate::support::files::{Xlsx, ods, relationships, utf16, zip};
use crate::support::{Folder, Outcome, assert_contains, data};

fn open(name: &str, bytes: Vec<u8>, lines: &str) -> Outcome {
    Folder::with(name, bytes).call(&[name, "-c", lines])
}

/// B3 to F3: a date, a percentage, a boolean, an error and a formula without a result.
const TYPED_ROW: &str = "<row r='3'>
    <c r='B3' s='1'><v>44569</v></c>
    <c s='2'><f>1/8</f><v>0.125</v></c>
    <c t='b'><v>1</v></c>
    <c t='e'><v>#DIV/0!</v></c>
    <c><f>1+1</f></c>
</row>";

#[test]
fn xlsx_values_are_as_shown() {
    let workbook = Xlsx {
        properties: "date1904='1'",
        ..Xlsx::with_rows(TYPED_ROW)
    };

    let outcome = open("b.xlsx", workbook.bytes(), "PRINT B3:F3")
        .noting("left out the sheet Chart")
        .noting("no result is stored for 1 formula");

    assert_eq!(outcome.ok(), "2026-01-09\t12.5%\tTRUE\t#DIV/0!\tEMPTY\n");
}

#[test]
fn a_number_remembers_its_type_until_it_is_overwritten() {
    let cases = [
        ("MERGE C4 A1\nMERGE C4 C3\n:fill", "0.125\n0.125\n"),
        ("MERGE C3 C4\nUNMERGE C4\n:insert row 9", "\"\"\n0.125\n"),
        ("SET C4 12.5%\n:merge-equal C3:C4", "0.125\n12.5%\n"),
        ("SET C4 x\nUPDATE 12.5% x", "x\nx\n"),
        ("SET C4 x\nUPDATE 12.5% x\n:undo", "0.125\nx\n"),
    ];

    for (edits, raw_values) in cases {
        let lines = format!("{edits}\n:export - --format csv --values raw --range C3:C4");

        let outcome = open("b.xlsx", Xlsx::with_rows(TYPED_ROW).bytes(), &lines);
        assert_eq!(outcome.noting("formulas").ok(), raw_values, "{edits}");
    }
}

#[test]
fn odd_merges_are_read_and_hidden_values_named() {
    let row = "<row r='5'><c r='E5'><v>1</v></c><c><v>2</v></c></row>";
    let merges = ["1:1", "E5:F6", "F6:G7", "J9:J9", "A3:A1048576", "L60:M60"];
    let workbook = Xlsx::with_rows(row).merging(&merges);
    let groups = [
        ("A1", "A1:AX1 (50 cells)"),
        ("E5", "(7 cells)"),
        ("J9", "not merged"),
        ("A60", "A3:A60 (58 cells)"),
    ];

    for (cell, group) in groups {
        let outcome = open("b.xlsx", workbook.bytes(), &format!(":cell {cell}"));

        let printed = outcome.noting("hidden under merges: F5 \"2\"").ok();
        assert_contains(&printed, group);
    }
}

#[test]
fn merges_after_many_rows_are_found() {
    let mut rows = String::new();
    for row in 1..=5000 {
        rows += &format!("<row r='{row}'><c r='A{row}'><v>{row}</v></c></row>");
    }
    let workbook = Xlsx::with_rows(&rows).merging(&["A5000:B5000"]);

    let outcome = open("b.xlsx", workbook.bytes(), "PRINT B5000");

    assert_eq!(outcome.ok(), "5000\n");
}

#[test]
fn xls_and_ods_keep_their_number_formats_also_through_xlsx() {
    let first_row = "12.5%\t1,234\t007\t0.333333333333333\t\
                     2026-01-09\t2026-01-09 14:30:00\t14:30:00\t₩5,000\n";
    let questions = "PRINT A1:H1\nPRINT B2\n:export - --format tsv --values raw --range A1:C1";
    let answers = format!("{first_row}병합\n0.125\t1234\t7\n");

    for name in ["formats.xls", "formats.ods"] {
        for detour in ["", ":export o.xlsx\n:open o.xlsx\n"] {
            let file = fs::read(data(name)).unwrap();

            let outcome = open(name, file, &format!("{detour}{questions}"));
            assert_eq!(outcome.ok(), answers, "{name} {detour}");
        }
    }
}

#[test]
fn ods_repeats_and_covered_cells_keep_their_places() {
    let rows = "
        <t:table-row t:number-rows-repeated='2'>
            <t:table-cell t:number-columns-repeated='2'>
                <x:p>a<x:s x:c='2'/>&lt;</x:p>
                <o:annotation><x:p>note</x:p></o:annotation>
            </t:table-cell>
        </t:table-row>
        <t:table-row>
            <t:table-cell t:number-columns-spanned='2'/>
            <t:covered-table-cell><x:p>under</x:p></t:covered-table-cell>
            <t:table-cell><x:p>1</x:p><x:p>2</x:p></t:table-cell>
        </t:table-row>
        <t:table-row t:number-rows-repeated='1048573'>
            <t:table-cell t:number-columns-repeated='16384'/>
        </t:table-row>";

    let outcome = open("b.ods", ods(rows), "PRINT A2:C3\nPRINT A51");

    assert_eq!(
        outcome.refused("outside the 50x50 sheet"),
        "a  <\ta  <\tEMPTY\nunder\tunder\t1\\n2\n"
    );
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

fn encrypted_workbook() -> Vec<u8> {
    let mut container = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    container.create_stream("/EncryptedPackage").unwrap();
    container.into_inner().into_inner()
}

#[test]
fn a_broken_encrypted_or_oversized_file_is_one_error() {
    let far_cell = "<row><c r='XFD1048576'><v>1</v></c></row>";
    let endless_rows = "<t:table-row t:number-rows-repeated='99999999999'>
        <t:table-cell><x:p>x</x:p></t:table-cell>
    </t:table-row>";
    let cases = [
        (encrypted_workbook(), "encrypted"),
        (Xlsx::default().bytes()[..300].to_vec(), "damaged"),
        (Xlsx::with_rows(far_cell).bytes(), "50 million"),
        (ods(endless_rows), "1,048,576"),
        (Vec::new(), "empty"),
    ];

    for (file, words) in cases {
        let lines = "SET A1 mine\n:open b.xlsx\nPRINT A1";

        let outcome = Folder::with("b.xlsx", file).call(&["--keep-going", "-c", lines]);
        assert_eq!(outcome.noting("b.xlsx: ").refused(words), "mine\n");
    }
}
