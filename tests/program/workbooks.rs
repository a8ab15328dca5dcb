//! Reading xlsx and ODS, and what all kinds of workbook share.

use std::fs;
use std::io::Cursor;

use crate::support::files::{Xlsx, ods, relationships, zip};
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

    let outcome =
        open("b.xlsx", workbook.bytes(), "PRINT B3:F3").noting("left out the sheet Chart");

    assert_eq!(outcome.ok(), "2026-01-09\t12.5%\tTRUE\t#DIV/0!\t2\n");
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
        assert_eq!(outcome.ok(), raw_values, "{edits}");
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
fn a_long_sheet_is_read_in_order_whichever_rows_have_a_number() {
    let expected: String = (1..=20_000).map(|row| format!("{row}\n")).collect();

    for numbered_every in [1, 2, 7000, 30_000] {
        let mut rows = String::new();
        for row in 1..=20_000 {
            let mut number = String::new();
            if row % numbered_every == 0 {
                number = format!(" r='{row}'");
            }
            rows += &format!("<row{number}><c><v>{row}</v></c></row>");
        }

        let workbook = Xlsx::with_rows(&rows).bytes();
        let printed = open("b.xlsx", workbook, ":export - --format csv").ok();
        assert!(printed.lines().eq(expected.lines()), "{numbered_every}");
    }
}

#[test]
fn a_row_of_megabytes_is_read() {
    let text = "x".repeat(30_000);
    let cells = format!("<c t='inlineStr'><is><t>{text}</t></is></c>").repeat(50);
    let rows = format!("<row r='2'>{cells}<c><v>7</v></c></row>");

    let outcome = open("b.xlsx", Xlsx::with_rows(&rows).bytes(), "PRINT 2 51");

    assert_eq!(outcome.ok(), "7\n");
}

#[test]
fn the_first_fault_of_a_long_sheet_is_the_one_that_is_named() {
    let mut rows = String::new();
    for row in 1..=20_000 {
        let cell = match row {
            9000 => "<c t='s'><v>5</v></c>",
            12_000.. => "<c r='?'/>",
            _ => "<c><v>1</v></c>",
        };
        rows += &format!("<row r='{row}'>{cell}</row>");
    }

    open("b.xlsx", Xlsx::with_rows(&rows).bytes(), "").refused("A9000");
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

#[test]
fn superscripts_stay_apart_from_the_value() {
    let cases = [("3", "1250³"), ("-2", "1250⁻²"), ("(a)", "1250^(a)")];

    for (mark, shown) in cases {
        let row = format!(
            "<row><c t='inlineStr'><is>
                <r><t>1250</t></r>
                <r><rPr><vertAlign val='superscript'/></rPr><t>{mark}</t></r>
            </is></c></row>"
        );

        let outcome = open("b.xlsx", Xlsx::with_rows(&row).bytes(), "PRINT A1");
        assert_eq!(outcome.ok().trim_end(), shown);
    }
}

#[test]
fn links_may_lead_through_a_parent_folder() {
    let links = [("worksheet", "../xl/sheet.xml"), ("styles", "../look.xml")];
    let workbook = "<workbook><sheets><sheet name='S' r:id='worksheet'/></sheets></workbook>";
    let sheet = "<worksheet><sheetData><row><c><v>46031</v></c></row></sheetData></worksheet>";
    let file = zip(&[
        ("xl/_rels/workbook.xml.rels", relationships(&links).as_str()),
        ("xl/workbook.xml", workbook),
        ("xl/sheet.xml", sheet),
        (
            "look.xml",
            "<styleSheet><cellXfs><xf numFmtId='14'/></cellXfs></styleSheet>",
        ),
    ]);

    assert_eq!(open("b.xlsx", file, "PRINT A1").ok(), "2026-01-09\n");
}

/// One row, whose default style has this number style.
fn styled_ods(number_style: &str, cell: &str) -> Vec<u8> {
    let content = format!(
        "<o:document><o:automatic-styles>
            {number_style}
            <s:style s:name='cell' s:family='table-cell' s:data-style-name='N'/>
        </o:automatic-styles>
        <t:table t:name='Data'>
            <t:table-row t:default-cell-style-name='cell'>{cell}</t:table-row>
        </t:table></o:document>"
    );
    zip(&[("content.xml", content)])
}

#[test]
fn ods_styles_give_the_same_text_through_xlsx() {
    let millions = "<n:number-style s:name='N'>
        <n:number n:decimal-places='1' n:min-integer-digits='1' n:display-factor='1000000'/>
        <n:text>M</n:text>
    </n:number-style>";
    let minutes = "<n:time-style s:name='N' n:truncate-on-overflow='false'>
        <n:minutes n:style='long'/><n:text>:</n:text><n:seconds n:style='long'/>
    </n:time-style>";
    let cases = [
        (millions, "o:value-type='float' o:value='1234567'", "1.2M"),
        (
            minutes,
            "o:value-type='time' o:time-value='PT25H30M00S'",
            "25:30:00",
        ),
    ];

    for (style, value, shown) in cases {
        let cell = format!("<t:table-cell {value}><x:p>{shown}</x:p></t:table-cell>");
        let lines = "PRINT A1\n:export o.xlsx\n:open o.xlsx\nPRINT A1";

        let outcome = open("b.ods", styled_ods(style, &cell), lines);
        assert_eq!(outcome.ok(), format!("{shown}\n{shown}\n"));
    }
}

#[test]
fn ods_ruby_text_is_left_out() {
    let rows = "<t:table-row><t:table-cell><x:p><x:ruby><x:ruby-base>東京</x:ruby-base>\
                <x:ruby-text>とうきょう</x:ruby-text></x:ruby></x:p></t:table-cell></t:table-row>";

    assert_eq!(open("b.ods", ods(rows), "PRINT A1").ok(), "東京\n");
}

#[test]
fn text_named_as_a_workbook_opens_as_text() {
    let outcome = open(
        "b.xls",
        b"Country\tYear\r\nPeru\t2020\r\n".into(),
        "PRINT B2",
    );

    assert_eq!(outcome.noting("really").ok(), "2020\n");
}

#[test]
fn other_kinds_of_file_are_refused_by_name() {
    let cases: [(&[u8], &str); 5] = [
        (
            b"<?xml version='1.0'?><Workbook xmlns='urn:schemas-microsoft-com:office:spreadsheet'>",
            "2003",
        ),
        (
            b"MIME-Version: 1.0\nContent-Type: multipart/related\n\n<table><td>a",
            "MHTML",
        ),
        (b"\x09\x04\x06\x00\x00\x00\x10\x00", "Excel 4"),
        (b"\x89PNG\r\n\x1a\n\0\0", "PNG"),
        (b"P2\n2 1\n255\n0 255\n", "PGM"),
    ];

    for (file, kind) in cases {
        let folder = Folder::with("b.xls", file);
        folder.run(":open b.xls").refused(kind);
        folder.run(":walls b.xls").refused(kind);
    }
}
