//! Reads the attributes that cells, rows and number formats have in common.

use crate::formats::xml::Tag;

/// An attribute that counts something, which is 1 unless it says more.
pub(super) fn count(attributes: Tag, name: &str) -> u32 {
    attributes.number(name).unwrap_or(1).max(1)
}
