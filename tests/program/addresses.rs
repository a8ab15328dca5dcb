//! Addresses on other sheets, defined names and tables in commands.

use crate::annotations::annotated;
use crate::support::package::{Package, parts_of};
use crate::support::{Folder, assert_contains, assert_lacks};
use crate::table_objects::two_tables;

const TWO_SHEETS: &str = ":sheet --new \"Bob's data\"\nSET A1 1\nSET A2 2\n:sheet 1";

fn after(lines: &str) -> String {
    Folder::new().run(&format!("{TWO_SHEETS}\n{lines}")).ok()
}

/// Data!A1 holds 5 and is named Rate. Data!B1 and Other!A1 both read it.
fn with_rate() -> Package {
    let rules = r#"<autoFilter ref="A1"/><conditionalFormatting sqref="A1"><cfRule type="expression" priority="1"><formula>A1&gt;B1</formula></cfRule></conditionalFormatting>"#;
    let rows = r#"<sheetData><row r="1"><c r="A1"><v>5</v></c><c r="B1"><f>A1*2</f><v>10</v></c></row></sheetData>"#;
    let names = r#"<definedName name="Rate">Data!$A$1</definedName><definedName name="Column">Data!$A:$A</definedName><definedName name="Left">Data!XFD1</definedName><definedName name="Pi">3.14</definedName><definedName name="_xlnm.Print_Area" localSheetId="0">Data!$A$1</definedName>"#;

    Package::new(&format!("{rows}{rules}"))
        .with_other_rows(r#"<row r="1"><c r="A1"><f>Rate+1</f><v>6</v></c></row>"#)
        .with_names(names)
}

#[test]
fn every_spelling_of_a_sheet_is_accepted() {
    for address in [
        "'Bob''s data'!A2",
        "\"Bob's data!A2\"",
        "Bob's data!A2",
        "'bob''s DATA'!$A$2",
    ] {
        assert_eq!(after(&format!("PRINT {address}")), "2\n", "{address}");
    }
    assert_eq!(after("PRINT 'Bob''s data'!A:A"), "1\n2\n");
}

#[test]
fn a_command_acts_on_the_other_sheet_without_switching() {
    let edit = "MERGE 'Bob''s data'!A1:A2\nSET A1 here";

    assert_eq!(
        after(&format!("{edit}\nPRINT Sheet1!A1\nPRINT Bob's data!A2")),
        "here\n1\n"
    );
    assert_eq!(
        after(&format!("{edit}\n:undo 2\nPRINT A2\nPRINT Bob's data!A2")),
        "EMPTY\n2\n"
    );
    assert_lacks(&after(&format!("{edit}\n:history")), ":sheet \"Bob");
}

#[test]
fn a_failed_command_does_not_switch_either() {
    let lines = format!("{TWO_SHEETS}\n:sort Bob's data!A1:A2\nPRINT A1");

    assert_eq!(
        Folder::new().call(&["--keep-going", "-c", &lines]).out,
        "EMPTY\n"
    );
}

#[test]
fn a_bad_address_is_named() {
    let cases = [
        ("PRINT Dta!A1", "did you mean Data"),
        ("PRINT Other!A99", "A99 is outside the 50x50 sheet"),
        (":cell Other!A1:B2", "is not a cell"),
        ("MERGE A1 Other!A2", "different sheets"),
        ("PRINT Pi", "Pi does not stand for one range"),
        ("PRINT Left", "other cells in each formula"),
    ];

    for (line, message) in cases {
        with_rate().run(line).refused(message);
    }
}

#[test]
fn names_and_tables_are_addresses() {
    let printed = with_rate()
        .run(":sheet Other\n:enter rate 7\nPRINT A1\nPRINT Column\n:status")
        .ok();
    assert!(printed.starts_with("8\n7\n"), "{printed}");
    assert_contains(&printed, "Rate, Column");

    let exported = two_tables()
        .run(":export - --format csv --range Costs\nPRINT Sales[Feb]")
        .ok();
    assert_eq!(exported, "Jan,Feb,Twice\n1,10,2\n2,20,4\n3,,\n10\n20\n");
}

#[test]
fn a_copy_to_another_sheet_reads_that_sheet() {
    let lines = "SET Other!C3 4\n:copy B1 Other!D3\n:formulas Other!D3";

    assert_eq!(with_rate().run(lines).ok(), "D3\t=C3*2\t8\n");
}

#[test]
fn references_follow_a_move_to_another_sheet() {
    let lines = ":move A1 Other!C3\n:enter Rate 1\n:formulas\n:formulas Other!A:A";
    assert_eq!(
        with_rate().run(lines).ok(),
        "B1\t=Other!C3*2\t2\nA1\t=Rate+1\t2\n"
    );

    let moved_formula = with_rate()
        .run(":move B1 Other!C3\n:formulas Other!C3")
        .ok();
    assert_eq!(moved_formula, "C3\t=Data!A1*2\t10\n");

    let moved_both = with_rate()
        .run(":move A1:B1 Other!C3\n:formulas Other!D3")
        .ok();
    assert_eq!(moved_both, "D3\t=C3*2\t10\n");

    let replaced = with_rate().run("SET Other!C3 x\n:move Other!C3 A1\nPRINT B1\nPRINT Other!A1");
    assert_eq!(replaced.ok(), "#REF!\n#REF!\n");
}

#[test]
fn a_move_to_another_sheet_is_saved_also_through_a_cells_file() {
    let folder = with_rate().folder();
    folder
        .run(":open b.xlsx\n:move A1 Other!C3\n:save w.cells\n:open w.cells\n:save c.xlsx")
        .ok();
    let parts = parts_of(&folder, "c.xlsx");

    assert_contains(&parts["xl/workbook.xml"], r#""Rate">Other!$C$3<"#);
    assert_contains(&parts["xl/workbook.xml"], r#"localSheetId="0">Data!$A$1<"#);
    assert_contains(&parts["xl/data.xml"], "<f>Other!C3*2</f>");
    assert_contains(&parts["xl/data.xml"], r#"<autoFilter ref="A1"/>"#);
    assert_contains(&parts["xl/other.xml"], "<formula>C3&gt;D3</formula>");
    assert_contains(&parts["xl/other.xml"], r#"<c r="C3"><v>5</v></c>"#);
}

#[test]
fn annotations_go_with_their_cells_to_another_sheet() {
    for (command, stay) in [(":move", false), (":copy", true)] {
        let edit = format!("{command} A1:C2 Other!D1\n:save c.xlsx\n:open c.xlsx");
        let about = |cell: &str| annotated().run(&format!("{edit}\n:cell {cell}")).ok();

        for (old, new, shown) in [
            ("A1", "D1", "ask accounts"),
            ("A2", "D2", "example.com"),
            ("C2", "F2", "tea, rice"),
        ] {
            assert_contains(&about(&format!("Other!{new}")), shown);
            assert_eq!(about(old).contains(shown), stay, "{command} {old}");
        }
    }
}

#[test]
fn overwriting_values_gets_a_note() {
    let folder = Folder::with("p.txt", "x\ty\n");
    let run = |line: &str| folder.run(&format!("SET A1 a\nSET B1 b\nSET C1 c\n{line}"));

    run(":move A1 B1").noting("overwrote \"b\" in B1").ok();
    run(":copy A1:B1 B1")
        .noting("overwrote \"b\" in B1, and 1 more value")
        .ok();
    run(":paste A1 p.txt").noting("overwrote \"a\" in A1").ok();
    run(":move A1:C1 B1").silent();
    run(":copy A1 A2\n:copy A1 A2").silent();
}
