//! Editing the grid and the graph, and taking them from and to sheets and files.

use crate::support::{Folder, assert_contains, assert_lacks};

const MAZE: &str = include_str!("../../scripts/maze.txt");
const METRO: &str = include_str!("../../scripts/metro.csv");

/// What the prompt would say to the last line.
fn feedback(folder: &Folder, lines: &str) -> String {
    let trace = folder.call(&["--trace", "-c", lines]).ok();
    trace.lines().last().unwrap().to_owned()
}

#[test]
fn grid_edits_say_what_becomes_of_the_regions() {
    let folder = Folder::with("w", MAZE);
    let cases = [
        (
            ":break 2 7",
            "Joined regions of 17 and 13 cells into 31; 2 regions left",
        ),
        (
            ":break A2",
            "Grew a region of 17 cells to 18; 3 regions in all",
        ),
        (":break A1", "Opened a region of 1 cell; 4 regions in all"),
        (
            ":build 2 3",
            "Split a region of 17 cells into 9 and 7; 4 regions in all",
        ),
        (
            ":build 4 4",
            "Shrank a region of 17 cells to 16; 3 regions in all",
        ),
        (
            ":build B2:F6",
            "Filled a region of 17 cells; 2 regions left",
        ),
        (
            ":break 2 2",
            "Nothing changed, because that is already open",
        ),
    ];

    for (edit, said) in cases {
        assert_eq!(
            feedback(&folder, &format!(":walls w --quiet\n{edit}")),
            said
        );
    }
    folder
        .run(":walls w --quiet\n:break 8 1")
        .refused("8 1 is outside the 7x15 grid");
}

#[test]
fn grid_edits_are_undone_and_saved() {
    let folder = Folder::with("w", "000\n000\n");
    let edits = ":walls w --quiet\n:build B1:B2\n:break 2 2\n:build 2 3";

    assert_eq!(
        folder.run(&format!("{edits}\n:undo 2\n:walls")).ok(),
        "050\n050\n"
    );
    folder.run(&format!("{edits}\n:save w.cells")).ok();
    assert_eq!(folder.run(":open w.cells\n:walls").ok(), "050\n005\n");
}

#[test]
fn a_grid_is_written_as_it_was_read() {
    for text in [
        "2 3\n010\n001\n",
        "010\n001\n",
        "0,1,0\n0,0,1\n",
        "2 3\n.*.\n..*\n",
        ".#.\n..#\n",
    ] {
        let folder = Folder::with("w", text);
        folder
            .run(":walls w --write copy\n:walls --write w.map\n:walls --write w.pbm")
            .silent();

        assert_eq!(folder.read("copy"), text);
        for file in ["w.map", "w.pbm"] {
            assert_eq!(
                folder.run(&format!(":walls {file} --best 9")).ok(),
                "1 2 5\n2 3 5\n"
            );
        }
        folder
            .run(":walls w --write copy")
            .refused("already exists");
    }
}

#[test]
fn advice_names_regions_gains_and_ways() {
    let folder = Folder::with("w", "...#.##..\n");
    let answer = |options: &str| folder.run(&format!(":walls w {options}")).ok();

    assert_eq!(answer("--regions"), "3 1 1\n2 1 8\n1 1 5\n");
    assert_eq!(answer("--best 2 --by gain"), "1 4 2\n1 6 1\n");
    assert_eq!(answer("--path C1 1 5"), "2 1\n1 3\n1 4\n1 5\n");
    assert_eq!(answer("--at D1"), "5\n");
    folder.run(":walls w --path A1 D1").refused("1 4 is a wall");
    folder
        .run(":walls w --path A1")
        .refused("--path takes CELL CELL");
}

#[test]
fn edge_edits_count_the_pairs_that_they_move() {
    let folder = Folder::with("g", "3 2\n1 2 1\n2 3 1\n");
    let said = |edit: &str| feedback(&folder, &format!(":route g --quiet\n{edit}"));

    assert_contains(
        &said(":edge 1 3 1"),
        "Added the edge 1 - 3; the first hop changes for 2 of 6 pairs",
    );
    assert_eq!(
        said(":edge 2 1 0.5"),
        "Changed the edge 2 - 1 from 1 to 0.5; no first hop changes"
    );
    assert_contains(
        &said(":edge 3 2 off"),
        "4 of 6 pairs, leaving 4 without a path",
    );

    let load = ":route g --quiet";
    folder
        .run(&format!("{load}\n:edge 1 3 off"))
        .refused("its edges lead to 2");
    folder
        .run(&format!("{load}\n:edge 1 4 1"))
        .refused("no node \"4\"");
    folder
        .run(&format!("{load}\n:edge 1 01 1"))
        .refused("two different nodes");
    folder
        .run(&format!("{load}\n:edge 1 2 -1"))
        .refused("negative");
}

#[test]
fn changes_are_listed_by_name_although_a_new_node_moves_the_others() {
    let folder = Folder::with("g", "b,c,1\nc,d,1\n");
    let edits = ":route g --quiet\n:edge a b 0.5\n:edge c d off";

    let changes = folder.run(&format!("{edits}\n:route --changes --from b"));
    assert_eq!(
        changes.noting("\"a\" is a new node").ok(),
        "b\ta\t\ta\t\t0.5\nb\td\tc\t\t2\t\n"
    );
    assert_eq!(
        folder
            .run(&format!("{edits}\n:undo 2\n:route --changes"))
            .ok(),
        ""
    );
    assert_eq!(
        folder.run(&format!("{edits}\n:route --from c")).ok(),
        "a\tb\t1.5\nb\tb\t1\n"
    );
}

#[test]
fn routes_from_one_node_need_no_whole_table() {
    let folder = Folder::with("g", "30000 2\n1 2 5\n2 30000 1\n");

    let lines =
        ":route g --from 1 --into near\nPRINT A2:C2\n:edge 1 2 4\n:route --changes --from 2";
    assert_eq!(folder.run(lines).ok(), "30000\t2\t6\n2\t1\t1\t1\t5\t4\n");
}

#[test]
fn a_written_graph_loads_again_with_its_odd_names_and_lone_nodes() {
    let folder = Folder::with("g", "from,to,time\n\"a,b\",#1,0.5\n#1,x;y,2\nx;y,lone,1\n");
    let edited = ":route g --quiet\n:edge x;y lone off";
    let expected = folder.run(&format!("{edited}\n:route --distances")).ok();

    for file in ["out.csv", "out.tsv"] {
        folder.run(&format!("{edited}\n:route --write {file}")).ok();
        assert_eq!(
            folder.run(&format!(":route {file} --distances")).ok(),
            expected
        );
    }
    folder
        .run(&format!("{edited}\n:route --write out.gr"))
        .noting("numbered the nodes")
        .ok();

    let folder = Folder::with("g", "3 2\n0 1 1\n1 2 1\n");
    folder
        .run(":route g --quiet\n:edge 0 1 off\n:route --write out\n:route --write out.gr")
        .ok();
    assert_eq!(folder.run(":route out").ok(), "- x x\nx - 2\nx 1 -\n");
    assert_eq!(folder.run(":route out.gr").ok(), "- x x\nx - 3\nx 2 -\n");
}

#[test]
fn sheets_become_grids_and_graphs() {
    let folder = Folder::with("metro.csv", METRO);

    let grid = "SET A1:A2 #\nSET C2 door\n:walls --sheet 1";
    assert_eq!(folder.run(grid).ok(), "5..\n5..\n");

    let graph = ":open metro.csv\n:enter C2 1,200\n:route --sheet 1 --quiet\n:path Harbour Market";
    assert_eq!(
        folder.run(graph).ok(),
        "8\tHarbour\t시청\tOld Town\tMarket\n"
    );
    folder
        .run(":open metro.csv\nSET C3 soon\n:route --sheet 1")
        .refused("Sheet1:3:");
}

#[test]
fn status_knows_what_each_file_holds() {
    let folder = Folder::with("w", MAZE);
    let unsaved = |lines: &str| {
        let status = folder
            .run(&format!("SET A1 x\n:walls w --quiet\n{lines}\n:status"))
            .ok();
        assert_contains(&status, "7x15, from w");
        status
            .lines()
            .find(|line| line.contains("Unsaved"))
            .unwrap()
            .to_owned()
    };

    assert_contains(&unsaved(":break 2 7"), "the sheets, the grid");
    assert_contains(&unsaved(":break 2 7\n:save a.cells"), "nothing");
    assert_contains(
        &unsaved(":save b.cells\n:break 2 7\n:walls --write w2"),
        "nothing",
    );
    assert_contains(&unsaved(":break 2 7\n:save c.cells\n:undo"), "┆ the grid");
    assert_contains(&unsaved(":break 2 7\n:save a.xlsx"), "┆ the grid");
    assert_lacks(&unsaved(":break 2 7\n:undo"), "grid");
}

#[test]
fn likely_slips_get_pointers() {
    let folder = Folder::with("g", "Bank,King's Cross St. Pancras,7\n");

    folder
        .run(":route g --quiet\n:path Bank \"Kings Cross\"")
        .refused("did you mean \"King's Cross St.");
    folder
        .run(":route g --quiet\n:export a.csv")
        .noting(":route --write")
        .ok();

    let help = folder.run(":help walls").ok();
    assert_eq!(folder.run(":walls --help\n:q\nPRINT A1").ok(), help);
    assert_eq!(folder.run("? walls").ok(), help);
    assert_contains(&folder.run("MERGE --help").ok(), "Example: MERGE");
}

#[cfg(unix)]
#[test]
fn commands_for_the_sheet_act_on_the_last_grid_or_graph_while_the_sheet_is_empty() {
    let folder = Folder::with("w", "1 3\n010\n");
    folder.write("g", "3 3\n1 2 1\n2 3 1\n1 3 5\n");
    let mut shell = crate::support::Terminal::at_prompt(
        &folder,
        &["-i", "-c", ":walls w --quiet\n:route g --quiet"],
    );

    assert_contains(&shell.enter(":why 1 3"), "1 + 1 = 2");
    shell.enter(":edge 2 3 off");
    assert_contains(&shell.enter(":diff"), "4 routes changed");

    shell.enter(":undo 2");
    assert_contains(&shell.enter(":show"), "2 regions");
    assert_contains(&shell.enter(":why 1 2"), "3 = 1 + 1 + 1");
    shell.enter(":break 1 2");
    assert_contains(&shell.enter(":diff"), "You have broken 1 wall (o), at 1 2.");
    shell
        .keys(":view\r")
        .shows("in a region of 3")
        .keys("q")
        .awaits_prompt();

    shell.enter("SET A1 hello");
    assert_contains(&shell.enter(":show"), "hello");
    assert_contains(&shell.enter(":why 1 2"), ":walls --why");
    assert_contains(
        &shell.enter(":diff"),
        ":history lists the edits of the grid",
    );
}

#[test]
fn plain_output_stays_about_the_sheet() {
    let folder = Folder::with("w", "1 3\n010\n");
    let lines = ":show\n:why 1 2\n:diff";

    let outcome = folder.run(&format!(":walls w --quiet\n{lines}"));

    assert_eq!(
        outcome.noting(":walls shows the grid").ok(),
        folder.run(lines).ok()
    );
}

#[test]
fn writing_a_maze_changes_only_the_edited_cells() {
    let mazes = [
        ("#####\n#S#E#\n#  ##\n", "#####\n#S E#\n## ##\n"),
        ("3 4\r\n****\r\n*é*#\r\n*..*", "3 4\r\n****\r\n*é.#\r\n**.*"),
        (
            "\n  # # #\n  . S #\n  # . .\n\n",
            "\n  # # #\n  . S .\n  # # .\n\n",
        ),
        ("+---+\n|S|E|\n|   |\n", "+---+\n|S E|\n||  |\n"),
        (
            "type octile\nheight 3\nwidth 3\nmap\nTTW\nG.@\nS.T\n",
            "type octile\nheight 3\nwidth 3\nmap\nTTW\nG..\nSTT\n",
        ),
    ];

    for (maze, edited) in mazes {
        let folder = Folder::with("m", maze);
        let name = if maze.starts_with("type") {
            "out.map"
        } else {
            "out.txt"
        };

        folder
            .run(":walls m --quiet\n:break 2 3\n:save m.cells")
            .ok();
        folder
            .run(&format!(":open m.cells\n:build 3 2\n:walls --write {name}"))
            .silent();
        assert_eq!(folder.read(name), edited);
    }
}

#[test]
fn a_maze_that_would_be_misread_is_written_with_dots() {
    let folder = Folder::with("m", "###\n#S \n###\n");

    let outcome = folder.run(":walls m --quiet\n:break A1:C1\n:walls --write -");

    assert_eq!(outcome.noting("only # and .").ok(), "...\n#..\n###\n");
}

#[test]
fn a_letter_that_occurs_once_stands_for_its_cell() {
    let folder = Folder::with("m", "S#E\nk#k\n");

    assert_eq!(
        folder.run(":walls m --path S E").ok(),
        "2 1\n1 1\n1 2\n1 3\n"
    );
    folder
        .run(":walls m --path S k")
        .refused("the letter k in 2 cells");
    folder.run(":walls m --at Q").refused("no letter Q");
}
