//! A result with several values fills a block, and is saved as what it showed.

use crate::support::package::{Package, parts_of};
use crate::support::{Folder, assert_contains, assert_lacks, assert_same_items};

const NEW_SHEET: &str = "xl/worksheets/sheet1.xml";

/// A1:A3 hold a, b and a, and C1 spills their distinct values.
fn after(lines: &str) -> String {
    let start = "SET A1:A3 a\nSET A2 b\n:enter C1 =UNIQUE(A1:A3)";
    let printed = Folder::new().run(&format!("{start}\n{lines}")).silent();
    printed.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_block_grows_and_shrinks_with_its_inputs() {
    let readers = ":enter E1 =COUNTA(C1#)&E2\n:enter E2 =C3&\"\"\n";

    assert_eq!(
        after(&format!("{readers}SET A3 c\nPRINT C1:C3\nPRINT E1")),
        "a b c 3c"
    );
    assert_eq!(
        after(&format!("{readers}SET A2 a\nPRINT C1:C2\nPRINT E1")),
        "a EMPTY 1"
    );
    assert_eq!(after("SET A2 a\n:undo\nPRINT C1:C3"), "a b EMPTY");
    assert_eq!(after(":enter E1 =SEQUENCE(60)\nPRINT E60"), "60");
}

#[test]
fn the_readers_of_a_whole_block_follow_it() {
    assert_eq!(after(":enter E1 =CONCAT(C1#)\nSET A3 c\nPRINT E1"), "abc");
    assert_eq!(
        after(":enter E1 =SEQUENCE(RANDBETWEEN(2,900))\n:enter F1 =ROWS(E1#)=COUNT(E:E)\nPRINT F1"),
        "TRUE"
    );
}

#[test]
fn whatever_is_in_the_way_blocks_the_formula_until_it_is_gone() {
    assert_eq!(
        after("SET C2 x\nPRINT C1:C2\nSET C2 ''\nPRINT C1:C2"),
        "#SPILL! x a b"
    );
    assert_eq!(
        after("MERGE C2 D2\nPRINT C1:C2\nUNMERGE C2\nPRINT C1:C2"),
        "#SPILL! EMPTY a b"
    );
    assert_eq!(
        after(":enter B2 ={1,2}\nPRINT B2\nSET A2 a\nPRINT B2:C2"),
        "#SPILL! 1 2"
    );
}

#[test]
fn a_block_goes_with_its_formula() {
    assert_eq!(after("SET C1 ''\nPRINT C1:C2"), "EMPTY EMPTY");
    assert_eq!(after(":insert row 2\nPRINT C1:C4"), "a 0 b EMPTY");
    assert_eq!(after(":delete row 2\nPRINT C1:C2"), "a EMPTY");
    assert_eq!(
        after(":move C1 E5\nPRINT C1:C2\nPRINT E5:E6"),
        "EMPTY EMPTY a b"
    );
    assert_eq!(after(":copy C2 E1\nSET A2 z\nPRINT E1"), "b");
}

#[test]
fn a_bare_range_in_a_filled_column_takes_its_own_row_if_it_can() {
    assert_eq!(after(":enter E2:E3 =A$1:A$3&1\nPRINT E2:E4"), "b1 a1 EMPTY");
    assert_eq!(after(":enter E4:F4 =$A1:$A3&1\nPRINT F4:F6"), "a1 b1 a1");
    assert_eq!(
        after(":enter E2:E3 =A1:A3&SUM(LEN(A1:A3))\n:formulas E2"),
        "E2 =@A1:A3&SUM(LEN(A1:A3)) b3"
    );
}

#[test]
fn a_block_that_feeds_its_own_formula_is_stale() {
    Folder::new()
        .run(":enter A1 =SEQUENCE(2+COUNT(A2:A9))")
        .noting("circular")
        .ok();
}

#[test]
fn a_new_workbook_gets_array_formulas_with_their_metadata() {
    let folder = Folder::new();
    let lines = "SET A1:A2 3
        :enter B1 =@A1:A2*2
        :enter C1 ={1,2}*{3,4}
        :enter E1 =SUM(A1:A2*A1:A2)+SUM(C1#)
        :enter F1 =LET(f,LAMBDA(x,BITAND(x,6)),f(3))
        :enter G1 =SUMPRODUCT(A1:A2*2)+INDEX(A:A,MATCH(3,A:A,0))
        :save b.xlsx
        :open b.xlsx
        SET A2 4
        PRINT B1:G1";

    assert_eq!(folder.run(lines).silent(), "6\t3\t8\t36\t2\t17\n");

    let parts = parts_of(&folder, "b.xlsx");
    for piece in [
        r#"<c r="B1"><f>A1:A2*2</f><v>6</v></c>"#,
        r#"<c r="C1" cm="1"><f t="array" ref="C1:D1">{1,2}*{3,4}</f><v>3</v></c><c r="D1"><v>8</v>"#,
        r#"<f t="array" ref="E1">SUM(A1:A2*A1:A2)+SUM(_xlfn.ANCHORARRAY(C1))</f>"#,
        "_xlfn.LET(_xlpm.f,_xlfn.LAMBDA(_xlpm.x,_xlfn.BITAND(_xlpm.x,6)),_xlpm.f(3))",
        r#"<c r="G1"><f>SUMPRODUCT"#,
    ] {
        assert_contains(&parts[NEW_SHEET], piece);
    }
    assert_contains(
        &parts["xl/metadata.xml"],
        r#"<cellMetadata count="1"><bk><rc t="1" v="0"/>"#,
    );
    assert_contains(&parts["[Content_Types].xml"], "sheetMetadata+xml");
}

#[test]
fn a_workbooks_own_metadata_is_kept_and_added_to() {
    let pictures = r#"<metadata><metadataTypes count="1"><metadataType name="XLRICHVALUE"/></metadataTypes><futureMetadata name="XLRICHVALUE"/><valueMetadata/></metadata>"#;
    let package = Package::of_rows("").linking("workbook", "sheetMetadata", "metadata", pictures);

    let parts = package.saved(":enter A1 =SEQUENCE(2)\nSET B2 x\n:enter B1 =SEQUENCE(2)");

    let metadata = &parts["xl/metadata.xml"];
    assert_contains(
        metadata,
        r#"<metadataTypes count="2"><metadataType name="XLRICHVALUE"/><metadataType name="XLDAPR""#,
    );
    assert_contains(
        metadata,
        r#"</futureMetadata><cellMetadata count="1"><bk><rc t="2" v="0"/></bk></cellMetadata><valueMetadata/>"#,
    );
    assert_contains(
        &parts["xl/data.xml"],
        r#"<c r="A1" cm="1"><f t="array" ref="A1:A2">"#,
    );
    assert_lacks(&parts["xl/data.xml"], "#SPILL!");
}

#[test]
fn a_plain_formula_from_a_file_stays_plain() {
    let package = Package::of_rows(
        "<row><c><v>1</v></c></row><row><c><v>2</v></c><c><f>SUM(A1:A2*10)</f></c><c><f>SUMPRODUCT(A1:A2*10)</f></c></row>",
    );

    let printed = package
        .run(":save b.cells\n:open b.cells\nSET A2 3\nPRINT B2:C2")
        .silent();

    assert_eq!(printed, "30\t40\n");
}

#[test]
fn formulas_of_version_2_keep_the_meaning_that_they_showed() {
    let folder = Folder::with(
        "old.cells",
        include_str!("../data/version-2-formulas.cells"),
    );

    let opened = folder.run(":open old.cells\nPRINT D1:E3").ok();
    let edited = folder
        .run(":open old.cells\nSET A1 3\nSET B1 7\nPRINT D1:E3")
        .silent();

    assert_eq!(opened, "60\t8.32\n10\t#STALE!\nbelow\t14\n");
    assert_eq!(edited, "61\t9.33\n7\t30\nbelow\t19\n");
}

#[test]
fn version_3_opens_whole() {
    let folder = Folder::with("old.cells", include_str!("../data/version-3.cells"));

    let printed = folder
        .run(":open old.cells\n:save new.cells\nPRINT A1:C2\n:enter A2 1\nPRINT B1:C2")
        .silent();

    assert_eq!(
        printed,
        "4.50\t4.5\t1204.5\n1,200\t1200\tEMPTY\n1\t5.5\n4.5\tEMPTY\n"
    );
    assert_same_items(&folder.read("new.cells"), &folder.read("old.cells"));
}
