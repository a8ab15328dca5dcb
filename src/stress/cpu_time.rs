//! Measures the CPU time of the programs that cellsh has started.

use std::time::Duration;

/// Returns the CPU time of all child processes that have ended and have been waited for. The time
/// of one run is the difference between two calls.
#[cfg(unix)]
pub(super) fn of_ended_children() -> Option<Duration> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).ok()?;
    let total = usage.user_time() + usage.system_time();

    Some(Duration::from_micros(
        total.num_microseconds().try_into().ok()?,
    ))
}

/// Other systems keep no such total.
#[cfg(not(unix))]
pub(super) fn of_ended_children() -> Option<Duration> {
    None
}
