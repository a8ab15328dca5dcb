//! What reading and writing HTML tables have in common.

/// In HTML, the pieces of a group that is not a rectangle share a value of this attribute.
pub(crate) const GROUP_ATTRIBUTE: &str = "data-cellsh-group";

/// These are the largest spans that browsers accept.
pub(crate) const MOST_ROWSPAN: u32 = 65_534;
pub(crate) const MOST_COLSPAN: u32 = 1000;
