//! `:sheet --copy`.

use crate::support::package::{Package, parts_of};
use crate::support::{Folder, assert_contains, assert_lacks};
use crate::table_objects::two_tables;

const COPY: &str = "xl/worksheets/sheet1.xml";

/// Data has a chart, a picture, a comment, a rule, a link, print settings and names.
fn report() -> Package {
    let sheet = r#"<sheetViews><sheetView tabSelected="1"/></sheetViews><sheetData><row r="1" ht="40" customHeight="1"><c r="A1"><v>1</v></c><c r="B1"><f>Twice+Data!A1+Other!A1</f><v>3</v></c></row></sheetData><conditionalFormatting sqref="A1"><cfRule type="expression"><formula>Data!$A$1>0</formula></cfRule></conditionalFormatting><hyperlinks><hyperlink ref="A1" location="Data!B1"/></hyperlinks><pageSetup orientation="landscape"/>"#;
    let names = r#"<definedName name="Input">Data!$A$1</definedName><definedName name="Twice">Input*2</definedName><definedName name="Far">Other!$A$1</definedName><definedName name="_xlnm.Print_Area" localSheetId="0">Data!$A$1:$B$1</definedName>"#;
    let comments = r#"<comments><commentList><comment ref="A1"><text><t>check</t></text></comment></commentList></comments>"#;

    Package::new(sheet)
        .with_names(names)
        .linking("data", "comments", "comments", comments)
        .linking("data", "drawing", "drawing", "<wsDr/>")
        .linking("drawing", "image", "picture", "<picture/>")
        .linking(
            "drawing",
            "chart",
            "chart",
            "<chartSpace><f>Data!$A$1</f><f>[0]!Input</f><f>Other!$A$1</f></chartSpace>",
        )
}

#[test]
fn the_formulas_and_names_of_a_copy_read_the_copy() {
    let lines = ":sheet --copy Feb\n:enter A1 10\nPRINT B1\nPRINT Data!B1";

    assert_eq!(report().run(lines).ok(), "30\n3\n");
}

#[test]
fn a_copy_has_everything_that_only_the_file_has() {
    let parts = report().saved(":insert row 1\n:sheet --copy Feb");

    for piece in [
        r#"<row r="2" ht="40""#,
        "landscape",
        "Feb!$A$2&gt;0",
        r#"location="Feb!B2""#,
    ] {
        assert_contains(&parts[COPY], piece);
    }
    assert_lacks(&parts[COPY], "tabSelected");
    assert_contains(&parts["xl/comments1.xml"], "check");
    assert_contains(
        &parts["xl/chart1.xml"],
        "<f>Feb!$A$2</f><f>Feb!Input</f><f>Other!$A$1</f>",
    );
    assert_contains(&parts["xl/chart.xml"], "<f>Data!$A$2</f>");
    assert_contains(
        &parts["xl/_rels/drawing1.xml.rels"],
        r#"Target="picture.xml""#,
    );

    let workbook = &parts["xl/workbook.xml"];
    assert_contains(
        workbook,
        r#"name="_xlnm.Print_Area" localSheetId="2">Feb!$A$2:$B$2<"#,
    );
    assert_lacks(workbook, r#"name="Far" localSheetId"#);
}

#[test]
fn the_tables_of_a_copy_get_new_names() {
    let lines = ":enter E1 =SUM(Sales[Jan])+SUM(Costs[Jan])\n:sheet --copy Feb\n:sheet --copy Mar\n:enter A2 100";

    assert_eq!(
        two_tables()
            .run(&format!("{lines}\n:formulas E1\nPRINT Feb!E1"))
            .ok(),
        "E1\t=SUM(Sales_3[Jan])+SUM(Costs[Jan])\t105\n6\n"
    );
    assert_contains(
        &two_tables().saved(lines)["xl/table2.xml"],
        r#"displayName="Sales_3""#,
    );
}

#[test]
fn a_copy_is_one_undo_step_and_outlives_its_original() {
    let undone = report().saved(":sheet --copy Feb\n:undo");
    assert_eq!(undone, report().parts);

    let folder = report().folder();
    folder
        .run(":open b.xlsx\n:sheet --copy Feb\n:sheet Data\n:sheet --delete\n:save w.cells")
        .ok();
    let printed = folder.run(":open w.cells\n:enter Feb!A1 5\nPRINT Feb!B1\n:save out.xlsx");

    assert_eq!(printed.ok(), "15\n");
    assert_lacks(&parts_of(&folder, "out.xlsx")["xl/workbook.xml"], "Data");
}

#[test]
fn a_sheet_without_a_workbook_is_copied_too() {
    let lines = "UPDATE 1 1 2\nMERGE A1 A2\n:enter B1 =Sheet1!A1*2\n:enter C1 =SHEET()\n:sheet --copy Next\nSET A2 4\nPRINT A1:C1\nPRINT Sheet1!A1:C1";

    assert_eq!(Folder::new().run(lines).ok(), "4\t8\t2\n2\t4\t1\n");
}

#[test]
fn a_copy_that_the_workbook_cannot_hold_is_refused() {
    report()
        .run(":sheet --copy a/b")
        .refused("name contains one of");
    report()
        .run(":sheet --copy other")
        .refused("could not tell this name");

    let with_slicer = report().linking("data", "slicer", "slicer", "<slicers/>");
    with_slicer.run(":sheet --copy Feb").refused("slicer");
}
