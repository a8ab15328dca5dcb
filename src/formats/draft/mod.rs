//! What every table reader fills in, whatever its format: a draft for each sheet.

mod fields;
pub(super) mod rich_text;
mod sheet;
pub(super) mod styles;
mod workbook;

pub(super) use fields::Expectation;
pub(super) use sheet::{Draft, EDGE, iso_date};
pub(super) use workbook::{Workbook, left_out};
