//! The parts that need a real terminal. Only this layer uses rustyline and raw mode.

mod completion;
mod helper;
mod keyboard;
pub(crate) mod progress_bar;
mod prompt;
mod sample;
mod streams;
mod view;

pub(crate) use prompt::{Greeting, prompt};
pub(crate) use streams::{ColourChoice, StandardStreams};
pub(crate) use view::restore;

/// Messages use this in place of a file's name for text that the user has pasted.
const PASTE_NAME: &str = "the pasted text";
