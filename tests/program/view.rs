//! The full-screen view on a pseudo-terminal.

use crate::support::Folder;
use crate::terminal::Terminal;

fn viewing(folder: &Folder, lines: &str, scene: &str) -> Terminal {
    let mut shell = Terminal::at_prompt(folder, &["-i", "-c", lines]);
    shell.keys(&format!(":view {scene}\r")).shows("q leave");
    assert!(shell.screen().alternate_screen());
    shell
}

fn leave(shell: &mut Terminal) {
    shell
        .keys("q")
        .until(|shell| !shell.screen().alternate_screen())
        .awaits_prompt();
    assert!(!shell.screen().hide_cursor());
}

#[test]
fn keys_run_the_same_commands_as_the_prompt() {
    let folder = Folder::new();
    let mut shell = viewing(&folder, "", "");
    shell.keys("\r월요일\ttwo words\r").shows("B1  two words");
    shell.keys("vjlm").shows("C2 (4 cells)  two words");
    shell.keys("vgE5\rM").shows("E5 (5 cells)");
    shell
        .keys("U")
        .shows("E5 keeps")
        .keys("uur")
        .shows("Redid MERGE C2 E5");
    shell
        .keys(":insert row 1\r")
        .shows("Inserted 1 row")
        .keys(":nonsense\r")
        .shows("unknown command");
    leave(&mut shell);
    let history = shell.enter(":history");
    assert!(
        history.contains(
            "SET A1 월요일\nSET B1 \"two words\"\nMERGE B1:C2\nMERGE C2 E5\n:insert row 1\n"
        ),
        "{history}"
    );
}

#[test]
fn the_cursor_lights_up_its_whole_group_and_steps_across_it() {
    let folder = Folder::new();
    let mut shell = viewing(
        &folder,
        "SET A1 §\nMERGE A1:B1\nMERGE A1 D3\nSET C1 next",
        "",
    );
    let lit = |shell: &Terminal| {
        let cells = (0..20)
            .flat_map(|row| (0..80).map(move |column| (row, column)))
            .filter_map(|(row, column)| shell.screen().cell(row, column));
        cells
            .filter(|cell| cell.contents() == "§" && cell.inverse())
            .count()
    };
    assert_eq!(lit(&shell), 2);
    assert_eq!(lit(shell.keys("l").shows("C1  next")), 0);
}

#[test]
fn any_cell_of_a_huge_sheet_can_be_reached_at_any_size() {
    let folder = Folder::new();
    let mut shell = viewing(
        &folder,
        ":resize 1000000x50\nSET AX1000000 Needle\n:sheet --new two\nSET A1 second\n:sheet 1",
        "",
    );
    shell
        .keys("/needle\r")
        .shows("1000000 │")
        .shows("Sheet1!AX1000000  Needle");
    for (rows, columns) in [(1, 1), (3, 8), (2, 200), (60, 3), (12, 40)] {
        let drawn = shell.raw.len();
        shell.resize(rows, columns);
        shell.until(|shell| shell.raw.len() > drawn);
    }
    shell.keys("\x1b[H\x1b[5~").shows("Sheet1!A99999");
    shell
        .keys("?")
        .shows("PgUp")
        .keys(" \t")
        .shows("two!A1  second");
    leave(&mut shell);
}

#[test]
fn results_scroll_with_the_cursors_answer_below() {
    let folder = Folder::with("w", format!("{}#.\n", ".".repeat(200)));
    folder.write(
        "g",
        (1..300)
            .map(|node| format!("n{node:03},n{:03},0.5\n", node + 1))
            .collect::<String>(),
    );
    viewing(&folder, ":walls w --quiet", "walls")
        .keys("b")
        .shows("1 201  wall, opens 202 cells");
    viewing(&folder, ":route g --quiet", "route")
        .keys("Gkk")
        .shows("n298 to n300  1: n298 > n299 > n300");
}

#[test]
fn a_signal_gives_the_terminal_back() {
    let folder = Folder::new();
    let mut shell = viewing(&folder, "", "");
    shell.keys("\rkept\r").shows("Set A1").signal("TERM");
    shell
        .until(|shell| !shell.screen().alternate_screen() && !shell.screen().hide_cursor())
        .exit_status();
    assert_eq!(folder.run(":recover\nPRINT A1").ok(), "kept\n");
}
