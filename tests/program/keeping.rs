//! Undo's edges, saved files and safe writes.

use cellsh::Shell;

use crate::support::{Folder, assert_contains};

const VERSION_1: &str = include_str!("../data/version-1.cells");

#[test]
fn version_1_opens_whole() {
    let outcome = Folder::with("old.cells", VERSION_1).run(
        ":open old.cells
         PRINT B3
         :sheet 1
         PRINT D4
         :export - --format csv --range C1:C3 --values raw
         :walls
         :path 'City Hall' 시청",
    );

    let expected = "EMPTY\n\
                    rice \"and\"\n\tsoup\n\
                    0.125\n2026-01-09\nTRUE\n\
                    .4.\n23.\n\
                    20.1\tCity Hall\tHarbour\t시청\n";
    assert_eq!(outcome.ok(), expected);
}

#[test]
fn version_1_is_saved_whole_in_the_newest_version() {
    let folder = Folder::with("old.cells", VERSION_1);

    folder.run(":open old.cells\n:save new.cells").ok();

    let saved = folder.read("new.cells");
    assert_contains(&saved, "style 0 \"0.0%\" C1\nstyle 0 \"m/d/yy\" C2\n");
    assert_contains(&saved, "C2 \"2026-01-09\" date 46031.0\n");
    assert_eq!(folder.run(":open new.cells\n:diff old.cells").ok(), "");

    let maps = |file: &str| file[file.find("\ngrid ").unwrap()..].to_owned();
    assert_eq!(maps(&saved), maps(VERSION_1));
}

#[test]
fn a_file_cut_anywhere_is_refused_and_the_sheets_stay() {
    let folder = Folder::new();
    let open = format!(":open {}", folder.word("cut.cells"));
    let mut shell = Shell::new();
    shell.run("SET A1 mine").unwrap();

    for length in 0..VERSION_1.len() - 1 {
        folder.write("cut.cells", &VERSION_1.as_bytes()[..length]);

        let error = shell.run(&open).unwrap_err();
        assert_contains(&error.to_string(), "cut.cells:");
    }

    assert_eq!(shell.run("PRINT A1").unwrap(), "mine\n");
}

#[test]
fn a_newer_or_contradictory_file_is_refused() {
    let cases = [
        ("cellsh 5\n", "format version 5"),
        (
            "cellsh 1\nsheet \"a\" 2x2\nA1:B1\nB1 \"x\"\nend\n",
            "f.cells:4: B1 is in two groups",
        ),
    ];

    for (file, words) in cases {
        let folder = Folder::with("f.cells", file);
        folder.run(":open f.cells").refused(words);
    }
}

#[test]
fn equal_graphs_are_saved_alike() {
    let folder = Folder::with("a.txt", "x y 1.50\ny z 2\nz y 9\nz z 1\n");
    folder.write("b.txt", "z y 2.0\ny x 15e-1\n");

    folder.run(":route a.txt --quiet\n:save a.cells").ok();
    folder.run(":route b.txt --quiet\n:save b.cells").ok();

    assert_eq!(folder.read("a.cells"), folder.read("b.cells"));
}

#[test]
fn a_load_is_one_step() {
    let folder = Folder::with("w.txt", "010");
    folder.write("t.csv", "theirs");

    let opened = folder.run("SET A1 mine\n:open t.csv\n:undo\nPRINT A1\n:redo\nPRINT A1");
    assert_eq!(opened.ok(), "mine\ntheirs\n");

    let loaded = folder.run(":walls w.txt --into map\n:undo\n:walls");
    loaded.refused("no grid is loaded");
}

#[test]
fn sheet_commands_are_steps_but_switching_is_not() {
    let mut shell = Shell::new();
    shell.run("SET A1 a\n:sheet --new two\nSET A1 b").unwrap();

    let undone = ":sheet 1\n:sheet --rename one\n:sheet --delete\n:undo 2\n:sheet two\n:sheet 1";
    shell.run(undone).unwrap();

    // Undo and redo go to the sheet that they change.
    assert_eq!(shell.run(":undo\nPRINT A1").unwrap(), "EMPTY\n");
    assert_eq!(shell.run(":sheet 1\n:redo\nPRINT A1").unwrap(), "b\n");

    assert_eq!(
        shell.run(":sheet 1\n:history").unwrap(),
        "SET A1 a\n:sheet --new two\nSET A1 b\n:sheet Sheet1\n"
    );
}

#[test]
fn the_history_calls_a_sheet_what_it_was_called_then() {
    let lines = ":sheet --new two\n:sheet Sheet1\n:sheet --rename one\n:sheet two\nSET A1 b\n";
    let mut shell = Shell::new();
    shell.run(lines).unwrap();
    shell.run("SET A1 c\n:undo").unwrap();

    assert_eq!(shell.run(":history").unwrap(), lines);
    assert_eq!(shell.run("PRINT A1\n:redo\nPRINT A1").unwrap(), "b\nc\n");
}

#[test]
fn a_failed_command_changes_nothing() {
    let lines = "SET A1 a
                 :undo
                 :walls w.txt --at 9 9
                 :walls
                 :redo
                 PRINT A1";

    let outcome = Folder::with("w.txt", "010").call(&["--keep-going", "-c", lines]);

    assert_eq!(outcome.refused("no grid is loaded"), "a\n");
}

#[test]
fn ten_thousand_steps_are_kept_and_older_ones_dropped() {
    let edits: String = (1..=29_999).map(|n| format!("SET A1 v{n}\n")).collect();
    let folder = Folder::with("s.txt", edits);

    let at_most = folder.run(":run s.txt\n:undo 19999\nPRINT A1\n:redo 19999\nPRINT A1");
    assert_eq!(at_most.ok(), "v10000\nv29999\n");

    let at_least = folder.run(":run s.txt\nSET A1 x\n:undo 10000\nPRINT A1\n:undo");
    assert_eq!(at_least.refused("nothing to undo"), "v20000\n");

    folder.run(":run s.txt\n:history").refused(":save");
}

#[test]
fn a_history_that_read_standard_input_cannot_be_replayed() {
    let arguments = ["-c", ":walls - --into Map\n:history"];

    let outcome = Folder::new().call_with_input(&arguments, "010");

    outcome.refused(":save");
}

#[test]
fn the_history_keeps_the_first_size() {
    let outcome = Folder::new().call(&["--size", "60x70", "-c", "UPDATE 60 70 z\n:history"]);

    assert_eq!(outcome.ok(), ":resize 60x70\nUPDATE 60 70 z\n");
}

#[test]
fn an_export_does_not_replace_a_file_that_was_there() {
    let folder = Folder::with("theirs.csv", "precious");

    for lines in [":export theirs.csv", ":open theirs.csv\n:export theirs.csv"] {
        folder.run(lines).refused("--force");
    }

    assert_eq!(folder.read("theirs.csv"), "precious");
}

#[test]
fn a_save_replaces_only_the_file_that_this_run_wrote_or_opened() {
    let folder = Folder::new();

    folder.run("SET A1 a\n:save s.cells\nSET A1 b\n:save").ok();
    folder.run(":save s.cells").refused("--force");
    folder.run(":open s.cells\nUPDATE b c\n:save").ok();

    assert_contains(&folder.read("s.cells"), "A1 \"c\"");
    assert!(!folder.path("state").exists(), "scripts keep no state");
}

#[test]
fn a_save_does_not_replace_what_someone_else_has_changed() {
    let folder = Folder::with("s.cells", VERSION_1);
    let mut shell = Shell::new();
    let open = format!(":open {}", folder.word("s.cells"));
    shell.run(&open).unwrap();

    folder.write("s.cells", "someone else's");

    let error = shell.run(":save").unwrap_err();
    assert_contains(&error.to_string(), "changed on disk");
}

#[test]
fn sheets_from_an_older_version_of_a_file_do_not_replace_the_newer_version() {
    for name in ["t.cells", "t.xlsx"] {
        let folder = Folder::new();
        let file = folder.word(name);
        let mut shell = Shell::new();
        shell.run("SET A1 ours").unwrap();
        shell.run(&format!(":save {file}")).unwrap();
        shell
            .run(&format!(":save {}", folder.word("copy.cells")))
            .unwrap();

        folder
            .run(&format!(":open {name}\nSET A2 theirs\n:save"))
            .ok();
        shell.run(&format!(":open {file}")).unwrap();
        shell.run(":undo").unwrap();

        let error = shell.run(&format!(":save {file}")).unwrap_err();
        assert_contains(&error.to_string(), "changed on disk");
        assert_eq!(folder.call(&[name, "-c", "PRINT A2"]).ok(), "theirs\n");

        shell.run(":redo").unwrap();
        shell.run(":save").unwrap();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_range_too_large_for_the_memory_is_an_error() {
    let lines = "SET A1 kept\nSET A1:AX1000000 x\nMERGE A1:AX1000000\nPRINT A1";
    let arguments = ["--keep-going", "--size", "1000000x50", "-c", lines];

    let outcome = Folder::new().call_with_limit("-d 1048576", &arguments);

    assert_eq!(outcome.err.matches("not enough memory").count(), 2);
    assert_eq!(outcome.refused("A1:AX1000000"), "kept\n");
}

#[cfg(unix)]
#[test]
fn a_failed_write_keeps_the_old_file_and_leaves_no_other() {
    let folder = Folder::with("t.csv", "old");
    let arguments = ["-c", "SET A1:AX50 long\n:export t.csv --force"];

    folder.call_with_limit("-f 1", &arguments).refused("t.csv");

    assert_eq!(folder.read("t.csv"), "old");
    assert_eq!(folder.list(""), [folder.path("t.csv")]);
}

#[cfg(unix)]
#[test]
fn a_write_keeps_links_and_permissions() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let folder = Folder::with("real.csv", "old");
    let real = folder.path("real.csv");
    fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
    symlink("real.csv", folder.path("link.csv")).unwrap();

    folder.run("SET A1 new\n:export link.csv --force").ok();

    assert!(folder.path("link.csv").is_symlink());
    assert_eq!(folder.read("real.csv"), "new\n");
    assert_eq!(real.metadata().unwrap().mode() & 0o777, 0o640);
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_keeps_the_access_list_and_other_attributes() {
    // The owner and user 7 may write, and the group and all others may only read.
    let mut access_list = 2_u32.to_le_bytes().to_vec();
    for (tag, rights, id) in [
        (1_u16, 6_u16, u32::MAX),
        (2, 6, 7),
        (4, 4, u32::MAX),
        (16, 6, u32::MAX),
        (32, 4, u32::MAX),
    ] {
        access_list.extend(
            [
                &tag.to_le_bytes()[..],
                &rights.to_le_bytes(),
                &id.to_le_bytes(),
            ]
            .concat(),
        );
    }

    let attributes = [
        ("user.origin", b"kept".to_vec()),
        ("system.posix_acl_access", access_list),
    ];
    for (name, value) in attributes {
        let folder = Folder::with("a.csv", "old\n");
        if xattr::set(folder.path("a.csv"), name, &value).is_err() {
            eprintln!("skipped, because this file system has no attribute {name}");
            continue;
        }

        folder.run(":open a.csv\nSET A1 new\n:save").silent();

        assert_eq!(xattr::get(folder.path("a.csv"), name).unwrap(), Some(value));
    }
}

#[test]
fn a_file_that_a_spreadsheet_program_has_open_is_only_replaced_by_force() {
    for lock in ["~$a.csv", ".~lock.a.csv#"] {
        let folder = Folder::with("a.csv", "old\n");
        folder.write(lock, "");

        folder.run(":open a.csv\nSET A1 new\n:save").refused(lock);
        assert_eq!(folder.read("a.csv"), "old\n");

        folder
            .run(":open a.csv\nSET A1 new\n:save --force")
            .silent();
        assert_eq!(folder.read("a.csv"), "new\n");
    }
}

#[test]
fn a_read_only_file_is_only_replaced_by_force() {
    let folder = Folder::new();
    folder.run("SET A1 old\n:save s.cells").ok();
    let mut permissions = folder.path("s.cells").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("s.cells"), permissions).unwrap();

    folder
        .run(":open s.cells\nSET A1 new\n:save")
        .refused("read-only");
    assert_contains(&folder.read("s.cells"), "old");

    folder.run(":open s.cells\nSET A1 new\n:save --force").ok();
    assert_contains(&folder.read("s.cells"), "new");
}

#[cfg(unix)]
#[test]
fn a_terminated_write_leaves_nothing_behind() {
    assert_leaves_nothing_behind("-TERM");

    if cfg!(target_os = "linux") {
        assert_leaves_nothing_behind("-HUP");
    }
}

#[cfg(unix)]
fn assert_leaves_nothing_behind(signal: &str) {
    let folder = Folder::new();
    let lines = "SET A1:AX8000 value\n:save big.cells";
    let mut command = folder.command(crate::support::PROGRAM);
    let mut child = command
        .args(["--size", "8000x50", "-c", lines])
        .spawn()
        .unwrap();

    while folder.list("").is_empty() {
        std::thread::yield_now();
    }
    folder
        .command("kill")
        .args([signal, &child.id().to_string()])
        .status()
        .unwrap();
    child.wait().unwrap();

    // The write may have been quicker than the signal.
    let mut left = folder.list("");
    left.retain(|path| !path.ends_with("big.cells"));
    assert!(left.is_empty(), "{left:?}");
}
