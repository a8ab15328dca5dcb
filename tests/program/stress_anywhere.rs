//! `--stress` with cellsh itself as the solution, which needs no other program.

use crate::support::{Folder, Outcome, PROGRAM, assert_lacks};

fn stress(problem: &str, line: &str) -> Outcome {
    Folder::new().call(&[
        "--stress", problem, "--seed", "1", "--runs", "10", "--", PROGRAM, "-c", line,
    ])
}

#[test]
fn right_solutions_pass() {
    for (problem, line) in [
        ("table", ":run -"),
        ("walls", ":walls -"),
        ("route", ":route -"),
    ] {
        let outcome = stress(problem, line)
            .noting("All 10 runs passed")
            .noting("The slowest run took");

        assert_lacks(&outcome.err, "note:");
        assert!(outcome.err.contains("s of CPU time") || cfg!(windows));
        assert_eq!(outcome.ok(), "");
    }
}

#[test]
fn a_wrong_solution_gets_a_small_case() {
    let outcome = stress("walls", "PRINT A1");

    assert_eq!(outcome.status, Some(1));
    assert!(outcome.out.starts_with("1 1\n"), "{outcome:?}");
}
