//! Reading xlsx, xlsb, xls and ODS.

use crate::scratch::{Folder, Outcome, data, zip};

const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

fn relationships(links: &[(&str, &str, &str)]) -> String {
    let link = |(id, kind, part): &(_, _, _)| {
        format!("<Relationship Id='{id}' Type='{RELATIONSHIPS}/{kind}' Target='{part}'/>")
    };
    format!(
        "<Relationships>{}</Relationships>",
        links.iter().map(link).collect::<String>()
    )
}

/// A sheet after a chart sheet. Style 1 is a date and style 2 a percentage.
pub(crate) fn xlsx(properties: &str, rows: &str, merges: &[&str]) -> Vec<u8> {
    let merges: String = merges
        .iter()
        .map(|merge| format!("<mergeCell ref='{merge}'/>"))
        .collect();
    let sheets =
        "<sheet name='Chart' sheetId='1' r:id='c'/><sheet name='Data' sheetId='2' r:id='s'/>";
    zip(&[
        ("_rels/.rels", relationships(&[("w", "officeDocument", "xl/workbook.xml")]).as_bytes()),
        ("xl/_rels/workbook.xml.rels", relationships(&[("c", "chartsheet", "chartsheets/1.xml"), ("s", "worksheet", "worksheets/1.xml")]).as_bytes()),
        ("xl/workbook.xml", format!("<workbook xmlns:r='{RELATIONSHIPS}'><workbookPr {properties}/><sheets>{sheets}</sheets></workbook>").as_bytes()),
        ("xl/styles.xml", b"<styleSheet><numFmts><numFmt numFmtId='164' formatCode='0.0%'/></numFmts><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='164'/></cellXfs></styleSheet>"),
        ("xl/chartsheets/1.xml", b"<chartsheet/>"),
        ("xl/worksheets/1.xml", format!("<worksheet><sheetData>{rows}</sheetData><mergeCells>{merges}</mergeCells></worksheet>").as_bytes()),
    ])
}

pub(crate) fn ods(rows: &str) -> Vec<u8> {
    zip(&[(
        "content.xml",
        format!("<o:document><t:table t:name='Data'>{rows}</t:table></o:document>").as_bytes(),
    )])
}

fn open(name: &str, bytes: Vec<u8>, lines: &str) -> Outcome {
    Folder::with(name, bytes).call(&[name, "-c", lines], "")
}

#[test]
fn xlsx_values_are_as_shown_and_remember_their_types() {
    let row = "<row r='3'><c r='B3' s='1'><v>44569</v></c><c s='2'><f>1/8</f><v>0.125</v></c><c t='b'><v>1</v></c><c t='e'><v>#DIV/0!</v></c><c><f>1+1</f></c></row>";
    let outcome = open("b.xlsx", xlsx("date1904='1'", row, &[]), "PRINT B3:F3");
    assert_eq!(
        outcome
            .noting("left out the sheet Chart")
            .noting("no result is stored for 1 formula")
            .ok(),
        "2026-01-09\t12.5%\tTRUE\t#DIV/0!\tEMPTY\n"
    );

    let raw = |edits: &str| {
        open(
            "b.xlsx",
            xlsx("", row, &[]),
            &format!("{edits}\n:export - --format csv --values raw --range C3:C4"),
        )
        .noting("formulas")
        .ok()
    };
    assert_eq!(raw("MERGE C4 A1\nMERGE C4 C3\n:fill"), "0.125\n0.125\n");
    assert_eq!(
        raw("MERGE C3 C4\nUNMERGE C4\n:insert row 9"),
        "\"\"\n0.125\n"
    );
    assert_eq!(raw("SET C4 12.5%\n:merge-equal C3:C4"), "0.125\n12.5%\n");
    assert_eq!(raw("SET C4 x\nUPDATE 12.5% x"), "x\nx\n");
    assert_eq!(raw("SET C4 x\nUPDATE 12.5% x\n:undo"), "0.125\nx\n");
}

#[test]
fn odd_merges_are_read_and_hidden_values_named() {
    let rows = "<row r='5'><c r='E5'><v>1</v></c><c><v>2</v></c></row>";
    let lines = ":cell A1\n:cell E5\n:cell J9\n:cell A60";
    let printed = open(
        "b.xlsx",
        xlsx(
            "",
            rows,
            &["1:1", "E5:F6", "F6:G7", "J9:J9", "A3:A1048576", "L60:M60"],
        ),
        lines,
    )
    .noting("hidden under merges: F5 \"2\"")
    .ok();
    for group in [
        "A1:AX1 (50 cells)",
        "(7 cells)",
        "not merged",
        "A3:A60 (58 cells)",
    ] {
        assert!(printed.contains(group), "{group} in {printed}");
    }
}

#[test]
fn merges_after_many_rows_are_found() {
    let rows: String = (1..=5000)
        .map(|row| format!("<row r='{row}'><c r='A{row}'><v>{row}</v></c></row>"))
        .collect();
    assert_eq!(
        open("b.xlsx", xlsx("", &rows, &["A5000:B5000"]), "PRINT B5000").ok(),
        "5000\n"
    );
}

#[test]
fn xls_and_ods_keep_their_number_formats() {
    for name in ["formats.xls", "formats.ods"] {
        let lines = "PRINT A1:H1\nPRINT B2\n:export o.xlsx\n:open o.xlsx\nPRINT A1:H1\n:export - --format tsv --values raw --range A1:C1";
        let shown = "12.5%\t1,234\t007\t0.333333333333333\t2026-01-09\t2026-01-09 14:30:00\t14:30:00\t₩5,000\n";
        assert_eq!(
            open(name, std::fs::read(data(name)).unwrap(), lines).ok(),
            format!("{shown}병합\n{shown}0.125\t1234\t7\n"),
            "{name}"
        );
    }
}

#[test]
fn ods_repeats_and_covered_cells_keep_their_places() {
    let rows = "<t:table-row t:number-rows-repeated='2'><t:table-cell t:number-columns-repeated='2'><x:p>a<x:s x:c='2'/>&lt;</x:p><o:annotation><x:p>note</x:p></o:annotation></t:table-cell></t:table-row>\
        <t:table-row><t:table-cell t:number-columns-spanned='2'/><t:covered-table-cell><x:p>under</x:p></t:covered-table-cell><t:table-cell><x:p>1</x:p><x:p>2</x:p></t:table-cell></t:table-row>\
        <t:table-row t:number-rows-repeated='1048573'><t:table-cell t:number-columns-repeated='16384'/></t:table-row>";
    assert_eq!(
        open("b.ods", ods(rows), "PRINT A2:C3\nPRINT A51").refused("50x50"),
        "a  <\ta  <\tEMPTY\nunder\tunder\t1\\n2\n"
    );
}

#[test]
fn xlsb_keeps_its_number_formats_and_merges() {
    let record = |kind: u16, fields: &[&[u8]]| {
        let kind = if kind < 128 {
            vec![kind as u8]
        } else {
            vec![kind as u8 | 0x80, (kind >> 7) as u8]
        };
        [kind, vec![fields.concat().len() as u8], fields.concat()].concat()
    };
    let numbers = |numbers: &[u32]| {
        numbers
            .iter()
            .flat_map(|number| number.to_le_bytes())
            .collect::<Vec<_>>()
    };
    let text = |text: &str| {
        [
            numbers(&[text.len() as u32]),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ]
        .concat()
    };
    let style = |format: u8| record(47, &[&[0, 0, format, 0], &[0; 12]]);
    let workbook = [
        record(131, &[]),
        record(156, &[&numbers(&[0, 1]), &text("s"), &text("Data")]),
        record(144, &[]),
        record(132, &[]),
    ];
    let styles = [
        record(615, &[&numbers(&[1])]),
        record(44, &[&[164, 0], &text("0.0%")]),
        record(617, &[&numbers(&[2])]),
        style(0),
        style(164),
        record(618, &[]),
        record(279, &[]),
    ];
    let sheet = [
        record(129, &[]),
        record(148, &[&numbers(&[1, 1, 0, 1])]),
        record(145, &[]),
        record(0, &[&numbers(&[1]), &[0; 13]]),
        record(5, &[&numbers(&[0, 1]), &0.125_f64.to_le_bytes()]),
        record(146, &[]),
        record(177, &[&numbers(&[1])]),
        record(176, &[&numbers(&[1, 1, 0, 1])]),
        record(178, &[]),
        record(130, &[]),
    ];
    let file = zip(&[
        (
            "_rels/.rels",
            relationships(&[("w", "officeDocument", "xl/workbook.bin")]).as_bytes(),
        ),
        (
            "xl/_rels/workbook.bin.rels",
            relationships(&[("s", "worksheet", "worksheets/1.bin")]).as_bytes(),
        ),
        ("xl/workbook.bin", &workbook.concat()),
        ("xl/styles.bin", &styles.concat()),
        ("xl/worksheets/1.bin", &sheet.concat()),
    ]);
    assert_eq!(
        open("b.xlsb", file, "PRINT A2:C2").ok(),
        "12.5%\t12.5%\tEMPTY\n"
    );
}

#[test]
fn a_broken_encrypted_or_oversized_file_is_one_error() {
    let mut container = cfb::CompoundFile::create(std::io::Cursor::new(Vec::new())).unwrap();
    container.create_stream("/EncryptedPackage").unwrap();
    let cases = [
        (container.into_inner().into_inner(), "encrypted"),
        (xlsx("", "", &[])[..300].to_vec(), "damaged"),
        (
            xlsx("", "<row><c r='XFD1048576'><v>1</v></c></row>", &[]),
            "50 million",
        ),
        (
            ods(
                "<t:table-row t:number-rows-repeated='99999999999'><t:table-cell><x:p>x</x:p></t:table-cell></t:table-row>",
            ),
            "1,048,576",
        ),
        (Vec::new(), "empty"),
    ];
    for (file, words) in cases {
        let outcome = Folder::with("b.xlsx", file).call(
            &["--keep-going", "-c", "SET A1 mine\n:open b.xlsx\nPRINT A1"],
            "",
        );
        assert_eq!(outcome.noting("b.xlsx: ").refused(words), "mine\n");
    }
}
