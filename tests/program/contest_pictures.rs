//! Pictures of grids and graphs, and the steps of Dijkstra's method.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;

use crate::support::{Folder, assert_contains, assert_lacks};

const GRAPH: &str = include_str!("../data/samples/route-1.in");
const MAZE: &str = include_str!("../../scripts/maze.txt");
const PATH_COLOUR: &str = "#d9480f";

/// Returns the texts of a picture, and fails if the picture is not well-formed.
fn texts_in(svg: &str) -> Vec<String> {
    let mut reader = Reader::from_str(svg);
    let mut texts = Vec::new();

    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) if tag.name().0 == "text" => {
                let written = reader.read_text(tag.name()).unwrap();
                texts.push(unescape(&written).unwrap().into_owned());
            }
            Event::Eof => return texts,
            _ => {}
        }
    }
}

fn highlighted_lines(svg: &str) -> usize {
    let lines = svg.lines().filter(|line| line.starts_with("<path"));
    lines.filter(|line| line.contains(PATH_COLOUR)).count()
}

#[test]
fn dijkstra_settles_the_nearest_node_and_ties_in_node_order() {
    let steps = Folder::with("g", GRAPH)
        .run(":route g --from 1 --steps")
        .ok();

    assert_eq!(
        steps,
        "1\t0\t-\t2=2, 3=1\n\
         3\t1\t3\t4=5, 5=7, 6=8\n\
         2\t2\t2\t5=5 (was 7)\n\
         4\t5\t3\t\n\
         5\t5\t2\t6=7 (was 8)\n\
         6\t7\t2\t\n"
    );
    Folder::with("g", GRAPH)
        .run(":route g --steps")
        .refused("--from NODE");
}

#[test]
fn names_stay_text_in_a_picture() {
    let folder = Folder::with(
        "g.csv",
        "from,to,time\n<b>&amp;,시청,2.5\n시청,\"\\N \"\"x\"\"\u{1}\",1\n",
    );

    folder
        .run(":route g.csv --write g.svg\n:route --write g.dot")
        .ok();

    let texts = texts_in(&folder.read("g.svg"));
    for text in ["<b>&amp;", "시청", "2.5"] {
        assert!(texts.contains(&text.to_owned()), "{texts:?}");
    }
    assert_lacks(&folder.read("g.svg"), "\u{1}");
    assert_contains(&folder.read("g.dot"), r#"label="<b>&amp;amp;""#);
    assert_contains(&folder.read("g.dot"), r#"label="\\N \"x\""#);
}

#[test]
fn the_last_path_is_highlighted_until_another_graph_is_loaded() {
    let folder = Folder::with("g", GRAPH);

    folder
        .run(
            ":route g --quiet\n:path 1 6\n:route --write a.svg\n:route --write a.dot\n\
             :edge 1 6 1\n:route --write edited.svg\n:route g --write new.svg",
        )
        .ok();

    assert_eq!(highlighted_lines(&folder.read("a.svg")), 3);
    assert_contains(&folder.read("a.dot"), "n1 -- n4 [label=\"3\", color=");
    assert_eq!(folder.read("a.dot").matches(PATH_COLOUR).count(), 4 + 3);
    assert_eq!(highlighted_lines(&folder.read("edited.svg")), 1);
    assert_eq!(highlighted_lines(&folder.read("new.svg")), 0);
}

#[test]
fn a_picture_of_the_map_has_the_counts_and_the_letters() {
    let folder = Folder::with("m", MAZE);

    folder.run(":walls m --write m.svg").ok();

    let texts = texts_in(&folder.read("m.svg"));
    for text in [
        "31",
        "S",
        "E",
        "Breaking the wall at row 2, column 7 would connect 31 cells.",
    ] {
        assert!(texts.contains(&text.to_owned()), "{texts:?}");
    }
}

#[test]
fn a_picture_that_cannot_be_made_is_refused() {
    let folder = Folder::with("g", "101 0\n");
    folder.write("m", "01".repeat(151));

    folder
        .run(":route g --write g.svg")
        .refused("100 nodes and 300 edges");
    folder
        .run(":walls m --write m.svg")
        .refused("300 rows and columns");
    folder.run(":route g --write g.PNG").refused(".svg");
    folder.run(":walls m --write m.dot").refused(".svg");
    assert_eq!(folder.list("").len(), 2);
}

#[test]
fn a_picture_does_not_count_as_saving() {
    let folder = Folder::with("m", MAZE);

    let status = folder
        .run(":walls m --quiet\n:break 1 1\n:walls --write m.svg\n:status")
        .ok();

    assert_contains(&status, "the grid");
}

#[cfg(unix)]
#[test]
fn a_terminal_shows_the_letters_of_the_maze_and_of_its_regions() {
    let folder = Folder::with("m", MAZE);
    let mut shell = crate::support::Terminal::at_prompt(&folder, &[]);

    let map = shell.enter(":walls m");
    assert_contains(&map, "18  S  ·");
    assert_lacks(&map, "gain");

    let regions = shell.enter(":walls --regions");
    assert_contains(&regions, "# a a a a a # b b b # c c c #");
    assert_contains(&regions, "a=17, b=13, c=9");
}
