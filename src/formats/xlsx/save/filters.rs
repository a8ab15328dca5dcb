//! Moves filters with their conditions and their sort orders. A sheet, a table object and each of
//! their saved views may have a filter.

use super::mover::Mover;
use crate::base::{Axis, Range};
use crate::formats::xml::{Element, Patch};
use crate::formula::Table;

pub(super) const ELEMENTS: &[&str] = &["autoFilter", "nsvFilter", "sortState"];
/// An element that loses one of these children is removed too.
const ESSENTIAL_CHILDREN: &[&str] = &["filter", "sortCondition"];

struct FilterMove<'a> {
    mover: &'a Mover<'a>,
    old: Range,
    new: Range,
    /// The filter only follows a `:move` that takes all of this range along.
    whole: Range,
}

/// Returns false if the filter's cells are gone.
pub(super) fn move_filter(element: &Element, mover: &Mover, patch: &mut Patch) -> bool {
    let written = element.text("ref");
    let Some(old) = Range::parse_stored(&written) else {
        return true;
    };

    let mut whole = old;
    let mut moved = mover.move_list.areas(&written);
    if let Some((old_table, new_table)) = mover.table_at(old.first) {
        whole = old_table.range;
        moved = match new_table {
            _ if element.name() == "sortState" => mover.move_list.carried(&written, whole),
            Some(new_table) => range_in_table(old, old_table, new_table).to_string(),
            None => String::new(),
        };
    }
    let Some(new) = Range::parse_stored(&moved) else {
        return false;
    };

    if new != old {
        patch.set(element, "ref", moved);
    }
    let filter_move = FilterMove {
        mover,
        old,
        new,
        whole,
    };
    filter_move.move_children(element, patch)
}

/// A table's filter covers the whole table, usually without the totals row.
fn range_in_table(filter: Range, old_table: &Table, new_table: &Table) -> Range {
    let mut range = new_table.range;

    if new_table.has_totals && filter.last.row < old_table.range.last.row {
        range.last.row -= 1;
    }
    range
}

impl FilterMove<'_> {
    /// Returns whether the element is still needed.
    fn move_children(&self, element: &Element, patch: &mut Patch) -> bool {
        for child in element.all_children() {
            if self.move_attributes(child, patch) && self.move_children(child, patch) {
                continue;
            }

            // A sort state has a condition for each key, and needs none of them.
            if ESSENTIAL_CHILDREN.contains(&child.name()) && element.name() != "sortState" {
                return false;
            }
            patch.remove(child);
        }
        true
    }

    /// Returns whether the element is still needed.
    fn move_attributes(&self, element: &Element, patch: &mut Patch) -> bool {
        if let Some(old_position) = element.number("colId") {
            match self.new_position(old_position) {
                Some(position) => patch.set(element, "colId", position),
                None => return false,
            }
        }

        if let Some(old) = element.get("ref") {
            let new = self.mover.move_list.carried(&old, self.whole);
            if new.is_empty() {
                return false;
            }
            patch.set(element, "ref", new);
        }
        true
    }

    /// A filter counts its columns from 0. Returns `None` for a column that is deleted.
    fn new_position(&self, old_position: u32) -> Option<u32> {
        let column = self.old.first.column.checked_add(old_position)?;
        let cells = Axis::Column.with_lines(self.old, column..=column);

        let moved = self.mover.move_list.carried(&cells.to_string(), self.whole);
        let new_column = Range::parse_stored(&moved)?.first.column;
        new_column.checked_sub(self.new.first.column)
    }
}
