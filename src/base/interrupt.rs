//! Ctrl-C as a flag that long loops poll.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;
use signal_hook::flag;

use super::{Error, ErrorKind, Result};

pub(crate) const EXIT_STATUS: u8 = 130;

static PRESSED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static EXIT_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static PROMPT_IS_OPEN: AtomicBool = AtomicBool::new(false);

/// Makes Ctrl-C raise the flag instead of ending the process.
pub(crate) fn install() -> io::Result<()> {
    flag::register_conditional_shutdown(SIGINT, EXIT_STATUS.into(), EXIT_AT_ONCE.clone())?;
    flag::register(SIGINT, PRESSED.clone())?;

    // With a handler, passing the file size limit is a failed write that cleans up after itself.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(())
}

/// Fails once Ctrl-C has been pressed.
pub(crate) fn check() -> Result<()> {
    if PRESSED.load(Relaxed) {
        return Err(Error::of_kind(ErrorKind::Interrupted, "interrupted"));
    }
    Ok(())
}

/// Forgets an earlier Ctrl-C; from now on there is a prompt to return to.
pub(crate) fn return_to_prompt() {
    PROMPT_IS_OPEN.store(true, Relaxed);
    PRESSED.store(false, Relaxed);
}

/// Runs a read that may block for ever. Nothing polls meanwhile, so Ctrl-C ends a script at once.
pub(crate) fn while_blocked<T>(read: impl FnOnce() -> io::Result<T>) -> Result<T> {
    check()?;

    EXIT_AT_ONCE.store(!PROMPT_IS_OPEN.load(Relaxed), Relaxed);
    let result = read();
    EXIT_AT_ONCE.store(false, Relaxed);

    Ok(result?)
}
