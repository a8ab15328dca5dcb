//! How a terminal draws the looks of cells.

use vt100::{Cell, Color};

use crate::support::{Folder, Terminal, assert_contains, assert_lacks};

const LINES: &str = "SET A1 heading
                     SET A2 input
                     SET A3 usual
                     :format A1 --bold --italic
                     :format A2 --fill 102030
                     :format A3 --color black --fill white
                     :show";

fn shown(folder: &Folder, lines: &str, variables: &[[&str; 2]]) -> Terminal {
    let mut shell = Terminal::with_variables(folder, &["-i", "-c", lines], variables);
    shell.awaits_prompt();
    shell
}

fn start_of<'a>(shell: &'a Terminal, text: &str) -> &'a Cell {
    let (row, column) = shell.place_of(text);
    shell.screen().cell(row, column).unwrap()
}

#[test]
fn looks_are_drawn_in_true_colour_where_the_terminal_announces_it() {
    let shell = shown(&Folder::new(), LINES, &[["COLORTERM", "truecolor"]]);

    let heading = start_of(&shell, "heading");
    assert!(heading.bold() && heading.italic());

    let input = start_of(&shell, "input");
    assert_eq!(input.bgcolor(), Color::Rgb(0x10, 0x20, 0x30));
    assert_eq!(input.fgcolor(), Color::Rgb(255, 255, 255));

    let usual = start_of(&shell, "usual");
    assert_eq!([usual.fgcolor(), usual.bgcolor()], [Color::Default; 2]);
}

#[test]
fn other_terminals_get_one_of_256_colours() {
    let shell = shown(&Folder::new(), LINES, &[]);

    assert!(matches!(start_of(&shell, "input").bgcolor(), Color::Idx(_)));
}

#[test]
fn no_color_keeps_bold() {
    let shell = shown(&Folder::new(), LINES, &[["NO_COLOR", "1"]]);

    assert!(start_of(&shell, "heading").bold());
    assert_eq!(start_of(&shell, "input").bgcolor(), Color::Default);
}

#[test]
fn a_pipe_gets_no_looks() {
    let plain = Folder::new().run("SET A1 x\nSET A2 longer\n:show").ok();
    let formats = ":format A:A --bold --align right --width 30";

    let formatted = Folder::new().run(&format!("SET A1 x\nSET A2 longer\n{formats}\n:show"));
    assert_eq!(formatted.ok(), plain);
}

#[test]
fn only_a_text_that_is_really_cut_gets_a_mark() {
    let lines = ":rules merges\nSET A1 'spills over'\nSET C2 x\n:format A:A --width 5";

    let spilling = shown(&Folder::new(), &format!("{lines}\n:show"), &[]);
    assert_contains(&spilling.screen().contents(), "spills over");
    assert_lacks(&spilling.screen().contents(), "…");

    let blocked = shown(&Folder::new(), &format!("{lines}\nSET B1 x\n:show"), &[]);
    assert_contains(&blocked.screen().contents(), "…");
}
