//! The commands that read and write files.

pub(super) mod export;
pub(super) mod open;
pub(super) mod pictures;
pub(super) mod recover;
pub(super) mod save;
