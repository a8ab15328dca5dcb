//! The manual's transcripts, and the help's examples, by running them.

use std::path::Path;

use crate::support::{Folder, assert_contains};

#[test]
fn transcripts_are_true() {
    trycmd::TestCases::new()
        .default_bin_name("cellsh")
        .register_bin("cat", Path::new("/bin/cat"))
        .case("README.md")
        .case("docs/*.md");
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
