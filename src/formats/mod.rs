//! Reads and writes files. A reader builds its whole result before anything is put into a session.
//!
//! Imports point down this table.
//!
//! | Part | Job |
//! |---|---|
//! | `cells` | cellsh's own format |
//! | `table`, `grid`, `graph`, `clipboard` | tables, grids, graphs and pasted rows |
//! | `xlsx` | opening, exporting and saving into xlsx files |
//! | `draft`, `package` | the sheets that a reader collects; zip archives of XML parts |
//! | `xml`, `delimited` | XML; records of separated fields |
//! | the other files | bytes, encodings, and small tools for readers and writers |

mod batches;
pub(crate) mod cells;
pub(crate) mod clipboard;
pub(crate) mod decoding;
mod delimited;
mod draft;
pub(crate) mod encoding;
mod foreign;
mod formula_guard;
pub(crate) mod graph;
pub(crate) mod grid;
mod input;
pub(crate) mod markdown;
mod package;
mod reader;
mod refusals;
pub(crate) mod table;
pub(crate) mod xlsx;
mod xml;

pub(crate) use input::{Input, extension};
pub(crate) use reader::Reader;
