//! How far the running work has got. This only counts: whoever has a terminal may draw it.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use super::{Result, interrupt};

/// The position of finished work.
pub(crate) const COMPLETE: u32 = 1000;

static POSITION: AtomicU32 = AtomicU32::new(0);
static IS_WORKING: AtomicBool = AtomicBool::new(false);

/// Says how far the running work is, and fails once Ctrl-C has been pressed.
pub(crate) fn report(done: usize, total: usize) -> Result<()> {
    let share = done as f32 / total.max(1) as f32;
    POSITION.store((share * COMPLETE as f32) as u32, Relaxed);

    interrupt::check()
}

/// From now on, someone is waiting for the program.
pub(crate) fn begin() {
    POSITION.store(0, Relaxed);
    IS_WORKING.store(true, Relaxed);
}

/// From now on, the program is waiting for someone.
pub(crate) fn end() {
    IS_WORKING.store(false, Relaxed);
}

/// From 0 to [`COMPLETE`]; `None` while nobody is waiting.
pub(crate) fn position() -> Option<u32> {
    if IS_WORKING.load(Relaxed) {
        Some(POSITION.load(Relaxed))
    } else {
        None
    }
}
