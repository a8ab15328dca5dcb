//! Where lines come from, and how their replies are shown.

mod checker;
mod json;
mod output;
mod plain_line;
mod printer;
mod report;
mod runner;
mod shortcut;
mod source;
mod stream;

pub(crate) use output::{Console, Output, View};
pub(crate) use runner::{Flow, Runner, Stop};
pub(crate) use source::{Place, Script};
