//! A progress bar for work that keeps a terminal silent for over half a second.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, Once, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::error::Result;
use crate::interrupt;

const PATIENCE: Duration = Duration::from_millis(500);
const FULL: u32 = 1000;

static POSITION: AtomicU32 = AtomicU32::new(0);
static WATCH: Mutex<Watch> = Mutex::new(Watch {
    silent_since: None,
    bar: None,
});

struct Watch {
    /// `None` while nothing is watched.
    silent_since: Option<Instant>,
    bar: Option<ProgressBar>,
}

/// Says how far the running work is, and fails once Ctrl-C has been pressed.
#[inline]
pub(crate) fn report(done: usize, total: usize) -> Result<()> {
    POSITION.store(
        (done as f32 / total.max(1) as f32 * FULL as f32) as u32,
        Relaxed,
    );
    interrupt::check()
}

/// Starts to watch the work that follows. Standard error must be a terminal.
pub(crate) fn start() {
    static TICKER: Once = Once::new();
    TICKER.call_once(|| {
        // Without the thread there is no bar, which is no reason to stop the work.
        let _ = thread::Builder::new().spawn(|| {
            loop {
                thread::sleep(Duration::from_millis(100));
                with_watch(Watch::tick);
            }
        });
    });
    POSITION.store(0, Relaxed);
    with_watch(|watch| watch.silent_since = Some(Instant::now()));
}

pub(crate) fn stop() {
    with_watch(|watch| {
        watch.erase();
        watch.silent_since = None;
    });
}

/// Takes the bar off the screen while `write` prints there.
pub(crate) fn make_way<T>(write: impl FnOnce() -> T) -> T {
    with_watch(|watch| {
        watch.erase();
        let result = write();
        watch.silent_since = watch.silent_since.map(|_| Instant::now());
        result
    })
}

fn with_watch<T>(action: impl FnOnce(&mut Watch) -> T) -> T {
    action(&mut WATCH.lock().unwrap_or_else(PoisonError::into_inner))
}

impl Watch {
    fn tick(&mut self) {
        if self
            .silent_since
            .is_some_and(|since| since.elapsed() > PATIENCE)
        {
            let bar = self.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template(
                    "{spinner} {wide_bar} {percent:>3}%  Ctrl-C stops",
                );
                ProgressBar::new(FULL.into())
                    .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            });
            bar.set_position(POSITION.load(Relaxed).into());
            bar.tick();
        }
    }

    fn erase(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}
