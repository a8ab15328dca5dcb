//! Turns a panic in a library into an ordinary failure.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The counter is shared by all threads, because the work may start threads of its own.
static CATCHERS: AtomicUsize = AtomicUsize::new(0);

/// Returns the result of `work`, or `None` if it panicked.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Option<T> {
    CATCHERS.fetch_add(1, Relaxed);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHERS.fetch_sub(1, Relaxed);

    result.ok()
}

/// Returns whether a panic at this moment would be caught, and so need not be reported.
pub(crate) fn are_caught() -> bool {
    CATCHERS.load(Relaxed) > 0
}
