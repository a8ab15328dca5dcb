//! Files in and out. A reader builds its whole result before anything is swapped into a session.

mod batches;
pub(crate) mod cells;
pub(crate) mod clipboard;
mod delimited;
pub(crate) mod encoding;
mod foreign;
mod formula_guard;
pub(crate) mod graph;
pub(crate) mod grid;
mod input;
mod reader;
pub(crate) mod table;

pub(crate) use input::{Input, extension};
pub(crate) use reader::Reader;
