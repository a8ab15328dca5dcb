//! What differs on Windows: paths, files that are held open, locks and processes.

use std::fs::{File, OpenOptions};
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Duration;
use std::{io, thread};

use crate::support::{Folder, PROGRAM, assert_contains};

const SHARE_NOTHING: u32 = 0;
const SHARE_READING: u32 = 1;

fn hold_open(path: &Path, sharing: u32) -> io::Result<File> {
    OpenOptions::new()
        .read(true)
        .write(true)
        .share_mode(sharing)
        .open(path)
}

#[test]
fn a_path_may_have_a_drive_and_backslashes() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("new table")).unwrap();
    let path = folder.path(r"new table\t.xlsx").display().to_string();

    folder
        .run(&format!("SET A1 x\n:save \"{path}\"\nSET A2 y\n:save"))
        .ok();

    assert_eq!(
        folder
            .call(&[&path, "-c", "SET A3 z\n:save\nPRINT A1:A3"])
            .ok(),
        "x\ny\nz\n"
    );
}

#[test]
fn a_workbook_that_excel_holds_open_is_read_but_not_replaced_and_the_edits_stay() {
    let folder = Folder::new();
    folder.run("SET A1 old\n:save b.xlsx").ok();
    let _excel = hold_open(&folder.path("b.xlsx"), SHARE_READING).unwrap();

    let outcome = folder.call(&[
        "b.xlsx",
        "--keep-going",
        "-c",
        "SET A1 new\n:save\n:save c.xlsx",
    ]);

    assert_contains(&outcome.err, "such as Excel, has the file open");
    assert_eq!(
        folder
            .run(":open b.xlsx\nPRINT A1\n:open c.xlsx\nPRINT A1")
            .ok(),
        "old\nnew\n"
    );
    assert_eq!(folder.list("").len(), 2);
}

#[test]
fn the_name_of_a_device_is_refused() {
    Folder::new()
        .run("SET A1 x\n:export NUL --format csv")
        .refused("NUL");
}

#[test]
fn a_journal_is_only_offered_when_no_prompt_has_locked_it() {
    let folder = Folder::new();
    folder.leave_journal(include_str!("../data/version-1.unsaved"));

    let journal = File::open(folder.path("state/cellsh/old.unsaved")).unwrap();
    journal.lock().unwrap();
    folder.run(":recover").refused("recover");

    drop(journal);
    folder.run(":recover").ok();
}

#[test]
fn a_time_out_ends_everything_that_the_program_has_started() {
    // cmd starts a second cellsh, which would run for hours and holds a file open meanwhile.
    let folder = Folder::new();
    let endless = format!("\"{PROGRAM}\" --stress table --runs 9999999 -- \"{PROGRAM}\"");
    folder.write("slow.bat", format!("@{endless} > held.txt\r\n"));

    let arguments = [
        "--stress",
        "table",
        "--runs",
        "1",
        "--timeout",
        "1",
        "--",
        "cmd",
        "/c",
        "slow.bat",
    ];
    assert_eq!(folder.call(&arguments).status, Some(1));

    let is_released = (0..600).any(|_| {
        thread::sleep(Duration::from_millis(100));
        hold_open(&folder.path("held.txt"), SHARE_NOTHING).is_ok()
    });
    assert!(is_released);
}
