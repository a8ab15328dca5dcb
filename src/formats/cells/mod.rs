//! The `.cells` format, described in docs/cells-format.md. Every released version must stay readable.

mod read;
mod tokens;
mod write;

pub(super) use read::parse;
pub(crate) use read::read;
pub(super) use tokens::{Tokens, quoted};
pub(crate) use write::write;

const SIGNATURE: &str = "cellsh";
const VERSION: u32 = 1;
