//! The program on a pseudo-terminal, with the screen that a person would see.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};

use super::{Folder, PROGRAM};

/// Only a test that fails ever waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const CLEAR_SCREEN: &str = "\x0c";
/// The prompt turns bracketed paste off when it has taken a line.
const LINE_TAKEN: &str = "\x1b[?2004l";

pub(crate) struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    /// Holds all that the program has written, with the escape sequences.
    pub(crate) raw: String,
}

impl Terminal {
    pub(crate) fn open(folder: &Folder, arguments: &[&str]) -> Self {
        Self::with_variables(folder, arguments, &[])
    }

    pub(crate) fn with_variables(
        folder: &Folder,
        arguments: &[&str],
        variables: &[[&str; 2]],
    ) -> Self {
        let size = PtySize::default();
        let pair = portable_pty::native_pty_system().openpty(size).unwrap();

        let mut command = command(folder, arguments);
        for [name, value] in variables {
            command.env(name, value);
        }

        Self {
            child: pair.slave.spawn_command(command).unwrap(),
            keyboard: pair.master.take_writer().unwrap(),
            output: read_in_background(pair.master.try_clone_reader().unwrap()),
            master: pair.master,
            parser: vt100::Parser::new(side(size.rows), side(size.cols), 0),
            raw: String::new(),
        }
    }

    /// Starts the program, and closes its terminal once the program has written `text`. Returns
    /// whether the program then ends.
    pub(crate) fn ends_when_closed(folder: &Folder, arguments: &[&str], text: &str) -> bool {
        let system = portable_pty::native_pty_system();
        let pair = system.openpty(PtySize::default()).unwrap();
        let mut child = pair
            .slave
            .spawn_command(command(folder, arguments))
            .unwrap();
        drop(pair.slave);

        let mut reader = pair.master.try_clone_reader().unwrap();
        let mut written = String::new();
        while !written.contains(text) {
            let mut bytes = [0; 4096];
            let count = reader.read(&mut bytes).unwrap();
            assert!(count > 0, "the program ended early: {written}");
            written += &String::from_utf8_lossy(&bytes[..count]);
        }
        drop((reader, pair.master));

        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            if child.try_wait().unwrap().is_some() {
                return true;
            }
            thread::sleep(Duration::from_millis(10));
        }
        child.kill().unwrap();
        false
    }

    /// Waits for the first prompt.
    pub(crate) fn at_prompt(folder: &Folder, arguments: &[&str]) -> Self {
        let mut terminal = Self::open(folder, arguments);
        terminal.awaits_prompt();
        terminal
    }

    pub(crate) fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    /// Returns the row and the column at which a text first stands. No wide character may come
    /// before the text in its line.
    #[track_caller]
    pub(crate) fn place_of(&self, text: &str) -> (u16, u16) {
        for (row, line) in self.screen().rows(0, u16::MAX).enumerate() {
            if let Some((before, _)) = line.split_once(text) {
                return (row as u16, before.chars().count() as u16);
            }
        }
        panic!("{text:?} is not in\n{}", self.screen().contents());
    }

    pub(crate) fn keys(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub(crate) fn ctrl_c(&mut self) -> &mut Self {
        self.keys("\x03")
    }

    pub(crate) fn resize(&mut self, rows: u16, columns: u16) {
        self.parser.screen_mut().set_size(side(rows), side(columns));

        let size = PtySize {
            rows,
            cols: columns,
            ..PtySize::default()
        };
        self.master.resize(size).unwrap();
    }

    /// Takes the program's output until a condition holds.
    #[track_caller]
    pub(crate) fn until(&mut self, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;

        while !holds(self) {
            let time_left = deadline.saturating_duration_since(Instant::now());
            let Ok(bytes) = self.output.recv_timeout(time_left) else {
                let screen = self.screen().contents();
                panic!("the screen never changed as expected:\n{screen}");
            };

            self.parser.process(&bytes);
            self.raw += &String::from_utf8_lossy(&bytes);
        }
        self
    }

    #[track_caller]
    pub(crate) fn shows(&mut self, text: &str) -> &mut Self {
        self.until(|terminal| terminal.screen().contents().contains(text))
    }

    #[track_caller]
    pub(crate) fn awaits_prompt(&mut self) -> &mut Self {
        self.until(Self::is_at_prompt)
    }

    fn is_at_prompt(&self) -> bool {
        let screen = self.screen();
        let (cursor_row, _) = screen.cursor_position();
        let line = screen.rows(0, u16::MAX).nth(cursor_row.into()).unwrap();

        screen.bracketed_paste() && line.starts_with("cellsh") && line.trim_end().ends_with('>')
    }

    /// Clears the screen, types the keys and Enter, and returns the screen at the next prompt.
    #[track_caller]
    pub(crate) fn enter(&mut self, keys: &str) -> String {
        let start = self.raw.len();

        self.keys(&format!("{CLEAR_SCREEN}{keys}\r"));
        self.until(|terminal| terminal.raw[start..].contains(LINE_TAKEN));
        self.awaits_prompt().screen().contents()
    }

    /// Enters the keys, and expects a line that is the answer and no more.
    #[track_caller]
    pub(crate) fn answers(&mut self, keys: &str, answer: &str) {
        let screen = self.enter(keys);

        let is_there = screen.lines().any(|line| line == answer);
        assert!(is_there, "{answer:?} is no line of\n{screen}");
    }

    pub(crate) fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.process_id().unwrap());

        let status = Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert!(status.success());
    }

    pub(crate) fn exit_status(&mut self) -> u32 {
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

fn command(folder: &Folder, arguments: &[&str]) -> CommandBuilder {
    let mut command = CommandBuilder::new(PROGRAM);
    command.args(arguments);
    command.cwd(folder.path(""));
    command.env("XDG_STATE_HOME", folder.path("state"));
    command.env("TERM", "xterm-256color");
    command.env_remove("NO_COLOR");
    command.env_remove("COLORTERM");
    command
}

/// The model of the screen needs some room, whatever the program is told.
fn side(length: u16) -> NonZeroU16 {
    length.max(5).try_into().unwrap()
}

/// Unlike the reader, the channel can be waited on with a time limit.
fn read_in_background(mut reader: Box<dyn Read + Send>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();

    thread::spawn(move || {
        let mut bytes = [0; 4096];
        while let Ok(count @ 1..) = reader.read(&mut bytes) {
            if sender.send(bytes[..count].to_vec()).is_err() {
                break;
            }
        }
    });
    receiver
}
