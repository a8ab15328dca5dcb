//! Reads command lines from scripts, runs them, and shows their replies.

mod checker;
mod list;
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
