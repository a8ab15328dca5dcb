//! A scratch folder in which to run the program.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

use super::{CAUGHT_PANIC, PROGRAM, assert_contains, assert_lacks};

pub(crate) struct Folder {
    directory: TempDir,
}

#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) status: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Folder {
    pub(crate) fn new() -> Self {
        Self {
            directory: TempDir::new().unwrap(),
        }
    }

    /// Makes a folder with one file in it.
    pub(crate) fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, content);
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// Returns a file's whole path as a word, for a shell that runs in another folder.
    pub(crate) fn word(&self, name: &str) -> String {
        format!("'{}'", self.path(name).display())
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// Leaves a journal for `:recover` to find.
    pub(crate) fn leave_journal(&self, text: &str) {
        fs::create_dir_all(self.path("state/cellsh")).unwrap();
        self.write("state/cellsh/old.unsaved", text);
    }

    /// Leaves a journal of version 3 in which these commands ran on an empty sheet.
    pub(crate) fn leave_old_journal(&self, commands: &[&str]) {
        let mut journal = "cellsh 1\nsheet \"Sheet1\" 50x50 current\nend\nmeanings 2\n".to_owned();
        for command in commands {
            journal += &format!("step 1 {}\n", serde_json::json!(command));
        }
        self.leave_journal(&journal);
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Lists a folder inside this folder. The empty name lists this folder itself.
    pub(crate) fn list(&self, name: &str) -> Vec<PathBuf> {
        let entries = self.path(name).read_dir().unwrap();
        entries.map(|entry| entry.unwrap().path()).collect()
    }

    /// Prepares a program that has this folder as its home, and pipes as its streams.
    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .env("HOME", self.path(""))
            .env("XDG_STATE_HOME", self.path("state"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Runs lines given with `-c`.
    pub(crate) fn run(&self, lines: &str) -> Outcome {
        self.call(&["-c", lines])
    }

    pub(crate) fn call(&self, arguments: &[&str]) -> Outcome {
        self.call_with_input(arguments, "")
    }

    pub(crate) fn call_with_input(&self, arguments: &[&str], input: &str) -> Outcome {
        let mut child = self.command(PROGRAM).args(arguments).spawn().unwrap();

        // The program may well end without reading its input.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());

        child.wait_with_output().unwrap().into()
    }

    /// `limit` is what the shell's `ulimit` takes, such as `-f 1`.
    #[cfg(unix)]
    pub(crate) fn call_with_limit(&self, limit: &str, arguments: &[&str]) -> Outcome {
        let script = format!("ulimit {limit} && exec \"$0\" \"$@\"");

        let mut command = self.command("sh");
        command.args(["-c", &script, PROGRAM]).args(arguments);
        command.output().unwrap().into()
    }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let err = String::from_utf8(output.stderr).unwrap();
        assert_lacks(&err, CAUGHT_PANIC);

        Self {
            status: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            err,
        }
    }
}

impl Outcome {
    /// Checks that the run has succeeded, and returns its output.
    #[track_caller]
    pub(crate) fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self.out
    }

    /// Works like [`Self::ok`], but also checks that the run gave no note.
    #[track_caller]
    pub(crate) fn silent(self) -> String {
        assert_eq!(self.err, "");
        self.ok()
    }

    #[track_caller]
    pub(crate) fn noting(self, words: &str) -> Self {
        assert_contains(&self.err, words);
        self
    }

    /// Checks that the run has failed with these words, and returns its output.
    #[track_caller]
    pub(crate) fn refused(self, words: &str) -> String {
        assert_eq!(self.status, Some(1), "{self:?}");
        self.noting("error: ").noting(words).out
    }

    /// Checks that the run has failed, and returns its whole message.
    #[track_caller]
    pub(crate) fn error(&self) -> &str {
        assert_eq!(self.status, Some(1), "{self:?}");

        let (_, from_message) = self.err.split_once("error: ").unwrap();
        from_message.lines().next().unwrap()
    }
}
