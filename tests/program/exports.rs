//! What each export writes. That shapes survive xlsx and HTML is tested against the model.

use calamine::{Data, Reader};

use crate::support::{Folder, assert_contains};

/// Lines that write these words down column A.
fn set_column(words: &[&str]) -> String {
    let mut lines = String::new();
    for (row, word) in (1..).zip(words) {
        lines += &format!("SET A{row} {word}\n");
    }
    lines
}

#[test]
fn text_that_a_spreadsheet_would_run_is_guarded_in_csv() {
    let edits = set_column(&["=1+1", "@x", "-cmd", "+1+1", r#""\tx""#]);

    let outcome = Folder::new().run(&format!("{edits}:export - --format csv"));

    assert_eq!(
        outcome.noting("5 values").ok(),
        "'=1+1\n'@x\n'-cmd\n'+1+1\n'\tx\n"
    );
}

#[test]
fn numbers_and_lone_signs_need_no_guard() {
    let edits = set_column(&["-", "-1,234", "-12.5%", "-$5", "007"]);

    let outcome = Folder::new().run(&format!("{edits}:export - --format csv"));

    assert_eq!(outcome.silent(), "-\n\"-1,234\"\n-12.5%\n-$5\n007\n");
}

#[test]
fn formulas_and_a_byte_order_mark_can_be_asked_for() {
    let outcome = Folder::new().run("SET A1 =1+1\n:export - --format csv --allow-formulas --bom");

    assert_eq!(outcome.silent(), "\u{feff}=1+1\n");
}

#[test]
fn a_merged_value_is_repeated_or_written_in_its_first_cell_alone() {
    let edits = "SET B1 top\nMERGE B1:C2\nSET A2 split\nMERGE A2 C3";
    let cases = [
        ("", ",top,top\nsplit,top,top\n,,split\n"),
        ("--merged repeat", ",top,top\nsplit,top,top\n,,split\n"),
        ("--merged first", ",top,\nsplit,,\n,,\n"),
        // The first cell that the range has, so that the value is not lost.
        ("--merged first --range B2:C3", "top,\n,split\n"),
    ];

    for (options, csv) in cases {
        let outcome = Folder::new().run(&format!("{edits}\n:export - --format csv {options}"));
        assert_eq!(outcome.ok(), csv, "{options}");
    }
}

#[test]
fn a_long_export_keeps_its_rows_in_order_and_writes_a_tall_group_once() {
    let numbered =
        |label: &str| -> String { (2..=10_000).map(|row| format!("{label},{row}\n")).collect() };
    let folder = Folder::with("t.csv", format!("all,1\n{}", numbered("x")));

    let outcome = folder.run(":open t.csv\nMERGE A:A\n:export - --format csv --merged first");

    assert_eq!(outcome.ok(), format!("all,1\n{}", numbered("")));
}

#[test]
fn text_stays_text_in_markdown() {
    let edits = set_column(&["a|b", r#""<i>*x*\n[y]""#]);

    let outcome = Folder::new().run(&format!("{edits}:export - --format md"));

    assert_eq!(
        outcome.ok(),
        "| a\\|b |\n| --- |\n| &lt;i&gt;\\*x\\*<br>\\[y\\] |\n"
    );
}

/// Column A of an exported workbook's sheet, as another program reads it.
fn first_column(folder: &Folder, file: &str, sheet: &str) -> Vec<Data> {
    let mut workbook = calamine::open_workbook_auto(folder.path(file)).unwrap();
    let cells = workbook.worksheet_range(sheet).unwrap();

    cells.rows().map(|row| row[0].clone()).collect()
}

#[test]
fn only_text_that_counts_as_a_number_becomes_one() {
    let folder = Folder::new();
    let texts = ["007", "1e5", "1234567890123456", "=1+1", "inf"];

    let numbers = set_column(&["42", "-1.5", "1.50", "1E+21"]);
    folder.run(&format!("{numbers}:export n.xlsx")).ok();
    assert_eq!(
        first_column(&folder, "n.xlsx", "Sheet1"),
        [42.0, -1.5, 1.5, 1e21].map(Data::Float)
    );

    folder
        .run(&format!("{}:export t.xlsx", set_column(&texts)))
        .ok();
    assert_eq!(
        first_column(&folder, "t.xlsx", "Sheet1"),
        texts.map(|text| Data::String(text.into()))
    );
}

#[test]
fn a_name_that_excel_forbids_is_changed_with_a_note() {
    let folder = Folder::new();

    let outcome = folder.run("SET A1 1\n:sheet --rename a/b\n:export t.xlsx");

    outcome.noting("is called \"a_b\"").ok();
    assert_eq!(first_column(&folder, "t.xlsx", "a_b"), [Data::Float(1.0)]);
}

#[test]
fn a_group_of_many_pieces_comes_back_whole() {
    // No two squares of one colour on a chessboard touch.
    let mut lines = String::new();
    for row in 1..=50 {
        for step in 1..=5 {
            lines += &format!("MERGE A1 {row} {}\n", 2 * step + row % 2);
        }
    }
    lines += ":sheet --rename \"it's, a!\"\n:export t.xlsx\n:open t.xlsx\n:cell A1";

    assert_contains(&Folder::new().run(&lines).ok(), "(251 cells)");
}

#[test]
fn pieces_that_no_longer_agree_stay_apart() {
    let folder = Folder::new();
    let export = folder.run("SET A1 old\nMERGE A1 A3\nMERGE A1 A5\n:export - --format html");
    folder.write("p.html", export.ok().replacen(">old<", ">new<", 1));

    let outcome = folder.run(":open p.html\nSET A3 x\nPRINT A1\nPRINT A5");

    assert_eq!(outcome.ok(), "new\nx\n");
}

#[test]
fn an_export_needs_a_format_that_fits_its_options() {
    let folder = Folder::new();

    folder.run(":export t.txt").refused("--format");
    folder
        .run(":export t.xlsx --header-rows 1")
        .refused("only applies to csv, tsv, md and html");
}

#[test]
fn a_url_in_markdown_keeps_its_characters() {
    let outcome = Folder::new().run("SET A1 http://example.com/a_b?x=1&y=2\n:export - --format md");

    // Within a link the escapes would show, so the colon's keeps it from being one.
    assert_contains(&outcome.ok(), r"| http\://example.com/a\_b?x=1&amp;y=2 |");
}

#[test]
fn xlsx_gets_no_number_that_excel_would_shorten_and_no_reserved_name() {
    let lines = "SET A1 8801234567890\n:sheet --rename History\n:export o.xlsx\n:open o.xlsx
                 :cell A1\n:sheets";

    let printed = Folder::new().run(lines).noting("History (2)").ok();

    assert_contains(&printed, "stored as 8801234567890, format 0");
}
