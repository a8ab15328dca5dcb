//! The view behaves like a spreadsheet: typing, the mouse, the clipboard and commands that print.

use vt100::MouseProtocolMode;

use crate::annotations::annotated;
use crate::support::{Folder, Terminal, assert_contains};
use crate::view::{leave, viewing};

const DOWN: &str = "\x1b[B";
const PRESS: u8 = 0;
const DRAG: u8 = 32;
const WHEEL_DOWN: u8 = 65;

/// Sends a mouse event at the place where a text is drawn.
fn point_at<'a>(shell: &'a mut Terminal, button: u8, text: &str) -> &'a mut Terminal {
    let (row, column) = shell.shows(text).place_of(text);

    shell.keys(&format!("\x1b[<{button};{};{}M", column + 1, row + 1))
}

#[test]
fn after_moving_on_from_an_edit_typing_replaces_the_value() {
    let folder = Folder::new();
    let mut shell = viewing(&folder, "SET A1:B2 80", "");

    shell.keys(&format!("1\t2{DOWN}\r")).shows("B2  80");
    leave(&mut shell);

    assert_contains(&shell.enter(":history"), ":enter A1 1\n:enter B1 2\n");
}

#[test]
fn a_digit_or_an_equals_sign_starts_an_edit_and_a_letter_says_how() {
    let folder = Folder::new();
    let mut shell = viewing(&folder, "", "");

    shell.keys("w").shows("To type a value, first press c");
    shell.keys("21\rj=A1*2\r").shows("A2  42  =A1*2");
}

#[test]
fn a_formula_with_a_mistake_stays_in_the_editor_below_its_error() {
    let folder = Folder::new();
    let mut shell = viewing(&folder, "", "");

    shell.keys("=1+\r").shows("error: ").shows("A1 = =1+");
    shell.keys("2\r").shows("A1  3  =1+2");
}

#[test]
fn a_click_picks_a_cell_a_drag_marks_a_range_and_the_wheel_scrolls() {
    let folder = Folder::new();
    let mut shell = viewing(&folder, "SET B2 one\nSET D4 two", "");

    point_at(&mut shell, PRESS, "one").shows("B2  one");
    point_at(&mut shell, DRAG, "two").shows("m merges B2:D4");
    point_at(&mut shell, PRESS, "two").shows("D4  two");
    point_at(&mut shell, WHEEL_DOWN, "two");

    shell.until(|shell| !shell.screen().contents().contains("one"));
}

#[test]
fn a_click_picks_a_route() {
    let folder = Folder::with("g.csv", "from,to,weight\na,b,1\nb,hub,2\nhub,d,3\n");
    let mut shell = viewing(&folder, ":route g.csv --quiet", "route");

    // The first "hub" on the screen is the header of its column.
    let (_, column) = shell.place_of("hub");
    let (row, _) = shell.place_of("│ b ");
    let click = format!("\x1b[<{PRESS};{};{}M", column + 1, row + 1);

    shell.keys(&click).shows("b to hub");
}

#[test]
fn the_mouse_can_be_turned_off() {
    let folder = Folder::new();
    let is_off = |shell: &Terminal| shell.screen().mouse_protocol_mode() == MouseProtocolMode::None;

    let mut shell = viewing(&folder, "", "");
    assert!(!is_off(&shell));
    shell.keys("o").until(is_off);

    let mut shell = Terminal::at_prompt(&folder, &["--no-mouse"]);
    shell.keys(":view\r").shows("q leave");
    assert!(is_off(&shell));
}

#[test]
fn a_copy_also_goes_to_the_clipboard_of_the_system() {
    let folder = Folder::new();
    let mut shell = viewing(&folder, "SET A1 a\nSET B1 b", "");

    // This is "a", a tab and "b" in Base64.
    shell
        .keys("vly")
        .until(|shell| shell.raw.contains("\x1b]52;c;YQli"));
}

#[test]
fn a_command_that_prints_gets_a_page() {
    let folder = Folder::new();
    let mut shell = viewing(&folder, "SET AX50 needle", "");

    shell
        .keys(":find needle\r")
        .shows("AX50")
        .shows("Any other key goes back");
    shell.keys("x").shows("q leave");
}

#[test]
fn keys_set_bold_and_the_width() {
    let folder = Folder::new();
    let mut shell = viewing(&folder, "SET A1 text", "");

    shell.keys("b>><b");
    leave(&mut shell);

    assert_contains(
        &shell.enter(":history"),
        ":format A1 --bold\n:format A:A --width 6\n:format A:A --width 8\n:format A:A --width 6\n:format A1 --no-bold",
    );
}

#[test]
fn annotations_are_marked_and_tab_completes_the_choices() {
    let folder = annotated().folder();
    let mut shell = viewing(&folder, ":open b.xlsx", "");

    shell.shows("◥").shows("↗").shows("Comment: ask accounts");
    shell.keys("l").shows("approved, asked, rejected");
    shell.keys("ca\t\t\r").shows("B1  asked");
    shell.keys("cmaybe\r").shows("not in");
}

#[test]
fn a_copy_can_be_put_on_another_sheet() {
    let folder = Folder::new();
    let mut shell = viewing(&folder, ":sheet --new 'Sheet two'\nSET A1 x", "");

    shell.keys("y\tp").shows("Sheet1!A1  x");
}
