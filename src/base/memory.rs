//! Asks for memory before work starts, since running out halfway would end the program.

use std::hint::black_box;

/// Whether the system would give this much more memory now.
pub(crate) fn is_available(bytes: usize) -> bool {
    // The pages are never touched, so this costs next to nothing.
    let mut trial = Vec::<u8>::new();
    let is_granted = trial.try_reserve_exact(bytes).is_ok();

    // An allocation that nothing uses might be optimised away.
    black_box(&trial);
    is_granted
}
