//! xlsx and xlsm files.
//!
//! | Part | Job |
//! |---|---|
//! | `save` | saves the sheets into the workbook that they came from |
//! | `read` | opens a workbook |
//! | `write`, `new_styles` | export the sheets as a new workbook |
//! | `parts` | reads the workbook's parts, for both opening and saving |
//! | `shapes` | stores the groups that are not rectangles |

mod new_styles;
mod parts;
mod read;
mod save;
mod shapes;
mod write;

pub(super) use parts::{Outline, SheetEntry};
pub(super) use read::{read, read_annotations};
pub(crate) use save::{Macros, save};
pub(super) use write::{Formulas, write};
