//! `:apply`, `:replace`, and the smaller tools for cleaning a table.

use crate::support::files::as_people_save;
use crate::support::package::Package;
use crate::support::{Folder, Outcome, assert_contains};

const CSV: &str = ":export - --format csv";

fn on_csv(content: &str, lines: &str) -> Outcome {
    Folder::with("t.csv", content).run(&format!(":open t.csv\n{lines}"))
}

fn csv_after(content: &str, lines: &str) -> String {
    on_csv(content, &format!("{lines}\n{CSV}")).ok()
}

#[test]
fn a_formula_is_applied_to_the_old_values() {
    assert_eq!(csv_after("1\n2\n4\n", ":apply A2:A3 =A2+A1"), "1\n3\n6\n");
    assert_eq!(
        csv_after("1,10\n2,20\n", ":apply A:A =A*$B$1+B"),
        "20,10\n40,20\n"
    );
    assert_eq!(
        csv_after("1\n2\n", ":apply A:A =A/SUM(A:A)*3\n:formulas"),
        "1\n2\n"
    );
}

#[test]
fn a_merged_group_is_calculated_once() {
    assert_eq!(
        csv_after("1\n\n\n5\n", "MERGE A1:A3\n:apply A2:A4 =A+1"),
        "2\n2\n2\n6\n"
    );
}

#[test]
fn a_value_that_does_not_change_keeps_its_spelling_and_a_blank_stays_blank() {
    assert_eq!(
        csv_after("4.50,x\n,y\n-2.0,z\n", ":apply A:A =IF(A<0,0,A)"),
        "4.50,x\n,y\n0,z\n"
    );
}

#[test]
fn one_bad_result_changes_nothing() {
    let folder = Folder::with("t.csv", "1\nx\n");
    let outcome = folder.call(&["t.csv", "--keep-going", "-c", ":apply A:A =A*2", "-c", CSV]);

    assert_contains(&outcome.err, "#VALUE! for A2");
    assert_eq!(outcome.out, "1\nx\n");
    on_csv("1\n", ":enter B1 =NO_SUCH(A1)\n:apply A1 =B").refused("cannot be calculated for A1");
    on_csv("1\n", ":apply A1 5").refused("starts with =");
}

/// Returns the file after these lines and a save.
fn saved_after(content: &str, lines: &str) -> String {
    let folder = Folder::with("t.csv", content);
    folder.run(&format!(":open t.csv\n{lines}\n:save")).silent();
    folder.read("t.csv")
}

#[test]
fn trimming_changes_only_spaces() {
    let fields = "Ann,2026-01-31,14:30,12.50%,$4.50,1.50,007,3/4/2026,+82 10 1234,-x,,1e5";
    let padded = format!(" {} \n", fields.replace(',', " , "));

    for file in [padded, format!("{fields}\n")] {
        assert_eq!(
            saved_after(&file, ":apply A1:L1 =TRIM(A1)"),
            format!("{fields}\n")
        );
    }
    assert_eq!(
        saved_after("+82 10 1234\n", ":replace ' ' -"),
        "+82-10-1234\n"
    );
}

#[test]
fn trimming_leaves_typed_values_and_formulas_alone() {
    let typed = ":enter A1 1234.5678\n:format A1 --number #,##0\n:enter B1 2026-03-04\n\
                 :enter C1 TRUE\n:enter D1 =2/3\n:save before.cells";
    let applied =
        ":apply A1:D1 =TRIM(A1)\n:apply A1:B1 =VALUE(TRIM(A1))\n:apply D1 =VALUE(TRIM(D))";
    let folder = Folder::new();

    folder
        .run(&format!("{typed}\n{applied}\n:save after.cells"))
        .ok();

    assert_eq!(folder.read("after.cells"), folder.read("before.cells"));
}

#[test]
fn a_date_stays_a_date_in_its_own_spelling() {
    let cases = [
        ("=A+1", "01/02/2026"),
        ("=A", "31/01/2026"),
        ("=EDATE(A,1)", "28/02/2026"),
        (r#"=IF(A>2026-01-01,MAX(A-7,2026-01-10),"")"#, "24/01/2026"),
        ("=VLOOKUP(C,C:D,2,FALSE)", "2026/05/06"),
        ("=DATEVALUE(A)", "31/01/2026"),
        ("=A+0.5", "2026-01-31 12:00:00"),
        ("=DATE(2026,7,8)", "2026-07-08"),
        ("=E+TIME(1,0,0)", "15:30"),
        ("=LEFT(D,7)", "2026/05"),
        ("=LEFT(A+1,7)", "2026-02"),
        (r#"=C&" "&A"#, "key 31/01/2026"),
        (r#"=TEXTJOIN("|",TRUE,D1:E1)"#, "2026/05/06|14:30"),
        ("=D-A", "95"),
        ("=YEAR(A)", "2026"),
    ];

    for (formula, result) in cases {
        let saved = saved_after(
            "31/01/2026,,key,2026/05/06,14:30\n",
            &format!(":apply B1 {formula}"),
        );
        assert_eq!(saved.split(',').nth(1), Some(result), "{formula}");
    }
    assert_eq!(
        saved_after("2026-01-31\n", ":apply A1 =LET(d,A+1,d)"),
        "2026-02-01\n"
    );
}

#[test]
fn in_a_workbook_a_result_gets_the_format_that_it_needs() {
    let package =
        Package::new(r#"<sheetData><row r="1"><c r="A1" s="2"><v>46053</v></c></row></sheetData>"#);

    let outcome =
        package.run(":apply B1 =A+1\n:apply A1 =YEAR(A)\n:save\n:open b.xlsx\nPRINT A1:B1");

    assert_eq!(outcome.ok(), "2026\t2026-02-01\n");
}

#[test]
fn arithmetic_gives_no_noise_and_leaves_blanks_blank() {
    let cases = [
        ("=A*1.1", "13.2,a\n,b\n"),
        ("=ROUND(A/7,1)", "1.7,a\n,b\n"),
        ("=24/A", "2,a\n,b\n"),
        ("=VALUE(TRIM(A))+$A$1", "24,a\n,b\n"),
        (r#"=IF(A="",0,A)"#, "12,a\n0,b\n"),
        ("=N(A)+1", "13,a\n1,b\n"),
        ("=LEN(A)", "2,a\n0,b\n"),
    ];

    for (formula, result) in cases {
        assert_eq!(
            saved_after("12,a\n,b\n", &format!(":apply A1:A2 {formula}")),
            result,
            "{formula}"
        );
    }
    on_csv("12,a\n", ":apply A1 =N*2").refused("the last used column is B");
}

#[test]
fn a_calculated_text_is_read_as_the_file_spells_its_numbers() {
    let file = "a;b\n1.200;2,5 kg\n0,5;1.000 kg\n";
    let without_unit = r#":apply B2:B =SUBSTITUTE(B," kg","")"#;

    assert_eq!(
        saved_after(file, &format!("{without_unit}\n:apply A2:A =TRIM(A)*2+B")),
        "a;b\n2402,5;2,5\n1001;1.000\n"
    );
    on_csv(file, &format!("{without_unit}*2")).refused("decimal mark is unclear");
}

#[test]
fn a_bare_reference_replaces_formulas_by_their_values() {
    let printed = on_csv("2\n", ":enter B1 =A1*2\n:apply B1 =B\nSET A1 5\nPRINT B1");

    assert_eq!(printed.ok(), "4\n");
}

#[test]
fn merging_equal_labels_changes_no_result() {
    let with_total = |total: &str, merge: &str| {
        on_csv(
            "East,5\nEast,5\n",
            &format!(":enter D1 {total}\n{merge}\nPRINT D1"),
        )
    };
    let by_label = r#"=SUMIF(A1:A2,"East",B1:B2)"#;

    with_total(by_label, ":merge-equal A1:A2").refused("the formula in D1");
    with_total("=SUM(B:B)", ":merge-equal A1:B2").refused("the formula in D1");
    with_total("=1", ":enter D2 =1\n:merge-equal D1:D2").refused("the formula in D2");
    assert_eq!(
        with_total(by_label, ":merge-equal A1:A2 --force").ok(),
        "5\n"
    );
    assert_eq!(
        with_total("=SUM(B:B)&A1", ":merge-equal A1:A2").silent(),
        "10East\n"
    );

    let folder = Folder::new();
    folder.leave_old_journal(&["SET A1:A2 5", ":enter B1 =SUM(A:A)", ":merge-equal A1:A2"]);
    assert_eq!(folder.run(":recover\nPRINT B1").silent(), "5\n");
}

#[test]
fn an_old_journal_applies_a_formula_as_its_release_did() {
    let folder = Folder::new();
    folder.leave_old_journal(&[
        ":enter A1 2026-03-04",
        ":apply B1 =TRIM(A)",
        ":apply B2 =A*2",
    ]);

    assert_eq!(folder.run(":recover\nPRINT B1:B2").silent(), "46085\n0\n");
}

#[test]
fn fields_are_replaced_but_not_formulas_or_typed_numbers() {
    let printed = on_csv(
        "a1,12,2021-01-01\n",
        ":enter D1 =\"1\"\n:enter E1 1\n:replace 1 3\n:enter F1 =B1+DAY(C1)\nPRINT A1:F1",
    );

    assert_eq!(printed.ok(), "a3\t32\t2023-03-03\t1\t1\t35\n");
}

#[test]
fn a_cleaned_number_counts_unless_its_cell_is_meant_for_text() {
    let total = ":replace * ''\n:enter A3 =SUM(A1:A2)\nPRINT A3";
    assert_eq!(on_csv("\"1,200*\"\n5\n", total).ok(), "1205\n");

    let for_text = Package::of_rows(r#"<row r="1"><c r="A1" s="3" t="str"><v>12*</v></c></row>"#);
    assert_eq!(for_text.run(total).ok(), "0\n");

    let decimal_comma = Folder::with("t.csv", "1,200*;x\n5;x\n");
    assert_eq!(
        decimal_comma
            .run(&format!(
                ":open t.csv --decimal-comma --delimiter ;\n{total}"
            ))
            .ok(),
        "6.2\n"
    );
}

#[test]
fn a_regular_expression_gives_its_groups() {
    assert_eq!(
        csv_after("no 1\n", r":replace '(\d)' '$1st, $USD $$' --regex"),
        "\"no 1st, $USD $\"\n"
    );
    assert_eq!(csv_after("a.b\n", ":replace . $1"), "a$1b\n");

    on_csv("a\n", ":replace a $1 --regex").refused("no group for $1");
    on_csv("a\n", ":replace ( x --regex").refused("unclosed group");
    on_csv("a\n", ":replace '' x").refused("cannot be empty");
}

#[test]
fn replacing_reaches_a_range_or_every_sheet() {
    let setting = "SET A1:B1 a\n:sheet --new Two\nSET A1:B2 a\n:sheet 1";
    let after = |line: &str| {
        Folder::new()
            .run(&format!("{setting}\n{line}\nPRINT A1:B1\nPRINT Two!A2:B2"))
            .ok()
    };

    assert_eq!(after(":replace a b"), "b\tb\na\ta\n");
    assert_eq!(after(":replace a b Two!B:B"), "a\ta\na\tb\n");
    assert_eq!(after(":replace a b A:A --all"), "b\ta\nb\ta\n");
    assert_eq!(after(":replace a b --all\n:undo"), "a\ta\na\ta\n");
}

#[test]
fn update_points_to_replace_but_not_in_a_contest_script() {
    on_csv("acme ltd\n", "UPDATE acme zenith")
        .noting(":replace acme zenith")
        .ok();
    Folder::new().run("UPDATE 1 1 ab\nUPDATE a c").silent();
}

#[cfg(unix)]
#[test]
fn the_prompt_counts_the_changes_and_they_are_recovered() {
    let folder = Folder::with("t.csv", "a b,1\na c,2\nd,3\n");
    let mut shell = crate::support::Terminal::at_prompt(&folder, &["t.csv", "-i"]);

    shell.answers(":replace a x", "Changed 2 cells");
    shell.answers(":apply B:B =B*2", "Changed 3 cells in B1:B3");
    shell.enter(":delete row 1:3 --where B=4");
    shell.keys("\x04").exit_status();

    assert_eq!(folder.run(&format!(":recover\n{CSV}")).ok(), "x b,2\nd,6\n");
}

#[test]
fn several_columns_decide_the_order() {
    let rows = "b,1\na,1\nb,3\na,\na,2\n";

    assert_eq!(
        csv_after(rows, ":sort A:B --by A,-B"),
        "a,2\na,1\na,\nb,3\nb,1\n"
    );
    assert_eq!(
        csv_after(rows, ":sort A:B --by 2,1 --descending"),
        "b,3\na,2\nb,1\na,1\na,\n"
    );
    on_csv(rows, ":sort A:B --by A,-C").refused("A1:B5 has no column \"C\"");
}

#[test]
fn blanks_are_filled_from_the_left() {
    assert_eq!(
        csv_after("Q1,,Q2,\n,a,,z\n", ":fill A1:D2 --right"),
        "Q1,Q1,Q2,Q2\n,a,a,z\n"
    );
}

#[test]
fn a_trimmed_export_has_each_value_on_one_line() {
    let content = "\"Murder and \nmanslaughter \"\n\u{a0}\n 7 \n";

    assert_eq!(
        on_csv(content, &format!("{CSV} --header-rows 2 --trim")).ok(),
        "Murder and manslaughter\n7\n"
    );
}

const MARKDOWN: &str = "# Prices\n\nSome *text*.\n\n| Item | Price |\n|:--|--:|\n| a\\|b<br>c | 4.50 |\n| **rice** [x](http://e) `a*b` | 2 |\n";

#[test]
fn a_markdown_table_is_opened_and_pasted() {
    for content in as_people_save(MARKDOWN) {
        for line in [":open t.md", ":paste A1 t.md"] {
            let printed = Folder::with("t.md", &content)
                .run(&format!("{line}\n:enter B4 =SUM(B2:B3)\nPRINT A1:B4"));

            assert_eq!(
                printed.ok(),
                "Item\tPrice\na|b\\nc\t4.50\nrice x a*b\t2\nEMPTY\t6.5\n"
            );
        }
    }
}

#[test]
fn an_exported_markdown_table_reads_back() {
    let content = "*a*,<b>,a_b_ & c\n\"x\ny\",[1](2) \\ `,www.e.com/~a|b\n";

    assert_eq!(csv_after(content, ":export t.md\n:open t.md"), content);
}

#[test]
fn markdown_that_would_lose_cells_is_refused_and_a_file_on_the_command_line_is_a_script() {
    Folder::with("t.md", "| a |\n|---|\n| 1 | 2 |\n")
        .run(":open t.md")
        .refused("t.md:3");
    Folder::with("t.md", "no table")
        .run(":open t.md")
        .refused("no table");

    assert_eq!(
        Folder::with("s.md", "# Notes\nPRINT A1")
            .call(&["s.md"])
            .ok(),
        "EMPTY\n"
    );
}

#[test]
fn a_mistyped_markdown_table_is_refused_instead_of_left_out() {
    let good_table = "| a |\n|---|\n| 1 |\n\n";
    let mistyped_tables = [
        "| a | b | c |\n|---|--:|\n| 1 | 2 | 3 |\n",
        "a | b\n--- | --- | ---\n1 | 2\n",
    ];

    for mistyped_table in mistyped_tables {
        for content in as_people_save(&format!("{good_table}{mistyped_table}")) {
            Folder::with("t.md", &content)
                .run(":open t.md")
                .refused("t.md:6: this line of dashes");
        }
    }

    let quoted = format!("{good_table}```\n{}```\n", mistyped_tables[0]);
    let printed = Folder::with("t.md", quoted).run(":open t.md\nPRINT A2");
    assert_eq!(printed.ok(), "1\n");
}

#[test]
fn a_script_hears_of_lost_references_and_of_edits_that_go_nowhere() {
    on_csv("1\n2\n", ":enter B3 =IFERROR(A1,0)\n:delete row 1")
        .noting("#REF! in B2")
        .ok();

    on_csv("1\n", "SET A1 2")
        .noting("t.csv was edited, but nothing was written")
        .ok();
    for ending in ["PRINT A1", ":save", ":export u.tsv", ":undo"] {
        on_csv("1\n", &format!("SET A1 2\n{ending}")).silent();
    }
    Folder::new().run("SET A1 2").silent();
}

#[test]
fn a_bare_letter_never_copies_one_column_over_the_others() {
    let folder = Folder::with("t.csv", " a , b ,2\n c , d ,3\n");
    let after = |line: &str| folder.run(&format!(":open t.csv\n{line}\nPRINT A1:C2"));

    assert_eq!(after(":apply A1:C2 =TRIM(A)").ok(), "a\tb\t2\nc\td\t3\n");
    assert_eq!(after(":apply A1:B2 =C").ok(), "2\t2\t2\n3\t3\t3\n");
    after(":apply A1:B2 =A&C").refused("A may mean one column or follow each cell");
    after(":apply A1:B2 =TRIM(B)").refused("$B1 for a column that stays");
}
