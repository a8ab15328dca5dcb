//! A shell for tables with merged cells, and the engines inside it.
//!
//! [`Shell`] runs the same commands as the `cellsh` program. [`Table`], [`wall_counts`] and
//! [`first_hops`] are its three engines on their own.
//!
//! ```
//! let mut shell = cellsh::Shell::new();
//! shell.run("UPDATE 1 1 rice")?;
//! shell.run("MERGE 1 1 2 2")?;
//! assert_eq!(shell.run("PRINT 2 2")?, "rice\n");
//! # Ok::<(), cellsh::Error>(())
//! ```

mod api;
mod base;
mod book;
mod check;
mod cli;
mod command;
mod formats;
mod formula;
mod numbers;
mod render;
mod report;
mod route;
mod script;
mod session;
mod sheet;
mod store;
mod stress;
mod terminal;
#[cfg(test)]
mod testing;
mod walls;

pub use api::{Shell, Table, first_hops, wall_counts};
pub use base::Error;
pub use cli::main;
