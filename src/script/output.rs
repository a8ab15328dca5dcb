//! Standard output and standard error: buffering, colour, and keeping values from driving a terminal.

use std::io::{self, IsTerminal, Write};

use crate::base::{Error, Result};
use crate::render::{Line, Screen, text};

const BUFFER_BYTES: usize = 32 << 10;
const UNKNOWN_SIZE: (u16, u16) = (80, 24);

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Colour {
    Auto,
    Always,
    Never,
}

#[derive(Default)]
pub(crate) struct Output {
    buffer: Vec<u8>,
    /// When false, results stay in the buffer and messages are dropped.
    is_connected: bool,
    is_terminal: bool,
    colours_results: bool,
    colours_messages: bool,
}

impl Output {
    pub(crate) fn standard(plain: bool, colour: Colour) -> Self {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let colours = |is_terminal: bool| match colour {
            Colour::Auto => {
                is_terminal
                    && !plain
                    && !is_set("NO_COLOR")
                    && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
            }
            chosen => chosen == Colour::Always,
        };
        // Whether to colour is decided here, so crossterm must not have a second opinion.
        crossterm::style::force_color_output(true);
        let is_terminal = !plain && io::stdout().is_terminal();
        Self {
            buffer: Vec::new(),
            is_connected: true,
            is_terminal,
            colours_results: colours(is_terminal),
            colours_messages: colours(io::stderr().is_terminal()),
        }
    }

    /// The terminal's present size, less a line for the prompt; `None` for plain output.
    pub(crate) fn screen(&self) -> Option<Screen> {
        let size = || {
            crossterm::terminal::size()
                .ok()
                .filter(|&(columns, rows)| columns > 0 && rows > 0)
                .unwrap_or(UNKNOWN_SIZE)
        };
        let (columns, rows) = self.is_terminal.then(size)?;
        Some(Screen {
            width: columns.into(),
            height: usize::from(rows) - 1,
            colour: self.colours_results,
        })
    }

    pub(super) fn message_width(&self) -> usize {
        self.screen().map_or(120, |screen| screen.width)
    }

    /// A line of plain output.
    #[inline]
    pub(super) fn answer(&mut self, answer: &str) -> Result<()> {
        let answer = if self.is_terminal {
            text::printable(answer)
        } else {
            answer.into()
        };
        self.buffer.extend_from_slice(answer.as_bytes());
        self.buffer.push(b'\n');
        if self.buffer.len() >= BUFFER_BYTES {
            self.flush()
        } else {
            Ok(())
        }
    }

    /// A line of a picture or a list, which a terminal must never get to wrap.
    pub(super) fn draw(&mut self, line: Line, screen: Option<Screen>) -> Result<()> {
        let line = line.cut(screen.map_or(usize::MAX, |screen| screen.width));
        Ok(writeln!(
            self,
            "{}",
            line.into_string(self.colours_results)
        )?)
    }

    /// Plain output of any length.
    pub(super) fn stream(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        if !self.is_terminal {
            return write(self);
        }
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        String::from_utf8_lossy(&bytes)
            .split_inclusive('\n')
            .try_for_each(|line| {
                crate::base::interrupt::check()?;
                Ok(self.write_all(text::escaped(line, &['\n', '\t']).as_bytes())?)
            })
    }

    /// Messages go to standard error, after the results that came before them.
    pub(crate) fn tell(&mut self, lines: impl IntoIterator<Item = Line>) {
        if !self.is_connected {
            return;
        }
        let text: String = lines
            .into_iter()
            .map(|line| line.into_string(self.colours_messages) + "\n")
            .collect();
        // A failure of standard output shows again at the next flush; one of standard error has nowhere to go.
        let _ = self.flush();
        let _ = crate::terminal::progress_bar::suspend(|| io::stderr().write_all(text.as_bytes()));
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        Write::flush(self)
            .map_err(|error| Error::from(error).within("cannot write to standard output"))
    }

    pub(super) fn flush_if_watched(&mut self) -> Result<()> {
        if self.is_terminal {
            self.flush()
        } else {
            Ok(())
        }
    }

    /// The results so far, of an output that is not connected.
    pub(crate) fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.buffer)
    }
}

fn send(bytes: &[u8]) -> io::Result<()> {
    crate::terminal::progress_bar::suspend(|| {
        io::stdout()
            .write_all(bytes)
            .and_then(|()| io::stdout().flush())
    })
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.buffer.len() + bytes.len() > BUFFER_BYTES {
            Write::flush(self)?;
        }
        if self.is_connected && bytes.len() > BUFFER_BYTES {
            send(bytes)?;
        } else {
            self.buffer.extend_from_slice(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.is_connected && !self.buffer.is_empty() {
            send(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }
}
