//! Checks of a learner's answers, and the commands that explain the right ones.

use crate::support::{Folder, assert_contains, assert_lacks};

const SCRIPT: &str =
    "# a comment\nUPDATE 1 1 a\n\nPRINT 1 1\nMERGE 1 1 1 2\nPRINT 1 2\nPRINT 9 9\n";
const GRID: &str = "4 5\n11001\n00111\n01010\n10101\n";

#[test]
fn a_script_is_checked_against_lines_or_an_array() {
    let folder = Folder::with("s", SCRIPT);
    let check = |answers: &str| {
        folder.write("a", answers);
        folder.run(":run s --check a\nPRINT 1 2")
    };

    assert_eq!(check("a \r\na\r\nEMPTY\r\n\r\n").ok(), "ok\na\n");
    assert_eq!(check("[\"a\", \"a\", \"EMPTY\"]").ok(), "ok\na\n");
    assert_eq!(
        check("a\nEMPTY\nempty\n").error(),
        "a:2: command 4, PRINT 1 2: your program printed \"EMPTY\"; the right answer is \"a\"; \
         2 of 3 answers are wrong"
    );
    check("a\na\n").refused(
        "command 5, PRINT 9 9: your program printed nothing; the right answer is \"EMPTY\"",
    );
    check("a\na\nEMPTY\nb\n")
        .refused("a:4: your program printed 4 answers; the right answer has 3");
    assert_eq!(check("['a', 'a', 'EMPTY']").ok(), "ok\na\n");
}

#[test]
fn counts_are_checked_with_their_sums() {
    let folder = Folder::with("w", GRID);
    let check = |answer: &str| {
        folder.write("a", answer);
        folder.run(":walls w --check a")
    };

    assert_eq!(check("46003\n00732\n06040\n50403").ok(), "ok\n");
    check("46003\n00732\n09040\n50403\n")
        .noting("counts only once")
        .refused("a:3: row 3, column 2: your program printed 9; the right answer is 6 = 1 + 3");
    check("46103\n00732\n06040\n50403\n").refused("is 0, because the cell is open");
    check("4 6 0 0 3\n00732\n06040\n50403\n").refused("a:1: your program printed 9 characters");
    check("46003\n").refused("printed 1 row; the right answer has 4");
}

#[test]
fn a_wall_and_a_hop_are_explained() {
    let folder = Folder::with("w", GRID);
    folder.write("g", "5 5\n1 2 1\n2 3 1\n1 3 2\n1 4 9\n1 5 0\n");

    let wall = folder.run(":walls w --why B3").ok();
    assert!(wall.starts_with("6 = 1 + 3 + 1 + 1\n"));
    assert_contains(&wall, "3  region a, above and left: one region");

    let hops = folder.run(":route g --why 1 3").ok();
    let words: String = hops.split_whitespace().collect::<Vec<_>>().join(" ");
    for row in [
        "3 ┆ 2 + 0 = 2 ┆ winner",
        "2 ┆ 1 + 1 = 2 ┆ tie, but with 2",
        "5 ┆ 0 + 2 = 2 ┆ only leads back",
        "4 ┆ 9 + 11 = 20 ┆ │",
    ] {
        assert_contains(&words, row);
    }
}

/// The first column of the answer to `:why`.
fn causes(lines: &str, cell: &str) -> Vec<String> {
    let answer = Folder::new().run(&format!("{lines}\n:why {cell}")).ok();

    let rows = answer
        .lines()
        .filter_map(|line| line.strip_prefix("│ "))
        .skip(1);
    rows.map(|row| row.split('┆').next().unwrap().trim().to_owned())
        .collect()
}

#[test]
fn why_lists_what_mattered_and_nothing_else() {
    let overwritten = "SET A1 old\nSET A1 a\nSET B1 lost\nSET C9 a\nMERGE A1 B1\nUPDATE a b";
    assert_eq!(
        causes(overwritten, "B1"),
        ["SET A1 a", "MERGE A1 B1", "UPDATE a b"]
    );

    let passed_on = "SET A1 a\nMERGE A1 B1\nMERGE B1 C1\nUNMERGE C1";
    assert_eq!(causes(passed_on, "C1"), Vec::from_iter(passed_on.lines()));
    assert_eq!(causes(passed_on, "B1"), ["UNMERGE C1"]);

    let moved = "SET A2 a\n:insert row 9\n:insert row 1\n:sheet --new two\nSET A3 b\n:sheet 1";
    assert_eq!(causes(moved, "A3"), ["SET A2 a", ":insert row 1"]);

    let formula = "SET A1 1\n:enter B1 =SUM(A1:A2)\nSET A2 2";
    assert_eq!(
        causes(formula, "B1"),
        [":enter B1 =SUM(A1:A2)", "input A1:A2"]
    );
    assert_eq!(causes("SET A1 a", "B1"), [""; 0]);
}

#[test]
fn why_leaves_the_history_and_what_can_be_redone() {
    let lines = "SET A1 a\n:sheet --new two\nSET A1 b\nSET A1 c\n:undo\n:sheet 1\n:why A1\nPRINT A1\n:redo\nPRINT A1\n:undo 4\nPRINT A1";

    assert!(Folder::new().run(lines).ok().ends_with("a\nc\nEMPTY\n"));
}

#[test]
fn the_forest_shows_each_tree_with_its_sizes() {
    let merges = "SET D4 x\nMERGE A1 B2\nMERGE C3 D4\nMERGE A1 C3\nMERGE F1 F2";

    let forest = Folder::new().run(&format!("{merges}\n:forest A1:B2")).ok();
    assert_eq!(
        forest,
        "A1  root, size 4, \"x\"\n├─ B2\n└─ C3  size 2\n   └─ D4\n"
    );
    assert_lacks(&forest, "F1");
}

#[test]
fn a_cell_that_is_typed_as_numbers_is_named_by_them() {
    let lines = "UPDATE 1 11 a\nMERGE 1 11 2 1\nUNMERGE 2 1\n:enter 3 3 5\nSET K1 b";

    let trace = Folder::new().call(&["--trace", "-c", lines]).ok();

    assert_contains(&trace, "Set 1 11 (K1) to \"a\"");
    assert_contains(&trace, "Merged 1 11 (K1) and 2 1 (A2)");
    assert_contains(&trace, "2 1 (A2) keeps \"a\"");
    assert_contains(&trace, "Set 3 3 (C3) to the number 5");
    assert_contains(&trace, "Set K1 to \"b\"");
}

#[test]
fn a_check_starts_from_an_empty_table_and_undo_brings_the_old_one_back() {
    let folder = Folder::with("s", "PRINT 1 1\nUPDATE 1 1 a\nPRINT 1 1\n");
    folder.write("a", "EMPTY\na\n");
    let after = |lines: &str| folder.run(&format!("UPDATE 1 1 mine\n{lines}"));

    assert_eq!(after(":run s --check a\n:run s --check a").ok(), "ok\nok\n");
    assert_eq!(
        after(":run s --check a\n:undo 2\nPRINT 1 1").ok(),
        "ok\nmine\n"
    );
    assert_eq!(
        after(":run s --check a\n:history").ok(),
        "ok\nUPDATE 1 1 a\n"
    );
}

#[test]
fn a_script_that_cannot_start_leaves_the_table() {
    let folder = Folder::with("s", "PRINT 1 1\n");

    for line in [":step s", ":step missing", ":run missing --check s"] {
        let outcome = folder.call(&[
            "--keep-going",
            "-c",
            "SET A1 mine",
            "-c",
            line,
            "-c",
            "PRINT A1",
        ]);
        assert_eq!(outcome.out, "mine\n", "{line}");
    }
}
