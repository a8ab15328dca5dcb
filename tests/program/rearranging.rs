//! What copying, moving, pasting and sorting carry. Their plain effects are in the model's tests.

use itertools::Itertools;

use crate::support::package::{Package, parts_of};
use crate::support::{Folder, assert_contains, assert_lacks};

const DATA: &str = "xl/data.xml";

#[test]
fn open_ranges_end_at_the_last_used_line() {
    let folder = Folder::with("t.csv", "a,b,c\nd,e,f\n");
    let print = |range: &str| folder.run(&format!(":open t.csv\nPRINT {range}"));

    assert_eq!(print("B:C").ok(), "b\tc\ne\tf\n");
    assert_eq!(print("2:2").ok(), "d\te\tf\n");
    assert_eq!(print("B2:C").ok(), "e\tf\n");
    assert_eq!(print("A9:A").ok(), "EMPTY\n");
    print("A:B2").refused("not a range");
    print("1:51").refused("outside the 50x50 sheet");
}

#[test]
fn formulas_follow_a_copy_and_references_follow_a_move() {
    let start = "SET A1 2\nSET A2 3\n:enter B1 =A1*$A$2\n:enter C1 =SUM(A1:A2)";
    let formulas = |edit: &str| {
        Folder::new()
            .run(&format!("{start}\n{edit}\n:formulas"))
            .ok()
    };

    assert_contains(&formulas(":copy B1 B2"), "B2\t=A2*$A$2\t9\n");
    assert_eq!(
        formulas(":move A2 A5"),
        "B1\t=A1*$A$5\t6\nC1\t=SUM(A1:A2)\t2\n"
    );
    assert_eq!(
        formulas(":move A1:B2 A2"),
        "C1\t=SUM(A2:A3)\t5\nB2\t=A2*$A$3\t6\n"
    );
    assert_contains(&formulas(":move A2 A1"), "B1\t=#REF!*$A$1\t#REF!");
    assert_eq!(formulas(":move A1:B2 A2\n:undo"), formulas(""));
}

#[test]
fn sorted_rows_keep_their_own_formulas() {
    let lines = ":enter A1 10\n:enter A2 9\n:enter B1:B2 =A1*2\n:enter C1 =B1\n:sort A:B --by A --force\nPRINT A1:C2";

    assert_eq!(
        Folder::new().run(lines).silent(),
        "9\t18\t18\n10\t20\tEMPTY\n"
    );
}

#[test]
fn the_key_must_lie_in_the_range() {
    let folder = Folder::with("t.csv", "1,a\n");

    folder
        .run(":open t.csv\n:sort A:A --by B")
        .refused("columns A to A");
}

fn roster() -> Package {
    Package::new(
        r#"<sheetData><row r="1"><c r="A1" s="4"><v>2</v></c></row><row r="2"><c r="A2" s="1"><v>1</v></c></row></sheetData>
        <autoFilter ref="A1:A2"/><hyperlinks><hyperlink ref="A1" location="Other!A1"/></hyperlinks>"#,
    )
    .linking("data", "comments", "comments", r#"<comments><commentList><comment ref="A2"/></commentList></comments>"#)
    .linking("data", "vmlDrawing", "boxes", r#"<xml><shape><ClientData ObjectType="Note"><Row>1</Row><Column>0</Column></ClientData></shape></xml>"#)
}

#[test]
fn styles_links_and_comments_are_saved_where_their_cells_went() {
    // Through a .cells file, which must keep the moves.
    let via_cells = ":save w.cells\n:open w.cells\n:save b.xlsx --force";

    let sorted = roster().saved(&format!(":sort A:A --by A\n{via_cells}"));
    for piece in [
        r#"<c r="A1" s="1"><v>1<"#,
        r#"<c r="A2" s="4"><v>2<"#,
        r#"<hyperlink ref="A2""#,
    ] {
        assert_contains(&sorted[DATA], piece);
    }
    assert_contains(&sorted["xl/comments.xml"], r#"ref="A1""#);
    assert_contains(&sorted["xl/boxes.xml"], "<Row>0</Row>");

    let moved = roster().saved(&format!(":move A1:A2 C4\n{via_cells}"));
    for piece in [
        r#"<c r="C4" s="4">"#,
        r#"<hyperlink ref="C4""#,
        r#"<autoFilter ref="C4:C5""#,
    ] {
        assert_contains(&moved[DATA], piece);
    }
    assert_lacks(&moved[DATA], r#"<c r="A1""#);
    assert_contains(&moved["xl/boxes.xml"], "<Row>4</Row><Column>2</Column>");
}

#[test]
fn a_paste_grows_the_sheet_and_keeps_the_merges_that_it_can() {
    let folder = Folder::with("clip", "title\t\r\n\"a\"\"\nb\"\t=1+1\r\n");
    let lines = ":resize 2x2\nMERGE A1:B1\nMERGE A2:B2\n:paste A1 clip\nPRINT A1:B2";

    assert_eq!(folder.run(lines).ok(), "title\ttitle\na\"\\nb\t=1+1\n");
    assert_eq!(folder.run(":paste AX50 clip\nPRINT AY51").ok(), "=1+1\n");
    folder
        .run("MERGE A2:A3\n:paste A1 clip")
        .refused("the merged group A2:A3");

    let piped = folder.call_with_input(&["-c", "MERGE A1:B2\n:paste B2\nPRINT A1"], "one\n");
    assert_eq!(piped.ok(), "one\n");
}

#[test]
fn a_pasted_csv_file_stays_one_column_with_a_note() {
    let lines = ":paste A1 clip\nPRINT A2";

    let table = Folder::with("clip", "name;sum\ntea;1\n").run(lines);
    assert_eq!(table.noting("clip has no tabs").ok(), "tea;1\n");

    let amounts = Folder::with("clip", "1,500\n2,500\n").run(lines);
    assert_eq!(amounts.silent(), "2,500\n");
}

#[test]
fn a_paste_into_a_workbook_is_typed_and_keeps_the_styles() {
    let folder = roster().folder();
    folder.write("clip", "12.5%\n1500\n=A1\n");

    let lines = ":paste A1 clip\n:enter B1 =A1+A2\nPRINT A1:A3\n:find 1500.125\n:find 0.125 --all";
    let printed = folder.call(&["b.xlsx", "-c", lines]).ok();
    assert!(printed.starts_with("12.5%\n1,500\n=A1\n"));
    assert_contains(&printed, "\nB1\t1\t1500.125\n");
    assert_contains(&printed, "\nData!A1\t1\t12.5%\n");
}

#[test]
fn a_long_export_has_a_row_for_each_value() {
    let folder = Folder::with(
        "t.csv",
        "\" Team\n\",Q1,\n,\"Rate \nper day\",Sum\nSection,,\n a,1, \nb,2,\n",
    );
    let lines = ":open t.csv\nMERGE B1:C1\nMERGE A3:C3\nMERGE B5:C5\n:export - --format csv --header-rows 2 --long 1";

    assert_eq!(
        folder.run(lines).ok(),
        "Team,header 1,header 2,value\na,Q1,Rate per day,1\nb,Q1,Rate per day,2\n"
    );
    folder
        .run(":export - --format csv --long 1")
        .refused("needs --header-rows");
}

#[test]
fn a_script_hears_that_update_is_not_set() {
    Folder::new().run("UPDATE F15 90").noting("SET F15 90").ok();
    Folder::new().run("UPDATE f15 90").silent();
}

#[test]
fn sorting_leaves_references_to_other_sheets_alone() {
    let start = ":sheet --new Prices\nSET A1 30\nSET A2 10\n:sheet Sheet1\nSET A1 2\nSET A2 1";
    let formulas = ":enter B1:B2 =Prices!A1+Sheet1!A1+A1";

    let sorted = Folder::new()
        .run(&format!(
            "{start}\n{formulas}\n:sort A1:B2 --by A\n:formulas"
        ))
        .ok();

    assert_contains(&sorted, "B1\t=Prices!A2+Sheet1!A1+A1\t12\n");
    assert_contains(&sorted, "B2\t=Prices!A1+Sheet1!A2+A2\t34\n");
}

/// Row 1 has a shared rich text, an inline rich text and a picture.
fn rich_row() -> Package {
    let raised = r#"<r><t>1</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>st</t></r>"#;
    let rows = format!(
        r#"<row><c><v>2</v></c><c t="s"><v>0</v></c><c t="inlineStr"><is>{raised}</is></c><c t="e" vm="1"><v>#VALUE!</v></c></row><row><c><v>1</v></c></row>"#
    );

    let texts = format!("<sst><si>{raised}</si></sst>");
    Package::of_rows(&rows).linking("workbook", "sharedStrings", "sharedStrings", &texts)
}

#[test]
fn rich_texts_and_pictures_travel_whole() {
    let via_cells = ":save w.cells\n:open w.cells\n:save b.xlsx --force";
    let edits = [
        (":sort A1:D2 --by A", 2),
        (":move A1:D1 A5", 5),
        (":copy A1:D1 A7", 7),
        (":fill A1:D2 --down", 2),
    ];

    for (edit, row) in edits {
        let parts = rich_row().saved(&format!("{edit}\n{via_cells}"));

        assert_contains(&parts[DATA], &format!(r#"<c r="B{row}" t="s"><v>0</v>"#));
        assert_contains(
            &parts[DATA],
            &format!(r#"<c r="C{row}" t="inlineStr"><is><r>"#),
        );
        assert_contains(&parts[DATA], &format!(r#"<c r="D{row}" vm="1" t="e">"#));
        assert_lacks(&parts[DATA], "^st");
    }
}

#[test]
fn a_new_value_replaces_the_markup_of_the_old_one() {
    let parts = rich_row().saved("UPDATE 1^st first\nSET D1 none");

    assert_eq!(parts[DATA].matches(">first<").count(), 2);
    assert_lacks(&parts[DATA], "vm=");
}

#[test]
fn a_cells_file_without_markup_leaves_the_workbooks_markup_in_place() {
    let folder = rich_row().folder();
    folder.run(":open b.xlsx\n:save w.cells").ok();
    let saved = folder.read("w.cells").replace("cellsh 4", "cellsh 2");
    let mut lines = saved.lines().filter(|line| !line.starts_with("markup "));
    folder.write("w.cells", lines.join("\n"));

    folder.run(":open w.cells\nSET A2 x\n:save out.xlsx").ok();

    let parts = parts_of(&folder, "out.xlsx");
    assert_contains(&parts[DATA], r#"t="s""#);
    assert_contains(&parts[DATA], r#"vm="1""#);
}

const THREAD: &str = "{AAAAAAAA-0000-0000-0000-000000000001}";

/// A1 has two rules, a link and a threaded comment. C3 has a validation and a link of its own.
fn annotated() -> Package {
    let comments = format!(
        r#"<comments><authors><author>tc={THREAD}</author></authors><commentList><comment ref="A1" authorId="0" xr:uid="{THREAD}"/></commentList></comments>"#
    );
    let threads = format!(
        r#"<ThreadedComments><threadedComment ref="A1" id="{THREAD}"/><threadedComment ref="A1" id="{{B-2}}" parentId="{THREAD}"/></ThreadedComments>"#
    );
    let boxes = r#"<xml><shape id="_x0000_s1025"><ClientData ObjectType="Note"><Row>0</Row><Column>0</Column></ClientData></shape></xml>"#;

    Package::new(
        r#"<sheetData/><conditionalFormatting sqref="A1:A2"><cfRule><formula>B1=$F$1</formula></cfRule></conditionalFormatting>
        <dataValidations count="2"><dataValidation sqref="A1"><formula1>5</formula1></dataValidation><dataValidation sqref="C3:C4"/></dataValidations>
        <hyperlinks><hyperlink ref="A1" r:id="page"/><hyperlink ref="C3" location="A1"/></hyperlinks>"#,
    )
    .linking("data", "hyperlink", "page", "<page/>")
    .linking("data", "comments", "comments", &comments)
    .linking("data", "threadedComment", "threads", &threads)
    .linking("data", "vmlDrawing", "boxes", boxes)
}

#[test]
fn a_copy_brings_rules_links_and_comments_and_replaces_the_targets() {
    let parts =
        annotated().saved(":copy A1 C3\n:save w.cells\n:open w.cells\n:save b.xlsx --force");

    for piece in [
        r#"sqref="A1:A2 C3"><cfRule><formula>B1=$F$1<"#,
        r#"<dataValidation sqref="A1 C3"><formula1>5</formula1></dataValidation><dataValidation sqref="C4"/>"#,
        r#"<hyperlink ref="A1" r:id="page"/><hyperlink ref="C3" r:id="page"/></hyperlinks>"#,
    ] {
        assert_contains(&parts[DATA], piece);
    }
    assert_contains(
        &parts["xl/boxes.xml"],
        r#"id="_x0000_s1026"><ClientData ObjectType="Note"><Row>2</Row><Column>2<"#,
    );

    let (_, from_copy) = parts["xl/threads.xml"]
        .split_once(r#"ref="C3" id=""#)
        .unwrap();
    let new_thread = &from_copy[..THREAD.len()];
    assert_ne!(new_thread, THREAD);
    assert_contains(from_copy, &format!(r#"parentId="{new_thread}""#));
    assert_contains(
        &parts["xl/comments.xml"],
        &format!("tc={new_thread}</author></authors>"),
    );
    assert_contains(
        &parts["xl/comments.xml"],
        &format!(r#"ref="C3" authorId="1" xr:uid="{new_thread}""#),
    );
}

#[test]
fn an_undone_copy_leaves_no_rule_behind() {
    assert_eq!(annotated().saved(":copy A1 C3\n:undo"), annotated().parts);
}

#[test]
fn a_link_on_merged_cells_is_sorted_with_them() {
    let package = Package::new(
        r#"<sheetData><row><c><v>2</v></c></row><row><c><v>1</v></c></row></sheetData><hyperlinks><hyperlink ref="A1:B1"/></hyperlinks>"#,
    );

    let parts = package.saved("MERGE A1:B1\n:sort A1:B2 --by A");

    assert_contains(&parts[DATA], r#"<hyperlink ref="A2:B2"/>"#);
}

#[test]
fn a_copy_in_an_older_journal_keeps_its_meaning() {
    let recovered_links = |meanings: &str| {
        let folder = annotated().folder();
        folder.run(":open b.xlsx\n:save w.cells").ok();
        let journal = format!(
            "{}{meanings}step 1 \":copy A1 C3\"\n",
            folder.read("w.cells")
        );
        folder.leave_journal(&journal);

        folder.run(":recover\n:save out.xlsx").ok();
        parts_of(&folder, "out.xlsx")[DATA]
            .matches("r:id=\"page")
            .count()
    };

    assert_eq!(recovered_links(""), 1);
    assert_eq!(recovered_links("meanings 2\n"), 2);
}
