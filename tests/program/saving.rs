//! Typed values, and saving edits into the workbook that was opened.

use cellsh::Shell;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::any_edit::{PASTED, any_edit};
use crate::support::package::{Package, Parts, parts_of};
use crate::support::{Folder, assert_contains, assert_lacks, assert_same_items};

const DATA: &str = "xl/data.xml";
const VERSION_2: &str = include_str!("../data/version-2.cells");

/// A bold title over A1:B1 that covers a number, then a styled row, in a column meant for text.
fn form() -> Package {
    Package::new(
        r#"<dimension ref="A1:C3"/><cols><col min="4" max="4" width="20" style="3"/></cols><sheetData>
        <row r="1" spans="1:2"><c r="A1" s="4" t="inlineStr"><is><t>Order</t></is></c><c r="B1"><v>7</v></c></row>
        <row r="3" ht="30"><c r="A3" s="1"><v>1000</v></c><c r="B3" s="2"/><c r="C3" t="str"><v>42</v></c></row>
        </sheetData><mergeCells count="1"><mergeCell ref="A1:B1"/></mergeCells><pageMargins left="1"/>"#,
    )
}

#[test]
fn entered_text_becomes_what_it_is_in_a_spreadsheet() {
    let cases = [
        ("A3 2500", "2,500", r#"<c r="A3" s="1"><v>2500</v></c>"#),
        (
            "B3 2026-03-04",
            "2026-03-04",
            r#"<c r="B3" s="2"><v>46085</v></c>"#,
        ),
        ("A1 12.5%", "12.5%", r#"<c r="A1" s="5"><v>0.125</v></c>"#),
        ("A2 true", "TRUE", r#"<c r="A2" t="b"><v>1</v></c>"#),
        ("A2 007", "007", r#"<c r="A2" t="inlineStr">"#),
        ("A2 \"'42\"", "42", r#"<c r="A2" t="inlineStr">"#),
        ("D2 42", "42", r#"<c r="D2" s="3" t="inlineStr">"#),
    ];

    for (entry, shown, xml) in cases {
        let printed = form()
            .run(&format!(":enter {entry}\nPRINT {}", &entry[..2]))
            .ok();

        assert_eq!(printed.trim_end(), shown);
        assert_contains(&form().saved(&format!(":enter {entry}"))[DATA], xml);
    }
}

#[test]
fn an_implied_format_is_appended_to_the_cells_own_style() {
    let styles = &form().saved(":enter A1 12.5%")["xl/styles.xml"];

    assert_contains(
        styles,
        r#"<numFmt numFmtId="164" formatCode="0.0%"/></numFmts>"#,
    );
    assert_contains(
        styles,
        r#"<xf numFmtId="164" fontId="1" applyNumberFormat="1"/></cellXfs>"#,
    );
}

#[test]
fn an_ambiguous_spelling_is_refused_in_a_cell_for_numbers() {
    for text in ["1,5", "3/4/2026"] {
        form().run(&format!(":enter A3 {text}")).refused("two ways");
    }
}

#[test]
fn stored_text_that_counts_as_a_number_is_saved_as_one() {
    let sheet = &form().saved("SET A3 2,500\nSET A4 2,500\nSET A5 42\nSET A6 =1+1")[DATA];

    assert_contains(sheet, r#"<c r="A3" s="1"><v>2500</v>"#);
    assert_contains(sheet, r#"<c r="A4" s="5"><v>2500</v>"#);
    assert_contains(sheet, r#"<c r="A5"><v>42</v>"#);
    assert_contains(sheet, r#"<c r="A6" t="inlineStr">"#);
}

#[test]
fn dates_count_in_the_workbooks_own_epoch() {
    let package = form().inserting(
        "xl/workbook.xml",
        "<sheets>",
        r#"<workbookPr date1904="1"/>"#,
    );

    let sheet =
        &package.saved(":enter A2 1904-01-03\n:save w.cells\n:open w.cells\n:save b.xlsx")[DATA];

    assert_contains(sheet, r#"<c r="A2" s="5"><v>2</v>"#);
}

#[test]
fn without_an_edit_every_part_is_as_it_was() {
    for lines in [
        "",
        "SET A3 x\n:insert row 1\n:sheet --delete\n:undo 3",
        ":insert row 3\n:delete row 3",
    ] {
        assert_eq!(form().saved(lines), form().parts, "{lines}");
    }
}

#[test]
fn one_edit_changes_one_cell() {
    let mut expected = form().parts;
    expected.insert(
        DATA.into(),
        expected[DATA]
            .replace("1000", "5")
            .replace("\n        ", ""),
    );

    let mut saved = form().saved("SET A3 5");
    saved.insert(DATA.into(), saved[DATA].replace("\n        ", ""));

    assert_eq!(saved, expected);
}

#[test]
fn what_a_merge_covers_stays_until_it_would_show() {
    let covered = r#"<c r="B1"><v>7</v></c>"#;

    assert_contains(&form().saved("SET A1 Invoice")[DATA], covered);
    assert_lacks(&form().saved("SET A1 ''")[DATA], covered);

    let unmerged = &form().saved("UNMERGE A1")[DATA];
    assert_lacks(unmerged, covered);
    assert_lacks(unmerged, "mergeCell");
}

#[test]
fn inserted_lines_look_like_the_one_before() {
    let sheet = &form().saved(":insert row 4\n:insert column 5\nSET E4 7")[DATA];

    assert_contains(
        sheet,
        r#"<row r="4" ht="30"><c r="A4" s="1"></c><c r="B4" s="2"></c><c r="E4" s="3" t="inlineStr">"#,
    );
    assert_contains(sheet, r#"<col min="4" max="5" width="20" style="3"/>"#);
}

#[test]
fn text_that_xml_cannot_hold_is_escaped() {
    let lines = "SET A2 \" <a&b>\\r\u{1}_x0041_ \"\n:save\n:open b.xlsx\nPRINT A2";

    assert_eq!(form().run(lines).ok(), " <a&b>\r\u{1}_x0041_ \n");
}

#[test]
fn new_elements_take_the_parts_prefix() {
    let mut package = form();
    let sheet = r#"<x:worksheet xmlns:x="main"><x:sheetData/><x:phoneticPr/></x:worksheet>"#;
    package.parts.insert(DATA.into(), sheet.into());

    let saved = &package.saved("SET A1 5\nMERGE A1:B1")[DATA];

    assert_contains(
        saved,
        r#"<x:sheetData><x:row r="1"><x:c r="A1"><x:v>5</x:v></x:c></x:row></x:sheetData>"#,
    );
    assert_contains(
        saved,
        r#"<x:mergeCell ref="A1:B1"/></x:mergeCells><x:phoneticPr/>"#,
    );
}

#[test]
fn sheets_are_added_renamed_and_deleted_with_their_parts() {
    let package = form().linking("data", "comments", "notes", "<comments/>");

    let parts = package.saved(":sheet --delete\n:sheet --rename 'R&D'\n:sheet --new 둘\nSET A1 5");

    let sheets = r#"<sheets><sheet name="R&amp;D" sheetId="2" r:id="other"/><sheet name="둘" sheetId="3" r:id="rId1"/></sheets>"#;
    assert_contains(&parts["xl/workbook.xml"], sheets);
    assert_contains(&parts["xl/worksheets/sheet1.xml"], "<v>5</v>");
    assert!(
        !parts
            .keys()
            .any(|name| name.contains("data") || name.contains("notes")),
        "{parts:?}"
    );
}

#[test]
fn what_a_workbook_cannot_hold_is_refused_and_the_file_stays() {
    let macros = form().linking("workbook", "vbaProject", "macros", "");
    let cases = [
        (form(), ":sheet --rename a/b", "one of []:*?/\\"),
        (form(), ":sheet --new OTHER", "another sheet"),
        (macros, "SET A3 5", "save it as .xlsm"),
    ];

    for (package, line, words) in cases {
        let folder = package.folder();

        folder
            .call(&["b.xlsx", "-c", line, "-c", ":save"])
            .refused(words);
        assert_eq!(parts_of(&folder, "b.xlsx"), package.parts);
    }
}

#[test]
fn only_saving_may_replace_the_opened_workbook() {
    form().run(":export b.xlsx").refused("--force");
    form()
        .run("SET A3 1\n:save\n:insert row 1\n:save\n:undo 2\n:save")
        .ok();
}

#[test]
fn a_protected_sheet_gets_one_note() {
    let package = form().inserting(DATA, "<mergeCells", r#"<sheetProtection sheet="1"/>"#);

    let outcome = package.run("SET A3 1\nSET A3 2");

    assert_eq!(outcome.err.matches("protected").count(), 1);
}

#[test]
fn sheets_of_any_other_origin_become_a_new_workbook() {
    let lines = ":enter A1 12.5%\n:save new.xlsm\nSET B1 x\n:save\n:open new.xlsm\nPRINT A1:B1";

    assert_eq!(Folder::new().run(lines).ok(), "12.5%\tx\n");
}

#[test]
fn version_2_opens_whole_and_is_saved_whole() {
    let folder = Folder::with("old.cells", VERSION_2);

    let printed = folder
        .run(":open old.cells\nPRINT A2:C4\n:save new.cells\n:save b.xlsx")
        .ok();

    assert_eq!(
        printed,
        "Order\tOrder\tEMPTY\nTea\t1,500\t3,000\n42\t2,500\t#N/A\n"
    );
    let sheet = &parts_of(&folder, "b.xlsx")["xl/worksheets/sheet1.xml"];
    assert_contains(sheet, "<f>B3*2</f><v>3000</v>");

    // The new file's source has the edits in it, so only its sheets are the same as before.
    let sheets_of = |file: &str| file.split_once("\nsource ").unwrap().0.to_owned();
    assert_same_items(&sheets_of(&folder.read("new.cells")), &sheets_of(VERSION_2));
    folder.run(":open new.cells\n:save again.xlsx").ok();
    assert_eq!(parts_of(&folder, "again.xlsx"), parts_of(&folder, "b.xlsx"));
}

#[test]
fn version_3_keeps_markup_copies_and_models() {
    let folder = Folder::with(
        "old.cells",
        include_str!("../data/version-3-workbook.cells"),
    );

    folder.run(":open old.cells\n:save b.xlsx").ok();

    let sheet = &parts_of(&folder, "b.xlsx")["xl/worksheets/sheet1.xml"];
    assert_contains(sheet, r#"<c r="D1" t="s"><v>0</v>"#);
    assert_contains(sheet, r#"sqref="B1:B2 E1""#);
}

#[cfg(unix)]
#[test]
fn recovered_work_can_be_saved_into_a_workbook_that_is_gone() {
    let folder = form().folder();
    let mut shell = crate::support::Terminal::at_prompt(&folder, &["b.xlsx"]);
    shell.enter(":insert row 2");
    shell.enter(":enter A4 5%");
    shell.signal("KILL");
    shell.exit_status();
    std::fs::remove_file(folder.path("b.xlsx")).unwrap();

    folder.run(":recover\n:save again.xlsx").ok();

    assert_eq!(
        parts_of(&folder, "again.xlsx"),
        form().saved(":insert row 2\n:enter A4 5%")
    );
}

/// Adds a comment, a link, a rule and a table object to the form.
fn annotated_form() -> Package {
    let rule = r#"<conditionalFormatting sqref="A2:B4"><cfRule type="expression"><formula>A2>$C$3</formula></cfRule></conditionalFormatting>"#;
    let link = r#"<hyperlinks><hyperlink ref="A3" location="Other!A1"/></hyperlinks>"#;
    let comments = r#"<comments><authors><author>Kim</author></authors><commentList><comment ref="C3" authorId="0"><text><t>check</t></text></comment></commentList></comments>"#;
    let table = r#"<table id="1" name="Costs" displayName="Costs" ref="D1:D2" headerRowCount="0"><tableColumns count="1"><tableColumn id="1" name="Cost"/></tableColumns></table>"#;

    form()
        .inserting(DATA, "<pageMargins", &format!("{rule}{link}"))
        .linking("data", "comments", "comments", comments)
        .linking("other", "table", "table", table)
}

/// Saving drops the indentation of rows that it has to scan.
fn unindented(mut parts: Parts) -> Parts {
    for xml in parts.values_mut() {
        *xml = xml.replace("\n        ", "");
    }
    parts
}

#[test]
fn a_formula_without_a_result_keeps_its_merge_from_a_hidden_value() {
    let lines = ":enter A1 =UNKNOWN(B2)\n:save\n:open b.xlsx\nPRINT A1";

    assert_eq!(form().run(lines).ok(), "#STALE!\n");
}

/// Returns what a `.cells` file says about hiding, freezing, comments, links and rules.
fn belongings(cells_file: &str) -> Vec<&str> {
    let kinds = ["hidden ", "frozen ", "comment ", "link ", "rule "];
    let lines = cells_file.lines();
    lines
        .filter(|line| kinds.iter().any(|kind| line.starts_with(kind)))
        .collect()
}

/// The names and groups of all sheets. A workbook does not keep their sizes.
fn sheets(shell: &mut Shell) -> serde_json::Value {
    let json = shell.run(":export - --format json").unwrap();
    let mut book: serde_json::Value = serde_json::from_str(&json).unwrap();

    for sheet in book["sheets"].as_array_mut().unwrap() {
        sheet["rows"].take();
        sheet["columns"].take();
    }
    book
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn any_edits_saved_and_reopened_give_the_same_sheets(lines in vec(any_edit(), 0..15)) {
        let fonts = r#"<fonts count="2"><font/><font><b/></font></fonts>"#;
        let folder = annotated_form().inserting("xl/styles.xml", "<cellXfs", fonts).folder();
        folder.write("p.tsv", PASTED);
        let mut shell = Shell::new();
        shell.run(&format!(":open {}", folder.word("b.xlsx"))).unwrap();

        for line in &lines {
            // Not every line fits the state that it meets, and the opening must not be undone.
            let _ = shell.run(&line.replace("{paste}", &folder.word("p.tsv")));
            while shell.run(":history").unwrap().is_empty() {
                shell.run(":redo").unwrap();
            }
        }
        let expected = sheets(&mut shell);
        let [direct, kept, detour, again] = ["direct.xlsx", "kept.cells", "detour.xlsx", "again.cells"].map(|name| folder.word(name));

        // An edit may have damaged the table object.
        prop_assume!(shell.run(&format!(":save {direct}")).is_ok());
        shell.run(&format!(":save {kept}\n:open {kept}\n:save {detour}\n:open {direct}\n:save {again}")).unwrap();

        prop_assert_eq!(sheets(&mut shell), expected);
        prop_assert_eq!(unindented(parts_of(&folder, "detour.xlsx")), unindented(parts_of(&folder, "direct.xlsx")));
        let [kept, again] = ["kept.cells", "again.cells"].map(|name| folder.read(name));
        prop_assert_eq!(belongings(&again), belongings(&kept));
    }
}
