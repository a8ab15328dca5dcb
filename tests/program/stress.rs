//! `--stress`, with cellsh itself as the solution and `sed` to plant the bugs.

use std::time::Duration;
use std::{fs, thread};

use crate::support::{Folder, Outcome, PROGRAM, Terminal, assert_contains, assert_lacks};

/// In `script`, `$0` is cellsh.
fn stress(problem: &str, options: &[&str], script: &str) -> Outcome {
    let start = ["--stress", problem, "--seed", "1"];
    Folder::new().call(&[&start, options, &["--", "sh", "-c", script, PROGRAM]].concat())
}

#[test]
fn a_failure_is_shrunk_and_a_seed_repeats_it() {
    let second_value_wins =
        r#"sed -E 's/MERGE ([0-9]+ [0-9]+) ([0-9]+ [0-9]+)/MERGE \2 \1/' | "$0""#;

    let first = stress("table", &[], second_value_wins);
    assert_eq!(
        (first.status, first.out.lines().count()),
        (Some(1), 4),
        "{first:?}"
    );
    assert_contains(&first.err, "command 4, PRINT");
    assert_eq!(stress("table", &[], second_value_wins).out, first.out);

    let never_three = stress("walls", &[], r#""$0" -c ':walls -' | tr 3 4"#);
    assert!(
        never_three.out.len() <= "2 2\n01\n10\n".len(),
        "{never_three:?}"
    );

    let no_weights = stress(
        "route",
        &[],
        r#"sed -E '2,$s/[0-9]+$/1/' | "$0" -c ':route -'"#,
    );
    assert!(no_weights.out.starts_with("3 3\n"), "{no_weights:?}");
    assert_contains(&no_weights.err, "but the shortest path costs");
}

#[test]
fn programs_that_misbehave_are_named_for_it() {
    let cases = [
        (
            "echo broken >&2; exit 3",
            "crashed, with exit status: 3\nOn standard error, your program printed:\n  broken",
        ),
        ("sleep 1000", "your program was mostly waiting"),
        ("while :; do :; done", "too much CPU time, more than 0.5 s"),
        ("true", "Your program printed nothing"),
    ];
    for (script, said) in cases {
        let outcome = stress("route", &["--timeout", "0.5"], script).noting(said);
        assert_eq!((outcome.status, outcome.out.lines().count()), (Some(1), 2));
    }

    stress("walls", &[], "yes").noting("more than 16 MB");
    Folder::new()
        .call(&["--stress", "walls", "--", "./missing"])
        .refused("cannot start ./missing");
    assert_eq!(Folder::new().call(&["--stress", "walls"]).status, Some(2));
}

#[test]
fn a_failure_on_parallel_edges_is_only_a_note() {
    let last_edge_wins = r#"awk 'NR > 1 { edge[$1 < $2 ? $1 " " $2 : $2 " " $1] = $3; next }
        { nodes = $1 }
        END { for (ends in edge) count++; print nodes, count; for (ends in edge) print ends, edge[ends] }' |
        "$0" -c ':route -'"#;

    let outcome = stress("route", &["--runs", "4"], last_edge_wins)
        .noting("note: your program fails on a graph with parallel edges")
        .noting("The graph is:\n  3 4\n");
    assert_eq!(outcome.ok(), "");
}

#[test]
fn a_silent_table_program_is_shown_the_wrapper_for_its_language() {
    let folder = Folder::new();
    let advice_for = |file: &str| folder.call(&["--stress", "table", "--", "true", file]).err;

    assert_contains(&advice_for("mine.py"), "sys.stdin");
    assert_lacks(&advice_for("mine.py"), "readFileSync");
    assert_contains(&advice_for("mine.js"), "readFileSync");
    assert_contains(&advice_for("Solution.java"), "System.in");
    assert_contains(
        &folder.call(&["--stress", "table", "--", "true"]).err,
        "std::cin",
    );
    assert_lacks(
        &stress("table", &[], "echo wrong").err,
        "solution(commands)",
    );
}

#[test]
fn a_case_that_is_too_large_for_the_terminal_goes_to_a_file() {
    let folder = Folder::new();
    let fails_from_30_lines = r#"cat > in; [ "$(wc -l < in)" -lt 30 ] && "$0" in"#;
    let arguments = [
        "--stress",
        "table",
        "--seed",
        "1",
        "--",
        "sh",
        "-c",
        fails_from_30_lines,
        PROGRAM,
    ];

    let mut terminal = Terminal::open(&folder, &arguments);
    let screen = terminal.shows("crashed").screen().contents();
    let path = screen.lines().find(|line| line.ends_with(".txt")).unwrap();

    assert_eq!(
        fs::read_to_string(path).unwrap(),
        folder.call(&arguments).out
    );
    assert_lacks(&screen, "PRINT");
    fs::remove_file(path).unwrap();
}

fn wait_until(holds: impl Fn() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
    panic!("it never happened");
}

/// One that has ended may linger as a zombie, if nobody has asked for its status.
fn is_running(process: &str) -> bool {
    fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|state| !state.contains(") Z "))
}

#[test]
fn nothing_outlives_cellsh_even_if_that_is_killed() {
    let folder = Folder::new();
    let script = "sleep 1000 & echo $! > new; mv new child; wait";

    let arguments = [
        "--stress",
        "walls",
        "--timeout",
        "1000",
        "--",
        "sh",
        "-c",
        script,
    ];
    let mut cellsh = folder.command(PROGRAM).args(arguments).spawn().unwrap();
    wait_until(|| folder.path("child").exists());
    let child = folder.read("child");
    assert!(is_running(child.trim()));

    cellsh.kill().unwrap();
    cellsh.wait().unwrap();
    wait_until(|| !is_running(child.trim()));
}

#[test]
fn a_bare_step_replays_the_failing_case_and_marks_the_wrong_answer() {
    let folder = Folder::new();
    let second_value_wins =
        r#"sed -E 's/MERGE ([0-9]+ [0-9]+) ([0-9]+ [0-9]+)/MERGE \2 \1/' | "$0""#;
    let arguments = [
        "--stress",
        "table",
        "--seed",
        "1",
        "-i",
        "--",
        "sh",
        "-c",
        second_value_wins,
        PROGRAM,
    ];
    let mut shell = Terminal::at_prompt(&folder, &arguments);

    shell.keys(":step\r").shows("0 of 4");
    shell.keys("f").shows("No cells are merged.");
    shell.keys("G").shows("✗4 PRINT").shows("root, size 2");
    shell.shows("Wrong: your program printed");

    shell
        .keys("\x1b[H")
        .shows("0 of 4")
        .keys("q")
        .awaits_prompt();
    assert_contains(&shell.enter(":groups"), "no cells are merged");
    shell.enter(":undo");
    assert_contains(&shell.enter(":groups"), "Size");
}

#[test]
fn the_prompt_opens_with_the_case() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &["--stress", "route", "-i", "--", "true"]);

    let screen = shell.screen().contents();
    assert_contains(&screen, "2 1\n");
    assert_lacks(&screen, "try SET");
    assert_contains(&shell.enter(":status"), "2 nodes and 1 edge");
}

#[test]
fn waiting_does_not_count_as_time() {
    let sleeper = r#"sleep 1; "$0" -c ':walls -'"#;

    stress("walls", &["--runs", "1", "--timeout", "0.5"], sleeper)
        .noting("The judge allows C and C++ 2 s and 512 MB")
        .ok();
}

#[test]
fn a_graph_that_needs_all_its_nodes_loses_its_spare_edges() {
    let fails_on_200 = r#"cat > in; ! grep -q '^200 [0-9]*$' in && "$0" -c ':route in'"#;

    let outcome = stress("route", &["--runs", "2"], fails_on_200);

    assert!(outcome.out.starts_with("200 199\n"), "{}", outcome.err);
}

#[test]
fn a_large_wrong_answer_is_shown_around_its_first_mistake() {
    let spoils_one_cell = r#""$0" -c ':walls -' | sed -E '30s/^(.{39})./\1x/'"#;

    stress("walls", &["--runs", "25"], spoils_one_cell)
        .noting("row 30, column 40: your program printed x")
        .noting("In rows 29 to 30 and columns 33 to 40, your program printed:");
}
