//! Reads and writes the `.cells` format, which docs/cells-format.md describes. Every released
//! version stays readable.

mod annotations;
mod conventions;
mod effects;
mod formulas;
mod grid;
mod look_changes;
mod markup;
mod migration;
mod read;
mod sheet_reader;
mod source;
mod styles;
mod tokens;
mod updated_source;
mod version;
mod write;

pub(crate) use effects::{apply_effects, write_effects};
pub(crate) use read::{Snapshot, read, read_whole_lines};
pub(crate) use tokens::{Tokens, quoted};
pub(crate) use write::{write, write_snapshot};
