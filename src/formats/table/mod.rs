//! Other programs' tables: workbooks, web pages, CSV and the like.

mod read;
mod write;

pub(crate) use read::{ImportFormat, read};
pub(crate) use write::{ExportFormat, FlatOptions, MergedValue, Values, write};

/// In xlsx, the defined names with this prefix list the rectangles of a group of another shape.
const GROUP_NAME_PREFIX: &str = "cellsh_group_";
/// In HTML, the cells that are one group of another shape share a value of this attribute.
const GROUP_ATTRIBUTE: &str = "data-cellsh-group";

/// The largest spans that browsers honour.
const MOST_ROWSPAN: u32 = 65_534;
const MOST_COLSPAN: u32 = 1000;
