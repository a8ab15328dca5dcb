//! Decides whether a typed formula is stored as a plain formula or as one that spills.

use super::shape::Shapes;
use super::spelling::Rewriter;
use super::{Place, Scope, as_shown};
use crate::base::Cell;
use crate::sheet::{Formula, Role};

/// Says what a range means where one value is wanted, as in `=A1:A9*2`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BareRanges {
    /// The formula gives a result for each cell of the range.
    Spill,
    /// The range gives its cell in the formula's own row or column. The formula only spills if the
    /// range has no such cell.
    Intersect,
    /// Works like [`Self::Intersect`], but `SUM(ROW(1:9))` takes one row and an `@` is always
    /// stored as a function. Files and journals of the format versions up to 3 need that.
    AsInOldFiles,
}

impl Shapes {
    /// The shapes must be those of this text.
    pub(super) fn formula(&self, text: &str, cell: Cell, ranges: BareRanges) -> Formula {
        let mut bare_ranges = self.bare_ranges.iter();
        let has_spilling_range = bare_ranges.any(|(_, range)| {
            ranges == BareRanges::Spill || range.intersection_with(cell).is_none()
        });
        if self.may_spill || has_spilling_range {
            return Formula::new(text, Role::UNSPILLED);
        }

        let is_old = ranges == BareRanges::AsInOldFiles;
        if self.has_array_part || (self.lists_positions && !is_old) {
            return Formula::new(self.with_marks(text), Role::UNSPILLED);
        }
        if is_old {
            return Formula::new(text, Role::Single);
        }

        // A plain formula intersects anyway, and LibreOffice does not know the function for `@`.
        let mut rewriter = Rewriter::new(text);
        for (marked, range) in &self.marked_ranges {
            rewriter.replace(marked.clone(), &text[range.clone()]);
        }
        Formula::new(rewriter.finish(), Role::Single)
    }

    /// Puts an `@`, as files spell it, before each bare range.
    fn with_marks(&self, text: &str) -> String {
        let mut rewriter = Rewriter::new(text);

        for (span, _) in &self.bare_ranges {
            rewriter.insert(span.start, "_xlfn.SINGLE(");
            rewriter.insert(span.end, ")");
        }
        rewriter.finish()
    }
}

/// Returns what must be typed into one cell to get this plain formula.
pub(crate) fn as_typed(plain: &str, place: Place, scope: &Scope) -> String {
    as_shown(&Shapes::of_stored(plain, place, scope).with_marks(plain))
}
