//! Table objects with totals rows, calculated columns and structured references.

use crate::support::package::Package;
use crate::support::{assert_contains, assert_lacks};

const DATA: &str = "xl/data.xml";
const TABLE: &str = "xl/table.xml";

const ROWS: &str = r#"
    <row r="1"><c r="A1" t="str"><v>Jan</v></c><c r="B1" t="str"><v>Feb</v></c><c r="C1" t="str"><v>Twice</v></c></row>
    <row r="2"><c r="A2"><v>1</v></c><c r="B2"><v>10</v></c><c r="C2"><f>A2*2</f><v>2</v></c></row>
    <row r="3"><c r="A3"><v>2</v></c><c r="B3"><v>20</v></c><c r="C3"><f>A3*2</f><v>4</v></c></row>
    <row r="4"><c r="A4"><f>SUBTOTAL(109,[Jan])</f><v>3</v></c></row>"#;

fn table(name: &str) -> String {
    format!(
        r#"<table displayName="{name}" ref="A1:C4" totalsRowCount="1"><autoFilter ref="A1:C3"/><tableColumns count="3"><tableColumn id="1" name="Jan" totalsRowFunction="sum"/><tableColumn id="2" name="Feb"/><tableColumn id="3" name="Twice"><calculatedColumnFormula>A2*2</calculatedColumnFormula></tableColumn></tableColumns></table>"#
    )
}

/// Both sheets have the same table in A1:C4. It is called Sales on Data, and Costs on Other.
pub(crate) fn two_tables() -> Package {
    Package::of_rows(ROWS)
        .with_other_rows(ROWS)
        .linking("data", "table", "table", &table("Sales"))
        .linking("other", "table", "costs", &table("Costs"))
}

#[test]
fn a_bare_column_follows_only_its_own_table() {
    let parts = two_tables().saved("SET A1 May");

    assert_contains(&parts[DATA], "SUBTOTAL(109,[May])");
    assert_contains(&parts["xl/other.xml"], "SUBTOTAL(109,[Jan])");
    assert_contains(&parts[TABLE], r#"name="May" totalsRowFunction="sum""#);
}

#[test]
fn a_bare_column_gets_its_tables_name_when_it_leaves_the_table() {
    for edit in [":copy A4 F9", ":move A4 F9"] {
        let listed = two_tables().run(&format!("{edit}\n:formulas F9")).ok();

        assert_eq!(listed, "F9\t=SUBTOTAL(109,Sales[Jan])\t3\n");
    }
}

#[test]
fn a_run_of_columns_shrinks_when_an_end_is_deleted() {
    let after = |edit: &str| {
        let lines = format!(":enter F9 =SUM(Sales[[Jan]:[Twice]])\n{edit}\n:formulas E9");
        two_tables().run(&lines).ok()
    };

    assert_eq!(
        after(":delete column C"),
        "E9\t=SUM(Sales[[Jan]:[Feb]])\t33\n"
    );
    assert_contains(&after(":delete column A"), "Sales[[Feb]:[Twice]]");
}

#[test]
fn a_number_in_a_header_is_text_at_once() {
    for edit in [":enter B1 2026", "SET B1 2026", ":move F1 B1"] {
        let lines = format!(":enter F1 2026\n:enter F2 =SUM(B:B)\n{edit}\nPRINT F2");

        assert_eq!(two_tables().run(&lines).ok(), "30\n", "{edit}");
    }
}

#[test]
fn the_table_repeats_what_its_totals_row_holds() {
    let cases = [
        (
            ":enter A4 =SUM(A2:A3)",
            r#"name="Jan" totalsRowFunction="custom"><totalsRowFormula>SUM(A2:A3)</totalsRowFormula></tableColumn>"#,
        ),
        (
            ":enter B4 =SUBTOTAL(101,[Feb])",
            r#"name="Feb" totalsRowFunction="average"/>"#,
        ),
        (
            ":enter C4 =1+1",
            "</calculatedColumnFormula><totalsRowFormula>1+1<",
        ),
        ("SET A4 Total", r#"name="Jan" totalsRowLabel="Total"/>"#),
        (
            ":insert column B\nSET B4 All",
            r#"name="Column1" totalsRowLabel="All"/>"#,
        ),
    ];
    for (edit, expected) in cases {
        assert_contains(&two_tables().saved(edit)[TABLE], expected);
    }

    assert_lacks(&two_tables().saved(":enter A2 7")[TABLE], "custom");
}

#[test]
fn a_row_inserted_into_a_table_gets_its_calculated_columns() {
    for (edit, row) in [(":insert row 2", 2), (":insert row 4", 4)] {
        let parts = two_tables().saved(&format!("{edit}\n:enter A{row} 7"));

        assert_contains(&parts[DATA], &format!("<f>A{row}*2</f><v>14</v>"));
        assert_contains(&parts[DATA], "<v>10</v></c></row></sheetData>");
        assert_contains(
            &parts[TABLE],
            r#"ref="A1:C5" totalsRowCount="1"><autoFilter ref="A1:C4"/>"#,
        );
        assert_contains(&parts[TABLE], ">A2*2<");
    }

    assert_contains(&two_tables().saved(":delete row 2")[TABLE], ">A2*2<");
    assert_contains(
        &two_tables().saved(":insert row 1\n:insert column A")[TABLE],
        ">B3*2<",
    );
    assert_lacks(&two_tables().saved(":insert row 5")[DATA], r#"<row r="5""#);
}

#[test]
fn a_table_grows_over_lines_that_are_made_like_its_edge() {
    let cases = [
        (":insert column D --like C", r#"ref="A1:D4""#),
        (
            ":insert column A --like A",
            r#"count="4"><tableColumn id="4" name="Column1""#,
        ),
        (
            ":delete row 4\n:insert row 4 --like 3",
            r#"<autoFilter ref="A1:C4"/>"#,
        ),
        (":insert row 5 --like 4", r#"ref="A1:C4""#),
        (":insert row 1 --like 1", r#"ref="A2:C5""#),
    ];

    for (edit, expected) in cases {
        assert_contains(&two_tables().saved(edit)[TABLE], expected);
    }
}

#[test]
fn a_column_without_its_own_brackets_is_still_one_column() {
    let cell = r#"<c r="E2"><f>SUM(Sales[[#This Row],Feb])</f></c>"#;
    let package = two_tables().inserting(DATA, "</row>\n    <row r=\"3\"", cell);

    assert_eq!(package.run("PRINT E2").ok(), "10\n");
    assert_contains(
        &package.saved("SET B1 May")[DATA],
        "Sales[[#This Row],[May]]",
    );
}

/// Sales is A1:C3 and has no totals row. Its last row is bold, and has a list of choices.
fn open_table() -> Package {
    let (rows, _) = ROWS.rsplit_once("<row").unwrap();
    let rows = rows.replace(r#"<c r="B3">"#, r#"<c r="B3" s="4">"#);
    let table = table("Sales").replace(r#"A1:C4" totalsRowCount="1""#, r#"A1:C3""#);
    let list = r#"<dataValidations count="1"><dataValidation type="list" sqref="A2:A3"><formula1>"1,2,5"</formula1></dataValidation></dataValidations>"#;

    Package::new(&format!("<sheetData>{rows}</sheetData>{list}"))
        .linking("data", "table", "table", &table)
}

#[test]
fn a_value_directly_below_a_table_extends_it() {
    let totals = ":enter E1 =SUM(Sales[Twice])\n:enter F1 =SUM(A2:A3)\n:enter E3 =SUM(A$2:A3)";

    for edit in ["SET A4 5", ":enter A4 5", "SET H9 5\n:copy H9 A4"] {
        let lines = format!("{totals}\n{edit}\nPRINT E1:F1\nPRINT E3");
        assert_eq!(open_table().run(&lines).ok(), "16\t8\n3\n", "{edit}");

        let parts = open_table().saved(edit);
        assert_contains(&parts[TABLE], r#"ref="A1:C4"><autoFilter ref="A1:C4"/>"#);
        assert_contains(
            &parts[DATA],
            r#"<c r="B4" s="4"></c><c r="C4"><f>A4*2</f><v>10</v></c>"#,
        );
    }

    assert_contains(&open_table().saved("SET A4 5")[DATA], r#"sqref="A2:A4""#);
}

#[test]
fn a_table_is_not_extended_by_anything_else() {
    for edit in [
        "SET A5 5",
        "SET D4 5",
        ":enter A4 =SUM(A2:A3)",
        ":enter A4 =SUM(A2:A3)\nSET B4 note",
        "SET A4 5\n:undo\nSET H9 x",
    ] {
        assert_contains(&open_table().saved(edit)[TABLE], r#"Sales" ref="A1:C3""#);
    }
    assert_contains(
        &two_tables().saved("SET A5 5")[TABLE],
        r#"Sales" ref="A1:C4""#,
    );
}

#[test]
fn a_number_in_a_totals_row_is_a_label() {
    let parts = two_tables().saved(":enter B4 7\n:enter E1 =SUM(B:B)");

    assert_contains(&parts[TABLE], r#"totalsRowLabel="7""#);
    assert_contains(
        &parts[DATA],
        r#"<c r="B4" t="inlineStr"><is><t>7</t></is></c>"#,
    );
    assert_contains(&parts[DATA], "<f>SUM(B:B)</f><v>30</v>");
}

#[test]
fn an_array_of_several_cells_is_never_saved_inside_a_table() {
    let rows = r#"<row r="9"><c r="A9"><f t="array" ref="A9:A10">{1;2}</f><v>1</v></c></row><row r="10"><c r="A10"><v>2</v></c></row>"#;
    let package = two_tables().inserting(DATA, "</sheetData>", rows);

    package
        .run(":copy A9:A10 B2\n:save")
        .refused("cannot hold an array formula");
}
