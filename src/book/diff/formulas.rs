//! Tells a formula that someone has changed from one whose references have only followed their cells.

use std::iter;

use super::Lines;
use crate::base::{Axis, Range};
use crate::formula::{Outline, WrittenReference, is_same_name};

/// Says where the cells of an old sheet are in the new version.
pub(super) struct Successor<'a> {
    pub(super) old_name: &'a str,
    pub(super) new_name: &'a str,
    pub(super) rows: &'a Lines,
    pub(super) columns: &'a Lines,
}

/// Has a successor for each sheet that both versions have.
pub(super) struct Successors<'a> {
    pub(super) list: Vec<Successor<'a>>,
    /// False if no line has moved and no sheet has been renamed or removed.
    pub(super) may_have_rewritten: bool,
}

impl Successors<'_> {
    /// Returns whether someone has changed a formula of the sheet `home`.
    pub(super) fn is_changed(&self, old: &str, new: &str, home: &Successor) -> bool {
        if old == new || !self.may_have_rewritten {
            return old != new;
        }

        let old = Outline::of(old);
        let new = Outline::of(new);
        let mut pairs = iter::zip(&old.references, &new.references);
        old.skeleton != new.skeleton || !pairs.all(|(old, new)| self.has_followed(old, new, home))
    }

    fn has_followed(
        &self,
        old: &WrittenReference,
        new: &WrittenReference,
        home: &Successor,
    ) -> bool {
        let old_sheet = old.sheet.as_deref().unwrap_or(home.old_name);
        let mut successors = self.list.iter();

        // The sheet is gone or has a name that is not known, so nothing says where the cells went.
        let Some(successor) = successors.find(|one| is_same_name(one.old_name, old_sheet)) else {
            return true;
        };

        let new_sheet = new.sheet.as_deref().unwrap_or(home.new_name);
        let expected = old.range.and_then(|range| successor.range_after(range));
        new.range == expected && (expected.is_none() || is_same_name(new_sheet, successor.new_name))
    }
}

impl Successor<'_> {
    fn range_after(&self, mut range: Range) -> Option<Range> {
        for (axis, lines) in [(Axis::Row, self.rows), (Axis::Column, self.columns)] {
            range = axis.with_lines(range, lines.new_run(axis, axis.lines_of(range))?);
        }
        Some(range)
    }
}
