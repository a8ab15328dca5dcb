//! Stops work while some memory is still left, because running out of memory would end the program.
//!
//! Work that knows how much it needs calls [`require`] before it starts. Work that grows bit by bit
//! calls [`count`]. Its loop then learns of a shortage through the same check that looks for
//! Ctrl-C.

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::{Result, bail};

/// The system is asked again each time that this much more memory has been taken.
const STEP_BYTES: usize = 16 << 20;
/// This much memory must stay free. It is enough to reach the next check, or to roll back and
/// report an error.
const HEADROOM_BYTES: usize = 96 << 20;

static TAKEN: AtomicUsize = AtomicUsize::new(0);
static IS_SHORT: AtomicBool = AtomicBool::new(false);

/// Fails unless the system would grant this much more memory.
pub(crate) fn require(bytes: usize) -> Result<()> {
    if bytes >= STEP_BYTES && !is_available(bytes) {
        bail!(
            "there is not enough memory for the {} MB that this needs",
            bytes >> 20
        );
    }
    Ok(())
}

/// Notes that this much more memory has been taken.
pub(crate) fn count(bytes: usize) {
    if TAKEN.fetch_add(bytes, Relaxed) + bytes >= STEP_BYTES {
        TAKEN.store(0, Relaxed);
        IS_SHORT.store(!is_available(0), Relaxed);
    }
}

/// Fails once for each shortage that [`count`] has found.
pub(super) fn check() -> Result<()> {
    if IS_SHORT.load(Relaxed) {
        IS_SHORT.store(false, Relaxed);
        bail!("there is not enough memory");
    }
    Ok(())
}

fn is_available(bytes: usize) -> bool {
    // The pages are never touched, so this trial costs almost nothing.
    let mut trial = Vec::<u8>::new();
    let with_headroom = bytes.saturating_add(HEADROOM_BYTES);
    let is_granted = trial.try_reserve_exact(with_headroom).is_ok();

    // An allocation that nothing uses might be optimised away.
    black_box(&trial);
    is_granted
}
