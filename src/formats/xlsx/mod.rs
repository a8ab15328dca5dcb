//! xlsx and xlsm files.
//!
//! | Part | Job |
//! |---|---|
//! | `save` | saves the sheets into the workbook that they came from |
//! | `read`, `write` | open a workbook; export the sheets as a new workbook |
//! | `parts`, `shapes` | read the workbook's parts; store the groups that are no rectangles |

mod parts;
mod read;
mod save;
mod shapes;
mod write;

pub(super) use parts::{Outline, SheetEntry};
pub(super) use read::read;
pub(crate) use save::{Macros, save};
pub(super) use write::{Formulas, write};
