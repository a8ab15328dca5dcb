//! The errors that several workbook readers give.

use std::fmt::Display;

use crate::base::Error;

pub(crate) fn damaged(cause: impl Display) -> Error {
    Error::new(format!("the workbook is damaged: {cause}"))
}

pub(crate) fn not_a_workbook() -> Error {
    Error::new("this is not a workbook").with_hint("if it is text, try --format csv")
}

pub(crate) fn encrypted() -> Error {
    Error::new("the workbook is encrypted").with_hint("save a copy without a password")
}
