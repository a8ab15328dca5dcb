//! A group of processes that end together. They also end with cellsh, even if cellsh is killed.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(super) use unix::ProcessGroup;
#[cfg(unix)]
pub(crate) use unix::keep;
#[cfg(windows)]
pub(super) use windows::ProcessGroup;

/// This hidden option makes cellsh run as the keeper of a group.
pub(crate) const KEEPER_FLAG: &str = "keep-process-group";

/// Only Unix needs a keeper.
#[cfg(windows)]
pub(crate) fn keep() {}
