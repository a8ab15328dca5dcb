//! Formulas as people write them in today's Excel, and what Excel would repair.

use crate::support::package::Package;
use crate::support::{Folder, assert_contains, assert_lacks};

const NUMBERS: &str = "SET A1 10\nSET A2 20\nSET A3 40\n";

fn with_table() -> Package {
    let rows = r#"<row><c t="str"><v>Qty</v></c><c t="str"><v>Price</v></c></row><row><c><v>2</v></c><c><v>3</v></c></row>"#;
    let table = r#"<table id="1" name="Items" displayName="Items" ref="A1:B2"><tableColumns count="2"><tableColumn id="1" name="Qty"/><tableColumn id="2" name="Price"/></tableColumns></table>"#;

    Package::of_rows(rows).linking("data", "table", "table", table)
}

#[test]
fn a_range_in_one_typed_cell_spills_wherever_it_stands() {
    let lines = ":enter C2 =A2:A3-A1:A2\n:enter D1:D2 =A:A*2\nPRINT C1:D3";

    let printed = Folder::new().run(&format!("{NUMBERS}{lines}")).silent();
    assert_eq!(printed, "EMPTY\t20\n10\t40\n20\tEMPTY\n");
}

#[test]
fn an_at_sign_is_saved_as_a_plain_formula() {
    let parts = Package::of_rows("").saved(&format!("{NUMBERS}:enter C2 =@A1:A3*2"));

    assert_contains(
        &parts["xl/data.xml"],
        r#"<c r="C2"><f>A1:A3*2</f><v>40</v>"#,
    );
}

#[test]
fn a_newer_function_without_its_prefix_is_unknown_as_in_excel() {
    let rows = r#"<row><c><f>IMAGE("a.png")</f></c><c><f>_xlfn.IMAGE("a.png")</f></c></row>"#;
    let lines = ":enter C1 =IMAGE(\"a.png\")\nPRINT A1:C1";

    let printed = Package::of_rows(rows).run(lines).ok();
    assert_eq!(printed, "#NAME?\t#STALE!\t#STALE!\n");
}

#[test]
fn an_old_journal_keeps_the_old_meaning_of_a_range() {
    let folder = Folder::new();
    folder.leave_old_journal(&[
        "SET A1:A3 7",
        ":enter C2 =A1:A3*2",
        ":enter D2 =SUM(ROW(1:3))",
    ]);

    assert_contains(
        &folder.run(":recover\nPRINT C2:D3").ok(),
        "14\t1\nEMPTY\tEMPTY\n",
    );
}

#[test]
fn what_excels_grammar_forbids_is_refused_with_its_cause() {
    let too_deep = format!("{}1{}", "ABS(".repeat(65), ")".repeat(65));
    let cases = [
        ("SUMIFS(A:A,YEAR(B:B),2026)", "SUMIFS needs a range"),
        ("SUM(Items[#Total])", "#Totals"),
        ("SUM(Items[[Qty],[Price]])", "a run of columns"),
        ("SUM(Items[[Qty],[#All]])", "before the columns"),
        ("SUM(Items[[#Headers],[#Totals]])", "combine"),
        (&too_deep, "64 functions"),
    ];

    for (formula, words) in cases {
        with_table()
            .run(&format!(":enter F9 ={formula}"))
            .refused(words);
    }
}

#[test]
fn a_typed_formula_is_saved_as_excel_spells_it() {
    let lines = ":enter F1 =GROUPBY(A2,B2,HSTACK(SUM,max))\n:enter F2 =A2\u{a0}+\u{3000}B2&\"\u{a0}\"\n\
                 :enter F3 =SUM(Items[Qty])\nSET A1 \"Qty \"";
    let sheet = &with_table().saved(lines)["xl/data.xml"];

    assert_contains(sheet, "HSTACK(_xleta.SUM,_xleta.MAX)");
    assert_contains(sheet, "A2 + B2");
    assert_contains(sheet, "\u{a0}");
    assert_contains(sheet, "SUM(Items[[Qty ]])");
    assert_lacks(sheet, "\u{3000}");
}

#[test]
fn all_the_formulas_that_read_the_clock_change_together() {
    let row = |number: u32| {
        format!("<row><c><v>43831</v></c><c><f>TODAY()-A{number}</f><v>10</v></c></row>")
    };
    let package = Package::of_rows(&(row(1) + &row(2)));

    assert_eq!(package.run(":enter C1 5\nPRINT B1:B2").silent(), "10\n10\n");
    assert_eq!(
        package
            .run(":enter A1 43832\n:enter C1 =B2-B1\nPRINT C1")
            .silent(),
        "1\n"
    );
}

#[test]
fn a_huge_replacement_is_refused_quickly() {
    let long = "a".repeat(30_000);
    let repeats = "$0".repeat(15_000);

    for command in [
        format!(":replace a {long}"),
        format!(":replace a+ {repeats} --regex"),
    ] {
        // The lines are too long for a command line on Windows.
        Folder::new()
            .call_with_input(&["-"], &format!("SET A1 {long}\n{command}"))
            .refused("32,767 characters");
    }
}

#[test]
fn a_link_to_another_workbook_uses_the_values_that_the_file_stores() {
    let formulas = [
        "A1*[1]Prices!B2",
        "A1*VLOOKUP(\"tea\",'[1]Prices'!A:B,2,FALSE)",
        "A1*[1]!Rate",
        "A1+[1]Prices!B3",
        "A1+[1]Prices!B9",
    ];
    let cells = formulas
        .map(|formula| format!("<c><f>{formula}</f></c>"))
        .concat();
    let link = r#"<externalLink><externalBook><sheetNames><sheetName val="Prices"/></sheetNames>
        <definedNames><definedName name="Rate" refersTo="='Prices'!$B$2"/></definedNames>
        <sheetDataSet><sheetData sheetId="0"><row><cell r="A2" t="str"><v>tea</v></cell><cell r="B2"><v>7</v></cell></row>
        <row><cell r="B3"/></row></sheetData></sheetDataSet></externalBook></externalLink>"#;
    let package = Package::of_rows(&format!("<row><c><v>2</v></c>{cells}</row>"))
        .linking("workbook", "externalLink", "link", link)
        .inserting(
            "xl/workbook.xml",
            "</workbook>",
            r#"<externalReferences><externalReference r:id="link"/></externalReferences>"#,
        );

    let printed = package
        .run("SET A1 3\nPRINT B1:F1")
        .noting("stores no values")
        .ok();
    assert_eq!(printed, "21\t21\t21\t3\t#STALE!\n");
}

#[test]
fn a_linked_sheet_that_excel_could_not_read_is_a_lost_reference() {
    let link = r#"<externalLink><externalBook><sheetNames><sheetName val="Gone"/></sheetNames>
        <sheetDataSet><sheetData sheetId="0" refreshError="1"/></sheetDataSet></externalBook></externalLink>"#;
    let package = Package::of_rows("<row><c><v>2</v></c><c><f>A1*[1]Gone!B2</f></c></row>")
        .linking("workbook", "externalLink", "link", link)
        .inserting(
            "xl/workbook.xml",
            "</workbook>",
            r#"<externalReferences><externalReference r:id="link"/></externalReferences>"#,
        );

    assert_eq!(package.run("SET A1 3\nPRINT B1").ok(), "#REF!\n");
}

#[test]
fn the_empty_text_is_not_blank_wherever_it_goes() {
    let folder = Package::of_rows(r#"<row><c t="inlineStr"><is><t></t></is></c></row>"#).folder();
    let test = ":enter C1 =ISBLANK(A1)&COUNTA(A1:A3)\nPRINT C1\nPRINT A1";

    folder
        .call(&["b.xlsx", "-c", ":copy A1 A2\n:save b.cells\n:save c.xlsx"])
        .ok();
    for file in ["b.cells", "c.xlsx"] {
        assert_eq!(folder.call(&[file, "-c", test]).ok(), "FALSE2\nEMPTY\n");
    }
}

#[test]
fn a_subtotal_counts_a_row_that_is_hidden_outside_the_filter() {
    let rows = r#"<sheetPr filterMode="1"/><sheetData><row><c><v>1</v></c></row><row hidden="1"><c><v>10</v></c></row><row hidden="1"><c><v>100</v></c></row></sheetData>"#;
    let filter = r#"<definedName name="_xlnm._FilterDatabase" localSheetId="0">Data!$A$1:$A$2</definedName>"#;

    let outcome = Package::new(rows)
        .with_names(filter)
        .run(":enter A4 =SUBTOTAL(9,A1:A3)\nPRINT A4");
    assert_eq!(outcome.silent(), "101\n");
}

#[test]
fn any_test_of_a_merged_label_gets_the_note() {
    let formulas = [
        "D1 =SUMPRODUCT((B1:B3=\"East\")*A1:A3)",
        "D1 =FILTER(A1:A3,B1:B3=\"East\")",
        "D1:D3 =IF(B1=\"East\",A1,0)",
    ];

    for formula in formulas {
        let lines = format!("{NUMBERS}SET B1 East\nMERGE B1 B2\n:enter {formula}");
        Folder::new().run(&lines).noting("is a merged label").ok();
    }
}

#[test]
fn feedback_names_no_loss_and_no_change_that_did_not_happen() {
    let blocked = ":enter A1 =SEQUENCE(3)\n:enter C1 =SUM(A1#)\nSET A2 x";
    assert_lacks(
        &Folder::new().call(&["--trace", "-c", blocked]).silent(),
        "removed cells",
    );

    let inserted = "SET A1 4\n:enter B1 =A1*10\n:insert row 2 --like 1";
    assert_lacks(
        &Folder::new().call(&["--trace", "-c", inserted]).silent(),
        "40 -> 0",
    );
}
