//! xlsx and xlsm files.
//!
//! | Part | Job |
//! |---|---|
//! | `save` | saves the sheets into the workbook that they came from, or into a new one |
//! | `read` | opens a workbook |
//! | `parts` | reads the workbook's parts, for both opening and saving |
//! | `shapes` | stores the groups that are not rectangles |

mod parts;
mod read;
mod save;
mod shapes;

pub(super) use parts::{Outline, SheetEntry};
pub(super) use read::{read, read_annotations};
pub(crate) use save::{Macros, save, with_sheet_copy};
pub(super) use save::{export, updated_source};
