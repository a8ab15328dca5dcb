//! Workbooks whose XML is valid, but not written the way that Excel writes it.

use crate::support::files::zip;
use crate::support::package::{Package, parts_of};
use crate::support::{Folder, assert_contains, assert_lacks};

const DATA: &str = "xl/data.xml";
const STYLES: &str = "xl/styles.xml";

/// Offers the first XML to programs that know an extension, and the second to all others.
fn alternatives(extension: &str, choice: &str, fallback: &str) -> String {
    format!(
        r#"<mc:AlternateContent><mc:Choice Requires="{extension}">{choice}</mc:Choice><mc:Fallback>{fallback}</mc:Fallback></mc:AlternateContent>"#
    )
}

#[test]
fn a_wrapped_style_keeps_its_position() {
    let wrapped = alternatives("hs", r#"<xf numFmtId="2"/>"#, r#"<xf numFmtId="9"/>"#);
    let package =
        Package::of_rows(r#"<row><c s="1"><v>1</v></c><c s="2"><v>1200</v></c><c s="5"/></row>"#)
            .inserting(STYLES, r#"<xf numFmtId="3"/>"#, &wrapped);

    assert_eq!(package.run("PRINT A1:B1").ok(), "100%\t1,200\n");

    let parts = package.saved(":enter C1 12.5%");
    assert_contains(&parts[DATA], r#"<c r="C1" s="6">"#);
    assert_contains(&parts[STYLES], r#"<cellXfs count="7">"#);
}

#[test]
fn wrapped_texts_cells_rows_and_merges_are_read_once() {
    let run = alternatives("hs", "<r><t>no</t></r>", "<r><t>tea</t></r>");
    let item = alternatives("x14", "<si><t>rice</t></si>", "<si><t>no</t></si>");
    let texts = format!("<sst><si>{run}</si>{item}<si><t>soup</t></si></sst>");

    let text_cell = |index: u32| format!(r#"<c t="s"><v>{index}</v></c>"#);
    let cell = alternatives("hs", "<c><v>9</v></c>", &text_cell(1));
    let row = alternatives("hs", "<row/>", &format!("<row>{}</row>", text_cell(2)));
    let merges = alternatives(
        "hs",
        "",
        r#"<mergeCells><mergeCell ref="A2:B2"/></mergeCells>"#,
    );
    let sheet = format!(
        "<sheetData><row>{}{cell}</row>{row}</sheetData>{merges}",
        text_cell(0)
    );
    let package = Package::new(&sheet).linking("workbook", "sharedStrings", "texts", &texts);

    assert_eq!(package.run("PRINT A1:B2").ok(), "tea\trice\nsoup\tsoup\n");

    let edited = package.run(":insert row 1\n:save\n:open b.xlsx\nPRINT A2:B3");
    assert_eq!(edited.ok(), "tea\trice\nsoup\tsoup\n");
}

#[test]
fn a_long_list_is_never_cut_inside_a_wrapper() {
    let item = |number: u32| {
        alternatives(
            "hs",
            "<si><t>no</t></si>",
            &format!("<si><t>t{number}</t></si>"),
        )
    };
    let texts = format!("<sst>{}</sst>", String::from_iter((0..9000).map(item)));
    let package = Package::of_rows(r#"<row><c t="s"><v>8999</v></c></row>"#).linking(
        "workbook",
        "sharedStrings",
        "texts",
        &texts,
    );

    assert_eq!(package.run("PRINT A1").ok(), "t8999\n");
}

#[test]
fn a_closing_tag_may_end_in_spaces() {
    let package = Package::new(
        "<sheetData><row><c><v>1</v></c></row\n></sheetData ><mergeCells><mergeCell ref=\"A1:B1\"/></mergeCells>",
    );

    let edited = package.run("SET A3 x\n:save\n:open b.xlsx\nPRINT B1\nPRINT A3");

    assert_eq!(edited.ok(), "1\nx\n");
}

#[test]
fn a_part_in_another_encoding_is_read_and_saved_as_utf8() {
    let mut parts: Vec<(&str, Vec<u8>)> = Vec::new();
    let package = Package::of_rows("");
    for (name, xml) in package.parts.iter().filter(|(name, _)| *name != DATA) {
        parts.push((name, xml.clone().into()));
    }
    let sheet = b"<?xml version='1.0' encoding='ISO-8859-1'?><worksheet><sheetData><row><c t='str'><v>caf\xe9</v></c></row></sheetData></worksheet>";
    parts.push((DATA, sheet.to_vec()));
    let folder = Folder::with("b.xlsx", zip(&parts));

    let edited = folder.run(":open b.xlsx\nSET B1 밥\n:save\n:open b.xlsx\nPRINT A1:B1");

    assert_eq!(edited.ok(), "café\t밥\n");
    assert_lacks(&parts_of(&folder, "b.xlsx")[DATA], "8859");
}

#[test]
fn a_new_number_format_avoids_the_ids_of_conditional_formats() {
    let conditional = r#"<dxfs><dxf><numFmt numFmtId="164" formatCode="0.000"/></dxf></dxfs>"#;
    let package = Package::of_rows("").inserting(STYLES, "</styleSheet>", conditional);

    let parts = package.saved(":enter A1 12.5%");

    assert_contains(&parts[STYLES], r#"numFmtId="165" formatCode="0.0%""#);
}

#[test]
fn row_0_is_refused() {
    let in_address = Package::of_rows("<row r='1'><c r='A0'><v>1</v></c></row>");
    let in_row = Package::of_rows("<row r='0'><c><v>1</v></c></row>");

    in_address.run("PRINT A1").refused("\"A0\" is not a cell");
    in_row.run("PRINT A1").refused("a row has the number 0");
}
