//! The full-screen view on a pseudo-terminal.

use crate::support::{Folder, Terminal, assert_contains};

const HOME: &str = "\x1b[H";
const PAGE_UP: &str = "\x1b[5~";

/// Runs some lines, then `:view` with this argument.
pub(crate) fn viewing(folder: &Folder, lines: &str, target: &str) -> Terminal {
    let mut shell = Terminal::at_prompt(folder, &["-i", "-c", lines]);

    shell.keys(&format!(":view {target}\r")).shows("q leave");
    assert!(shell.screen().alternate_screen());
    shell
}

fn is_given_back(shell: &Terminal) -> bool {
    let screen = shell.screen();
    let reports_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;

    !screen.alternate_screen() && !screen.hide_cursor() && !reports_mouse
}

pub(crate) fn leave(shell: &mut Terminal) {
    shell.keys("q").until(is_given_back).awaits_prompt();
}

#[test]
fn keys_run_the_same_commands_as_the_prompt() {
    let folder = Folder::new();
    let mut shell = viewing(&folder, "", "");

    shell.keys("\r월요일\ttwo words\r").shows("B1  two words");
    shell.keys("vjlm").shows("C2 (4 cells)  two words");
    shell.keys("vgE5\rM").shows("E5 (5 cells)");
    shell.keys("U").shows("E5 keeps");
    shell.keys("uur").shows("Redid MERGE C2 E5");
    shell.keys(":insert row 1\r").shows("Inserted 1 row;");
    shell.keys(":nonsense\r").shows("unknown command");
    leave(&mut shell);

    assert_contains(
        &shell.enter(":history"),
        ":enter A1 월요일\n:enter B1 \"two words\"\nMERGE B1:C2\nMERGE C2 E5\n:insert row 1\n",
    );
}

/// How often a character is on the screen in reverse video.
fn count_lit(shell: &Terminal, character: &str) -> usize {
    let mut count = 0;

    for row in 0..20 {
        for column in 0..80 {
            let cell = shell.screen().cell(row, column).unwrap();
            if cell.inverse() && cell.contents() == character {
                count += 1;
            }
        }
    }
    count
}

#[test]
fn the_cursor_lights_up_its_whole_group_and_steps_across_it() {
    let folder = Folder::new();
    let lines = "SET A1 §\nMERGE A1:B1\nMERGE A1 D3\nSET C1 next";

    let mut shell = viewing(&folder, lines, "");
    assert_eq!(count_lit(&shell, "§"), 2);

    shell.keys("l").shows("C1  next");
    assert_eq!(count_lit(&shell, "§"), 0);
}

#[test]
fn any_cell_of_a_huge_sheet_can_be_reached_at_any_size() {
    let folder = Folder::new();
    let mut shell = viewing(&folder, ":resize 1000000x50\nSET AX1000000 Needle", "");

    shell.keys("/needle\r").shows("1000000 │");
    shell.shows("AX1000000  Needle");

    for (rows, columns) in [(1, 1), (3, 8), (2, 200), (60, 3), (12, 40)] {
        let written = shell.raw.len();
        shell.resize(rows, columns);
        shell.until(|shell| shell.raw.len() > written);
    }

    shell.keys(HOME).keys(PAGE_UP).shows("A99999");
    leave(&mut shell);
}

#[test]
fn help_gives_way_to_any_key_and_tab_goes_to_the_next_sheet() {
    let folder = Folder::new();
    let mut shell = viewing(&folder, ":sheet --new two\nSET A1 second\n:sheet 1", "");

    shell.keys("?").shows("PgUp");
    shell.keys(" \t").shows("two!A1  second");
}

#[test]
fn the_walls_view_jumps_to_the_best_wall() {
    let folder = Folder::with("w", ".".repeat(200) + "#.\n");
    let mut shell = viewing(&folder, ":walls w --quiet", "walls");

    shell
        .keys("b")
        .shows("1 201  Breaking this wall would connect 202 cells");
}

#[test]
fn space_breaks_and_builds_walls_but_undo_keeps_the_grid() {
    let folder = Folder::with("w", ".#..\n");
    let mut shell = viewing(&folder, ":walls w --quiet", "walls");

    shell
        .keys("l ")
        .shows("Joined regions of 2 and 1 cells into 4");
    shell
        .keys("l ")
        .shows("Split a region of 4 cells into 2 and 1");
    shell
        .keys("uuu")
        .shows("That step would unload the grid, so it is not done here");
    shell.keys("r").shows("Redid :break 1 2");
    leave(&mut shell);

    shell.answers(":walls --at A1", "4");
}

#[test]
fn the_route_view_gives_the_path_of_the_pair_under_the_cursor() {
    let chain = (1..300).map(|node| format!("n{node:03},n{:03},0.5\n", node + 1));
    let folder = Folder::with("g", String::from_iter(chain));
    let mut shell = viewing(&folder, ":route g --quiet", "route");

    shell.keys("Gkk");
    shell.shows("n298 to n300  1: n298 > n299 > n300");
}

#[test]
fn a_signal_gives_the_terminal_back() {
    let folder = Folder::new();
    let mut shell = viewing(&folder, "", "");
    shell.keys("\rkept\r").shows("Set A1");

    shell.signal("TERM");
    shell.until(is_given_back).exit_status();

    assert_eq!(folder.run(":recover\nPRINT A1").ok(), "kept\n");
}

#[test]
fn closing_the_terminal_ends_every_full_screen_mode() {
    let folder = Folder::with("s", "SET A1 stepped");

    for (lines, text) in [("SET A1 viewed\n:view", "viewed"), (":step s", "Down runs")] {
        assert!(
            Terminal::ends_when_closed(&folder, &["-c", lines], text),
            "{lines}"
        );
    }
}

fn stepping(folder: &Folder) -> Terminal {
    let mut shell = Terminal::at_prompt(folder, &[]);
    shell.keys(":step s\r").shows("Down runs a command");
    shell
}

#[test]
fn the_stepper_goes_both_ways_and_leaves_the_table_as_shown() {
    let script =
        "UPDATE 1 1 a\n# skipped\nMERGE 1 1 2 2\nPRINT 2 2\nOOPS\nUPDATE 9 9 x\nUPDATE a b\n";
    let folder = Folder::with("s", script);
    let mut shell = stepping(&folder);

    shell.keys("jjj").shows("3 of 6  Prints a");
    shell.keys(" ").shows("4 of 6  error: unknown command");
    shell.keys("cB2\r").shows("6 of 6  Replaced");
    shell.keys("N").shows("2 of 6  Merged");
    shell.keys("g6\rn").shows("B2 has no more changes");
    shell.keys("g1\r").shows("1 of 6");
    leave(&mut shell);

    shell.answers("PRINT 1 1", "a");
    shell.answers("PRINT 2 2", "EMPTY");
}

#[test]
fn the_stepper_goes_back_over_a_script_that_undoes() {
    let folder = Folder::with("s", "SET A1 a\nSET A1 b\n:undo\nSET A2 c\n");
    let mut shell = stepping(&folder);

    shell.keys("Gkk").shows("2 of 4");
    leave(&mut shell);
    shell.answers("PRINT A1", "b");
}

#[test]
fn a_tall_table_is_compact_and_its_title_spills() {
    let folder = Folder::new();
    let lines = "SET A1 'A title that is longer than its column'\nSET A2:H40 x\nMERGE A4:A5";
    let mut shell = viewing(&folder, lines, "");

    let screen = shell.screen().contents();
    assert_contains(&screen, "A title that is longer than its column");
    assert_contains(&screen, "17 │ x");
    assert_eq!(screen.matches('├').count(), 2, "{screen}");

    shell.keys(":rules all\r").shows("Rules: all");
    assert_eq!(shell.screen().contents().matches('├').count(), 9);
}

#[test]
fn frozen_headers_and_widths_hold_still() {
    let folder = Folder::new();
    let lines = ":resize 200x50\nSET A1:AX200 1\nSET AN1 head\nSET A150 name\nSET A3 'a long name'\n:freeze B2";
    let mut shell = viewing(&folder, lines, "");

    shell.keys("gAN150\r").shows("AN150  1");
    assert_contains(&shell.screen().contents(), "head");
    assert_contains(&shell.screen().contents(), "150 │ name        │");

    shell.keys("vjl").shows("count 4, sum 4");
    shell.keys("vgA1\r").shows("  2 │           1 │");
}

#[test]
fn tables_are_pasted_copied_and_put_at_the_cursor() {
    let folder = Folder::new();
    let mut shell = viewing(&folder, "", "");

    shell
        .keys("j\r\x1b[200~p\tq\r\"r\rs\"\tt\x1b[201~")
        .shows("Pasted 2 rows into A2:B3");
    shell.keys("vjlygD1\rp").shows("Copied A2:B3 to D1:E2");
    leave(&mut shell);

    shell.answers(":find s", "│ D2    ┆ 1    ┆ r\\ns  │");
    assert_contains(&shell.enter(":diff"), "B3  (empty) -> t");
}

#[test]
fn ctrl_with_an_arrow_jumps_from_value_to_value() {
    let [up, down, right] = ["\x1b[1;5A", "\x1b[1;5B", "\x1b[1;5C"];
    let folder = Folder::new();
    let mut shell = viewing(
        &folder,
        "SET A1:A3 run\nSET A40 far\nMERGE A40:C40\nSET Z40 end",
        "",
    );

    shell.keys(down).shows(" A3  run");
    shell.keys(down).shows(" A40 (3 cells)  far");
    shell.keys(right).shows(" Z40  end");
    shell.keys(up).shows(" Z1 ");
}

#[test]
fn a_strip_names_the_sheets_and_keeps_the_current_one_in_sight() {
    let folder = Folder::new();
    let additions = (1..=12).map(|month| format!(":sheet --new Month{month}\n"));
    let mut shell = viewing(&folder, &String::from_iter(additions), "");

    shell.shows("Month11  Month12");
    let (row, column) = shell.place_of("Month12");
    assert!(shell.screen().cell(row, column).unwrap().inverse());
    shell.keys("\t").shows(" Sheet1  Month1  Month2 ");
}

#[test]
fn lines_do_not_wrap_while_the_view_is_open() {
    let folder = Folder::new();
    let mut shell = viewing(&folder, "SET A1 👍🏽", "");

    assert_contains(&shell.raw, "\x1b[?7l");
    leave(&mut shell);
    assert_contains(&shell.raw, "\x1b[?7h");
}
