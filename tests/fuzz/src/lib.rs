//! What the fuzz targets share. Each target gives its input to cellsh through the public `Shell`.

use std::fs;
use std::io::{Cursor, Write};

use cellsh::Shell;
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// An input that stands for several parts has these bytes between them.
const PART_SEPARATOR: &[u8] = b"\n====\n";
const EDITS: [&str; 5] = [
    ":insert row 3 --like 2",
    ":copy A2:C2 A7",
    ":move C2 E1",
    ":delete column B",
    ":enter A2 5%",
];

/// Opens a file. If that succeeds, shows it, edits it and saves it under the name `saved`.
pub fn open_edit_and_save(name: &str, bytes: &[u8], saved: &str) {
    let folder = TempDir::new().unwrap();
    let word = |name: &str| format!("'{}'", folder.path().join(name).display());
    fs::write(folder.path().join(name), bytes).unwrap();

    let mut shell = Shell::new();
    if shell.run(&format!(":open {}", word(name))).is_err() {
        return;
    }

    // Any command may fail. The fuzzer only looks for panics and hangs.
    let _ = shell.run(":show A1:E5");
    for edit in EDITS {
        let _ = shell.run(edit);
    }
    let _ = shell.run(&format!(":save {}", word(saved)));
}

/// Makes a zip archive of the fixed parts, and of the input's pieces under the given names.
pub fn archive(fixed: &[(&str, &str)], names: &[&str], mut input: &[u8]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, bytes: &[u8]| {
        writer
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(bytes).unwrap();
    };

    for (name, text) in fixed {
        add(name, text.as_bytes());
    }
    for name in names {
        let mut windows = input.windows(PART_SEPARATOR.len());
        let Some(end) = windows.position(|window| window == PART_SEPARATOR) else {
            add(name, input);
            break;
        };

        add(name, &input[..end]);
        input = &input[end + PART_SEPARATOR.len()..];
    }
    writer.finish().unwrap().into_inner()
}
