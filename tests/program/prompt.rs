//! The prompt on a pseudo-terminal.

use crate::picture::closed_canvas;
use crate::support::Folder;
use crate::terminal::Terminal;

#[test]
fn edits_say_what_they_did_and_errors_end_nothing() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &[]);
    let help = shell.shows(":help").enter(":help");
    assert!(
        help.contains("UPDATE r c VALUE") && help.contains(":quit"),
        "{help}"
    );
    assert!(shell.enter("UPDATE 1 1 비빔밥").contains("│ 비빔밥 │"));
    shell.enter("SET B1 soup");
    assert!(shell.enter("MERGE A1 B1").contains("discarded \"soup\""));
    assert!(shell.enter("UPDATE B2 x").contains("SET B2 x"));
    assert!(shell.enter("NONSENSE").contains("error"));
    shell.enter(":live off");
    let screen = shell.enter("UPDATE 비빔밥 rice");
    assert!(
        screen.contains("in 1 group") && !screen.contains('┌'),
        "{screen}"
    );
    assert_eq!(shell.keys("\x04").exit_status(), 0);
}

#[test]
fn typed_ahead_and_pasted_lines_run_in_order() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &[]);
    shell
        .keys("SET A1 typed\rUPDATE typed ahead\r")
        .shows("Replaced")
        .awaits_prompt();
    shell
        .keys("SET A1 dropped")
        .shows("dropped")
        .keys("\x03")
        .awaits_prompt();
    shell.answers("\x1b[200~MERGE A1 A2\nPRINT A2\n\x1b[201~", "ahead");
    assert!(
        shell
            .enter("\x1b[200~oops\nSET A1 never\x1b[201~")
            .contains("skipped the 1 line")
    );
    shell.answers("PRINT A1", "ahead");
}

#[test]
fn history_lasts_and_can_be_searched() {
    let folder = Folder::new();
    let mut first = Terminal::at_prompt(&folder, &[]);
    first.enter("SET A1 remembered");
    first.enter("PRINT A1");
    first.signal("KILL");
    let mut second = Terminal::at_prompt(&folder, &[]);
    second.enter("\x12remem");
    second.answers("\x1b[A\x1b[A", "remembered");
}

#[test]
fn tab_completes_and_a_hint_shows_what_is_left() {
    let folder = Folder::with("the metro.csv", "Old Town,Harbour,4\n");
    let mut shell = Terminal::at_prompt(&folder, &[]);
    assert!(shell.enter(":rou\tthe\t").contains("from\\to"));
    assert!(shell.enter(":path O\tH\t").contains("Distance 4 in 1 leg"));
    shell.keys("MERGE A1 ").shows("MERGE A1 CELL");
}

#[test]
fn values_cannot_drive_the_terminal() {
    let folder = Folder::with("t.csv", "a\x1b]0owned\x07b,c\n");
    let mut shell = Terminal::at_prompt(&folder, &["t.csv"]);
    for line in [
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
    ] {
        assert!(shell.enter(line).contains("a\\x1b]0"), "{line}");
    }
    assert!(!shell.raw.contains("\x1b]0"));
}

#[test]
fn drawings_fit_the_window_and_say_what_they_leave_out() {
    let folder = Folder::with("w", format!("{}\n", "#...".repeat(60)).repeat(100));
    folder.write("g", "60 1\n1 2 3\n");
    let mut shell = Terminal::at_prompt(
        &folder,
        &[
            "-i",
            "-c",
            "SET A1:AX50 '비빔밥 and a long name'\nMERGE B1:AX2",
        ],
    );
    for (rows, columns) in [(24, 80), (12, 40), (9, 23)] {
        shell.resize(rows, columns);
        for (line, remark) in [
            (":show", "Not shown"),
            (":route g", "Not shown"),
            (":find a", "more rows"),
            (":walls w", "regions"),
        ] {
            let screen = shell.enter(line);
            assert!(
                screen.contains(remark) && (0..rows).all(|row| !shell.screen().row_wrapped(row)),
                "{screen}"
            );
        }
        let screen = shell.enter(":show");
        assert!(
            closed_canvas(&screen)
                .into_values()
                .any(|character| character == '┘'),
            "{screen}"
        );
    }
}

#[test]
fn colour_and_plain_output_follow_the_options() {
    let folder = Folder::with("w", "010");
    let raw = |options: &[&str]| {
        let mut shell = Terminal::open(&folder, &[options, &["-c", ":walls w\nPRINT A1"]].concat());
        shell.shows("EMPTY").raw.clone()
    };
    assert!(raw(&[]).contains("\x1b[48;5;"));
    assert!(raw(&["--color", "never"]).starts_with(" · 3 ·"));
    assert!(raw(&["--plain"]).starts_with("030\r\n"));
}

#[test]
fn ctrl_c_stops_a_long_command_which_shows_progress() {
    let folder = Folder::with("a", "UNMERGE A1:AX50\n".repeat(1000));
    folder.write("b", ":run a\n".repeat(100_000));
    let mut shell = Terminal::at_prompt(&folder, &[]);
    shell.enter("SET B2 kept");
    shell
        .keys(":run b\r")
        .shows("Ctrl-C stops")
        .keys("\x03")
        .shows("Interrupted")
        .awaits_prompt();
    shell.answers("PRINT B2", "kept");

    assert_eq!(
        Terminal::open(&folder, &["b"])
            .shows("Ctrl-C stops")
            .keys("\x03")
            .exit_status(),
        130
    );
    assert_eq!(
        Terminal::open(&folder, &["-"])
            .keys("PRINT A1\r")
            .shows("EMPTY")
            .keys("\x03")
            .exit_status(),
        130
    );
}

#[test]
fn an_interrupted_edit_is_rolled_back() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &["--size", "500000x50"]);
    shell.enter("SET A1 kept");
    shell
        .keys("SET A1:AX500000 lost\r")
        .shows("Ctrl-C stops")
        .keys("\x03")
        .shows("Interrupted")
        .awaits_prompt();
    shell.answers("PRINT A1", "kept");
    shell.answers(":history", "SET A1 kept");
}
