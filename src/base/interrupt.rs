//! Ctrl-C, and the other reasons to stop, as one check that long loops poll.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::{Error, ErrorKind, Result, memory, termination};

pub(crate) const EXIT_STATUS: u8 = 130;

static PRESSED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Makes Ctrl-C raise a flag instead of ending the process.
pub(crate) fn install() -> io::Result<()> {
    flag::register(SIGINT, PRESSED.clone())?;
    termination::install(SIGTERM)?;

    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGXFSZ};

        // Under nohup, which takes the terminal away, this signal must stay ignored.
        if io::stdout().is_terminal() {
            termination::install(SIGHUP)?;
        }

        // With a handler, passing the file size limit is a failed write that cleans up.
        flag::register(SIGXFSZ, Arc::default())?;
    }
    Ok(())
}

/// Fails once Ctrl-C has been pressed, the program is to end, or memory has run short.
pub(crate) fn check() -> Result<()> {
    if PRESSED.load(Relaxed) || termination::is_pending() {
        return Err(Error::of_kind(ErrorKind::Interrupted, "interrupted"));
    }
    memory::check()
}

/// Forgets an earlier Ctrl-C.
pub(crate) fn reset() {
    PRESSED.store(false, Relaxed);
}
