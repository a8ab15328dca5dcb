//! Standard output and standard error, and whether they get colour.

use std::env;
use std::io::{self, IsTerminal, Write};

use super::{progress_bar, view};
use crate::base::Result;
use crate::command::Context;
use crate::render::{Screen, StyledLine};
use crate::script::{Console, View};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ColourChoice {
    Auto,
    Always,
    Never,
}

pub(crate) struct StandardStreams {
    is_terminal: bool,
    colours_results: bool,
    colours_messages: bool,
}

impl ColourChoice {
    fn applies(self, is_terminal: bool) -> bool {
        match self {
            Self::Always => true,
            Self::Never => false,
            Self::Auto => {
                let is_unwanted = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
                let is_dumb = env::var_os("TERM").is_some_and(|term| term == "dumb");
                is_terminal && !is_unwanted && !is_dumb
            }
        }
    }
}

impl StandardStreams {
    /// With `plain`, a terminal is treated like a pipe.
    pub(crate) fn new(plain: bool, colour: ColourChoice) -> Self {
        // cellsh decides itself whether to use colour, so crossterm's own check is turned off.
        crossterm::style::force_color_output(true);

        let is_terminal = !plain && io::stdout().is_terminal();
        Self {
            is_terminal,
            colours_results: colour.applies(is_terminal),
            colours_messages: colour.applies(!plain && io::stderr().is_terminal()),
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
            text += &line.into_string(self.colours_messages);
            text += "\n";
        }

        // A failure of standard error cannot be reported anywhere.
        let _ = progress_bar::suspend(|| io::stderr().write_all(text.as_bytes()));
    }

    fn colours_results(&self) -> bool {
        self.colours_results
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
            colour: self.colours_results,
        })
    }

    fn can_view(&self) -> bool {
        self.is_terminal && io::stdin().is_terminal()
    }

    fn view(&self, view: View, context: &mut Context) -> Result<()> {
        view::open(view, context, self.colours_results)
    }
}
