//! A conditional format or a validation, followed through the moves of a workbook.
//!
//! A file stores a rule as a list of areas and some formulas, which are written for the top left
//! corner of all those areas. The rule behaves as if each of its cells held its own copy of those formulas. A move can
//! change those copies in different ways. If a row is inserted above A6, the rule `A2<>A1` still
//! tests the cell above in most rows, but the old A6 now tests the cell two rows above.
//!
//! So a rule is kept as rectangular parts. For each move:
//!
//! 1. Each part is cut wherever the move treats two neighbouring cells differently.
//! 2. Each piece is moved, and its formulas are rewritten like those of its first cell. Copied
//!    and inserted cells get new pieces.
//! 3. Neighbouring pieces whose formulas are still copies of each other are joined again.

mod borders;
mod part;
#[cfg(test)]
mod tests;

use borders::Borders;
use itertools::Itertools;

use super::{Move, MoveList};
use crate::base::{Axis, Cell, Offset, Range, Result, Shift, ShiftKind, interrupt};
use crate::sheet::{Placement, RowOrder, RulePart as Part};

/// The areas and the formulas of a rule, as a file stores them.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Rule {
    pub(crate) areas: Vec<Range>,
    /// They are written for the top left corner of all the areas, which may lie in none of them.
    pub(crate) formulas: Vec<String>,
}

impl Rule {
    pub(crate) fn parts(&self) -> Vec<Part> {
        let firsts = self.areas.iter().map(|area| area.first);
        let Some(corner) = firsts.reduce(Cell::nearest) else {
            return Vec::new();
        };
        let in_corner = Part {
            area: 0,
            range: corner.into(),
            formulas: self.formulas.clone(),
        };

        let areas = self.areas.iter().enumerate();
        areas
            .map(|(area, &range)| Part {
                area,
                ..in_corner.copied_to(range)
            })
            .collect()
    }

    /// Lists the parts that have the same pattern in one rule.
    ///
    /// Some programs take a rule's formulas to be written for its first area. So if that matters, no
    /// rule gets an area above its first area or to the left of it.
    pub(crate) fn gather(parts: &[Part]) -> Vec<Self> {
        let mut parts = Vec::from_iter(parts);
        if parts.iter().any(|part| part.has_relative_references()) {
            parts.sort_by_key(|part| part.range.first);
        }

        let mut rules: Vec<Self> = Vec::new();
        let mut positions_by_pattern = foldhash::HashMap::<_, Vec<usize>>::default();
        for part in parts {
            let is_placed_freely = !part.has_relative_references();
            let positions = positions_by_pattern.entry(part.pattern()).or_default();
            let fits = |&&position: &&usize| {
                let first = rules[position].areas[0].first;
                is_placed_freely || first.nearest(part.range.first) == first
            };

            match positions.iter().find(fits) {
                Some(&position) => rules[position].areas.push(part.range),
                None => {
                    positions.push(rules.len());
                    rules.push(Self {
                        areas: vec![part.range],
                        formulas: part.formulas.clone(),
                    });
                }
            }
        }
        rules
    }
}

impl MoveList<'_> {
    /// Returns the parts of a rule as they are after the moves.
    pub(crate) fn rule_parts(self, mut parts: Vec<Part>) -> Result<Vec<Part>> {
        for (step, home) in self.steps() {
            parts = follow(parts, step, home)?;
        }
        Ok(parts)
    }
}

/// Returns what a rule has in a range, as it is when that range is copied by this offset.
pub(crate) fn copied_parts(parts: &[Part], range: Range, offset: Offset) -> Vec<Part> {
    let inside = parts.iter().filter_map(|part| part.within(range));
    inside
        .map(|part| part.copied_to(offset.target(part.range)))
        .collect()
}

/// Takes a range out of a rule, and gives the rule the `new` parts there.
pub(crate) fn with_replaced_parts(parts: &[Part], range: Range, new: Vec<Part>) -> Vec<Part> {
    if new.is_empty() && parts.iter().all(|part| part.range.overlap(range).is_none()) {
        return parts.to_vec();
    }

    let outside = parts.iter().flat_map(|part| part.outside(range));
    join(outside.chain(new).collect())
}

/// Lets each row of a sorted range take its rule along.
pub(crate) fn sorted_parts(parts: &[Part], order: &RowOrder) -> Result<Vec<Part>> {
    let inside = copied_parts(parts, order.range, Offset::default());
    if inside
        .iter()
        .all(|part| part.range.rows() == order.range.rows())
    {
        return Ok(parts.to_vec());
    }

    let mut sorted = Vec::new();
    for part in inside {
        for row in part.range.rows() {
            interrupt::check()?;
            let new_row = order.place(Cell::new(row, part.range.first.column)).row;
            sorted.push(part.copied_to(Axis::Row.with_lines(part.range, new_row..=new_row)));
        }
    }
    Ok(with_replaced_parts(parts, order.range, sorted))
}

fn follow(parts: Vec<Part>, step: &Move, home: &str) -> Result<Vec<Part>> {
    if let Some((range, offset)) = step.copy_on(home) {
        let copies = copied_parts(&parts, range, offset);
        return Ok(with_replaced_parts(&parts, offset.target(range), copies));
    }

    let added = match step.shift_on(home) {
        Some(shift) => inserted_parts(&parts, step, shift, home),
        None => Vec::new(),
    };

    let borders = Axis::BOTH.map(|axis| Borders::of(step, axis));
    let mut moved = Vec::new();
    for piece in parts
        .into_iter()
        .flat_map(|part| part.cut_at(&borders, home))
    {
        interrupt::check()?;
        moved.extend(piece.after(step, home));
    }

    moved.extend(added);
    Ok(join(moved))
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
    if parts.len() < 2 {
        return parts;
    }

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
