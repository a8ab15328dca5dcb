//! Undo's edges, saved files and safe writes.

use crate::scratch::{Folder, PROGRAM, data};

#[test]
fn version_1_opens_whole_and_is_saved_unchanged() {
    let sample = std::fs::read_to_string(data("version-1.cells")).unwrap();
    let folder = Folder::with("old.cells", &sample);
    let printed = folder.run(":open old.cells\n:save new.cells\nPRINT B3\n:sheet 1\nPRINT D4\n:export - --format csv --range C1:C3 --values raw\n:walls\n:path 'City Hall' 시청");
    assert_eq!(
        printed.ok(),
        "EMPTY\nrice \"and\"\n\tsoup\n0.125\n2026-01-09\nTRUE\n.4.\n23.\n20.1\tCity Hall\tHarbour\t시청\n"
    );
    assert_eq!(folder.read("new.cells"), sample);
}

#[test]
fn a_cut_or_newer_file_is_refused_and_the_sheets_stay() {
    let (folder, sample) = (
        Folder::new(),
        std::fs::read(data("version-1.cells")).unwrap(),
    );
    let mut shell = cellsh::Shell::new();
    shell.run("SET A1 mine").unwrap();
    for length in 0..sample.len() - 1 {
        folder.write("cut.cells", &sample[..length]);
        let error = shell
            .run(&format!(":open '{}'", folder.path("cut.cells").display()))
            .unwrap_err();
        assert!(error.to_string().contains("cut.cells:"), "{error}");
    }
    assert_eq!(shell.run("PRINT A1").unwrap(), "mine\n");
    Folder::with("new.cells", "cellsh 2\n")
        .run(":open new.cells")
        .refused("format version 2");
    Folder::with(
        "odd.cells",
        "cellsh 1\nsheet \"a\" 2x2\nA1:B1\nB1 \"x\"\nend\n",
    )
    .run(":open odd.cells")
    .refused("odd.cells:4: B1 is in two groups");
}

#[test]
fn equal_graphs_are_saved_alike() {
    let folder = Folder::with("a.txt", "x y 1.50\ny z 2\nz y 9\nz z 1\n");
    folder.write("b.txt", "z y 2.0\ny x 15e-1\n");
    folder
        .run(":route a.txt --quiet\n:save a.cells\n:route b.txt --quiet\n:save b.cells")
        .ok();
    assert_eq!(folder.read("a.cells"), folder.read("b.cells"));
}

#[test]
fn loads_and_sheet_commands_are_steps_but_switching_is_not() {
    let folder = Folder::with("w.txt", "010");
    folder.write("t.csv", "theirs");
    assert_eq!(
        folder
            .run("SET A1 mine\n:open t.csv\n:undo\nPRINT A1\n:redo\nPRINT A1")
            .ok(),
        "mine\ntheirs\n"
    );
    folder
        .run(":walls w.txt --into map\n:undo\n:walls")
        .refused("no grid is loaded");
    let script = "SET A1 a\n:sheet --new two\nSET A1 b\n:sheet 1\n:sheet --rename one\n:sheet --delete\n:undo 2\n:sheet two\n:sheet 1\n:undo\nPRINT A1\n:sheet Sheet1\n:redo\nPRINT A1\n:sheet 1\n:history";
    assert_eq!(
        folder.run(script).ok(),
        "EMPTY\nb\nSET A1 a\n:sheet --new two\nSET A1 b\n:sheet Sheet1\n"
    );
}

#[test]
fn a_failed_command_changes_nothing() {
    let folder = Folder::with("w.txt", "010");
    let outcome = folder.call(
        &[
            "--keep-going",
            "-c",
            "SET A1 a\n:undo\n:walls w.txt --at 9 9\n:walls\n:redo\nPRINT A1",
        ],
        "",
    );
    assert_eq!(outcome.refused("no grid is loaded"), "a\n");
}

#[test]
fn ten_thousand_steps_are_kept_and_older_ones_dropped() {
    let edits: String = (1..=29_999).map(|n| format!("SET A1 v{n}\n")).collect();
    let folder = Folder::with("s.txt", edits);
    assert_eq!(
        folder
            .run(":run s.txt\n:undo 19999\nPRINT A1\n:redo 19999\nPRINT A1")
            .ok(),
        "v10000\nv29999\n"
    );
    assert_eq!(
        folder
            .run(":run s.txt\nSET A1 x\n:undo 10000\nPRINT A1\n:undo")
            .refused("nothing to undo"),
        "v20000\n"
    );
    folder.run(":run s.txt\n:history").refused(":save");
    folder
        .call(&["-c", ":walls - --quiet\n:history"], "010")
        .refused(":save");
}

#[test]
fn the_history_keeps_the_first_size() {
    assert_eq!(
        Folder::new()
            .call(&["--size", "60x70", "-c", "UPDATE 60 70 z\n:history"], "")
            .ok(),
        ":resize 60x70\nUPDATE 60 70 z\n"
    );
}

#[test]
fn only_this_runs_files_are_replaced_without_force() {
    let folder = Folder::with("theirs.csv", "precious");
    folder.run(":export theirs.csv").refused("--force");
    folder
        .run(":open theirs.csv\n:export theirs.csv")
        .refused("--force");
    assert_eq!(folder.read("theirs.csv"), "precious");
    folder.run("SET A1 a\n:save s.cells\nSET A1 b\n:save").ok();
    folder.run(":save s.cells").refused("--force");
    folder.run(":open s.cells\nUPDATE b c\n:save").ok();
    assert!(folder.read("s.cells").contains("A1 \"c\""));
    assert!(
        !folder.path("state").exists(),
        "a script wrote to the state folder"
    );

    let (mut shell, file) = (cellsh::Shell::new(), folder.path("s.cells"));
    shell.run(&format!(":open '{}'", file.display())).unwrap();
    folder.write("s.cells", "someone else's");
    assert!(
        shell
            .run(":save")
            .unwrap_err()
            .to_string()
            .contains("changed on disk")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_range_too_large_for_the_memory_is_an_error() {
    let lines = "SET A1 kept\nSET A1:AX1000000 x\nMERGE A1:AX1000000\nPRINT A1";
    let capped = [
        "-c",
        "ulimit -d 1048576 && exec \"$0\" --keep-going --size 1000000x50 -c \"$1\"",
        PROGRAM,
        lines,
    ];
    let output = Folder::new()
        .command("sh")
        .current_dir(".")
        .args(capped)
        .output()
        .unwrap();
    assert_eq!(
        String::from_utf8(output.stderr)
            .unwrap()
            .matches("not enough memory")
            .count(),
        2
    );
    assert_eq!(
        (output.status.code(), output.stdout),
        (Some(1), b"kept\n".to_vec())
    );
}

#[cfg(unix)]
#[test]
fn a_write_keeps_links_and_permissions_and_a_failed_one_keeps_the_file() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::with("real.csv", "old");
    std::fs::set_permissions(folder.path("real.csv"), PermissionsExt::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("real.csv", folder.path("link.csv")).unwrap();

    let limited = [
        "-c",
        "ulimit -f 1 && exec \"$0\" -c 'SET A1:AX50 long' -c ':export link.csv --force'",
        PROGRAM,
    ];
    assert_eq!(
        folder
            .command("sh")
            .args(limited)
            .output()
            .unwrap()
            .status
            .code(),
        Some(1)
    );
    assert_eq!(
        (
            folder.read("real.csv"),
            folder.path("").read_dir().unwrap().count()
        ),
        ("old".into(), 2)
    );

    folder.run("SET A1 new\n:export link.csv --force").ok();
    assert!(folder.path("link.csv").is_symlink());
    assert_eq!(
        (
            folder.read("real.csv"),
            folder
                .path("real.csv")
                .metadata()
                .unwrap()
                .permissions()
                .mode()
                & 0o777
        ),
        ("new\n".into(), 0o640)
    );
}
