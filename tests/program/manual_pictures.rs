//! The manual's pictures are the program's real output. `scripts/update-manual` draws them again.

use std::path::Path;
use std::{env, fs};

use crate::support::{Folder, Terminal, screenshot};

fn folder_with_scripts() -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.path("scripts")).unwrap();

    folder.write("scripts/sales.csv", include_str!("../../scripts/sales.csv"));
    folder.write(
        "scripts/sales-report.txt",
        include_str!("../../scripts/sales-report.txt"),
    );
    folder.write("scripts/maze.txt", include_str!("../../scripts/maze.txt"));
    folder.write(
        "scripts/contest-graph.txt",
        include_str!("../data/samples/route-1.in"),
    );
    folder
}

#[track_caller]
fn assert_is_current(name: &str, svg: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("docs/pictures")
        .join(name);

    // The transcripts are recorded by the same setting.
    if env::var("TRYCMD").is_ok_and(|mode| mode == "overwrite") {
        fs::write(&path, svg).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == svg,
        "{name} is out of date; run scripts/update-manual"
    );
}

#[test]
fn the_view_of_a_styled_workbook() {
    let folder = folder_with_scripts();
    folder
        .run(":run scripts/sales-report.txt\n:sheet --rename Sales\n:save sales.xlsx")
        .ok();

    let mut shell = Terminal::with_variables(
        &folder,
        &["sales.xlsx", "-i"],
        &[["COLORTERM", "truecolor"]],
    );
    shell.awaits_prompt().resize(13, 68);
    shell.keys(":view\r").shows("q leave");

    shell.keys("gC7\r").shows("=SUM(C3:C6)").shows("q leave");

    // The frame is complete once the status line has been filled to its end.
    shell.until(|shell| shell.screen().cell(11, 67).unwrap().inverse());
    assert_is_current("view.svg", &screenshot::as_svg(shell.screen()));
}

#[test]
fn the_view_of_a_report() {
    let folder = Folder::with("harvest.xlsx", include_bytes!("../../scripts/harvest.xlsx"));

    let mut shell = Terminal::with_variables(
        &folder,
        &["harvest.xlsx", "-i"],
        &[["COLORTERM", "truecolor"]],
    );
    shell.awaits_prompt().resize(22, 76);
    shell.keys(":view\r").shows("q leave");
    shell.keys("gA5\r").shows("(3 cells)").shows("q leave");

    shell.until(|shell| shell.screen().cell(20, 75).unwrap().inverse());
    assert_is_current("report.svg", &screenshot::as_svg(shell.screen()));
}

#[test]
fn the_wall_map_and_the_graph() {
    let folder = folder_with_scripts();
    folder.run(":walls scripts/maze.txt --write walls.svg").ok();
    folder
        .run(":route scripts/contest-graph.txt --quiet\n:path 1 6\n:route --write graph.svg")
        .ok();

    for name in ["walls.svg", "graph.svg"] {
        assert_is_current(name, &folder.read(name));
    }
}
