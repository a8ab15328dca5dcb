//! The manual's transcripts, and the help's examples, by running them.

use crate::scratch::Folder;

#[test]
fn transcripts_are_true() {
    trycmd::TestCases::new()
        .default_bin_name("cellsh")
        .case("README.md")
        .case("docs/*.md");
}

#[test]
fn every_command_has_an_example_that_runs_and_a_place_in_the_manual() {
    let (folder, manual) = (
        Folder::with("edits.txt", "SET A1 x"),
        include_str!("../../docs/commands.md"),
    );
    folder.write("maze.txt", include_str!("../../scripts/maze.txt"));
    folder.write("metro.csv", include_str!("../../scripts/metro.csv"));
    folder.write("report.xlsx", include_bytes!("../../scripts/report.xlsx"));
    let overview = folder.run(":help").ok();
    let names: Vec<&str> = overview
        .lines()
        .filter_map(|line| line.strip_prefix("│ ")?.split(' ').next())
        .skip(1)
        .collect();
    assert!(names.len() > 30, "{overview}");
    for name in names {
        assert!(
            manual.contains(&format!("`{name}")),
            "{name} is not in the manual"
        );
        let help = folder.run(&format!(":help {name}")).ok();
        let example = help
            .lines()
            .find_map(|line| line.strip_prefix("Example: "))
            .unwrap();
        let force = if name == ":history" { " --force" } else { "" };
        let outcome = folder.run(&format!(
            ":route metro.csv --quiet\nSET A1:A2 a\nSET A2 b\n:undo\n{example}{force}"
        ));
        drop(if name == ":view" {
            outcome.refused("terminal")
        } else {
            outcome.ok()
        });
    }
}
