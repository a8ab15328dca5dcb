//! `:diff`.

use cellsh::Shell;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::Folder;

const TABLE: &str = "name,q1,q2\ntea,1,2\nrice,3,4\nsoup,5,6\n,,\nsum,9,12\n";

/// Without the sheet's name, and with spaces for tabs.
fn diff_after(edits: &str) -> Vec<String> {
    let printed = Folder::with("t.csv", TABLE)
        .run(&format!(":open t.csv\n{edits}\n:diff"))
        .ok();
    printed
        .lines()
        .map(|line| line.trim_start_matches("Sheet1\t").replace('\t', " "))
        .collect()
}

#[test]
fn each_kind_of_edit_is_one_line() {
    let cases: &[(&str, &[&str])] = &[
        ("", &[]),
        ("SET B3 \"a\\tb\"", &["changed B3 3 a\\tb"]),
        ("SET A5 x", &["changed A5  x"]),
        ("SET E9 x", &["changed E9  x"]),
        (
            "SET A3:C3 x",
            &["changed A3 rice x", "changed B3 3 x", "changed C3 4 x"],
        ),
        (
            ":insert row 3\nSET A3:C3 x\nSET B5 7",
            &["inserted row 3", "changed B5 5 7"],
        ),
        (
            ":insert column 2\nSET B1:B6 x\n:delete row 2",
            &["deleted row 2", "inserted column 2"],
        ),
        (":delete row 6", &["deleted row 6"]),
        (":delete column 3", &["deleted column 3"]),
        ("MERGE A4:A5\nMERGE A4 C5", &["merged A4:A5 C5"]),
        (
            "MERGE A4:A5\n:save a.cells\n:insert row 5\n:insert row 1",
            &["inserted row 1", "inserted row 6"],
        ),
        (
            "MERGE A4:A5\n:save a.cells\n:insert row 1\n:fill",
            &["inserted row 1", "unmerged A4:A5"],
        ),
        (":sheet --rename new", &["removed", "new added"]),
        (
            ":enter D1 =1+1\n:save a.cells\n:enter D1 =2",
            &["changed D1 =1+1 =2"],
        ),
        (
            ":enter D1 =1+1\n:save a.cells\n:enter D1 2",
            &["changed D1 =1+1 2"],
        ),
        (":enter B2 =1", &["changed B2 1 =1"]),
        (":enter B2 \"'1\"", &["changed B2 1 '1"]),
        (":enter B2 1", &[]),
        (":enter B2 =1\n:diff t.csv\n:undo", &[]),
    ];

    for (edits, expected) in cases {
        assert_eq!(diff_after(edits), *expected, "{edits}");
    }
}

#[test]
fn the_saved_sheets_outlast_their_place_in_the_history() {
    assert_eq!(
        diff_after("SET B2 x\n:save a.cells\n:undo\nSET C2 y"),
        ["changed B2 x 1", "changed C2 2 y"]
    );
    assert_eq!(
        diff_after("SET B2 x\n:open t.csv\n:undo"),
        ["changed B2 1 x"]
    );

    let many = "SET B2 x\nSET B2 y\n".repeat(16_000);
    let folder = Folder::with("t.csv", TABLE);
    folder.write("s", format!("{many}:diff\n:undo 10000"));
    assert_eq!(
        folder.call(&["t.csv", "s"]).ok(),
        "Sheet1\tchanged\tB2\t1\ty\n"
    );
}

#[test]
fn a_file_is_compared_without_being_opened() {
    let folder = Folder::with("old.csv", TABLE);
    folder.write(
        "new.csv",
        TABLE.replace("rice,3,4\n", "rice,3,4\nfish,0,0\n"),
    );

    let printed = folder
        .call(&["new.csv", "-c", ":diff old.csv\nPRINT A4"])
        .ok();
    assert_eq!(printed, "Sheet1\tinserted row\t4\nfish\n");
}

type Table = Vec<Vec<String>>;

fn table_of(shell: &mut Shell) -> Table {
    let printed = shell.run("PRINT A1:T20").unwrap().replace("EMPTY", "");
    printed
        .lines()
        .map(|row| row.split('\t').map(str::to_owned).collect())
        .collect()
}

/// Does to the old table what the lines of a diff say.
fn patched(mut table: Table, diff: &str) -> Table {
    let lines: Vec<Vec<&str>> = diff
        .lines()
        .map(|line| line.split('\t').collect())
        .collect();
    let numbers = |kind: &str| -> Vec<usize> {
        let of_kind = lines.iter().filter(|line| line[1] == kind);
        of_kind
            .map(|line| line[2].parse::<usize>().unwrap() - 1)
            .collect()
    };

    for row in numbers("deleted row").into_iter().rev() {
        table.remove(row);
    }
    for row in numbers("inserted row") {
        table.insert(row, vec!["?".to_owned(); 20]);
    }
    for row in &mut table {
        numbers("deleted column")
            .into_iter()
            .rev()
            .for_each(|column| drop(row.remove(column)));
        numbers("inserted column")
            .into_iter()
            .for_each(|column| row.insert(column, "?".to_owned()));
    }

    for line in lines.iter().filter(|line| line[1] == "changed") {
        let column = usize::from(line[2].as_bytes()[0] - b'A');
        let cell = &mut table[line[2][1..].parse::<usize>().unwrap() - 1][column];
        assert_eq!(*cell, line[3]);
        line[4].clone_into(cell);
    }
    table
}

fn edits() -> impl Strategy<Value = String> {
    prop_oneof![
        6 => (1..7, 1..7, "[a-f]?").prop_map(|(row, column, value)| format!("SET {row} {column} '{value}'")),
        1 => ("insert|delete", "row|column", 1..7).prop_map(|(verb, axis, at)| format!(":{verb} {axis} {at}")),
    ]
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn a_diff_leads_from_the_old_table_to_the_new(first in vec(edits(), 0..30), then in vec(edits(), 0..6)) {
        let folder = Folder::new();
        let mut shell = Shell::new();
        shell.run(&format!("{}\n:save {}", first.join("\n"), folder.word("a.cells"))).unwrap();
        let old = table_of(&mut shell);

        shell.run(&then.join("\n")).unwrap();
        let diff = shell.run(":diff").unwrap();

        let new = table_of(&mut shell);
        for (patched, new) in patched(old, &diff).iter().flat_map(|row| &row[..12]).zip(new.iter().flat_map(|row| &row[..12])) {
            prop_assert!(patched == "?" || patched == new, "{}", diff);
        }
    }
}

const ORDER: &str = "Paper,2,4\nToner,3,6\nTotal,,10\n";

#[test]
fn a_total_below_copied_rows_is_still_the_total() {
    for count in [2, 7] {
        let folder = Folder::with("old.csv", ORDER);
        let copies = "Toner,3,6\n".repeat(count);
        folder.write(
            "new.csv",
            format!("Paper,2,4\nToner,3,6\n{copies}Total,,22\n"),
        );

        let listed = folder.run(":open new.csv\n:diff old.csv").ok();

        assert_eq!(listed.matches("inserted row").count(), count, "{listed}");
        assert!(
            listed.ends_with(&format!("changed\tC{}\t10\t22\n", count + 3)),
            "{listed}"
        );
    }
}

#[test]
fn known_insertions_and_deletions_decide_which_rows_correspond() {
    let folder = Folder::with("t.csv", "a\na\na\nb\n");

    let listed = folder
        .run(":open t.csv\n:delete row 1\n:insert row 3\nSET A3 b\n:diff")
        .ok();

    assert_eq!(listed, "Sheet1\tdeleted row\t1\nSheet1\tinserted row\t3\n");
}

#[test]
fn the_full_list_has_the_values_of_rows_and_pairs_a_renamed_sheet() {
    let folder = Folder::with("t.csv", ORDER);
    let edits = ":open t.csv\n:sheet --rename New\n:delete row 2\nSET A1 Card";
    let expected =
        "New\trenamed\tSheet1\nNew\tdeleted row\t2\tToner\t3\t6\nNew\tchanged\tA1\tPaper\tCard\n";

    for against in ["", "t.csv"] {
        assert_eq!(
            folder.run(&format!("{edits}\n:diff {against} --full")).ok(),
            expected
        );
    }
    assert_eq!(
        folder.run(&format!("{edits}\n:diff")).ok(),
        "Sheet1\tremoved\nNew\tadded\n"
    );
}

#[test]
fn a_check_lists_the_differences_and_then_fails() {
    let folder = Folder::with("t.csv", ORDER);
    folder.run(":open t.csv\n:diff --check").silent();

    let outcome = folder.run(":open t.csv\nSET A1 x\n:diff --check");
    assert_eq!(outcome.out, "Sheet1\tchanged\tA1\tPaper\tx\n");
    outcome.refused("found 1 difference");
}

/// The recipe is a shell script. The test plays git's part, so that it needs no git.
#[cfg(unix)]
#[test]
fn the_recipe_for_git_copes_with_changed_added_and_removed_files() {
    let folder = Folder::new();
    folder
        .run("SET A1 tea\n:save 'old one.xlsx'\nSET A1 rice\n:save new.xlsx")
        .ok();

    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/git-diff-workbook");
    let programs = std::path::Path::new(crate::support::PROGRAM)
        .parent()
        .unwrap();
    let diff = |old: &str, new: &str| {
        let mut command = folder.command("/bin/sh");
        command
            .args([script, "b.xlsx", old, ".", ".", new, ".", "."])
            .env("PATH", programs);

        let output = command.output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    };

    assert_eq!(
        diff("old one.xlsx", "new.xlsx"),
        "workbook b.xlsx\nSheet1\tchanged\tA1\ttea\trice\n"
    );
    assert!(diff("/dev/null", "new.xlsx").contains("added file"));
    assert!(diff("new.xlsx", "/dev/null").contains("removed file"));
}

#[test]
fn a_changed_formula_is_listed_also_after_rows_have_moved() {
    let folder = Folder::new();
    let old = "SET A1 1\nSET A2 2\nSET A3 0\n:enter A4 =SUM(A1:A3)\n:enter B4 =$A$1+SUM(A1:A3,C:C)+C9\nSET A5 end";
    folder.run(&format!("{old}\n:save old.xlsx")).ok();
    let changes = |edits: &str| {
        let lines = format!(":open old.xlsx\n{edits}\n:insert row 1\nSET A1 added\n:diff old.xlsx");
        folder.run(&lines).ok()
    };

    assert_eq!(changes(""), "Sheet1\tinserted row\t1\n");
    assert_eq!(
        changes(":enter A4 =SUM(A1:A2)"),
        "Sheet1\tinserted row\t1\nSheet1\tchanged\tA5\t=SUM(A1:A3)\t=SUM(A2:A3)\n"
    );

    let shortened = folder.run(":open old.xlsx\n:delete row 3\n:diff").ok();
    assert_eq!(shortened, "Sheet1\tdeleted row\t3\n");
}
