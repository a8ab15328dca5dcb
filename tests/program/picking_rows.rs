//! `--where` on `:show`, `:export` and `:delete row`.

use std::fmt::Write;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::package::{Package, parts_of};
use crate::support::{Folder, Outcome, assert_contains, assert_lacks};
use crate::table_objects::two_tables;

const ROSTER: &str = "Team,Name,Hours\nSales,Kim,9\n,Lee,30\n,Cho,12\nOps,Park,10\n";
const CSV: &str = ":export - --format csv";

/// Sales is merged over the rows 2 to 4.
fn run(lines: &str) -> Outcome {
    Folder::with("r.csv", ROSTER).run(&format!(":open r.csv\nMERGE A2:A4\n{lines}"))
}

#[test]
fn a_merged_label_counts_in_each_of_its_rows() {
    let exported = run(&format!(
        "{CSV} --header-rows 1 --where 'AND(a=\"Sales\", C>9)'"
    ));

    assert_eq!(
        exported.silent(),
        "Team,Name,Hours\nSales,Lee,30\nSales,Cho,12\n"
    );
}

#[test]
fn a_stray_space_hides_no_row_but_can_be_searched_for() {
    let picked = |condition: &str| {
        let lines = format!("SET B3 \"Kim \"\n{CSV} --range C2:C --where '{condition}'");
        run(&lines).silent()
    };

    assert_eq!(picked(r#"B="Kim""#), "9\n30\n");
    assert_eq!(picked(r#""Kim"<>B"#), "12\n10\n");
    assert_eq!(picked(r#"EXACT(B,"Kim")"#), "9\n");
    for condition in ["B<>TRIM(B)", r#"B="Kim ""#, r#"RIGHT(B,1)=" ""#] {
        assert_eq!(picked(condition), "30\n", "{condition}");
    }
}

#[test]
fn a_reference_with_a_row_number_stays_on_its_cell() {
    let exported = run(&format!("{CSV} --range B2:B --where =C>AVERAGE(C2:C5)"));
    assert_eq!(exported.silent(), "Lee\n");

    let exported = run(&format!("{CSV} --range B2:B --where C>C$4"));
    assert_eq!(exported.silent(), "Lee\n");
}

#[test]
fn a_reference_to_a_tested_row_or_to_an_unused_column_is_refused() {
    run(":delete row 2:5 --where C2>10").refused("write C for each row's own cell, or C$2");
    run(":delete row 2:5 --where SUM(B3:C3)>10").refused("would mean row 3");
    run(":delete row 2:5 --where N<30").refused("the last used column is C");
    run(":delete row 3:5 --where C>C2").ok();
}

#[test]
fn the_hint_for_the_duplicate_test_works() {
    let folder = Folder::with("d.csv", "name\ntea\nrice\ntea\nname\nrice\n");

    let refusal = folder.run(":open d.csv\n:delete row 2:6 --where COUNTIF(A$2:A2,A)>1");
    let hinted = &refusal.err[refusal.err.rfind("--where").unwrap()..];
    let printed = folder.run(&format!(":open d.csv\n:delete row 2:6 {hinted}{CSV}"));

    assert_eq!(printed.silent(), "name\ntea\nrice\nname\n");
}

#[test]
fn the_header_is_exported_even_if_no_row_is_picked() {
    assert_eq!(
        run(&format!("{CSV} --header-rows 1 --where C>99")).ok(),
        "Team,Name,Hours\n"
    );
    assert_eq!(run(&format!("{CSV} --range A2:C --where C>99")).ok(), "");
}

#[test]
fn a_page_merges_the_rows_that_are_left() {
    let page = run(":export - --format html --header-rows 1 --where C<>30").ok();

    assert_contains(&page, r#"rowspan="2""#);
    assert_lacks(&page, "Lee");
}

#[test]
fn a_picture_keeps_the_numbers_of_its_rows() {
    let expected = "     1 A     2 B
   ┌───────┬──────┐
 2 │ Sales │ Kim  │
   │       ├──────┤
 4 │       │ Cho  │
   ├───────┼──────┤
 5 │ Ops   │ Park │
   └───────┴──────┘
";
    assert_eq!(run(":show A2:B --where C<20").ok(), expected);
}

#[test]
fn a_condition_that_fails_names_the_row() {
    let cases = [
        ("C*2>1", "#VALUE! for row 1"),
        ("A=Sales", "double quotes"),
        ("B", "row 1: the condition gives the text \"Name\""),
        ("SUMM(C)", "did you mean SUM"),
        ("C>", "error"),
        ("SEQUENCE(2)", "several results"),
    ];

    for (condition, message) in cases {
        run(&format!(":show --where {condition}")).refused(message);
    }
    run(":filter").refused("--where");
}

/// Returns the first letters of the rows that a condition picks.
fn picked(file: &str, condition: &str) -> String {
    let lines = format!(":open w.csv\n{CSV} --where '{condition}'");
    let printed = Folder::with("w.csv", file).run(&lines).silent();
    printed.lines().map(|line| &line[..1]).collect()
}

#[test]
fn a_condition_means_what_it_says() {
    let file = "a,2025-01-02,42,9:30,true,007\n\
                b,2026-06-01,500,14:45,false,7\n\
                c,2026-03-09,n/a,,TRUE,10\n\
                d,,,23:00,,x\n";
    let cases = [
        (r#"C="42""#, "a"),
        (r#"C<>"42""#, "bcd"),
        ("C>100", "b"),
        (r#"C>"100""#, "b"),
        ("C<100", "a"),
        ("C=0", ""),
        (r#"C="""#, "d"),
        ("N(C)<1", "cd"),
        (r#"B="2026-06-01""#, "b"),
        (r#"B<"2026-01-01""#, "a"),
        ("B>2026-01-01", "bc"),
        ("B>=29.03.2026", "b"),
        ("YEAR(B)<2026", "a"),
        ("B-2026-01-01>100", "b"),
        (r#"LEFT(B,7)="2026-03""#, "c"),
        ("LEFT(B,4)=2026", "bc"),
        ("D>14:30", "bd"),
        ("E=TRUE", "ac"),
        ("F=007", "a"),
        ("F=7", "b"),
        ("F<8", "ab"),
        (r#"A>"b""#, "cd"),
    ];

    for (condition, rows) in cases {
        assert_eq!(picked(file, condition), rows, "{condition}");
    }
}

#[test]
fn a_condition_reads_its_own_texts_as_the_file_spells_them() {
    let file = "a;29/01/2026;2,5;\u{1109}\u{1165}x\nb;05/02/2026;1.200;y\n";

    assert_eq!(picked(file, "B>03/02/2026"), "b");
    assert_eq!(picked(file, r#"C="1.200""#), "b");
    assert_eq!(picked(file, r#"C<"2,6""#), "a");
    assert_eq!(picked(file, r#"AND(D="서X", LEFT(D)="서")"#), "a");
}

#[test]
fn a_condition_that_needs_an_unclear_value_is_refused() {
    let folder = Folder::with("w.csv", "a,3/4/2026,2026-03-04\n");
    let show = |condition: &str| folder.run(&format!(":open w.csv\n:show --where '{condition}'"));

    show("B>2026-01-01").refused("--date-order");
    show(r#"B="2026-03-04""#).refused("--date-order");
    show("C>3/4/2026").refused("write it like 2026-03-04");
    show("C>2026-03").refused("neither a number nor a whole date");
    show(r#"B<>"""#).silent();
}

#[test]
fn an_old_journal_picks_the_rows_that_its_release_picked() {
    let folder = Folder::new();
    folder.leave_old_journal(&[
        "SET A1 5",
        "SET A2 n/a",
        "SET A3 7",
        ":delete row 1:3 --where A>100",
        r#":delete row 1:2 --where 'AND(A1=5,A="7")'"#,
    ]);

    assert_eq!(
        folder.run(":recover\nPRINT A1:A3").silent(),
        "5\n7\nEMPTY\n"
    );
}

#[test]
fn a_range_of_rows_or_columns_is_deleted() {
    assert_eq!(
        run(&format!(":delete row 1:3\n:delete column B:C\n{CSV}")).ok(),
        "Sales\nOps\n"
    );

    run(":delete row A:B").refused("whole columns");
    run(":delete column A:B --where TRUE").refused("only applies to rows");
    run(":delete row 50 9 --where TRUE").refused("outside");
}

#[test]
fn deleting_picked_rows_is_one_step() {
    let edit = ":delete row 2:5 --where C<11";

    assert_eq!(
        run(&format!("{edit}\n{CSV}")).ok(),
        "Team,Name,Hours\nSales,Lee,30\nSales,Cho,12\n"
    );
    assert_eq!(run(&format!("{edit}\n:undo\n{CSV}")).ok(), run(CSV).ok());
    assert_contains(&run(&format!("{edit}\n:why B3")).ok(), "B4 becomes B3");
}

#[test]
fn a_table_object_shrinks() {
    let parts = two_tables().saved(":delete row 2:3 --where A=1");

    assert_contains(&parts["xl/table.xml"], r#"ref="A1:C3""#);
    assert_contains(&parts["xl/data.xml"], "SUBTOTAL(109,[Jan])</f><v>2</v>");
}

/// Has numbers in column A, running totals, a merge, a hidden row, rules, a link and a name.
fn ledger() -> Package {
    let mut rows = String::new();
    for row in 1..=8 {
        let hidden = if row == 5 { r#" hidden="1""# } else { "" };
        let total = row * (row + 1) / 2;
        let cells = format!(
            r#"<c r="A{row}"><v>{row}</v></c><c r="B{row}"><f>SUM(A$1:A{row})</f><v>{total}</v></c>"#
        );
        write!(rows, r#"<row r="{row}"{hidden}>{cells}</row>"#).unwrap();
    }

    let rest = r#"<mergeCells><mergeCell ref="C2:C6"/></mergeCells><conditionalFormatting sqref="A2:A8"><cfRule type="expression" priority="1"><formula>A2&gt;A1</formula></cfRule></conditionalFormatting><hyperlinks><hyperlink ref="A7" location="Data!A4"/></hyperlinks>"#;
    Package::new(&format!("<sheetData>{rows}</sheetData>{rest}"))
        .with_other_rows(r#"<row r="1"><c r="A1"><f>SUM(Middle)+Data!A7</f><v>25</v></c></row>"#)
        .with_names(r#"<definedName name="Middle">Data!$A$3:$A$6</definedName>"#)
}

proptest! {
    #![proptest_config(crate::testing::seeded(30))]

    #[test]
    fn deleting_picked_rows_is_like_deleting_them_one_by_one(is_picked in vec(any::<bool>(), 8)) {
        let rows: Vec<usize> = (1..=8).rev().filter(|row| is_picked[row - 1]).collect();
        let one_by_one: Vec<String> = rows.iter().map(|row| format!(":delete row {row}")).collect();
        let tests: Vec<String> = rows.iter().map(|row| format!(",A={row}")).collect();

        // The workbook also goes through a .cells file, which must keep the deletion.
        let folder = ledger().folder();
        let edit = format!(":delete row 1:8 --where OR(FALSE{})", tests.concat());
        folder.run(&format!(":open b.xlsx\n{edit}\n:save w.cells\n:open w.cells\n:save c.xlsx")).ok();

        prop_assert_eq!(parts_of(&folder, "c.xlsx"), ledger().saved(&one_by_one.join("\n")));
    }
}

#[test]
fn the_sample_of_version_3_keeps_its_moves() {
    let folder = Folder::with("old.cells", include_str!("../data/version-3-moves.cells"));

    let listed = folder
        .run(":open old.cells\n:save new.xlsx\n:open new.xlsx\n:formulas Order!A:D")
        .ok();

    assert_eq!(listed, "D3\t=Notes!A1*C3\t9,000\nD4\t=SUM(D3:D3)\t9,000\n");
}
