//! Picks the reader or the writer for a table file, and holds every table format but xlsx.

mod read;
mod text_file;
mod web_page;
mod write;

pub(crate) use read::{ImportFormat, original_sheets, read, source_of};
pub(crate) use text_file::save_as_text;
pub(crate) use write::{
    Export, ExportFormat, FlatOptions, HiddenCells, MergedValue, Stack, Values, write,
};
