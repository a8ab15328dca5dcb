//! The `.cells` format, described in docs/cells-format.md. Every released version stays readable.

mod formulas;
mod markup;
mod migration;
mod read;
mod source;
mod styles;
mod tokens;
mod write;

pub(crate) use read::{parse, read, read_whole_lines};
pub(crate) use tokens::{Tokens, quoted};
pub(crate) use write::{write, write_snapshot};

const SIGNATURE: &str = "cellsh";
/// A document is written in the oldest version that holds all of it.
const FIRST_VERSION: u32 = 1;
const SECOND_VERSION: u32 = 2;
const VERSION: u32 = 3;
