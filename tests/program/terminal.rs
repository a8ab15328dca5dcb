//! The program on a pseudo-terminal, with the screen that a person would see.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};

use crate::support::{Folder, PROGRAM};

/// Only a test that fails ever waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    pub(crate) raw: String,
}

/// The model of the screen needs some room, whatever the program is told.
fn side(length: u16) -> std::num::NonZeroU16 {
    length.max(5).try_into().unwrap()
}

impl Terminal {
    pub(crate) fn open(folder: &Folder, arguments: &[&str]) -> Self {
        let pair = portable_pty::native_pty_system()
            .openpty(PtySize::default())
            .unwrap();
        let mut command = CommandBuilder::new(PROGRAM);
        command.args(arguments);
        command.cwd(folder.path(""));
        command.env("XDG_STATE_HOME", folder.path("state"));
        command.env("TERM", "xterm-256color");
        command.env_remove("NO_COLOR");
        let (child, mut reader) = (
            pair.slave.spawn_command(command).unwrap(),
            pair.master.try_clone_reader().unwrap(),
        );
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while reader
                .read(&mut bytes)
                .is_ok_and(|count| count > 0 && sender.send(bytes[..count].to_vec()).is_ok())
            {
            }
        });
        let (keyboard, parser) = (
            pair.master.take_writer().unwrap(),
            vt100::Parser::new(side(24), side(80), 0),
        );
        Self {
            child,
            master: pair.master,
            keyboard,
            output,
            parser,
            raw: String::new(),
        }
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

    pub(crate) fn keys(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub(crate) fn resize(&mut self, rows: u16, cols: u16) {
        self.parser.screen_mut().set_size(side(rows), side(cols));
        self.master
            .resize(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
    }

    #[track_caller]
    pub(crate) fn until(&mut self, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self) {
            let Ok(bytes) = self
                .output
                .recv_timeout(deadline.saturating_duration_since(Instant::now()))
            else {
                panic!(
                    "the screen never changed as expected:\n{}",
                    self.screen().contents()
                );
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
        self.until(|terminal| {
            let line = terminal
                .screen()
                .rows(0, u16::MAX)
                .nth(terminal.screen().cursor_position().0.into())
                .unwrap();
            terminal.screen().bracketed_paste()
                && line.starts_with("cellsh")
                && line.trim_end().ends_with('>')
        })
    }

    /// Types on a cleared screen, then Enter, and returns the screen at the next prompt.
    #[track_caller]
    pub(crate) fn enter(&mut self, keys: &str) -> String {
        let start = self.raw.len();
        self.keys(&format!("\x0c{keys}\r"))
            .until(|terminal| terminal.raw[start..].contains("\x1b[?2004l"));
        self.awaits_prompt().screen().contents()
    }

    #[track_caller]
    pub(crate) fn answers(&mut self, keys: &str, answer: &str) {
        let screen = self.enter(keys);
        assert!(
            screen.lines().any(|line| line == answer),
            "{answer:?} is no line of\n{screen}"
        );
    }

    pub(crate) fn signal(&self, name: &str) {
        let command = format!("kill -{name} {}", self.child.process_id().unwrap());
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &command])
                .status()
                .unwrap()
                .success()
        );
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
