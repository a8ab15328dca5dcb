//! Work that a prompt has acknowledged survives, however the prompt ends.

use std::os::unix::fs::PermissionsExt;

use proptest::prelude::*;

use crate::model::{Model, edits};
use crate::support::{Folder, data};
use crate::terminal::Terminal;

const EVERYTHING: &str = ":export - --format json";

fn lines() -> impl Strategy<Value = String> {
    let edit = edits(&["a", "b", "값"]).prop_map(|edit| Model::with_shell(4).0.apply(&edit));
    let others = [
        ":undo",
        ":undo 2",
        ":redo",
        ":sheet --new two",
        ":sheet 1",
        ":sheet --delete",
        ":walls w --into map",
        ":run s",
        ":open t.csv",
    ];
    prop_oneof![
        edit,
        prop::sample::select(others.to_vec()).prop_map(String::from)
    ]
}

proptest! {
    #![proptest_config(crate::testing::seeded(25))]

    #[test]
    fn a_prompt_killed_at_any_point_is_recovered(lines in prop::collection::vec(lines(), 0..25), pause in 0..3000_u64) {
        let folder = Folder::with("w", "0101\n1100\n0000\n1011\n");
        folder.write("t.csv", "x,y");
        folder.write("s", "SET B2 ran\n:undo\nMERGE B1 B2");
        let acknowledged = [lines.join("\n"), "SET A1 acknowledged".into()].join("\n");
        let mut shell = Terminal::at_prompt(&folder, &[]);
        acknowledged.lines().for_each(|line| drop(shell.enter(line)));
        // One more line is under way, and may or may not have been recorded.
        shell.keys(":walls w --into last\r");
        std::thread::sleep(std::time::Duration::from_micros(pause));
        shell.signal("KILL");
        shell.exit_status();

        let after = |more: &str| folder.call(&["--keep-going", "--plain", "-c", &format!("{acknowledged}\n{more}\n{EVERYTHING}")], "").out;
        let recovered = folder.run(&format!(":recover\n{EVERYTHING}")).ok();
        prop_assert!([after(""), after(":walls w --into last")].contains(&recovered), "{}", recovered);
    }
}

#[test]
fn the_next_prompt_mentions_new_work_once() {
    let folder = Folder::new();
    let mut first = Terminal::at_prompt(&folder, &[]);
    first.enter("SET A1 kept");
    // Work that is still open is not another shell's to recover.
    folder.run(":recover").refused("nothing to recover");
    first.signal("HUP");
    first.exit_status();

    let mentions = || Terminal::at_prompt(&folder, &[]).raw.contains(":recover");
    assert_eq!([mentions(), mentions()], [true, false]);
    assert!(
        folder
            .run(":recover --list")
            .ok()
            .contains("Sheet1: \"kept\"")
    );
    folder.run(":recover\n:history").refused(":save");
    for file in folder.path("state/cellsh").read_dir().unwrap() {
        assert_eq!(
            file.unwrap().metadata().unwrap().permissions().mode() & 0o777,
            0o600
        );
    }
}

#[test]
fn an_open_sets_unsaved_sheets_aside_and_saved_ones_leave_nothing() {
    let folder = Folder::with("t.csv", "theirs");
    let mut shell = Terminal::at_prompt(&folder, &[]);
    for line in ["SET A1 mine", ":open t.csv", ":recover"] {
        shell.enter(line);
    }
    shell.answers("PRINT A1", "mine");
    shell.enter(":undo");
    shell.answers("PRINT A1", "theirs");
    shell.enter(":save t.cells");
    assert_eq!(shell.keys(":quit\r").exit_status(), 0);
    folder.run(":recover 2").refused("1 set");
}

#[test]
fn an_edit_of_a_large_sheet_adds_only_its_line() {
    let folder = Folder::with("t.csv", "a,b,c\n".repeat(20_000));
    let mut shell = Terminal::at_prompt(&folder, &["t.csv"]);
    let stored = || {
        folder
            .path("state/cellsh")
            .read_dir()
            .unwrap()
            .map(|file| file.unwrap().metadata().unwrap().len())
            .sum::<u64>()
    };
    let before = stored();
    for line in ["SET A1 x", ":insert row 2", ":undo"] {
        shell.enter(line);
    }
    assert!(before > 100_000 && (1..200).contains(&(stored() - before)));
}

#[test]
fn version_1_journals_are_read_and_the_newest_20_kept() {
    let (folder, journal) = (
        Folder::new(),
        std::fs::read_to_string(data("version-1.unsaved")).unwrap(),
    );
    std::fs::create_dir_all(folder.path("state/cellsh")).unwrap();
    (10..35).for_each(|number| {
        folder.write(
            &format!("state/cellsh/{number}.unsaved"),
            journal.clone() + "step 1 \"SET A1 cut o",
        )
    });
    assert_eq!(
        folder.run(":recover 25\nPRINT C3\n:sheet two\n:route").ok(),
        "kept\n- 1\n0 -\n"
    );
    drop(Terminal::at_prompt(&folder, &[]));
    folder.run(":recover 21").refused("20 sets");
}

#[test]
fn an_unusable_state_folder_is_one_note() {
    let folder = Folder::with("state", "a file in the way");
    let mut shell = Terminal::at_prompt(&folder, &[]);
    shell.enter("SET A1 a");
    shell.answers("PRINT A1", "a");
    assert_eq!(shell.raw.matches("note: ").count(), 1);
}
