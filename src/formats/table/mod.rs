//! Other programs' tables: workbooks, web pages, CSV and the like.

mod excel;
mod package;
mod read;
mod rich_text;
mod save;
mod stretches;
mod text_file;
mod write;
mod xlsx;
mod xml;

use std::fmt::Display;

pub(crate) use read::{ImportFormat, original_sheets, read, source_of};
pub(crate) use save::{Macros, save};
pub(crate) use text_file::save_as_text;
pub(crate) use write::{Export, ExportFormat, FlatOptions, MergedValue, Values, write};

use crate::base::Error;

/// In xlsx, the defined names with this prefix list the rectangles of a group of another shape.
const GROUP_NAME_PREFIX: &str = "cellsh_group_";
/// In HTML, the cells that are one group of another shape share a value of this attribute.
const GROUP_ATTRIBUTE: &str = "data-cellsh-group";

/// The largest spans that browsers honour.
const MOST_ROWSPAN: u32 = 65_534;
const MOST_COLSPAN: u32 = 1000;

fn damaged(cause: impl Display) -> Error {
    Error::new(format!("the workbook is damaged: {cause}"))
}
