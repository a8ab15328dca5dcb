//! The prompt on a pseudo-terminal.

use crate::support::canvas::Canvas;
use crate::support::{Folder, Terminal, assert_contains, assert_lacks};

const CTRL_D: &str = "\x04";
const CTRL_R: &str = "\x12";
const UP: &str = "\x1b[A";

fn pasted(text: &str) -> String {
    format!("\x1b[200~{text}\x1b[201~")
}

#[test]
fn the_greeting_leads_to_help_that_fits_the_screen() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &[]);

    let help = shell.shows(":help").enter(":help");

    assert_contains(&help, "UPDATE r c VALUE");
    assert_contains(&help, ":quit");
}

#[test]
fn edits_say_what_they_did_and_errors_end_nothing() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &[]);

    assert_contains(&shell.enter("UPDATE 1 1 비빔밥"), "│ 비빔밥 │");
    shell.enter("SET B1 soup");
    assert_contains(&shell.enter("MERGE A1 B1"), "discarded \"soup\"");
    assert_contains(&shell.enter("UPDATE B2 x"), "SET B2 x");
    assert_contains(&shell.enter("NONSENSE"), "error");

    assert_eq!(shell.keys(CTRL_D).exit_status(), 0);
}

#[test]
fn with_live_off_an_edit_draws_nothing() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &["-i", "-c", "SET A1 rice"]);
    shell.enter(":live off");

    let screen = shell.enter("UPDATE rice soup");

    assert_contains(&screen, "in 1 group\n");
    assert_lacks(&screen, "┌");
}

#[test]
fn typed_ahead_and_pasted_lines_run_in_order() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &[]);

    shell.keys("SET A1 typed\rUPDATE typed ahead\r");
    shell.shows("Replaced").awaits_prompt();

    shell.answers(&pasted("MERGE A1 A2\nPRINT A2\n"), "ahead");
}

#[test]
fn a_dropped_line_and_the_rest_of_a_failed_paste_do_not_run() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &[]);

    shell.keys("SET A1 dropped").shows("dropped");
    shell.ctrl_c().awaits_prompt();

    let screen = shell.enter(&pasted("oops\nSET A1 never"));
    assert_contains(&screen, "the rest of the paste (1 line)");

    shell.answers("PRINT A1", "EMPTY");
}

#[test]
fn history_lasts_and_can_be_searched() {
    let folder = Folder::new();
    let mut first = Terminal::at_prompt(&folder, &[]);
    first.enter("SET A1 remembered");
    first.enter("PRINT A1");
    first.signal("KILL");

    let mut second = Terminal::at_prompt(&folder, &[]);
    second.enter(&format!("{CTRL_R}remem"));
    second.answers(&UP.repeat(2), "remembered");
}

#[test]
fn tab_completes_and_a_hint_shows_what_is_left() {
    let folder = Folder::with("the metro.csv", "Old Town,Harbour,4\n");
    let mut shell = Terminal::at_prompt(&folder, &[]);

    assert_contains(&shell.enter(":rou\tthe\t"), "from\\to");
    assert_contains(&shell.enter(":path O\tH\t"), "Distance 4 in 1 leg");
    shell.keys("MERGE A1 ").shows("MERGE A1 CELL");
}

#[test]
fn values_cannot_drive_the_terminal() {
    let folder = Folder::with("t.csv", "a\x1b]0owned\x07b,c\n");
    let mut shell = Terminal::at_prompt(&folder, &["t.csv"]);
    let lines = [
        "PRINT A1",
        "PRINT A1:B1",
        "MERGE B1 A1",
        ":undo",
        ":show",
        ":cell A1",
        ":find a",
        ":export - --format csv",
        ":route t.csv",
        ":run t.csv",
    ];

    for line in lines {
        assert_contains(&shell.enter(line), "a\\x1b]0");
    }

    assert_lacks(&shell.raw, "\x1b]0");
}

#[test]
fn drawings_fit_the_window_and_say_what_they_leave_out() {
    let wide_row = "#...".repeat(60) + "\n";
    let folder = Folder::with("w", wide_row.repeat(100));
    folder.write("g", "60 1\n1 2 3\n");
    let setting = "SET A1:AX50 '비빔밥 and a long name'\nMERGE B1:AX2";
    let mut shell = Terminal::at_prompt(&folder, &["-i", "-c", setting]);
    let remarks = [
        (":show", "Not shown"),
        (":route g", "Not shown"),
        (":find a", "more rows"),
        (":walls w", "regions"),
    ];

    for (rows, columns) in [(24, 80), (12, 40), (9, 23)] {
        shell.resize(rows, columns);

        for (line, remark) in remarks {
            let screen = shell.enter(line);
            let has_wrapped = (0..rows).any(|row| shell.screen().row_wrapped(row));

            assert_contains(&screen, remark);
            assert!(!has_wrapped, "{screen}");
        }

        let picture = shell.enter(":show");
        assert_contains(&picture, "┘");
        assert!(Canvas::of(&picture).is_closed(), "{picture}");
    }
}

/// What `:walls` writes to a terminal, escape sequences included.
fn raw_walls(options: &[&str]) -> String {
    let folder = Folder::with("w", "010");
    let arguments = [options, &["-c", ":walls w\nPRINT A1"]].concat();

    let mut shell = Terminal::open(&folder, &arguments);
    shell.shows("EMPTY").raw.clone()
}

#[test]
fn colour_and_plain_output_follow_the_options() {
    let background_colour = "\x1b[48;5;";

    assert_contains(&raw_walls(&[]), background_colour);
    assert!(raw_walls(&["--color", "never"]).contains("\n1  · 3 ·"));
    assert!(raw_walls(&["--plain"]).starts_with("030\r\n"));
}

/// Its script `long` would run for minutes.
fn folder_with_long_script() -> Folder {
    let folder = Folder::with("part", "UNMERGE A1:AX50\n".repeat(1000));
    folder.write("long", ":run part\n".repeat(100_000));
    folder
}

#[test]
fn ctrl_c_stops_a_long_command_which_shows_progress() {
    let folder = folder_with_long_script();
    let mut shell = Terminal::at_prompt(&folder, &[]);
    shell.enter("SET B2 kept");

    shell.keys(":run long\r").shows("Ctrl-C stops");
    shell.ctrl_c().shows("Interrupted").awaits_prompt();

    shell.answers("PRINT B2", "kept");
}

#[test]
fn ctrl_c_ends_a_script_whether_it_runs_or_waits() {
    let folder = folder_with_long_script();

    let mut running = Terminal::open(&folder, &["long"]);
    running.shows("Ctrl-C stops");
    assert_eq!(running.ctrl_c().exit_status(), 130);

    let mut waiting = Terminal::open(&folder, &["-"]);
    waiting.keys("PRINT A1\r").shows("EMPTY");
    assert_eq!(waiting.ctrl_c().exit_status(), 130);
}

#[test]
fn an_interrupted_edit_is_rolled_back() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &["--size", "500000x50"]);
    shell.enter("SET A1 kept");

    shell.keys("SET A1:AX500000 lost\r").shows("Ctrl-C stops");
    shell.ctrl_c().shows("Interrupted").awaits_prompt();

    shell.answers("PRINT A1", "kept");
    shell.answers(":history", "SET A1 kept");
}

#[test]
fn ctrl_c_stops_a_read_that_is_blocked() {
    let folder = Folder::new();
    folder.command("mkfifo").arg("never.csv").status().unwrap();
    let mut shell = Terminal::at_prompt(&folder, &[]);
    shell.enter("SET A1 kept");

    // The progress bar shows that the command has started.
    shell.keys(":open never.csv\r").shows("Ctrl-C");
    shell.ctrl_c().shows("Interrupted").awaits_prompt();

    assert_lacks(&shell.screen().contents(), "Ctrl-C stops");
    shell.answers("PRINT A1", "kept");
}

#[test]
fn samples_are_pasted_as_their_pages_print_them() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &[]);

    shell.answers(
        &pasted("[\"UPDATE 1 1 menu\",\n \"MERGE 1 1 2 2\", \"PRINT 2 2\"]"),
        "menu",
    );
    shell.answers(&pasted(":walls - --at 1 1\n\n1 3\n100\n"), "3");

    shell
        .keys(":route - --check -\r")
        .shows("End it with an empty line or Ctrl-D");

    // The terminal would swallow a Ctrl-D that arrives before the line editor has taken over.
    shell.until(|terminal| terminal.screen().bracketed_paste());
    shell.keys("2 1\r1 2 5\r\r- 2\r1 -\r\x04").shows("\nok");
    shell.awaits_prompt().answers(":walls --at 1 2", "2");
}

#[test]
fn help_fits_the_screen_and_long_messages_break_between_words() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &[]);

    let screen = shell.enter("help");
    for part in [
        "cellsh> help",
        "what each wall",
        "--stress",
        ":recover",
        "says more",
    ] {
        assert_contains(&screen, part);
    }
    assert_contains(&shell.enter("SET 0x0 a"), "or an address, as in\n  C2");
}

#[test]
fn a_pasted_grid_or_graph_is_loaded_and_shown() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &[]);

    for grid in [
        "3 3\n101\n010\n101\n",
        "3 3\n1 0 1\n0 1 0\n1 0 1",
        "101\n010\n101\n",
        "#.#\n.#.\n#.#",
    ] {
        assert_contains(&shell.enter(&pasted(grid)), "4 regions");
        shell.answers(":walls --at 2 2", "5");
        shell.enter(":undo");
    }
    assert_contains(
        &shell.enter(&pasted("3 3\n1 2 1\n2 3 1\n1 3 5\n:path 1 3")),
        "Distance 2",
    );
    assert_contains(&shell.enter(&pasted("2 2\n10\n01\n11")), "one too many");
    assert_lacks(&shell.enter(&pasted("# a\n# b\nSET A1 x")), "region");

    // Without bracketed paste, the lines arrive one by one.
    shell.keys("\x0c1 2\r").shows("Reading a grid or a graph");
    shell.keys("10\r").shows("1 region");
}

#[test]
fn a_pasted_sample_row_is_checked() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &[]);
    let row = "[\"PRINT 1 1\", \"UPDATE 1 1 a\"]\t[\"EMPTY\"]";

    shell.answers(&pasted(&format!("commands\tresult\n{row}")), "ok");

    let again = shell.enter(&pasted(row));
    assert_contains(&again, ":undo 2 brings back");
    assert_contains(&again, "\nok\n");
}

#[test]
fn the_history_survives_a_pasted_grid_and_a_step() {
    let folder = Folder::with("s.txt", "UPDATE 2 2 theirs\n");
    let mut shell = Terminal::at_prompt(&folder, &[]);

    shell.enter("UPDATE 1 1 mine");
    shell.enter("\x1b[200~1 2\r01\x1b[201~");
    shell.answers(":history", "UPDATE 1 1 mine");

    shell.keys(":step s.txt\r").shows("0 of 1");
    shell.keys("j").shows("1 of 1").keys("q");
    shell.shows(":undo 2 brings back").awaits_prompt();
    shell.answers(":history", "UPDATE 2 2 theirs");
    shell.enter(":undo 2");
    shell.answers("PRINT 1 1", "mine");
}

#[test]
fn plain_gives_the_judges_output_at_the_prompt() {
    let folder = Folder::with("w", include_str!("../data/samples/walls-2.in"));
    folder.write("g", include_str!("../data/samples/route-1.in"));
    let mut shell = Terminal::at_prompt(&folder, &[]);

    shell.answers(":walls w --plain", "46003");
    shell.answers(":route g --plain", "- 2 3 3 2 2");
    assert_contains(
        &shell.enter("cellsh --stress walls -- a.py"),
        "leave the prompt",
    );
}
