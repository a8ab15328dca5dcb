//! Delays a signal to terminate until the running work has cleaned up.

use std::ffi::c_int;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGTERM;
use signal_hook::{flag, low_level};

static IS_IMMEDIATE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
/// Holds the signal that is waiting, or 0 if there is none.
static PENDING: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static DELAYS: AtomicUsize = AtomicUsize::new(0);

/// Makes a signal wait while a [`Delay`] exists. At other times the signal acts as usual.
pub(super) fn install(signal: c_int) -> io::Result<()> {
    flag::register_conditional_default(signal, IS_IMMEDIATE.clone())?;
    flag::register_usize(signal, PENDING.clone(), signal as usize)?;
    Ok(())
}

pub(super) fn is_pending() -> bool {
    PENDING.load(SeqCst) != 0
}

/// Ends the program as SIGTERM does: at once, or when the last [`Delay`] is dropped.
pub(crate) fn request() {
    // Raising fails only for a signal that does not exist.
    let _ = low_level::raise(SIGTERM);
}

/// While a delay exists, a signal stops the work as Ctrl-C does. The program then ends when the
/// last delay is dropped.
pub(crate) struct Delay(());

impl Delay {
    pub(crate) fn start() -> Self {
        DELAYS.fetch_add(1, SeqCst);
        IS_IMMEDIATE.store(false, SeqCst);
        Self(())
    }
}

impl Drop for Delay {
    fn drop(&mut self) {
        if DELAYS.fetch_sub(1, SeqCst) > 1 {
            return;
        }

        IS_IMMEDIATE.store(true, SeqCst);
        if is_pending() {
            // If this fails, every later check fails, which ends the program too.
            let _ = low_level::emulate_default_handler(PENDING.load(SeqCst) as c_int);
        }
    }
}
