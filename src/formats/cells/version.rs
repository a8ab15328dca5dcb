//! The first line of a `.cells` file.

pub(super) const SIGNATURE: &str = "cellsh";
/// A document is written in the oldest version that holds all of it.
pub(super) const FIRST_VERSION: u32 = 1;
pub(super) const SECOND_VERSION: u32 = 2;
pub(super) const VERSION: u32 = 3;
