//! Tells whether a row or a column is hidden.

use crate::formats::xml::Tag;

/// `size` names the attribute that holds the line's height or width. A line without any size cannot
/// be seen either.
pub(crate) fn hides(line: Tag, size: &str) -> bool {
    line.is_true("hidden") || is_zero(line, size)
}

pub(crate) fn is_zero(line: Tag, size: &str) -> bool {
    line.get(size).is_some_and(|size| size.parse() == Ok(0.0))
}
