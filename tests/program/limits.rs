//! A few bytes that claim much either work or are refused, and the loaded sheets stay.

use crate::support::Folder;
use crate::support::files::{Xlsx, ods};
use crate::support::package::Package;

/// In KiB.
const SMALL_MEMORY: &str = "-v 600000";

#[track_caller]
fn assert_refused(folder: &Folder, line: &str, words: &str) {
    let lines = format!("SET A1 mine\n{line}\nPRINT A1");

    let outcome = folder.call_with_limit(SMALL_MEMORY, &["--keep-going", "-c", &lines]);
    assert_eq!(outcome.refused(words), "mine\n");
}

#[test]
fn one_huge_range_in_a_saved_file() {
    let file = "cellsh 1\nsheet \"S\" 1000000x50\nA1:AX1000000\nend\n";

    assert_refused(&Folder::with("f.cells", file), ":open f.cells", "memory");
}

#[test]
fn formulas_whose_results_are_too_large() {
    let folder = Folder::new();

    assert_refused(
        &folder,
        ":resize 40000x2\n:enter B1:B40000 =REPT(\"a\",30000)",
        "memory",
    );
    assert_refused(
        &folder,
        ":enter B1 =LEN(REPT(\"a\",30000)&SEQUENCE(40000))",
        "memory",
    );
}

#[test]
fn styled_empty_cells_at_the_end_of_a_sheet_take_little_memory() {
    let far_cells = r#"<c s="1"/>"#.repeat(16_384);
    let rows =
        format!(r#"<row r="1"><c r="A1"><v>7</v></c></row><row r="1048576">{far_cells}</row>"#);
    let folder = Package::of_rows(&rows).folder();
    let lines =
        ":open b.xlsx\n:delete row 2\nSET A2 x\n:save out.xlsx\n:open out.xlsx\nPRINT A1:A2";

    let outcome = folder.call_with_limit(SMALL_MEMORY, &["-c", lines]);

    assert_eq!(outcome.ok(), "7\nx\n");
}

#[test]
fn repeated_ods_rows() {
    let rows = "<t:table-row t:number-rows-repeated='1048576'>
        <t:table-cell t:number-columns-repeated='40'><x:p>x</x:p></t:table-cell>
    </t:table-row>";

    assert_refused(&Folder::with("f.ods", ods(rows)), ":open f.ods", "memory");
}

#[test]
fn thousands_of_overlapping_merges() {
    let merges = ["A1:ALL1000"; 2000];
    let folder = Folder::with("f.xlsx", Xlsx::default().merging(&merges).bytes());

    assert_refused(&folder, ":open f.xlsx", "100 million cells");
}

#[test]
fn a_long_insertion_inside_a_merge() {
    assert_refused(
        &Folder::new(),
        "MERGE A1:AX2\n:insert row 2 999000",
        "memory",
    );
}

#[test]
fn unclosed_tags_that_a_browser_would_reopen_in_each_cell() {
    let mut page = "<table><tr><td>".to_owned();
    for number in 0..2000 {
        page += &format!("<p><font color='{number}'>x");
    }

    assert_refused(
        &Folder::with("f.html", page),
        ":open f.html",
        "past the limit",
    );
}

#[test]
fn many_empty_sheets_cost_next_to_nothing() {
    let mut file = "cellsh 1\n".to_owned();
    for number in 0..50_000 {
        file += &format!("sheet \"S{number}\" 50x50\n");
    }
    let folder = Folder::with("f.cells", file + "end\n");

    let outcome =
        folder.call_with_limit(SMALL_MEMORY, &["f.cells", "-c", ":sheet 50000\nPRINT A1"]);

    assert_eq!(outcome.ok(), "EMPTY\n");
}
