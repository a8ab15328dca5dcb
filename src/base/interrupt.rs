//! Lets long loops notice Ctrl-C, and the other reasons to stop, through one check.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGTERM;

use super::{Error, ErrorKind, Result, memory, termination};

pub(crate) const EXIT_STATUS: u8 = 130;

static PRESSED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Makes Ctrl-C raise a flag instead of ending the process.
pub(crate) fn install() -> io::Result<()> {
    termination::install(SIGTERM)?;

    // Windows has a handler of its own for Ctrl-C. The C library's imitation of signals crashes
    // under Wine.
    #[cfg(windows)]
    ctrlc::set_handler(|| PRESSED.store(true, Relaxed)).map_err(io::Error::other)?;

    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGXFSZ};
        use signal_hook::flag;

        flag::register(SIGINT, PRESSED.clone())?;

        // A program under nohup must keep ignoring this signal.
        if !may_be_ignored(SIGHUP) {
            termination::install(SIGHUP)?;
        }

        // With a handler for this signal, passing the limit on file size is an ordinary failed
        // write, which cleans up.
        flag::register(SIGXFSZ, Arc::default())?;
    }
    Ok(())
}

/// Returns whether the program was started with this signal ignored. Safe code can only ask Linux
/// about that. Elsewhere, a terminal at least shows that the program does not run under nohup.
#[cfg(unix)]
fn may_be_ignored(signal: std::ffi::c_int) -> bool {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));

    match mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        Some(ignored) => ignored & (1 << (signal - 1)) != 0,
        None => !io::stdout().is_terminal(),
    }
}

/// Fails if Ctrl-C was pressed, if a signal asks the program to end, or if memory has run short.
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
