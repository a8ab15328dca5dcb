//! Other programs' tables: workbooks, web pages, CSV and the like.

mod numbers;
mod read;
mod write;

pub(crate) use numbers::general;
pub(crate) use read::{Source, read};
pub(crate) use write::{FlatOptions, Target, write};

/// In xlsx, the defined names with this prefix list the rectangles of a group of another shape.
const GROUP_NAME_PREFIX: &str = "cellsh_group_";
/// In HTML, the cells that are one group of another shape share a value of this attribute.
const GROUP_ATTRIBUTE: &str = "data-cellsh-group";
/// The largest `rowspan` and `colspan` that browsers honour.
const MOST_SPAN: (u32, u32) = (65_534, 1000);
