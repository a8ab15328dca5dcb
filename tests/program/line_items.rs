//! `:insert --like`, which adds an item to a list.

use crate::support::package::Package;
use crate::support::{Folder, assert_contains, assert_lacks};

const DATA: &str = "xl/data.xml";

/// Lists the formulas after an edit, without their results. Rows 2 and 3 hold the items.
fn formulas_after(edit: &str) -> Vec<String> {
    let list = ":enter A2:B3 5
        :enter C2:C3 =SUM(A2:B2)
        :enter D2:D3 =SUM(C$2:C2)/SUM(C$2:C$3)
        :enter C4 =SUM(C2:C3)+C3";
    let printed = Folder::new()
        .run(&format!("{list}\n{edit}\n:formulas"))
        .silent();

    let without_result = |line: &str| line.rsplit_once('\t').unwrap().0.replace('\t', "");
    printed.lines().map(without_result).collect()
}

#[test]
fn a_new_last_item_joins_the_totals_but_not_its_neighbours_sums() {
    assert_eq!(
        formulas_after(":insert row 4 --like 3")[2..],
        [
            "C3=SUM(A3:B3)",
            "D3=SUM(C$2:C3)/SUM(C$2:C$4)",
            "C4=SUM(A4:B4)",
            "D4=SUM(C$2:C4)/SUM(C$2:C$4)",
            "C5=SUM(C2:C4)+C3",
        ]
    );
}

#[test]
fn a_new_first_item_joins_the_totals_too() {
    let formulas = formulas_after(":insert row 2 --like 2");

    assert_eq!(formulas[1], "D2=SUM(C$2:C2)/SUM(C$2:C$4)");
    assert_eq!(formulas[3], "D3=SUM(C$2:C3)/SUM(C$2:C$4)");
    assert_eq!(formulas[6], "C5=SUM(C2:C4)+C4");
}

#[test]
fn a_model_elsewhere_lends_its_formulas_and_widens_nothing() {
    let formulas = formulas_after(":insert row 4 --like 2");

    assert_eq!(formulas[4], "C4=SUM(A4:B4)");
    assert_eq!(formulas[6], "C5=SUM(C2:C3)+C3");
}

#[test]
fn a_new_column_joins_the_sums_of_the_rows() {
    let formulas = formulas_after(":insert column C 2 --like B");

    assert_eq!(formulas[0], "E2=SUM(A2:D2)");
}

#[test]
fn the_totals_are_calculated_and_one_undo_takes_everything_back() {
    let lines = ":enter A1:A2 =ROW()\n:enter A3 =SUM(A1:A2)\n:insert row 3 2 --like 2\nPRINT A5\n:undo\nPRINT A3:A5";

    assert_eq!(Folder::new().run(lines).ok(), "10\n3\nEMPTY\nEMPTY\n");
}

#[test]
fn a_plain_insertion_beside_a_total_points_to_the_option() {
    let run = |edit: &str| Folder::new().run(&format!(":enter B4 =SUM(B2:B3)\n{edit}"));

    run(":insert row 4")
        .noting("the total in B5 covers B2:B3")
        .noting("--like 3");
    run(":insert row 2")
        .noting("covers B3:B4")
        .noting("--like 2");
    run(":insert row 3\n:insert row 9\n:insert column B").silent();
    run(":insert row 4 --like 51").refused("row 51 is outside");
}

fn form() -> Package {
    Package::new(
        r#"<cols><col min="1" max="1" width="5"/><col min="3" max="3" width="30"/></cols><sheetData>
        <row r="1" ht="40"><c r="A1" s="4"/></row>
        <row r="3" ht="20" s="1" customFormat="1"><c r="A3" s="3" t="str"><v>tea</v></c></row></sheetData>
        <mergeCells><mergeCell ref="A3:B3"/><mergeCell ref="E2:E3"/></mergeCells>
        <dataValidations><dataValidation sqref="C3"><formula1>D3</formula1></dataValidation><dataValidation sqref="F1:F2"/></dataValidations>
        <hyperlinks><hyperlink ref="A3"/></hyperlinks>"#,
    )
}

#[test]
fn new_rows_are_saved_with_the_look_and_the_rules_of_their_model() {
    let via_cells = ":save w.cells\n:open w.cells\n:save b.xlsx --force";

    let above = &form().saved(&format!(
        ":insert row 2 --like 3\n:enter D2 1200\n{via_cells}"
    ))[DATA];
    assert_contains(
        above,
        r#"<row r="2" ht="20" s="1" customFormat="1"><c r="A2" s="3"></c>"#,
    );
    assert_contains(above, r#"<c r="D2" s="1">"#);
    assert_contains(above, r#"<mergeCell ref="A2:B2"/>"#);
    assert_contains(above, r#"sqref="C2 C4"><formula1>D2<"#);
    assert_contains(above, r#"sqref="F1 F3""#);
    assert_lacks(above, r#"<hyperlink ref="A2""#);

    let below = &form().saved(":insert row 4 --like 3")[DATA];
    assert_contains(below, r#"<mergeCell ref="E2:E3"/>"#);
    assert_contains(below, r#"sqref="C3:C4""#);
    assert_eq!(below.matches("tea").count(), 1);
}

#[test]
fn a_new_column_gets_the_width_of_its_model() {
    let parts = form().saved(":insert column A --like C");

    assert_contains(
        &parts[DATA],
        r#"<col min="1" max="1" width="30"/><col min="2" max="2" width="5"/><col min="4" max="4" width="30"/>"#,
    );
}
