//! What reading and writing HTML tables have in common.

/// In HTML, the cells that are one group of another shape share a value of this attribute.
pub(crate) const GROUP_ATTRIBUTE: &str = "data-cellsh-group";

/// The largest spans that browsers honour.
pub(crate) const MOST_ROWSPAN: u32 = 65_534;
pub(crate) const MOST_COLSPAN: u32 = 1000;
