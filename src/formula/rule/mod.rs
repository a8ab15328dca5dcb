//! A conditional format or a validation, followed through the moves of a workbook.
//!
//! A file stores a rule as a list of areas and some formulas, which are written for the first
//! cell. The rule behaves as if each of its cells held its own copy of those formulas. A move can
//! change those copies in different ways. If a row is inserted above A6, the rule `A2<>A1` still
//! tests the cell above in most rows, but the old A6 now tests the cell two rows above.
//!
//! So a rule is kept as rectangular parts. For each move:
//!
//! 1. Each part is cut wherever the move treats two neighbouring cells differently.
//! 2. Each piece is moved, and its formulas are rewritten like those of its first cell. Copied
//!    and inserted cells get new pieces.
//! 3. Neighbouring pieces whose formulas are still copies of each other are joined again.

mod part;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use part::Part;

use super::Move;
use crate::base::{Axis, Cell, Range, Shift, ShiftKind};
use crate::sheet::Placement;

/// The areas and the formulas of a rule, as a file stores them.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Rule {
    pub(crate) areas: Vec<Range>,
    /// They are written for the first cell of the first area.
    pub(crate) formulas: Vec<String>,
}

impl Rule {
    /// Returns the rules that replace this one after some moves. Each move comes with the name that
    /// the rule's sheet has at that time.
    pub(super) fn after<'a>(&self, steps: impl Iterator<Item = (&'a Move, &'a str)>) -> Vec<Self> {
        let mut parts = self.parts();

        for (step, home) in steps {
            for simple_step in step.simple_steps() {
                parts = follow(parts, &simple_step, home);
            }
        }
        gather(parts, self.starts_at_top_left())
    }

    /// Returns a rule of its own for each cell.
    pub(crate) fn for_each_cell(&self) -> Vec<Self> {
        let mut rules = Vec::new();

        for part in self.parts() {
            for cell in part.range.cells() {
                rules.push(part.copied_to(cell.into()).into_rule());
            }
        }
        rules
    }

    fn parts(&self) -> Vec<Part> {
        let Some(&first_area) = self.areas.first() else {
            return Vec::new();
        };
        let first = Part {
            area: 0,
            range: first_area,
            formulas: self.formulas.clone(),
        };

        let areas = self.areas.iter().enumerate();
        areas
            .map(|(area, &range)| Part {
                area,
                ..first.copied_to(range)
            })
            .collect()
    }

    /// Returns whether no area lies above the first area or to its left.
    fn starts_at_top_left(&self) -> bool {
        self.areas.iter().all(|&area| self.can_take(area))
    }

    fn can_take(&self, area: Range) -> bool {
        let first = self.areas[0].first;
        first.nearest(area.first) == first
    }
}

fn follow(parts: Vec<Part>, step: &Move, home: &str) -> Vec<Part> {
    let old_count = parts.len();
    let mut added = Vec::new();
    if let Some(shift) = step.shift_on(home) {
        added = inserted_parts(&parts, step, shift, home);
    } else if let Some((range, offset)) = step.copy_on(home) {
        for part in parts.iter().filter_map(|part| part.within(range)) {
            added.push(part.copied_to(offset.target(part.range)));
        }
    }

    let mut pieces = Vec::new();
    for part in parts {
        pieces.extend(part.cut_for(step, home));
    }
    let is_whole = pieces.len() == old_count && added.is_empty();

    let mut moved: Vec<Part> = pieces
        .into_iter()
        .filter_map(|piece| piece.after(step, home))
        .collect();
    moved.extend(added);

    if is_whole { moved } else { join(moved) }
}

/// Inserted lines get the rule where their model has it. Without a model, they get the rule where
/// one of its areas goes on at both sides of them.
fn inserted_parts(parts: &[Part], step: &Move, shift: Shift, home: &str) -> Vec<Part> {
    if shift.kind == ShiftKind::Delete {
        return Vec::new();
    }

    let axis = shift.axis;
    let edge = axis.of(Cell::LAST);
    let new_lines = shift.at..=edge.min(*shift.lines().end());

    // An area of whole rows or columns also takes in what is inserted before its first line.
    let (model, other_side) = match (step.model(), shift.at) {
        (Some(model), _) => (model, model),
        (None, 1) => (1, edge),
        (None, at) => (at - 1, at),
    };
    let in_line = |line: u32| {
        let cells = axis.lines(line..=line);
        parts.iter().filter_map(move |part| part.within(cells))
    };
    let continued = in_line(other_side).into_group_map_by(|part| part.area);

    let mut added = Vec::new();
    for part in in_line(model) {
        let part = part.with_fixed_references_moved(step, home);
        let new_cells = axis.with_lines(part.range, new_lines.clone());

        for other in continued.get(&part.area).into_iter().flatten() {
            let beside = axis.with_lines(other.range, new_lines.clone());
            added.extend(new_cells.overlap(beside).map(|cells| part.copied_to(cells)));
        }
    }
    added
}

/// Joins the neighbouring parts of each area whose formulas are copies of each other.
fn join(parts: Vec<Part>) -> Vec<Part> {
    let mut patterned: Vec<(Vec<String>, Part)> = parts
        .into_iter()
        .map(|part| (part.pattern(), part))
        .collect();

    // Joining columns can make more rows fit together, so the rows get a second turn.
    for axis in [Axis::Row, Axis::Column, Axis::Row] {
        let across = axis.other();
        patterned.sort_by_key(|(_, Part { area, range, .. })| {
            let sides = (across.of(range.first), across.of(range.last));
            (*area, sides, axis.of(range.first))
        });

        patterned.dedup_by(|(next_pattern, next), (pattern, part)| {
            let goes_on = next_pattern == pattern && part.is_followed_by(next, axis);
            if goes_on {
                part.range.last = next.range.last;
            }
            goes_on
        });
    }

    let joined = patterned.into_iter().map(|(_, part)| part);
    joined
        .sorted_by_key(|part| (part.area, part.range.first))
        .collect()
}

/// Lists the parts that have the same pattern in one rule.
///
/// Programs disagree on which cell a rule's formulas are written for, unless the first area is the
/// top left one. With `keeps_top_left`, no rule gets an area above or left of its first area.
fn gather(parts: Vec<Part>, keeps_top_left: bool) -> Vec<Rule> {
    let mut rules: Vec<Rule> = Vec::new();
    let mut positions_by_pattern = foldhash::HashMap::<_, Vec<usize>>::default();

    for part in parts {
        let is_placed_freely = !keeps_top_left || !part.has_relative_references();
        let positions = positions_by_pattern.entry(part.pattern()).or_default();
        let fits = |&&position: &&usize| is_placed_freely || rules[position].can_take(part.range);

        match positions.iter().find(fits) {
            Some(&position) => rules[position].areas.push(part.range),
            None => {
                positions.push(rules.len());
                rules.push(part.into_rule());
            }
        }
    }
    rules
}
