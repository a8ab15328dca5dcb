//! Writes results and messages. The output is buffered and stays in order. Control characters in
//! users' text never reach a terminal.

use std::io::{self, Write};
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::report;
use crate::base::{Error, Result, interrupt, text};
use crate::command::{Context, ViewTarget};
use crate::render::{Painting, Screen, StyledLine};

const BUFFER_BYTES: usize = 32 << 10;

/// Says what the full-screen view should show.
pub(crate) enum View {
    Of(ViewTarget),
    Steps {
        commands: Vec<String>,
        /// What a program printed for these commands, if the user is looking for its bug.
        answers: Option<Vec<String>>,
    },
}

/// The program's standard streams, which the terminal layer implements. The public `Shell` has
/// promised these trait bounds, so a console needs them too.
pub(crate) trait Console: Send + Sync + UnwindSafe + RefUnwindSafe {
    fn write_results(&self, bytes: &[u8]) -> io::Result<()>;

    fn write_messages(&self, lines: Vec<StyledLine>);

    fn painting(&self) -> Painting;

    /// Returns the terminal's current size without one line for the prompt, or `None` for plain
    /// output.
    fn screen(&self) -> Option<Screen>;

    fn can_view(&self) -> bool;

    /// Opens the full-screen view, and returns when the user leaves it.
    fn view(&self, view: View, context: &mut Context) -> Result<()>;
}

/// Without a console, results stay in the buffer and messages are dropped.
#[derive(Default)]
pub(crate) struct Output {
    console: Option<Box<dyn Console>>,
    is_terminal: bool,
    buffer: Vec<u8>,
    has_sent_results: bool,
}

impl Output {
    pub(crate) fn to(console: impl Console + 'static) -> Self {
        Self {
            is_terminal: console.screen().is_some(),
            console: Some(Box::new(console)),
            buffer: Vec::new(),
            has_sent_results: false,
        }
    }

    pub(crate) fn screen(&self) -> Option<Screen> {
        self.console.as_ref()?.screen()
    }

    pub(crate) fn has_printed(&self) -> bool {
        self.has_sent_results || !self.buffer.is_empty()
    }

    /// Writes a line of plain output.
    pub(super) fn write_line(&mut self, line: &str) -> Result<()> {
        if self.is_terminal {
            self.buffer
                .extend_from_slice(text::printable(line).as_bytes());
        } else {
            self.buffer.extend_from_slice(line.as_bytes());
        }
        self.buffer.push(b'\n');

        if self.buffer.len() >= BUFFER_BYTES {
            self.flush()?;
        }
        Ok(())
    }

    /// Writes a line of a picture or of a list.
    pub(super) fn draw(&mut self, line: StyledLine) -> Result<()> {
        let painting = self
            .console
            .as_ref()
            .map_or(Painting::Nothing, |console| console.painting());
        writeln!(self, "{}", line.painted(painting))?;
        Ok(())
    }

    /// Writes plain output of any length.
    pub(super) fn stream(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        if !self.is_terminal {
            return write(self);
        }

        let mut bytes = Vec::new();
        write(&mut bytes)?;
        for line in String::from_utf8_lossy(&bytes).split_inclusive('\n') {
            interrupt::check()?;
            self.write_all(text::escaped(line, &['\n', '\t']).as_bytes())?;
        }
        Ok(())
    }

    /// Writes messages to standard error, after the results that came before them.
    pub(crate) fn tell(&mut self, lines: impl IntoIterator<Item = StyledLine>) {
        // If standard output fails here, the next flush reports the failure.
        let _ = self.flush();

        if let Some(console) = &self.console {
            console.write_messages(lines.into_iter().collect());
        }
    }

    /// Works like [`Self::tell`], and wraps the messages between words to fit the screen.
    pub(crate) fn tell_wrapped(&mut self, lines: impl IntoIterator<Item = StyledLine>) {
        let screen = self.screen();
        self.tell(
            lines
                .into_iter()
                .flat_map(|line| report::wrapped(line, screen)),
        );
    }

    pub(crate) fn note(&mut self, note: &str) {
        self.tell(report::note(note, self.screen()));
    }

    pub(super) fn view(&mut self, view: View, context: &mut Context) -> Result<()> {
        self.flush()?;

        match &self.console {
            Some(console) if console.can_view() => console.view(view, context),
            _ => Err(match view {
                View::Of(_) => {
                    Error::new(":view needs a terminal").with_hint(":show draws the table anywhere")
                }
                View::Steps { .. } => Error::new(":step needs a terminal")
                    .with_hint("--trace shows each step anywhere"),
            }),
        }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        Write::flush(self)
            .map_err(|error| Error::from(error).within("cannot write to standard output"))
    }

    /// Takes the results that an output without a console has collected.
    pub(crate) fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.buffer)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.buffer.len() + bytes.len() > BUFFER_BYTES {
            Write::flush(self)?;
        }

        match &self.console {
            Some(console) if bytes.len() > BUFFER_BYTES => {
                console.write_results(bytes)?;
                self.has_sent_results = true;
            }
            _ => self.buffer.extend_from_slice(bytes),
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(console) = &self.console
            && !self.buffer.is_empty()
        {
            console.write_results(&self.buffer)?;
            self.buffer.clear();
            self.has_sent_results = true;
        }
        Ok(())
    }
}
