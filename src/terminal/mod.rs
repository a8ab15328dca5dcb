//! The parts that need a real terminal. Only this layer uses rustyline and raw mode.

mod completion;
mod helper;
mod keyboard;
pub(crate) mod progress_bar;
mod prompt;
mod sample;
mod streams;
mod view;

pub(crate) use prompt::prompt;
pub(crate) use streams::{ColourChoice, StandardStreams};
pub(crate) use view::restore;
