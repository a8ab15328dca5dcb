//! Work that a prompt has acknowledged survives, however the prompt ends.

use std::os::unix::fs::MetadataExt;
use std::time::Duration;
use std::{fs, thread};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample;

use crate::support::any_edit::{PASTED, any_edit};
use crate::support::{Folder, Terminal, assert_contains, assert_lacks};

const STATE: &str = "state/cellsh";
/// These commands change something other than the sheets, or replace all of them.
const OTHER_COMMANDS: &[&str] = &[
    ":run s",
    ":open t.csv",
    ":open order.xlsx",
    ":walls w --into map",
    ":break 1 2",
    ":build 3 3",
    ":route g",
    ":edge 1 2 0.5",
    ":edge 2 3 off",
];

/// Its steps are recorded together. It also undoes an earlier step, and edits a cell that then moves.
const SCRIPT: &str =
    ":undo\nSET B2 ran\n:insert row 1\nMERGE B3 C4\n:sheet --new third\nSET A1 new";

fn lines() -> impl Strategy<Value = String> {
    prop_oneof![
        4 => any_edit().prop_map(|line| line.replace("{paste}", "p.tsv")),
        1 => sample::select(OTHER_COMMANDS).prop_map(String::from),
    ]
}

fn folder_with_inputs() -> Folder {
    let folder = Folder::with("w", "0101\n1100\n0000\n1011\n");
    folder.write("g", "3 2\n1 2 5\n2 3 7\n");
    folder.write("t.csv", "x;2,5\ny;1.200");
    folder.write("order.xlsx", include_bytes!("../../scripts/order.xlsx"));
    folder.write("s", SCRIPT);
    folder.write("p.tsv", PASTED);
    folder
}

/// Returns the `.cells` file that these lines give when nothing goes wrong. As at the prompt, an
/// error only ends its own line.
fn saved_after(folder: &Folder, lines: &[String]) -> String {
    let mut shell = Terminal::at_prompt(folder, &[]);
    for line in lines {
        shell.enter(line);
    }

    shell.enter(":save expected.cells --force");
    folder.read("expected.cells")
}

proptest! {
    #![proptest_config(crate::testing::seeded(25))]

    #[test]
    fn a_prompt_killed_at_any_point_is_recovered(
        start in sample::select(&[":clear", ":open t.csv", ":open order.xlsx"]),
        mut lines in vec(lines(), 0..30),
        pause in 0..3000_u64,
    ) {
        let folder = folder_with_inputs();
        lines.insert(0, start.to_owned());
        lines.push("SET A1 acknowledged".to_owned());

        let mut shell = Terminal::at_prompt(&folder, &[]);
        for line in &lines {
            shell.enter(line);
        }

        // One more line is under way, and may or may not have been recorded.
        let last_line = ":enter A2:C2 =LEN($A$1)";
        shell.keys(&format!("{last_line}\r"));
        thread::sleep(Duration::from_micros(pause));
        shell.signal("KILL");
        shell.exit_status();

        let outcome = folder.run(":recover\n:save recovered.cells");
        assert_lacks(&outcome.err, "damaged");
        outcome.ok();
        let recovered = folder.read("recovered.cells");

        if recovered.contains("LEN($A$1)") {
            lines.push(last_line.to_owned());
        }
        prop_assert_eq!(recovered, saved_after(&folder, &lines));
    }
}

#[test]
fn recovery_gives_the_results_that_were_shown() {
    let folder = Folder::with("d.csv", "a;b\n1,500 kg;x\n2,250 kg;y\n");

    leave_unsaved(
        &folder,
        &[
            ":open d.csv --decimal-comma",
            ":replace ' kg' ''",
            ":enter C2 =SUM(A2:A3)",
            ":enter D1 =RAND()",
            ":export live.tsv",
        ],
    );

    let recovered = folder.run(":recover\n:export - --format tsv").silent();
    assert_eq!(recovered, folder.read("live.tsv"));
    assert_contains(&recovered, "\t3.75");
}

/// Runs lines at a prompt whose terminal is then closed.
fn leave_unsaved(folder: &Folder, lines: &[&str]) {
    let mut shell = Terminal::at_prompt(folder, &[]);
    for line in lines {
        shell.enter(line);
    }

    shell.signal("HUP");
    shell.exit_status();
}

#[test]
fn work_that_is_still_open_is_not_another_shells_to_recover() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &[]);

    shell.enter("SET A1 kept");

    folder.run(":recover").refused("nothing to recover");
}

#[test]
fn the_next_prompt_mentions_new_work_once() {
    let folder = Folder::new();
    leave_unsaved(&folder, &["SET A1 kept"]);

    assert_contains(&Terminal::at_prompt(&folder, &[]).raw, ":recover");
    assert_lacks(&Terminal::at_prompt(&folder, &[]).raw, ":recover");

    assert_contains(&folder.run(":recover --list").ok(), "Sheet1: \"kept\"");
    folder.run(":recover\n:history").refused(":save");
}

#[test]
fn the_journal_and_the_history_are_private() {
    let folder = Folder::new();
    leave_unsaved(&folder, &["SET A1 secret"]);

    let files = folder.list(STATE);
    assert_eq!(files.len(), 2);
    for file in files {
        assert_eq!(file.metadata().unwrap().mode() & 0o777, 0o600);
    }
}

#[test]
fn an_open_sets_unsaved_sheets_aside_and_saved_ones_leave_nothing() {
    let folder = Folder::with("t.csv", "theirs");
    let mut shell = Terminal::at_prompt(&folder, &[]);
    shell.enter("SET A1 mine");
    shell.enter(":open t.csv");

    shell.enter(":recover");
    shell.answers("PRINT A1", "mine");
    shell.enter(":undo");
    shell.answers("PRINT A1", "theirs");

    shell.enter(":save t.cells");
    assert_eq!(shell.keys(":quit\r").exit_status(), 0);
    folder.run(":recover 2").refused("shows 1 set\n");
}

fn bytes_of_state(folder: &Folder) -> u64 {
    let files = folder.list(STATE).into_iter();
    files.map(|file| file.metadata().unwrap().len()).sum()
}

#[test]
fn an_edit_of_a_large_sheet_adds_only_its_effects() {
    let folder = Folder::with("t.csv", "a,b,c\n".repeat(20_000));
    let mut shell = Terminal::at_prompt(&folder, &["t.csv"]);
    let before = bytes_of_state(&folder);
    assert!(before > 100_000);

    for line in ["SET A1 x", ":insert row 2", ":undo"] {
        shell.enter(line);
    }

    let added = bytes_of_state(&folder) - before;
    assert!((1..250).contains(&added), "{added} bytes");
}

#[test]
fn a_snapshot_replaces_effects_that_have_grown_larger() {
    let folder = Folder::with("t.csv", "a,b,c\n".repeat(5000));
    let mut shell = Terminal::at_prompt(&folder, &["t.csv"]);
    let snapshot = bytes_of_state(&folder);

    for text in ["u", "v", "w", "x", "y", "z"] {
        shell.enter(&format!("SET A:C {text}"));
        assert!(bytes_of_state(&folder) < 3 * snapshot);
    }
    shell.signal("KILL");
    shell.exit_status();

    assert_eq!(folder.run(":recover\nPRINT C5000").silent(), "z\n");
}

#[test]
fn effects_that_a_crash_has_cut_short_are_left_out() {
    let folder = Folder::new();
    let journal = include_str!("../data/version-4.unsaved");
    folder.leave_journal(&format!(
        "{journal}effects \"x\"\nedit 1 \"Sheet1\"\nclear A1:Z9\n"
    ));

    let printed = folder
        .run(":recover\nPRINT A1:B3\n:formulas\n:walls")
        .silent();

    assert_eq!(
        printed,
        "EMPTY\tEMPTY\ntea\t12.5%\ntea\t0.25\nB3\t=B2*2\t0.25\n000\n"
    );
}

#[test]
fn damaged_effects_do_not_take_the_later_steps_with_them() {
    let folder = Folder::new();
    let step = |line: &str| format!("effects \"x\"\nedit 1 \"S\"\n{line}\nend\n");
    let steps = ["A1 \"tea\"", "insert row 0 1", "A3 \"rice\""]
        .map(step)
        .concat();
    folder.leave_journal(&format!("cellsh 4\nsheet \"S\" 50x50\nend\n{steps}"));

    let outcome = folder.run(":recover\nPRINT A1:A3");

    assert_eq!(outcome.noting("unsaved:10").ok(), "tea\nEMPTY\nrice\n");
}

/// The sample journal, as a crash in the middle of a record would leave it.
fn plant_version_1_journal(folder: &Folder, name: &str) {
    let journal = include_str!("../data/version-1.unsaved");

    fs::create_dir_all(folder.path(STATE)).unwrap();
    folder.write(
        &format!("{STATE}/{name}.unsaved"),
        format!("{journal}step 1 \"SET A1 cut o"),
    );
}

#[test]
fn a_version_2_journal_keeps_even_a_formula_that_is_now_refused() {
    let folder = Folder::new();
    folder.leave_journal(include_str!("../data/version-2.unsaved"));

    let printed = folder.run(":recover\nPRINT D1\n:formulas F1:F2").silent();

    assert_eq!(
        printed,
        "70\nF1\t=MROUND(A1)\t\tstale\nF2\t=SUM(A1:A3*2)\t14\n"
    );
}

#[test]
fn version_1_journals_are_read() {
    let folder = Folder::new();
    plant_version_1_journal(&folder, "old");

    let outcome = folder.run(":recover\nPRINT C3\n:sheet two\n:route");

    assert_eq!(outcome.ok(), "kept\n- 1\n0 -\n");
}

#[test]
fn a_prompt_keeps_the_newest_20_sets() {
    let folder = Folder::new();
    for number in 1..=25 {
        plant_version_1_journal(&folder, &number.to_string());
    }
    folder.run(":recover 25").ok();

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

fn write_journal(folder: &Folder, name: &str, records: &str) {
    let snapshot = "cellsh 1\nsheet \"S\" 50x50 current\nend\n";

    fs::create_dir_all(folder.path(STATE)).unwrap();
    folder.write(
        &format!("{STATE}/{name}.unsaved"),
        format!("{snapshot}{records}"),
    );
}

#[test]
fn looking_through_the_sets_neither_renumbers_nor_copies_them() {
    let folder = Folder::new();
    for job in 10..30 {
        write_journal(
            &folder,
            &format!("{job}-1"),
            &format!("step 1 \"SET A1 job{job}\"\n"),
        );
    }

    let mut shell = Terminal::at_prompt(&folder, &[]);
    for number in 1..=3 {
        shell.enter(&format!(":recover {number}"));
        shell.answers("PRINT A1", &format!("job{}", 30 - number));
    }
    shell.keys(":quit\r").exit_status();

    assert_eq!(folder.run(":recover 1\nPRINT A1").ok(), "job29\n");
    assert_eq!(folder.run(":recover 20\nPRINT A1").ok(), "job10\n");
}

#[test]
fn discarded_sets_are_gone_from_the_disk() {
    let folder = Folder::new();
    for job in 1..=3 {
        let step = format!("step 1 \"SET A1 job{job}\"\n");
        write_journal(&folder, &format!("{job}-1"), &step);
    }
    folder.write(&format!("{STATE}/4-1.saved"), "private");

    folder.run(":recover --discard 4").refused("shows 3 sets");
    let printed = folder.run(":recover --discard 2\n:recover 2\nPRINT A1");
    assert_eq!(printed.ok(), "job1\n");

    folder.run(":recover --discard all").silent();
    assert!(folder.list(STATE).is_empty());
}

#[test]
fn a_damaged_journal_gives_its_good_steps() {
    let folder = Folder::new();
    let records = "step 1 \"SET A1 tea\"\nstep 1 \"SET A2 x y\"\n\0\0\nstep 1 \"SET A3 rice\"\n";
    write_journal(&folder, "1-1", records);

    let outcome = folder.run(":recover\nPRINT A1:A3");

    assert_eq!(outcome.noting("2 damaged lines").ok(), "tea\nEMPTY\nrice\n");
}

#[test]
fn work_survives_the_removal_of_the_state_folder() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &[]);

    shell.enter("SET A1 first");
    fs::remove_dir_all(folder.path("state")).unwrap();
    shell.keys(":quit\r").exit_status();

    assert_eq!(folder.run(":recover\nPRINT A1").ok(), "first\n");
}

#[test]
fn edits_of_the_grid_and_the_graph_survive_with_what_they_changed() {
    let folder = Folder::with("w", "010\n");
    folder.write("g", "2 1\n1 2 5\n");

    // Loading the grid takes a new snapshot, which must know the graph as it was loaded.
    let mut shell = Terminal::at_prompt(&folder, &[]);
    for line in [":route g", ":edge 1 2 7", ":walls w", ":break 1 2"] {
        shell.enter(line);
    }
    shell.signal("KILL");
    shell.exit_status();

    let recovered = folder.run(":recover\n:walls --at 1 1\n:route --changes --from 1");
    assert_eq!(recovered.ok(), "3\n1\t2\t2\t2\t5\t7\n");
}

#[test]
fn loading_over_an_edited_grid_sets_it_aside() {
    let folder = Folder::with("w", "010\n");

    let mut shell = Terminal::at_prompt(&folder, &[]);
    for line in [":walls w", ":break 1 2", ":walls w"] {
        shell.enter(line);
    }
    shell.keys("\x04").exit_status();

    assert_eq!(folder.run(":recover\n:walls --at 1 1").ok(), "3\n");
}

#[test]
fn recording_resumes_at_the_first_edit_after_a_failure() {
    let folder = Folder::with("state", "a file where the folder should be");
    let mut shell = Terminal::at_prompt(&folder, &[]);
    shell.enter("SET A1 first");

    fs::remove_file(folder.path("state")).unwrap();
    shell.enter("SET A2 second");
    assert_eq!(shell.raw.matches("cannot record").count(), 1);
    assert_contains(&shell.raw, "recording your work for :recover again");
    shell.signal("KILL");
    shell.exit_status();

    assert_eq!(folder.run(":recover\nPRINT A1:A2").ok(), "first\nsecond\n");
}

#[test]
fn leaving_with_edits_that_are_not_recorded_gives_a_warning() {
    let folder = Folder::new();
    let mut shell = Terminal::at_prompt(&folder, &[]);
    shell.enter("SET A1 first");

    fs::remove_dir_all(folder.path("state")).unwrap();
    folder.write("state", "a file where the folder should be");
    assert_contains(&shell.enter("SET A2 second"), "cannot record");
    shell
        .keys(":quit\r")
        .shows("could not record some unsaved edits");

    assert_lacks(&shell.raw, "work is kept");
}

#[test]
fn emptying_a_file_is_unsaved_work() {
    let folder = Folder::with("t.csv", "x,y");

    leave_unsaved(&folder, &[":open t.csv", ":delete row 1"]);

    assert_eq!(folder.run(":recover\nPRINT A1").ok(), "EMPTY\n");
}

#[test]
fn a_bare_save_after_recovery_writes_the_file_of_the_sheets() {
    let saved = ["SET A1 one", ":save t.cells", "SET A1 two"];
    let saved_and_opened = ["SET A1 one", ":save t.cells", ":open t.cells", "SET A1 two"];

    for lines in [&saved[..], &saved_and_opened[..]] {
        let folder = Folder::new();
        leave_unsaved(&folder, lines);

        folder.run(":recover\n:save").ok();

        assert_eq!(folder.run(":open t.cells\nPRINT A1").ok(), "two\n");
    }
}

#[test]
fn recovered_sheets_do_not_replace_a_file_that_has_changed_since() {
    let folder = Folder::new();
    leave_unsaved(&folder, &["SET A1 one", ":save t.cells", "SET A1 two"]);
    folder.run(":open t.cells\nSET A2 newer\n:save").ok();

    folder.run(":recover\n:save").refused("changed on disk");

    assert_eq!(folder.run(":open t.cells\nPRINT A2").ok(), "newer\n");
}
