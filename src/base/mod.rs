//! Small tools for every layer: errors, cancellation, addresses and text.

mod address;
pub(crate) mod collation;
mod corner;
mod error;
pub(crate) mod interrupt;
pub(crate) mod lines;
pub(crate) mod memory;
mod naming;
pub(crate) mod panics;
pub(crate) mod phrase;
pub(crate) mod pipeline;
pub(crate) mod progress;
mod row_set;
mod shift;
pub(crate) mod spelling;
mod stamp;
pub(crate) mod string_list;
pub(crate) mod template;
pub(crate) mod termination;
pub(crate) mod text;

pub(crate) use address::{Cell, Offset, Range, Size, column_letters, column_number, whole_number};
pub(crate) use corner::{Coordinate, Corner};
pub use error::Error;
pub(crate) use error::{ErrorKind, Result, Span, bail};
pub(crate) use naming::Naming;
pub(crate) use row_set::{Renumbering, RowSet};
pub(crate) use shift::{Axis, Shift, ShiftKind};
pub(crate) use stamp::Stamp;

/// Messages for the user that are not errors.
pub(crate) type Notes = Vec<String>;
