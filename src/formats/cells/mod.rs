//! Reads and writes the `.cells` format, which docs/cells-format.md describes. Every released
//! version stays readable.

mod formulas;
mod grid;
mod look_changes;
mod markup;
mod migration;
mod read;
mod source;
mod styles;
mod tokens;
mod version;
mod write;

pub(crate) use read::{parse, read, read_whole_lines};
pub(crate) use tokens::{Tokens, quoted};
pub(crate) use write::{write, write_snapshot};
