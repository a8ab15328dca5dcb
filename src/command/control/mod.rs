//! The commands about the shell itself: help, history, scripts and quitting.

pub(super) mod help;
pub(super) mod keep;
pub(super) mod shell;
