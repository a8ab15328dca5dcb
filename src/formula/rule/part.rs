//! One rectangle of a rule, in which every cell has a copy of the same formulas.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::Rule;
use crate::base::{Axis, Cell, Offset, Range, ShiftKind};
use crate::formula::area::Area;
use crate::formula::moves::{is_on, with_area};
use crate::formula::tokens::{self, Target};
use crate::formula::{Location, Move};
use crate::sheet::Placement;

/// Formulas that are written for this cell are far from every edge, so they are easy to compare.
const MIDDLE: Cell = Cell::new(Cell::LAST.row / 2, Cell::LAST.column / 2);

#[derive(Clone)]
pub(super) struct Part {
    /// Says which of the file's areas the part comes from. Two areas are never joined.
    pub(super) area: usize,
    pub(super) range: Range,
    /// They are written for the first cell of the range.
    pub(super) formulas: Vec<String>,
}

impl Part {
    pub(super) fn into_rule(self) -> Rule {
        Rule {
            areas: vec![self.range],
            formulas: self.formulas,
        }
    }

    /// Returns the same rule on other cells.
    pub(super) fn copied_to(&self, range: Range) -> Self {
        let offset = Offset::between(self.range.first, range.first);
        let copy = |formula: &String| {
            let copied = tokens::rewrite(formula, |token| match token.target {
                Target::Area(area) => with_area(formula, token, area, Some(area.wrapped(offset))),
                _ => None,
            });
            copied.unwrap_or_else(|| formula.clone())
        };

        Self {
            area: self.area,
            range,
            formulas: self.formulas.iter().map(copy).collect(),
        }
    }

    /// Returns the piece of the part that lies within these cells.
    pub(super) fn within(&self, cells: Range) -> Option<Self> {
        Some(self.copied_to(self.range.overlap(cells)?))
    }

    /// Two parts have equal patterns if their formulas are copies of each other.
    pub(super) fn pattern(&self) -> Vec<String> {
        self.copied_to(MIDDLE.into()).formulas
    }

    pub(super) fn has_relative_references(&self) -> bool {
        self.pattern() != self.formulas
    }

    /// Returns whether the other part continues this one, so that the two form a rectangle.
    pub(super) fn is_followed_by(&self, next: &Self, axis: Axis) -> bool {
        let next_lines = axis.of(self.range.last) + 1..=axis.of(next.range.last);

        self.area == next.area && next.range == axis.with_lines(self.range, next_lines)
    }

    /// Cuts the part into pieces, in each of which the move treats all cells alike.
    pub(super) fn cut_for(self, step: &Move, home: &str) -> Vec<Self> {
        let rows = self.runs(Axis::Row, step, home);
        let columns = self.runs(Axis::Column, step, home);
        if rows.len() == 1 && columns.len() == 1 {
            return vec![self];
        }

        let mut pieces = Vec::new();
        for (rows, columns) in rows.into_iter().cartesian_product(columns) {
            let band = Axis::Row.with_lines(self.range, rows);
            pieces.push(self.copied_to(Axis::Column.with_lines(band, columns)));
        }
        pieces
    }

    /// Divides the part's rows or columns into the runs that the move treats alike.
    fn runs(&self, axis: Axis, step: &Move, home: &str) -> Vec<RangeInclusive<u32>> {
        let first = axis.of(self.range.first);
        let last = axis.of(self.range.last);

        let mut starts = self.lines_that_differ(axis, step, home);
        starts.retain(|&line| first < line && line <= last);
        starts.extend([first, last + 1]);
        starts.sort_unstable();
        starts.dedup();

        let bounds = starts.into_iter().tuple_windows();
        bounds.map(|(start, next)| start..=next - 1).collect()
    }

    /// Returns the lines whose cells, or whose references, fare differently from the line before.
    fn lines_that_differ(&self, axis: Axis, step: &Move, home: &str) -> Vec<u32> {
        let Some((sheet, borders)) = borders_of(step, axis) else {
            return Vec::new();
        };

        let mut lines = Vec::new();
        if sheet == home {
            lines.extend(&borders);
        }

        for area in self.areas_on(sheet, home) {
            // A reference that has wrapped around the edge is treated differently too.
            let mut targets = [borders.as_slice(), &[1]].concat();

            // An end of a range stops at the same line wherever it was among the deleted lines.
            if let Some(shift) = step.shift_on(sheet)
                && shift.kind == ShiftKind::Delete
                && shift.axis == axis
                && !area.is_one_line(axis)
            {
                targets.extend(shift.at..shift.at + shift.count);
            }

            for (end, &target) in area.relative_ends(axis).cartesian_product(&targets) {
                lines.extend(self.line_that_reaches(target, end, axis));
            }
        }
        lines
    }

    /// Returns the line from which a relative reference names `target`, if it names `end` from the
    /// part's first line.
    fn line_that_reaches(&self, target: u32, end: u32, axis: Axis) -> Option<u32> {
        let edge = axis.of(Cell::LAST);
        let sum = axis.of(self.range.first) + target;

        // Row 1 calls the row above it row 1048576. Wrapping at the far edge is ignored, because it
        // would only leave useless pieces in the last rows.
        if sum > end {
            Some(sum - end)
        } else {
            Some(sum + edge - end).filter(|&line| line <= edge / 2)
        }
    }

    /// Returns the areas of one sheet that the formulas name.
    fn areas_on(&self, sheet: &str, home: &str) -> impl Iterator<Item = Area> {
        let all_tokens = self.formulas.iter().flat_map(|text| tokens::tokens(text));

        all_tokens.filter_map(move |token| match token.target {
            Target::Area(area) if is_on(&token, home, sheet) => Some(area),
            _ => None,
        })
    }

    /// Moves a piece that has been cut for this move. Returns `None` if its cells lose the rule.
    pub(super) fn after(mut self, step: &Move, home: &str) -> Option<Self> {
        let old_first = self.range.first;
        self.range = self.range_after(step, home)?;
        let own_offset = Offset::between(old_first, self.range.first);

        for formula in &mut self.formulas {
            let moved = tokens::rewrite(formula, |token| match token.target {
                Target::Area(area) if area.has_wrapped() => {
                    with_area(formula, token, area, Some(area.wrapped(own_offset)))
                }
                // The rule stays on its sheet, so it keeps testing the neighbours of its own cells.
                Target::Area(area) if matches!(step, Move::Transfer { .. }) && !area.is_fixed() => {
                    None
                }
                _ => step.rewrite_token(formula, token, Location::in_cell(home, old_first)),
            });
            if let Some(moved) = moved {
                *formula = moved;
            }
        }
        Some(self)
    }

    fn range_after(&self, step: &Move, home: &str) -> Option<Range> {
        match step {
            Move::Shift { sheet, shift, .. } if sheet == home => {
                let axis = shift.axis;
                let edge = axis.of(Cell::LAST);
                let mut moved = shift.map_range(self.range)?;

                // The lines that come in from beyond the edge continue a part that reaches it.
                if axis.of(self.range.last) == edge {
                    moved.last = axis.moved(moved.last, edge);
                }
                moved.overlap(Range::up_to(Cell::LAST))
            }
            // Rules stay in place when rows are sorted.
            Move::Sort { .. } => Some(self.range),
            _ => {
                let first = step.cell_after(self.range.first, home)?;
                self.range
                    .moved_by(Offset::between(self.range.first, first))
            }
        }
    }

    /// Prepares the part to be copied into inserted lines. Each copy keeps the distances to its
    /// neighbours, so only the references with a `$` follow the insertion.
    pub(super) fn with_fixed_references_moved(mut self, step: &Move, home: &str) -> Self {
        let location = Location::in_cell(home, self.range.first);

        for formula in &mut self.formulas {
            if let Some(moved) = step.rewrite_fixed(formula, location) {
                *formula = moved;
            }
        }
        self
    }
}

/// Returns the sheet of a move, with the lines that it treats differently from the line before.
fn borders_of(step: &Move, axis: Axis) -> Option<(&str, Vec<u32>)> {
    let round = |range: Range| [axis.of(range.first), axis.of(range.last) + 1];

    match step {
        Move::Shift { sheet, shift, like } if shift.axis == axis => match shift.kind {
            ShiftKind::Insert if let Some(model) = *like => {
                Some((sheet, vec![shift.at, model, model + 1]))
            }
            ShiftKind::Insert => Some((sheet, vec![shift.at])),
            ShiftKind::Delete => Some((sheet, vec![shift.at, shift.at + shift.count])),
        },
        Move::Block {
            sheet,
            range,
            offset,
        } => Some((
            sheet,
            [round(*range), round(offset.target(*range))].concat(),
        )),
        Move::Copy {
            sheet,
            range,
            offset,
        } => Some((sheet, round(offset.target(*range)).into())),
        _ => None,
    }
}
