//! Counts how far the running work has got. The terminal module draws the progress bar.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use super::{Result, interrupt};

/// Finished work has this position.
pub(crate) const COMPLETE: u32 = 1000;

static POSITION: AtomicU32 = AtomicU32::new(0);
static IS_WORKING: AtomicBool = AtomicBool::new(false);

/// Reports how far the running work has got. Fails if Ctrl-C has been pressed.
pub(crate) fn report(done: usize, total: usize) -> Result<()> {
    let share = done as f32 / total.max(1) as f32;
    POSITION.store((share * COMPLETE as f32) as u32, Relaxed);

    interrupt::check()
}

/// Notes that the user is now waiting for the program.
pub(crate) fn begin() {
    POSITION.store(0, Relaxed);
    IS_WORKING.store(true, Relaxed);
}

/// Notes that the program is now waiting for the user.
pub(crate) fn end() {
    IS_WORKING.store(false, Relaxed);
}

/// Returns a position from 0 to [`COMPLETE`], or `None` while the user is not waiting.
pub(crate) fn position() -> Option<u32> {
    if IS_WORKING.load(Relaxed) {
        Some(POSITION.load(Relaxed))
    } else {
        None
    }
}
