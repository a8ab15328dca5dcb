//! Defines the style of a cell. A style belongs to its cell, and stays when the cell's value
//! changes.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::runs::Runs;
use crate::numbers::NumberFormat;

/// Holds the styles of whole rows and columns, which apply to the cells that have no own style.
pub(crate) type LineStyles = Runs<CellStyle>;

/// A style is only a pointer, because millions of cells may have one.
#[derive(Debug, Clone)]
pub(crate) struct CellStyle(Arc<Look>);

#[derive(Debug, PartialEq)]
struct Look {
    index: u32,
    format: Arc<NumberFormat>,
}

impl CellStyle {
    pub(crate) fn new(index: u32, format: Arc<NumberFormat>) -> Self {
        Self(Arc::new(Look { index, format }))
    }

    /// Returns `None` for the standard format, which needs no style.
    pub(crate) fn with_format(format: impl Into<Arc<NumberFormat>>) -> Option<Self> {
        Some(Self::new(0, format.into())).filter(|style| !style.is_plain())
    }

    /// Returns the style of a cell that has no style of its own.
    pub(crate) fn plain() -> Self {
        Self::new(0, Arc::new(NumberFormat::new("")))
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.index() == 0 && self.format().is_standard()
    }

    /// Returns the style's index among the source workbook's cell styles, which hold the font, the
    /// borders and the rest.
    pub(crate) fn index(&self) -> u32 {
        self.0.index
    }

    pub(crate) fn format(&self) -> &Arc<NumberFormat> {
        &self.0.format
    }
}

impl PartialEq for CellStyle {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Eq for CellStyle {}

impl Hash for CellStyle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.index(), self.format().code()).hash(state);
    }
}
