//! The lines in which a recovery journal says what a step has changed.
//!
//! A step first repeats its insertions and deletions. Then it clears the cells that it has edited,
//! and describes those cells with the same lines that a `.cells` file has. So recovery neither runs
//! a command nor calculates a formula, and later releases are free to change both.

mod read;
mod write;

pub(crate) use read::apply_effects;
pub(crate) use write::write_effects;
