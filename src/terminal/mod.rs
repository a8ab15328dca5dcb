//! The parts that need a real terminal: the only users of rustyline and of raw mode.

mod completion;
mod helper;
mod keyboard;
pub(crate) mod progress_bar;
mod prompt;
mod streams;
mod view;

pub(crate) use prompt::prompt;
pub(crate) use streams::{ColourChoice, StandardStreams};
pub(crate) use view::restore;
