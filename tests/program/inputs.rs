//! A result follows everything that its formula reads.

use cellsh::Shell;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::Folder;
use crate::support::edits::{Cell, edits};
use crate::support::package::Package;

/// Column A holds 10, 20, 30 and 40.
fn with_column(cells_in_row_2: &str) -> Package {
    Package::of_rows(&format!(
        "<row><c><v>10</v></c></row><row><c><v>20</v></c>{cells_in_row_2}</row>\
         <row><c><v>30</v></c></row><row><c><v>40</v></c></row>"
    ))
}

#[test]
fn a_run_of_sheets_follows_a_deleted_row() {
    let lines = ":enter A1 =1
        :sheet --new Jan
        :sheet --new Feb
        SET A2 3
        SET A3 50
        :sheet 1
        :enter A1 =SUM(Jan:Feb!A2)
        :sheet Feb
        :delete row 1
        :sheet 1
        PRINT A1";

    assert_eq!(Folder::new().run(lines).silent(), "50\n");
}

#[test]
fn a_formula_that_takes_its_own_row_follows_its_move() {
    let package = with_column("")
        .with_other_rows("<row/><row><c><f>Price*2</f><v>40</v></c></row>")
        .with_names(r#"<definedName name="Price">Data!$A$1:$A$4</definedName>"#);

    for step in [":insert row 1", ":move A2 A3"] {
        assert_eq!(
            package
                .run(&format!(":sheet Other\n{step}\nPRINT A3"))
                .silent(),
            "60\n"
        );
    }
}

#[test]
fn names_of_every_kind_are_followed() {
    let names = r#"<definedName name="Keys">Data!$A$1:$A$3</definedName>
        <definedName name="Fourth">Data!$A$4</definedName>
        <definedName name="ToTheLeft">Data!XFD1</definedName>
        <definedName name="Double">_xlfn.LAMBDA(_xlpm.x,_xlpm.x*2+Data!$A$4)</definedName>"#;
    let cells = r#"<c><f>ToTheLeft</f><v>20</v></c><c><f>SUMIF(Keys,"&gt;0",A2)</f><v>90</v></c>
        <c><f>[0]!Fourth</f><v>40</v></c><c><f>Double(1)</f><v>42</v></c>"#;

    let printed = with_column(cells)
        .with_names(names)
        .run("SET A4 5\nPRINT C2:E2\nSET A2 7\nPRINT B2")
        .silent();

    assert_eq!(printed, "55\t5\t7\n7\n");
}

#[test]
fn a_table_that_grows_reaches_its_readers() {
    let table = r#"<table displayName="Items" ref="A1:B3"><tableColumns><tableColumn name="a"/><tableColumn name="b"/></tableColumns></table>"#;
    let package = Package::of_rows("").linking("data", "table", "table", table);
    let formula = ":sheet Other\n:enter A1 =ROWS(Items)&COLUMNS(Items[#All])&SUM(Items[b])&INDEX(Items[#Headers],2)\n:sheet Data";

    let lines =
        format!("{formula}\nSET B2 7\n:insert column 2\n:insert row 2\n:sheet Other\nPRINT A1");

    assert_eq!(
        package.with_other_rows("").run(&lines).silent(),
        "337Column1\n"
    );
}

#[test]
fn a_new_sheet_reaches_the_formulas_that_look_for_it() {
    let lines = ":enter A1 =IFERROR(INDIRECT(\"New!A1\"),-1)\nPRINT A1\n:sheet --new New\n:sheet 1\nPRINT A1";

    assert_eq!(Folder::new().run(lines).silent(), "-1\n0\n");
}

#[test]
fn a_subtotal_skips_other_subtotals_and_the_rows_that_it_should() {
    let rows = r#"<sheetData><row><c><v>1</v></c></row><row hidden="1"><c><v>10</v></c></row></sheetData>"#;
    let filter = r#"<definedName name="_xlnm._FilterDatabase" localSheetId="0">Data!$A$1:$A$2</definedName>"#;
    let lines = ":enter A3 =SUBTOTAL(9,A1:A2)\n:enter A4 =SUBTOTAL(9,A1:A3)&\"/\"&SUBTOTAL(109,A1:A3)\nPRINT A4";

    let hidden = Package::new(rows).with_names(filter);
    let filtered = Package::new(&format!(r#"<sheetPr filterMode="1"/>{rows}"#)).with_names(filter);

    assert_eq!(hidden.run(lines).silent(), "11/1\n");
    assert_eq!(filtered.run(lines).silent(), "1/1\n");
}

fn lines() -> impl Strategy<Value = String> {
    let corner = Cell { row: 4, column: 4 };
    let targets = select(vec!["A1", "B2", "C1:C2", "D4", "A3:B3", "E2"]);
    let formulas = select(vec![
        "A1+1",
        "SUM(A1:B2)",
        "SUM($A:$A)",
        "COUNTA(C1:D5)",
        "ROW()+B2",
        "ROWS(A2:A4)",
        "IF(A2=1,C2,D1)",
        "$B$1:$B$4*2",
        "SUM(A1:A2*B1:B2)",
        "SUMIF(A1:A3,1,B2)",
        "SUM(Sheet1:Two!B3)",
        "SUM(A1:INDEX(C1:C3,2))",
        "INDIRECT(\"B2\")",
        "SUM(F1:F4)",
        "SUM($F$1#)",
    ]);
    let others = select(vec![
        ":undo",
        ":redo",
        ":sheet 1",
        ":sheet 2",
        ":enter F1 =SEQUENCE(1+COUNT(A1:B2))",
        "SET F3 9",
        "SET F3 ''",
        ":move A1:B2 B3",
        ":copy A1:B2 C2",
        ":sort A1:E4 --by A",
    ]);

    prop_oneof![
        3 => edits(&["1", "2", "x"]).prop_map(move |edit| edit.wrapped(corner).line()),
        3 => (targets, formulas).prop_map(|(target, formula)| format!(":enter {target} ={formula}")),
        2 => others.prop_map(String::from),
    ]
}

/// Lists the formulas of both sheets, without the texts of stale results. Those texts depend on
/// the edits that came before.
fn results(shell: &mut Shell) -> Vec<String> {
    let mut results = Vec::new();

    for sheet in 1..=2 {
        // An undo may have removed the second sheet.
        if shell.run(&format!(":sheet {sheet}")).is_err() {
            break;
        }

        for line in shell.run(":formulas").unwrap().lines() {
            results.push(match line.strip_suffix("\tstale") {
                Some(rest) => rest.rsplit_once('\t').unwrap().0.to_owned(),
                None => line.to_owned(),
            });
        }
    }
    results
}

/// Marks every formula of a `.cells` file as having no result.
fn without_results(saved: &str) -> String {
    let lines = saved.lines().map(|line| {
        if !line.starts_with("formula ") {
            return format!("{line}\n");
        }
        let (formula, _) = line.split_once(" stale ").unwrap_or((line, ""));
        format!("{formula} uncalculated\n")
    });
    lines.collect()
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn recalculating_after_edits_agrees_with_calculating_from_scratch(lines in vec(lines(), 0..25)) {
        let folder = Folder::new();
        let mut shell = Shell::new();
        shell.run(":sheet --new Two").unwrap();
        for line in &lines {
            // Not every line fits the state that it meets.
            let _ = shell.run(line);
        }

        shell.run(&format!(":save {}", folder.word("edited.cells"))).unwrap();
        folder.write("bare.cells", without_results(&folder.read("edited.cells")));
        let mut fresh = Shell::new();
        fresh.run(&format!(":open {}", folder.word("bare.cells"))).unwrap();

        prop_assert_eq!(results(&mut shell), results(&mut fresh));
    }
}
