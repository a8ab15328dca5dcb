//! The alternate screen in raw mode, given back however the view ends: by a key, an error, a panic or a signal.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{self, DisableBracketedPaste, EnableBracketedPaste, Event};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{execute, queue};
use signal_hook::consts::SIGTERM;

use crate::base::Result;
use crate::base::interrupt;
use crate::render::{Line, Screen};

struct Exits {
    is_restored: Arc<AtomicBool>,
    is_terminated: Arc<AtomicBool>,
}

static EXITS: LazyLock<Exits> = LazyLock::new(|| {
    let exits = Exits {
        is_restored: Arc::new(true.into()),
        is_terminated: Arc::default(),
    };
    // If these fail, the signal ends the program as it always would.
    let _ = signal_hook::flag::register_conditional_default(SIGTERM, exits.is_restored.clone())
        .and_then(|_| signal_hook::flag::register(SIGTERM, exits.is_terminated.clone()));
    exits
});

pub(crate) fn restore() {
    if !EXITS.is_restored.swap(true, Relaxed) {
        // A terminal that refuses this is gone, and needs no restoring.
        let _ = execute!(
            io::stdout(),
            DisableBracketedPaste,
            Show,
            Clear(ClearType::All),
            LeaveAlternateScreen
        );
        let _ = terminal::disable_raw_mode();
    }
}

pub(super) struct FullScreen {
    colour: bool,
    /// What is on the screen, so that only changed lines are sent.
    lines: Vec<Line>,
}

impl FullScreen {
    pub(super) fn enter(colour: bool) -> Result<Self> {
        EXITS.is_restored.store(false, Relaxed);
        let screen = Self {
            colour,
            lines: Vec::new(),
        };
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, EnableBracketedPaste)?;
        Ok(screen)
    }

    pub(super) fn screen(&self) -> Result<Screen> {
        let (columns, rows) = terminal::size()?;
        Ok(Screen {
            width: columns.into(),
            height: rows.into(),
            colour: self.colour,
        })
    }

    pub(super) fn has_event(&self) -> Result<bool> {
        Ok(event::poll(Duration::ZERO)?)
    }

    pub(super) fn next_event(&mut self) -> Result<Event> {
        while !event::poll(Duration::from_millis(100))? {
            interrupt::check()?;
            if EXITS.is_terminated.load(Relaxed) {
                restore();
                signal_hook::low_level::emulate_default_handler(SIGTERM)?;
            }
        }
        let event = event::read()?;
        if let Event::Resize(..) = event {
            self.lines.clear();
        }
        Ok(event)
    }

    /// `caret` is a column of the last line.
    pub(super) fn draw(&mut self, lines: Vec<Line>, caret: Option<usize>) -> Result<()> {
        let (screen, mut bytes) = (self.screen()?, Vec::new());
        let fit = |line: Line| if self.colour { line } else { line.colourless() }.cut(screen.width);
        let lines: Vec<Line> = lines.into_iter().take(screen.height).map(fit).collect();
        queue!(bytes, Hide)?;
        for (row, line) in lines
            .iter()
            .enumerate()
            .filter(|&(row, line)| self.lines.get(row) != Some(line))
        {
            queue!(
                bytes,
                MoveTo(0, row as u16),
                Clear(ClearType::CurrentLine),
                Print(line.painted())
            )?;
        }
        if let Some(column) = caret {
            queue!(
                bytes,
                MoveTo(column as u16, lines.len().saturating_sub(1) as u16),
                Show
            )?;
        }
        self.lines = lines;
        io::stdout().write_all(&bytes)?;
        Ok(io::stdout().flush()?)
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        restore();
    }
}
