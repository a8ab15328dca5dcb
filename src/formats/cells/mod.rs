//! The `.cells` format, described in docs/cells-format.md. Every released version must stay readable.

mod read;
mod tokens;
mod write;

pub(crate) use read::read;
pub(crate) use read::{parse, read_whole_lines};
pub(crate) use tokens::{Tokens, quoted};
pub(crate) use write::write;

const SIGNATURE: &str = "cellsh";
const VERSION: u32 = 1;
