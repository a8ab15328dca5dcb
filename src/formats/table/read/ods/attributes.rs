//! Reads the attributes that cells, rows and number formats have in common.

use crate::formats::xml::Tag;

/// Reads an attribute that counts something. The count is 1 unless the attribute gives a larger
/// one.
pub(super) fn count(attributes: Tag, name: &str) -> u32 {
    attributes.number(name).unwrap_or(1).max(1)
}
