//! A group of processes that end together. They also end with cellsh, even if cellsh is killed.

#[cfg(unix)]
mod running;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::time::Duration;

#[cfg(unix)]
pub(crate) use unix::keep;
#[cfg(unix)]
pub(super) use unix::{ProcessGroup, allow_stack_of};
#[cfg(windows)]
pub(super) use windows::ProcessGroup;

/// This hidden option makes cellsh run as the keeper of a group.
pub(crate) const KEEPER_FLAG: &str = "keep-process-group";

/// Only Unix needs a keeper.
#[cfg(windows)]
pub(crate) fn keep() {}

/// On Windows, a program's stack is fixed when the program is linked.
#[cfg(windows)]
pub(super) fn allow_stack_of(_megabytes: u64) {}

/// What a group's processes have used. A part is `None` if the system does not tell it.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub(super) cpu_time: Option<Duration>,
    /// The most memory that the processes have held at one time.
    peak_kilobytes: Option<u64>,
}

impl Usage {
    pub(super) fn megabytes(self) -> Option<u64> {
        Some(self.peak_kilobytes?.div_ceil(1024))
    }
}
