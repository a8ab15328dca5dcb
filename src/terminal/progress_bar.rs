//! A progress bar for work that prints nothing on the terminal for more than half a second.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::cursor::MoveToColumn;
use crossterm::execute;
use crossterm::style::Print;
use crossterm::terminal::{Clear, ClearType};

use crate::base::progress;

const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);
/// The bar stays far from the window's edge, where the `^C` that a terminal echoes would start a
/// new line.
const BAR_WIDTH: usize = 16;

static STATE: Mutex<State> = Mutex::new(State {
    silent_since: None,
    is_drawn: false,
});

struct State {
    /// `None` if something was written since the last tick, or if no command is running.
    silent_since: Option<Instant>,
    is_drawn: bool,
}

/// Starts the thread that draws the bar. Standard error must be a terminal.
pub(crate) fn enable() {
    if !super::streams::enable_escape_sequences() {
        return;
    }

    // Without the thread there is no bar, but the work can still go on.
    let _ = thread::Builder::new().spawn(|| {
        loop {
            state().tick();
            thread::sleep(TICK);
        }
    });
}

/// Takes the bar off the screen, before anything else is drawn there.
pub(crate) fn hide() {
    progress::end();
    state().erase();
}

/// Keeps the bar off the screen while `write` prints there.
pub(crate) fn suspend<T>(write: impl FnOnce() -> T) -> T {
    let mut state = state();
    state.erase();
    write()
}

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl State {
    fn tick(&mut self) {
        let Some(position) = progress::position() else {
            self.erase();
            return;
        };

        let silent_since = self.silent_since.get_or_insert_with(Instant::now);
        if silent_since.elapsed() >= PATIENCE {
            replace_line(&bar(position));
            self.is_drawn = true;
        }
    }

    fn erase(&mut self) {
        self.silent_since = None;
        if self.is_drawn {
            replace_line("");
            self.is_drawn = false;
        }
    }
}

fn bar(position: u32) -> String {
    let percent = 100.min(100 * position / progress::COMPLETE) as usize;
    let done = "█".repeat(BAR_WIDTH * percent / 100);

    format!("{done:░<BAR_WIDTH$} {percent:>3}%  Ctrl-C stops")
}

fn replace_line(text: &str) {
    // The work goes on even if the bar cannot be drawn.
    let _ = execute!(
        io::stderr(),
        MoveToColumn(0),
        Print(text),
        Clear(ClearType::UntilNewLine)
    );
}
