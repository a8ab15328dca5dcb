//! Defines the style of a cell. A style belongs to its cell, and stays when the cell's value
//! changes.
//!
//! A style is one of the source workbook's styles, together with a number format and the changes
//! that `:format` has made. Saving copies the workbook's style and patches only those changes, so
//! everything that cellsh does not know about a style survives.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::runs::Runs;
use super::{Look, LookChanges};
use crate::numbers::NumberFormat;

/// Holds the styles of whole rows and columns, which apply to the cells that have no own style.
pub(crate) type LineStyles = Runs<CellStyle>;

/// Holds the widths of the columns that have one. Rows never have a width.
pub(crate) type Widths = Runs<Width>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Width {
    pub(crate) characters: u8,
    /// True if `:format` has set the width, and false if it comes from the workbook.
    pub(crate) is_chosen: bool,
}

impl Width {
    /// The widest column that a user can choose. With its padding, it stays within Excel's 255.
    pub(crate) const MOST_CHARACTERS: u8 = 254;
}

/// A style is only a pointer, because millions of cells may have one.
#[derive(Debug, Clone)]
pub(crate) struct CellStyle(Arc<Parts>);

#[derive(Debug, Clone)]
struct Parts {
    index: u32,
    /// The look of the workbook's style with that index.
    original_look: Look,
    format: Arc<NumberFormat>,
    changes: LookChanges,
}

impl CellStyle {
    pub(crate) fn new(index: u32, format: Arc<NumberFormat>) -> Self {
        Self(Arc::new(Parts {
            index,
            original_look: Look::default(),
            format,
            changes: LookChanges::default(),
        }))
    }

    /// Returns `None` for the standard format, which needs no style.
    pub(crate) fn with_format(format: impl Into<Arc<NumberFormat>>) -> Option<Self> {
        Some(Self::new(0, format.into())).filter(|style| !style.is_plain())
    }

    /// Returns the style of a cell that has no style of its own.
    pub(crate) fn plain() -> Self {
        Self::new(0, Arc::new(NumberFormat::new("")))
    }

    /// Returns a cell's style with another number format.
    pub(crate) fn reformatted(style: Option<&Self>, format: Arc<NumberFormat>) -> Self {
        match style {
            Some(style) => Self(Arc::new(Parts {
                format,
                ..Parts::clone(&style.0)
            })),
            None => Self::new(0, format),
        }
    }

    /// Returns the style with the look that it has in its workbook.
    pub(crate) fn with_original_look(&self, original_look: Look) -> Self {
        Self(Arc::new(Parts {
            original_look,
            ..Parts::clone(&self.0)
        }))
    }

    /// Returns the style with exactly these changes.
    pub(crate) fn with_changes(&self, changes: LookChanges) -> Self {
        Self(Arc::new(Parts {
            changes,
            ..Parts::clone(&self.0)
        }))
    }

    /// Returns the style after further changes. A change back to the workbook's look is dropped, so
    /// that the cell no longer counts as edited.
    pub(super) fn after(&self, later: LookChanges) -> Self {
        let all = self.changes().followed_by(later);
        self.with_changes(all.needed_for(self.0.original_look, self.index() == 0))
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.index() == 0 && self.format().is_standard() && !self.is_formatted_by_user()
    }

    /// Returns whether `:format` has changed the look or the number format.
    pub(crate) fn is_formatted_by_user(&self) -> bool {
        !self.changes().is_empty() || self.format().is_chosen()
    }

    /// Returns the style's index among the source workbook's cell styles, which hold the font, the
    /// borders and the rest.
    pub(crate) fn index(&self) -> u32 {
        self.0.index
    }

    pub(crate) fn format(&self) -> &Arc<NumberFormat> {
        &self.0.format
    }

    pub(crate) fn changes(&self) -> LookChanges {
        self.0.changes
    }

    pub(crate) fn look(&self) -> Look {
        self.0.changes.applied_to(self.0.original_look)
    }
}

/// The original look is not compared, because it follows from the index.
impl PartialEq for CellStyle {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.index() == other.index()
                && self.format() == other.format()
                && self.changes() == other.changes())
    }
}

impl Eq for CellStyle {}

impl Hash for CellStyle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.index(), self.format().code(), self.changes()).hash(state);
    }
}
