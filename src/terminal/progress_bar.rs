//! A progress bar for work that keeps a terminal silent for over half a second.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::base::progress;

const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);
const TEMPLATE: &str = "{spinner} {wide_bar} {percent:>3}%  Ctrl-C stops";

static STATE: Mutex<State> = Mutex::new(State {
    silent_since: None,
    bar: None,
});

struct State {
    /// `None` if something was written since the last tick, or nobody is waiting.
    silent_since: Option<Instant>,
    bar: Option<ProgressBar>,
}

/// Starts the thread that draws the bar. Standard error must be a terminal.
pub(crate) fn enable() {
    // Without the thread there is no bar, which is no reason to stop the work.
    let _ = thread::Builder::new().spawn(|| {
        loop {
            state().tick();
            thread::sleep(TICK);
        }
    });
}

/// Ends the wait, and takes the bar off the screen before anything else is drawn there.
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
            let bar = self.bar.get_or_insert_with(new_bar);
            bar.set_position(position.into());
            bar.tick();
        }
    }

    fn erase(&mut self) {
        self.silent_since = None;
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
    ProgressBar::new(progress::COMPLETE.into()).with_style(style)
}
