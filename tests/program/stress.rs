//! `--stress`, with cellsh itself as the solution and `sed` to plant the bugs.

use std::time::Duration;
use std::{fs, thread};

use crate::support::{Folder, Outcome, PROGRAM, Terminal, assert_contains};

/// In `script`, `$0` is cellsh.
fn stress(problem: &str, options: &[&str], script: &str) -> Outcome {
    let start = ["--stress", problem, "--seed", "1"];
    Folder::new().call(&[&start, options, &["--", "sh", "-c", script, PROGRAM]].concat())
}

#[test]
fn right_solutions_pass() {
    for (problem, line) in [
        ("table", ":run -"),
        ("walls", ":walls -"),
        ("route", ":route -"),
    ] {
        let outcome = stress(problem, &["--runs", "10"], &format!("\"$0\" -c '{line}'"));

        assert_eq!(outcome.noting("All 10 runs passed").ok(), "");
    }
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
            "crashed, with exit status: 3\nOn standard error it printed:\n  broken",
        ),
        ("sleep 1000", "did not end within 0.5 s"),
        ("true", "The program printed nothing"),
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
fn the_prompt_opens_with_the_case() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &["--stress", "route", "-i", "--", "true"]);

    assert_contains(&shell.enter(":status"), "2 nodes and 1 edge");
}
