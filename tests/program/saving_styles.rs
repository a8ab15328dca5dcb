//! Saved styles, widths and limits mean the same in every spreadsheet program.

use crate::support::package::{Package, parts_of};
use crate::support::{Folder, assert_contains, assert_lacks};

const DATA: &str = "xl/data.xml";
const STYLES: &str = "xl/styles.xml";

fn with_styles(sheet: &str, styles: &str) -> Package {
    let mut package = Package::new(sheet);
    package.parts.insert(STYLES.into(), styles.into());
    package
}

#[test]
fn a_built_in_format_is_only_reused_for_its_exact_meaning() {
    let styles = r#"<styleSheet><cellXfs><xf/><xf numFmtId="58"/><xf numFmtId="14"/></cellXfs></styleSheet>"#;
    let package = with_styles(
        r#"<sheetData><row><c s="2"><v>46000</v></c></row></sheetData>"#,
        styles,
    );

    let parts = package.saved(":enter B1 2026-03-04\n:format A1 --number m/d/yy\n:enter C1 5%");

    assert_contains(&parts[STYLES], r#"formatCode="yyyy-mm-dd""#);
    assert_contains(&parts[STYLES], r#"formatCode="m/d/yy""#);
    assert_contains(&parts[STYLES], r#"numFmtId="9""#);
}

#[test]
fn an_export_keeps_the_short_date_of_each_country() {
    let folder = Package::of_rows(r#"<row><c s="2"><v>46000</v></c></row>"#).folder();

    folder.run(":open b.xlsx\n:export new.xlsx").ok();

    let parts = parts_of(&folder, "new.xlsx");
    assert_contains(&parts[STYLES], r#"<xf numFmtId="14""#);
    assert_lacks(&parts[STYLES], "m/d/yy");
}

#[test]
fn a_style_that_the_workbook_already_has_is_not_added_again() {
    let folder = Package::of_rows("").folder();

    folder
        .run(":open b.xlsx\n:format A1 --italic --number 0.000\n:save")
        .ok();
    let first = parts_of(&folder, "b.xlsx");
    folder
        .run(":open b.xlsx\n:format B2 --italic --number 0.000\n:save")
        .ok();

    assert_eq!(parts_of(&folder, "b.xlsx")[STYLES], first[STYLES]);
}

#[test]
fn a_formatted_column_keeps_the_default_width_of_its_sheet() {
    for (format, width) in [
        ("", "9.140625"),
        (r#"<sheetFormatPr baseColWidth="10"/>"#, "11.42578125"),
    ] {
        let parts = Package::new(&format!("{format}<sheetData/>")).saved(":format B:B --bold");

        assert_contains(&parts[DATA], &format!(r#"width="{width}""#));
    }
}

#[test]
fn a_strict_workbook_gets_the_borders_of_its_own_schema() {
    let styles = r#"<styleSheet xmlns="http://purl.oclc.org/ooxml/spreadsheetml/main"/>"#;

    let parts = with_styles("<sheetData/>", styles).saved(":format A1 --border");

    assert_contains(&parts[STYLES], r#"<start style="thin">"#);
    assert_lacks(&parts[STYLES], "<left");
}

#[test]
fn the_limit_on_a_text_counts_as_excel_does() {
    let folder = Folder::with(
        "s.txt",
        format!("SET A1 {}\n:save long.xlsx", "😀".repeat(17_000)),
    );

    folder
        .call(&["s.txt"])
        .refused("Excel counts an emoji as two characters");
}

#[test]
fn changing_a_protected_list_of_sheets_gives_a_note() {
    let package = Package::of_rows("").inserting(
        "xl/workbook.xml",
        "<sheets>",
        r#"<workbookProtection lockStructure="1"/>"#,
    );

    for line in [":sheet --new X", ":sheet --rename X", ":sheet --delete"] {
        package.run(line).noting("list of sheets is protected").ok();
    }
    package.run("SET A1 x\n:save").silent();
}

#[test]
fn an_export_has_the_looks_rules_comments_and_links_of_its_workbook() {
    let styles = r#"<styleSheet><fonts><font/><font><strike/><u/></font></fonts><cellXfs><xf/><xf fontId="1"><alignment horizontal="left" indent="2"/></xf></cellXfs><dxfs><dxf><font><b/></font></dxf></dxfs></styleSheet>"#;
    let sheet = r#"<sheetData><row><c s="1"><v>1</v></c></row></sheetData><conditionalFormatting sqref="A1"><cfRule type="expression" dxfId="0"><formula>A1>Limit</formula></cfRule></conditionalFormatting><dataValidations><dataValidation type="list" sqref="B1"><formula1>[1]Far!A1:A3</formula1></dataValidation></dataValidations><hyperlinks><hyperlink ref="A1" location="Other!B2"/></hyperlinks>"#;
    let comments = r#"<comments><commentList><comment ref="A1"><text><t>check</t></text></comment></commentList></comments>"#;
    let folder = with_styles(sheet, styles)
        .with_names(r#"<definedName name="Limit">Other!$A$1</definedName>"#)
        .linking("data", "comments", "comments", comments)
        .folder();

    folder.run(":open b.xlsx\n:export new.xlsx").ok();

    let parts = parts_of(&folder, "new.xlsx");
    for piece in [
        "<strike/><u/>",
        r#"indent="2""#,
        "<dxf><font><b/></font></dxf>",
    ] {
        assert_contains(&parts[STYLES], piece);
    }
    assert_contains(&parts["xl/workbook.xml"], "Other!$A$1");
    assert_contains(&parts["xl/comments1.xml"], "check");

    let sheet = &parts["xl/worksheets/sheet1.xml"];
    assert_contains(sheet, "Limit");
    assert_contains(sheet, "Other!B2");
    assert_lacks(sheet, "Far!");
}
