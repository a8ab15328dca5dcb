//! The fields of text files count as numbers, and still keep their spelling.

use crate::support::package::parts_of;
use crate::support::{Folder, assert_contains};

const PRICES: &str = "item,price,day\n\
                      a,4.50,2026-03-04\n\
                      b,10.00,2026-01-09\n\
                      c,\"1,200\",2026-02-01\n\
                      d,(2.25),2026-01-10\n";

fn with_prices(lines: &str) -> String {
    Folder::with("p.csv", PRICES)
        .run(&format!(":open p.csv\n{lines}"))
        .silent()
}

#[test]
fn fields_count_in_formulas_and_in_sorting() {
    let sums = with_prices(":enter E1 =SUM(B2:B5)\n:enter E2 =MAX(C:C)-MIN(C:C)\nPRINT E1:E2");
    let sorted = with_prices(":sort A2:C5 --by B\nPRINT B2:B5");

    assert_eq!(sums, "1212.25\n54\n");
    assert_eq!(sorted, "(2.25)\n4.50\n10.00\n1,200\n");
}

#[test]
fn fields_are_exported_as_written_even_after_saving() {
    let lines = ":save p.cells\n:open p.cells\n:export - --format csv --values raw";

    assert_eq!(with_prices(lines), PRICES);
    assert_eq!(
        with_prices(":save p.cells\n:open p.cells\n:enter E1 =SUM(B2:B3)\nPRINT E1"),
        "14.5\n"
    );
}

#[test]
fn the_spelling_goes_with_the_value() {
    let lines = ":enter B2 1.2345\nSET B3 7.50\n:enter E1 =B2+N(B3)\nPRINT B2:B3\nPRINT E1";

    assert_eq!(with_prices(lines), "1.2345\n7.50\n8.7345\n");
}

#[test]
fn a_workbook_gets_the_number_with_a_format_that_spells_it() {
    let folder = Folder::with("p.csv", PRICES);

    let printed = folder
        .run(":open p.csv\n:export p.xlsx\n:open p.xlsx\nPRINT B2:C5")
        .ok();

    assert_eq!(
        printed,
        "4.50\t2026-03-04\n10.00\t2026-01-09\n1,200\t2026-02-01\n(2.25)\t2026-01-10\n"
    );
    assert_contains(
        &parts_of(&folder, "p.xlsx")["xl/worksheets/sheet1.xml"],
        "<v>-2.25</v>",
    );
}

#[test]
fn pasted_fields_and_those_of_a_page_count_too() {
    let pasted = Folder::with("rows.txt", "4.50\t$9\t007\t1e5\n");
    let page = Folder::with("p.html", "<table><tr><td>4.50<td>$9<td>007<td>1e5</table>");
    let check = ":enter F1 =SUM(A1:D1)\nPRINT A1:F1";

    let outcomes = [
        pasted.run(&format!(":paste A1 rows.txt\n{check}")),
        pasted.run(&format!(
            ":save b.xlsx\n:open b.xlsx\n:paste A1 rows.txt\n:save\n:open b.xlsx\n{check}"
        )),
        page.run(&format!(":open p.html\n{check}")),
    ];
    for outcome in outcomes {
        assert_eq!(
            outcome.noting("SUM skips C1").ok(),
            "4.50\t$9\t007\t1e5\tEMPTY\t13.5\n"
        );
    }
}

const TOTAL: &str = ":enter D1 =SUM(B:B)\nPRINT D1";
const SPAN: &str = ":enter D1 =MAX(B:B)-MIN(B:B)\nPRINT D1";

/// Makes a file `c.csv` that has these fields in column B, with semicolons between the columns.
fn with_column(fields: &[&str]) -> Folder {
    let rows: String = fields.iter().map(|field| format!("x;{field}\n")).collect();
    Folder::with("c.csv", rows)
}

#[test]
fn a_files_own_fields_decide_its_decimal_mark() {
    for fields in [
        ["1.200", "950", "2,5"],
        ["1.200,00 €", "950", "2,50 €"],
        ["1\u{a0}200", "950", "2,5"],
        ["1,200", "950", "2.5"],
        ["1'200", "950", "2.50"],
    ] {
        let folder = with_column(&fields);
        let before = folder.read("c.csv");

        let total = folder.run(&format!(":open c.csv\n{TOTAL}")).silent();
        folder.run(":open c.csv\nSET A1 y\n:save").silent();

        assert_eq!(total, "2152.5\n", "{fields:?}");
        assert_eq!(folder.read("c.csv"), before.replacen('x', "y", 1));
    }
}

#[test]
fn every_kind_of_text_file_is_read_by_its_own_fields() {
    let files = [
        ("t.tsv", "a\t1.200\nb\t2,5\n"),
        ("t.csv", "a,1.200\nb,\"2,5\"\n"),
        (
            "t.html",
            "<table><tr><td>a<td>1.200<tr><td>b<td>2,5</table>",
        ),
        ("t.md", "|a|1.200|\n|-|-|\n|b|2,5|\n"),
    ];

    for (name, content) in files {
        let outcome = Folder::with(name, content).run(&format!(":open {name}\n{TOTAL}"));
        assert_eq!(outcome.silent(), "1202.5\n", "{name}");
    }
}

#[test]
fn a_single_column_is_not_split_at_its_decimal_commas() {
    let folder = Folder::with("c.csv", "Preis\n2,5\n1.200\n3,75\n");

    let printed = folder.run(":open c.csv\n:enter C1 =SUM(A:A)\nPRINT B2\nPRINT C1");

    assert_eq!(printed.silent(), "EMPTY\n1206.25\n");
}

#[test]
fn a_columns_own_dates_decide_their_order() {
    for dates in [
        ["04/03/2026", "29/01/2026"],
        ["3/4/26", "1/29/26"],
        ["04.03.2026", "29.01.2026"],
        ["2026. 3. 4.", "2026/01/29"],
        ["4 Mar 2026", "Jan 29, 2026"],
    ] {
        let outcome = with_column(&dates).run(&format!(":open c.csv\n{SPAN}"));
        assert_eq!(outcome.silent(), "34\n", "{dates:?}");
    }
}

#[test]
fn a_field_that_nothing_decides_makes_a_formula_stale() {
    let numbers = with_column(&["1.200", "950"]);
    let dates = with_column(&["3/4/2026", "1/5/2026"]);
    let total = |option: &str| numbers.run(&format!(":open c.csv {option}\n{TOTAL}"));
    let span = |option: &str| dates.run(&format!(":open c.csv {option}\n{SPAN}"));

    total("").noting("D1 is stale").noting("--decimal-comma");
    assert_eq!(total("--decimal-comma").silent(), "2150\n");
    assert_eq!(total("--decimal-point").silent(), "951.2\n");

    span("").noting("D1 is stale").noting("--date-order");
    assert_eq!(span("--date-order dmy").silent(), "28\n");
    assert_eq!(span("--date-order mdy").silent(), "58\n");

    numbers
        .run(":open b.xlsx --decimal-comma")
        .refused("text files");
    numbers
        .run(":open c.csv\n:save b.xlsx")
        .noting("B1 is written as text");
}

#[test]
fn a_cells_file_keeps_the_conventions_and_can_still_be_told_them() {
    let folder = with_column(&["1.200", "950", "1,500 kg"]);
    folder
        .run(&format!(":open c.csv\n{TOTAL}\n:save unknown.cells"))
        .ok();
    folder
        .run(":open c.csv --decimal-comma\n:save comma.cells")
        .ok();

    let decided = folder.run(":open unknown.cells --decimal-comma\nPRINT D1");
    let cleaned = folder.run(&format!(":open comma.cells\n:replace ' kg' ''\n{TOTAL}"));

    assert_eq!(decided.silent(), "2150\n");
    assert_eq!(cleaned.silent(), "2151.5\n");
}

#[test]
fn a_stored_text_counts_exactly_when_a_field_would() {
    let texts = [
        "3.50",
        "007",
        "1,000",
        "12%",
        "$9",
        "1e5",
        "2,5",
        "1 200",
        "2026-03-04",
        "29 Jan 2026",
        "14:30",
        "1234567890123456",
        "4 apples",
    ];
    let check = ":enter C1 =COUNT(A1)&\" \"&N(A1)\nPRINT A1:C1";

    for text in texts {
        let folder = Folder::with("c.csv", format!("\"{text}\",\n"));
        let as_field = folder.run(&format!(":open c.csv\n{check}")).ok();
        assert!(as_field.starts_with(&format!("{text}\t")));

        for store in ["SET A1", "UPDATE 1 1", "SET A1 old\nUPDATE old"] {
            let stored = folder.run(&format!("{store} '{text}'\n{check}"));
            assert_eq!(stored.ok(), as_field, "{store}");
        }
    }
}

#[test]
fn typed_and_pasted_values_follow_the_files_spelling() {
    let folder = Folder::with("c.csv", "29/01/2026;2,5\n");
    folder.write("rows.txt", "05/02/2026\t1.000\n");
    let edits = ":open c.csv\n:enter A2 03/02/2026\n:enter B2 1.200\n:paste A3 rows.txt\n\
                 :enter A4 2026-02-07\n:enter B4 0.125\nSET A5 9/2/2026\nSET B5 3,50";
    let check = ":enter D1 =MAX(A:A)-MIN(A:A)&\" \"&SUM(B:B)\nPRINT D1";

    let live = folder.run(&format!("{edits}\n{check}")).silent();
    folder.run(&format!("{edits}\n:save")).silent();

    assert_eq!(live, "11 2206.125\n");
    assert_eq!(
        folder.read("c.csv"),
        "29/01/2026;2,5\n03/02/2026;1.200\n05/02/2026;1.000\n07/02/2026;0,125\n9/2/2026;3,50\n"
    );
}

#[test]
fn a_typed_text_that_can_be_read_in_two_ways_never_drops_out_of_a_total() {
    for line in [":enter B1 1,5", ":enter B1 3/4/2026", "SET B1 3/4/2026"] {
        let outcome = Folder::new().run(&format!("{line}\n{TOTAL}"));
        outcome.noting("D1 is stale");
    }
}

#[test]
fn an_old_journal_stores_and_replaces_as_its_release_did() {
    let folder = Folder::new();
    let steps = [
        "SET B1 3.50",
        "SET B2 2025",
        ":enter B3 29.01.2026",
        "SET B4 1,5x",
        "SET B5 1,500x",
        ":replace 2025 7",
        ":replace x ''",
    ];
    folder.leave_old_journal(&steps);

    let outcome = folder.run(&format!(":recover\n{TOTAL}"));

    assert_eq!(outcome.ok(), "3525\n");
}

#[test]
fn the_sample_of_version_4_keeps_its_conventions() {
    let folder = Folder::with("old.cells", include_str!("../data/version-4.cells"));

    let lines =
        ":open old.cells --date-order mdy\nSET B3 2.000\n:enter D1 =C3-C2\nPRINT B4\nPRINT D1";
    assert_eq!(folder.run(lines).ok(), "3200.5\n63\n");
}
