//! The manual's transcripts, and the help's examples, by running them.

use crate::support::any_edit::FORMS;
use crate::support::{Folder, assert_contains};

#[test]
fn transcripts_are_true() {
    trycmd::TestCases::new()
        .default_bin_name("cellsh")
        .case("README.md")
        .case("docs/*.md");
}

#[test]
fn the_files_that_the_manual_quotes_are_current() {
    assert_contains(
        include_str!("../../README.md"),
        include_str!("../../scripts/sample-grid.txt"),
    );
    assert_contains(
        include_str!("../../docs/walls.md"),
        include_str!("../../scripts/maze.txt"),
    );
}

/// The README's command writes a file, so it cannot be a transcript.
#[test]
fn the_edit_in_the_readme_saves_a_copy() {
    let lines = [":enter B3 20", "PRINT D5", ":save my-order.xlsx"];
    let written = format!("cellsh scripts/order.xlsx -c '{}'", lines.join("' -c '"));
    assert_contains(include_str!("../../README.md"), &written);

    let folder = Folder::with("order.xlsx", include_bytes!("../../scripts/order.xlsx"));
    assert_eq!(
        folder
            .call(&["order.xlsx", "-c", &lines.join("\n")])
            .silent(),
        "33,000\n"
    );
    assert_eq!(
        folder.call(&["my-order.xlsx", "-c", "PRINT D5"]).ok(),
        "33,000\n"
    );
}

/// The search is random and needs Python, so it cannot be a transcript.
#[cfg(unix)]
#[test]
fn the_korean_page_finds_the_planted_bug() {
    assert_contains(
        include_str!("../../docs/ko.md"),
        "cellsh --stress 150366 -- scripts/buggy_table.py",
    );
    if which::which("python3").is_err() {
        return;
    }

    let folder = Folder::with(
        "buggy_table.py",
        include_str!("../../scripts/buggy_table.py"),
    );
    let outcome = folder.call(&["--stress", "150366", "--seed", "1", "--", "buggy_table.py"]);
    assert_eq!(outcome.noting("Wrong answer").status, Some(1));
}

/// Returns the commands that `:help` lists.
fn command_names() -> Vec<String> {
    let overview = Folder::new().run(":help").ok();
    let rows = overview.lines().filter_map(|line| line.strip_prefix("│ "));

    let first_words = rows.filter_map(|row| row.split(' ').next());
    let is_command = |word: &&str| word.starts_with(':') || **word == word.to_uppercase();
    let names: Vec<String> = first_words.filter(is_command).map(str::to_owned).collect();
    assert!(names.len() > 30, "{overview}");
    names
}

#[test]
fn every_command_has_a_place_in_the_manual() {
    let manual = include_str!("../../docs/commands.md");

    for name in command_names() {
        assert_contains(manual, &format!("`{name}"));
    }
}

#[test]
fn every_command_has_an_example_that_runs() {
    let folder = Folder::with("edits.txt", "SET A1 x");
    folder.write("maze.txt", include_str!("../../scripts/maze.txt"));
    folder.write("metro.csv", include_str!("../../scripts/metro.csv"));
    folder.write("report.xlsx", include_bytes!("../../scripts/report.xlsx"));

    // This leaves a grid and a graph to ask about, and steps both to undo and to redo.
    let setting = ":walls maze.txt --quiet\n:route metro.csv --quiet\nSET A1:A2 a\nSET A2 b\n:undo";

    for name in command_names() {
        let help = folder.run(&format!(":help {name}")).ok();
        let example = help.lines().find_map(|line| line.strip_prefix("Example: "));
        let lines = format!("{setting}\n{}", example.unwrap());

        match name.as_str() {
            ":view" | ":step" => folder.run(&lines).refused("terminal"),
            ":history" => folder.run(&format!("{lines} --force")).ok(),
            _ => folder.run(&lines).ok(),
        };
    }
}

#[test]
fn the_random_edits_have_every_command_that_edits_the_sheets() {
    let in_the_model = "UPDATE MERGE UNMERGE :fill :merge-equal :sort";
    let not_edits = "PRINT :show :groups :cell :find :history :live :rules :walls :route :run :step :why \
                     :forest :break :build :path :edge :open :view :save :formulas :sheets :diff :export \
                     :recover :help :status :quit";

    for name in command_names() {
        let is_listed = |names: &str| names.split(' ').any(|other| other == name);
        let has_form = FORMS
            .iter()
            .any(|form| form.split(' ').next() == Some(&name));

        assert!(
            has_form || is_listed(in_the_model) || is_listed(not_edits),
            "{name}"
        );
    }
}
