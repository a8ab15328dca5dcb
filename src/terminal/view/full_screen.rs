//! The alternate screen in raw mode. The terminal is restored however the view ends: by a key, an
//! error, a panic or a signal.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crossterm::clipboard::CopyToClipboard;
use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
    Event,
};
use crossterm::style::Print;
use crossterm::terminal::{
    self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{execute, queue};

use super::pasted_keys;
use super::terminal_watch::TerminalWatch;
use crate::base::{Result, interrupt};
use crate::render::{Painting, Screen, StyledLine};

/// While waiting for a key, the view checks for signals this often.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// crossterm only reports a paste as such on Unix.
const PASTES_AS_KEYS: bool = cfg!(windows);
/// A second key that comes this soon after the first may be part of a paste.
const PASTE_START: Duration = Duration::from_millis(5);
/// A long paste arrives in pieces, and it has ended after a pause of this length.
const PASTE_PAUSE: Duration = Duration::from_millis(60);

static IS_RESTORED: AtomicBool = AtomicBool::new(true);

fn take_over() -> Result<()> {
    IS_RESTORED.store(false, Relaxed);

    terminal::enable_raw_mode()?;

    // Terminals disagree on the width of an emoji with a skin tone. A line that one of them draws
    // too wide must not run on into the next line.
    execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap)?;

    if !PASTES_AS_KEYS {
        execute!(io::stdout(), EnableBracketedPaste)?;
    }
    Ok(())
}

/// Restores the terminal if the view is using it.
pub(crate) fn restore() {
    if IS_RESTORED.swap(true, Relaxed) {
        return;
    }

    // On Windows, this fails if the mouse was never captured, so it must not stop the other steps.
    let _ = execute!(io::stdout(), DisableMouseCapture);

    // If this fails, the terminal has closed and does not need to be restored.
    let _ = execute!(
        io::stdout(),
        DisableBracketedPaste,
        EnableLineWrap,
        Show,
        Clear(ClearType::All),
        LeaveAlternateScreen
    );
    let _ = terminal::disable_raw_mode();
}

/// The contents of the whole screen.
pub(super) struct Frame {
    pub(super) lines: Vec<StyledLine>,
    /// The caret's column in the last line, while text is being typed.
    pub(super) caret: Option<usize>,
}

pub(super) struct FullScreen {
    painting: Painting,
    /// True while the terminal reports the mouse to the view.
    has_mouse: bool,
    /// The lines that are on the screen, so that only changed lines are sent.
    lines: Vec<StyledLine>,
    /// The watch is dropped after the terminal has been restored.
    _watch: TerminalWatch,
}

impl FullScreen {
    pub(super) fn enter(painting: Painting) -> Result<Self> {
        // The value is created first, so that dropping it restores the terminal if a later step
        // fails.
        let screen = Self {
            painting,
            has_mouse: false,
            lines: Vec::new(),
            _watch: TerminalWatch::start()?,
        };
        take_over()?;
        Ok(screen)
    }

    /// Suspends the program, as Ctrl-Z does outside the view. Returns when the program is
    /// continued.
    #[cfg(unix)]
    pub(super) fn suspend(&mut self) -> Result<()> {
        use rustix::process::{Signal, kill_current_process_group};

        restore();
        kill_current_process_group(Signal::TSTP).map_err(io::Error::from)?;

        self.lines.clear();
        self.has_mouse = false;
        take_over()
    }

    pub(super) fn use_mouse(&mut self, is_wanted: bool) -> Result<()> {
        match (self.has_mouse, is_wanted) {
            (false, true) => execute!(io::stdout(), EnableMouseCapture)?,
            (true, false) => execute!(io::stdout(), DisableMouseCapture)?,
            _ => {}
        }

        self.has_mouse = is_wanted;
        Ok(())
    }

    /// Asks the terminal to put a text on the system's clipboard. Some terminals ignore the
    /// request.
    pub(super) fn copy_to_clipboard(&self, text: &str) -> Result<()> {
        Ok(execute!(
            io::stdout(),
            CopyToClipboard::to_clipboard_from(text)
        )?)
    }

    pub(super) fn screen(&self) -> Result<Screen> {
        let (columns, rows) = terminal::size()?;

        Ok(Screen {
            width: columns.into(),
            height: rows.into(),
            colour: self.painting.has_colour(),
        })
    }

    pub(super) fn has_event(&self) -> Result<bool> {
        Ok(event::poll(Duration::ZERO)?)
    }

    /// Waits for an event, and returns it together with any events that belong to it. `is_editing`
    /// says whether a line of text is being typed.
    pub(super) fn next_events(&mut self, is_editing: bool) -> Result<Vec<Event>> {
        let mut events = vec![self.next_event()?];
        if !PASTES_AS_KEYS || pasted_keys::character_of(&events[0]).is_none() {
            return Ok(events);
        }

        let mut longest_pause = PASTE_START;
        while event::poll(longest_pause)? {
            events.push(self.next_event()?);

            // A held key repeats within the longer pause, so it must not start that longer wait.
            if longest_pause == PASTE_START && pasted_keys::is_paste(&events, is_editing) {
                longest_pause = PASTE_PAUSE;
            }
        }
        Ok(pasted_keys::as_paste_or_keys(events, is_editing))
    }

    fn next_event(&mut self) -> Result<Event> {
        while !event::poll(POLL_INTERVAL)? {
            interrupt::check()?;
        }

        let event = event::read()?;
        if let Event::Resize(..) = event {
            self.lines.clear();
        }
        Ok(event)
    }

    pub(super) fn draw(&mut self, frame: Frame) -> Result<()> {
        let screen = self.screen()?;
        let mut bytes = Vec::new();
        queue!(bytes, Hide)?;

        let mut lines = Vec::new();
        for (row, line) in frame.lines.into_iter().take(screen.height).enumerate() {
            let line = line.cut(screen.width);

            if self.lines.get(row) != Some(&line) {
                queue!(bytes, MoveTo(0, row as u16), Clear(ClearType::CurrentLine))?;
                queue!(bytes, Print(line.clone().painted(self.painting)))?;
            }
            lines.push(line);
        }

        if let Some(column) = frame.caret {
            let last_row = lines.len().saturating_sub(1);
            queue!(bytes, MoveTo(column as u16, last_row as u16), Show)?;
        }

        self.lines = lines;
        io::stdout().write_all(&bytes)?;
        io::stdout().flush()?;
        Ok(())
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        restore();
    }
}
