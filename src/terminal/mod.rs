//! The interactive parts: the only users of rustyline and of raw mode.

mod completion;
mod helper;
pub(crate) mod progress_bar;
mod prompt;
mod view;

pub(crate) use prompt::prompt;
pub(crate) use view::{restore_terminal, view};
