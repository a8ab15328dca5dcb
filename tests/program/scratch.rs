//! A scratch folder in which to run the program.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_cellsh");

pub(crate) fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/data")
        .join(name)
}

pub(crate) struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) status: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder with one file in it.
    pub(crate) fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, content);
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .env("HOME", self.path(""))
            .env("XDG_STATE_HOME", self.path("state"));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub(crate) fn call(&self, arguments: &[&str], input: &str) -> Outcome {
        let mut child = self.command(PROGRAM).args(arguments).spawn().unwrap();
        // The program may well end without reading it.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            status: output.status.code(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    /// Runs lines given with `-c`.
    pub(crate) fn run(&self, lines: &str) -> Outcome {
        self.call(&["-c", lines], "")
    }
}

impl Outcome {
    /// What a run that must have succeeded printed.
    #[track_caller]
    pub(crate) fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self.out
    }

    #[track_caller]
    pub(crate) fn noting(self, words: &str) -> Self {
        assert!(
            self.err.contains(words),
            "{words:?} is not in {:?}",
            self.err
        );
        self
    }

    /// What a run that must have failed with these words printed.
    #[track_caller]
    pub(crate) fn refused(self, words: &str) -> String {
        assert_eq!(self.status, Some(1), "{self:?}");
        self.noting("error: ").noting(words).out
    }
}

pub(crate) fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// The same text as Windows, old Macs and Unicode exports save it.
pub(crate) fn as_people_save(text: &str) -> [Vec<u8>; 6] {
    let windows = text.replace('\n', "\r\n");
    let unended = text.trim_end_matches('\n');
    [
        text.into(),
        format!("\u{feff}{windows}").into(),
        text.replace('\n', "\r").into(),
        utf16(&windows),
        unended.into(),
        format!("{windows}\r\n").into(),
    ]
}

pub(crate) fn zip(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
