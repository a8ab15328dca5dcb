//! Finds and runs a command, and holds what every command works with.

pub(super) mod catalogue;
pub(super) mod cautions;
pub(super) mod context;
pub(super) mod execute;
pub(super) mod instead_of_sheet;
pub(super) mod journaling;
pub(super) mod reply;
pub(super) mod tabular;
