//! The first line of a `.cells` file.

pub(super) const SIGNATURE: &str = "cellsh";
pub(super) const FIRST_VERSION: u32 = 1;
pub(super) const SECOND_VERSION: u32 = 2;
/// From this version on, a journal holds the effects of its steps instead of their commands.
pub(super) const FOURTH_VERSION: u32 = 4;
/// Every file is written in this version.
pub(super) const VERSION: u32 = FOURTH_VERSION;
