//! What a workbook hides is remembered, and never published without a word.

use crate::support::package::{Package, parts_of};
use crate::support::{Folder, assert_contains, assert_lacks, assert_same_items};

/// Row 2, column B and the second sheet are hidden.
const STAFF: &str = r#"cellsh 2
sheet "Staff" 50x50 current
hidden row 2 2
hidden column 2 2
A1 "name"
B1 "salary"
C1:C3 "Seoul"
A2 "old"
A3 "Kim"
B3 "2"
sheet "Internal" 50x50 hidden
A1 "secret"
end
"#;

fn staff() -> Folder {
    Folder::with("s.cells", STAFF)
}

#[test]
fn an_export_that_includes_hidden_things_says_so() {
    let outcome = staff().call(&["s.cells", "-c", ":export - --format json"]);

    let note = "1 hidden sheet and 1 hidden row and 1 hidden column";
    assert_contains(&outcome.noting(note).ok(), "secret");
}

#[test]
fn hidden_things_can_be_left_out() {
    let export = |options: &str| {
        let line = format!(":export - --visible {options}");
        staff().call(&["s.cells", "-c", &line]).ok()
    };

    assert_eq!(export("--format csv"), "name,Seoul\nKim,Seoul\n");
    assert_eq!(export("--format csv --range B2:C3"), "Seoul\n");
    assert_lacks(&export("--format html"), "secret");
}

#[test]
fn a_page_shows_nothing_hidden_unless_it_is_asked_to() {
    let run = |lines: &str| staff().call(&["s.cells", "-c", lines]);

    for format in ["html", "md"] {
        let page = run(&format!(":export - --format {format}")).ok();
        assert_contains(&page, "Kim");
        for hidden in ["salary", ">old<", "| old", "secret"] {
            assert_lacks(&page, hidden);
        }

        let whole = run(&format!(":sheet 1\n:export - --format {format} --hidden"));
        assert_contains(&whole.silent(), "salary");
    }
    run(":sheet Internal\n:export - --format md").refused("--hidden");
}

#[test]
fn all_sheets_means_the_visible_ones() {
    let folder = staff();

    folder
        .run(":open s.cells\n:export a/{sheet}.csv --all-sheets")
        .ok();
    folder
        .run(":open s.cells\n:export b/{sheet}.csv --all-sheets --hidden")
        .ok();

    assert_eq!(folder.list("a"), [folder.path("a/Staff.csv")]);
    assert_contains(&folder.read("a/Staff.csv"), "salary");
    assert_eq!(folder.read("b/Internal.csv"), "secret\n");
}

#[test]
fn they_stay_hidden_through_xlsx_and_saving() {
    let folder = staff();

    let lines = ":export o.xlsx\n:open o.xlsx\n:export - --format csv --visible";
    let exported = folder.call(&["s.cells", "-c", lines]).ok();
    folder.call(&["s.cells", "-c", ":save again.cells"]).ok();

    assert_eq!(exported, "name,Seoul\nKim,Seoul\n");
    assert_contains(
        &folder.call(&["o.xlsx", "-c", ":sheets"]).ok(),
        "hidden sheet",
    );
    assert_same_items(&folder.read("again.cells"), STAFF);
}

#[test]
fn they_move_with_their_rows_and_pictures_mark_them() {
    let picture = staff()
        .call(&["s.cells", "-c", ":insert row 2\n:show"])
        .ok();

    assert_contains(&picture, "(3)");
    assert_contains(&picture, "(2 B)");
    assert_lacks(&picture, "(2)");
}

#[test]
fn subtotal_follows_hiding_and_its_undo() {
    let lines = ":enter A1:A3 5\n:enter B1 =SUBTOTAL(109,A1:A3)\n:format 2:3 --hide\nPRINT B1\n\
                 :format 3:3 --no-hide\nPRINT B1\n:undo 2\nPRINT B1";

    assert_eq!(Folder::new().run(lines).ok(), "5\n10\n15\n");
}

#[test]
fn hiding_and_freezing_are_saved_into_old_and_new_workbooks() {
    let edits = ":format B:C --hide\n:format 4:4 --hide\n:freeze B3";
    let folder = Folder::new();
    folder.run(&format!("{edits}\n:save new.xlsx")).ok();

    let new = &parts_of(&folder, "new.xlsx")["xl/worksheets/sheet1.xml"];
    let old = &Package::of_rows("").saved(edits)["xl/data.xml"];
    for xml in [new, old] {
        assert_contains(xml, r#"<col min="2" max="3" width="9.140625" hidden="1"/>"#);
        assert_contains(xml, r#"<row r="4" hidden="1">"#);
        assert_contains(
            xml,
            r#"<pane xSplit="1" ySplit="2" topLeftCell="B3" activePane="bottomRight" state="frozen"/>"#,
        );
    }
}

#[test]
fn frozen_panes_are_removed_with_their_selections_and_come_back_with_undo() {
    let view = r#"<sheetViews><sheetView><pane ySplit="1" state="frozen"/><selection pane="bottomLeft"/></sheetView></sheetViews>"#;
    let package = Package::new(&format!("{view}<sheetData/>"));

    assert_contains(
        &package.saved(":freeze off")["xl/data.xml"],
        "<sheetView></sheetView>",
    );
    assert_contains(
        &package.saved(":delete row 1\n:undo\nSET A1 x")["xl/data.xml"],
        view,
    );
}

#[test]
fn a_line_without_any_size_is_hidden() {
    let package = Package::new(
        r#"<cols><col min="2" max="2" width="0"/></cols><sheetData><row r="2" ht="0" customHeight="1"/></sheetData>"#,
    );

    assert_contains(&package.run(":sheets").ok(), "1 row, 1 column");

    let shown = package.saved(":format B:B --no-hide\n:format 2:2 --no-hide");
    assert_contains(
        &shown["xl/data.xml"],
        r#"width="9.140625"/></cols><sheetData><row r="2">"#,
    );
}
