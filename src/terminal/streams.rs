//! Standard output and standard error, and whether they get colour.

use std::env;
use std::io::{self, IsTerminal, Write};

use super::{progress_bar, view};
use crate::base::Result;
use crate::command::Context;
use crate::render::{Painting, Screen, StyledLine};
use crate::script::{Console, View};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ColourChoice {
    Auto,
    Always,
    Never,
}

pub(crate) struct StandardStreams {
    is_terminal: bool,
    of_results: Painting,
    of_messages: Painting,
}

impl ColourChoice {
    fn painting(self, is_terminal: bool) -> Painting {
        let is_unwanted = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let is_dumb =
            env::var_os("TERM").is_some_and(|term| term == "dumb") || !enable_escape_sequences();

        match self {
            Self::Never => Painting::Nothing,
            Self::Auto if !is_terminal || is_dumb => Painting::Nothing,
            Self::Auto if is_unwanted => Painting::Attributes,
            _ if announces_true_colour() => Painting::TrueColour,
            _ => Painting::Palette,
        }
    }
}

/// Returns whether the terminal understands escape sequences. A Windows console only does after a
/// program has asked for that, and this call asks.
pub(super) fn enable_escape_sequences() -> bool {
    #[cfg(windows)]
    return crossterm::ansi_support::supports_ansi();
    #[cfg(not(windows))]
    true
}

/// Windows Terminal has true colour, but announces itself only by a variable of its own.
fn announces_true_colour() -> bool {
    let announced = env::var("COLORTERM").unwrap_or_default();
    matches!(announced.as_str(), "truecolor" | "24bit") || env::var_os("WT_SESSION").is_some()
}

impl StandardStreams {
    /// With `plain`, a terminal is treated like a pipe.
    pub(crate) fn new(plain: bool, colour: ColourChoice) -> Self {
        // cellsh decides itself whether to use colour, so crossterm's own check is turned off.
        crossterm::style::force_color_output(true);

        let is_terminal = !plain && io::stdout().is_terminal();
        Self {
            is_terminal,
            of_results: colour.painting(is_terminal),
            of_messages: colour.painting(!plain && io::stderr().is_terminal()),
        }
    }
}

impl Console for StandardStreams {
    fn write_results(&self, bytes: &[u8]) -> io::Result<()> {
        progress_bar::suspend(|| {
            io::stdout().write_all(bytes)?;
            io::stdout().flush()
        })
    }

    fn write_messages(&self, lines: Vec<StyledLine>) {
        let mut text = String::new();
        for line in lines {
            text += &line.painted(self.of_messages);
            text += "\n";
        }

        // A failure of standard error cannot be reported anywhere.
        let _ = progress_bar::suspend(|| io::stderr().write_all(text.as_bytes()));
    }

    fn painting(&self) -> Painting {
        self.of_results
    }

    fn screen(&self) -> Option<Screen> {
        if !self.is_terminal {
            return None;
        }

        // Some terminals do not know their size.
        let (columns, rows) = match crossterm::terminal::size() {
            Ok((columns, rows)) if columns > 0 && rows > 0 => (columns, rows),
            _ => (80, 24),
        };
        Some(Screen {
            width: columns.into(),
            height: usize::from(rows) - 1,
            colour: self.of_results.has_colour(),
        })
    }

    fn can_view(&self) -> bool {
        self.is_terminal && io::stdin().is_terminal() && enable_escape_sequences()
    }

    fn view(&self, view: View, context: &mut Context) -> Result<()> {
        // The view cannot show its cursor without reverse video.
        view::open(view, context, self.of_results.max(Painting::Attributes))
    }
}
