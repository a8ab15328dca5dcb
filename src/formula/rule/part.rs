//! One rectangle of a rule, in which every cell has a copy of the same formulas.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::borders::Borders;
use crate::base::{Axis, Cell, Offset, Range};
use crate::formula::area::Area;
use crate::formula::moves::{is_on, with_area};
use crate::formula::tokens::{self, Target};
use crate::formula::{Location, Move, sheet_prefix};
use crate::sheet::RulePart as Part;

/// Formulas that are written for this cell are far from every edge, so they are easy to compare.
const MIDDLE: Cell = Cell::new(Cell::LAST.row / 2, Cell::LAST.column / 2);

impl Part {
    /// Returns the same rule on other cells.
    pub(crate) fn copied_to(&self, range: Range) -> Self {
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

    /// Returns the pieces of the part that lie around these cells.
    pub(super) fn outside(&self, cells: Range) -> Vec<Self> {
        let Some(hole) = self.range.overlap(cells) else {
            return vec![self.clone()];
        };
        let whole = self.range;
        let beside = Axis::Row.with_lines(whole, hole.rows());

        let sides = [
            (Axis::Row, whole, whole.first.row..=hole.first.row - 1),
            (
                Axis::Column,
                beside,
                whole.first.column..=hole.first.column - 1,
            ),
            (
                Axis::Column,
                beside,
                hole.last.column + 1..=whole.last.column,
            ),
            (Axis::Row, whole, hole.last.row + 1..=whole.last.row),
        ];
        let sides = sides.into_iter().filter(|(_, _, lines)| !lines.is_empty());
        sides
            .map(|(axis, band, lines)| self.copied_to(axis.with_lines(band, lines)))
            .collect()
    }

    /// Prepares the part for moving to another sheet. Its fixed references, such as the choices of
    /// a list, still mean the same cells there. The others mean its new neighbours.
    pub(crate) fn leave_sheet(&mut self, old_home: &str, new_home: &str) {
        for formula in &mut self.formulas {
            let moved = tokens::rewrite(formula, |token| match token.target {
                Target::Area(area) if token.sheets.is_none() && area.is_fixed() => {
                    Some(format!("{}{area}", sheet_prefix(old_home)))
                }
                Target::Area(area) if is_on(token, old_home, new_home) => Some(area.to_string()),
                _ => None,
            });
            if let Some(moved) = moved {
                *formula = moved;
            }
        }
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
    /// `borders` holds those of the rows and those of the columns.
    pub(super) fn cut_at(self, borders: &[Borders; 2], home: &str) -> Vec<Self> {
        let rows = self.runs(&borders[0], home);
        let columns = self.runs(&borders[1], home);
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
    fn runs(&self, borders: &Borders, home: &str) -> Vec<RangeInclusive<u32>> {
        let axis = borders.axis;
        let first = axis.of(self.range.first);
        let last = axis.of(self.range.last);

        let mut starts = self.lines_that_differ(borders, home);
        starts.retain(|&line| first < line && line <= last);
        starts.extend([first, last + 1]);
        starts.sort_unstable();
        starts.dedup();

        let bounds = starts.into_iter().tuple_windows();
        bounds.map(|(start, next)| start..=next - 1).collect()
    }

    /// Returns the lines whose cells, or whose references, fare differently from the line before.
    fn lines_that_differ(&self, borders: &Borders, home: &str) -> Vec<u32> {
        let mut lines = Vec::new();
        if borders.sheet.is_empty() {
            return lines;
        }

        let axis = borders.axis;
        let own_lines = axis.lines_of(self.range);
        if borders.sheet == home {
            lines.extend(borders.among(&own_lines));
        }

        for area in self.areas_on(borders.sheet, home) {
            for end in area.relative_ends(axis) {
                // These are the lines that the end names from the part's lines, before and after it
                // wraps around the edge. A reference that has wrapped is treated differently too.
                let farthest = end + own_lines.end() - own_lines.start();
                let reached = [
                    end..=farthest,
                    1..=farthest.saturating_sub(axis.of(Cell::LAST)),
                ];
                let mut targets = vec![1];

                for reached in &reached {
                    targets.extend(borders.among(reached));

                    // An end of a range stops at the same line wherever it was among the deleted
                    // lines.
                    if !area.is_one_line(axis) {
                        targets.extend(borders.deleted_among(reached));
                    }
                }
                lines.extend(
                    targets
                        .into_iter()
                        .filter_map(|target| self.line_that_reaches(target, end, axis)),
                );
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
        if let Some(renumbering) = step.renumbering_on(home) {
            let axis = renumbering.axis();
            let edge = axis.of(Cell::LAST);
            let mut moved = renumbering.map_range(self.range)?;

            // The lines that come in from beyond the edge continue a part that reaches it.
            if axis.of(self.range.last) == edge {
                moved.last = axis.moved(moved.last, edge);
            }
            return moved.overlap(Range::up_to(Cell::LAST));
        }

        // Only old files have this move, and their rules stayed in place when rows were sorted.
        if matches!(step, Move::Sort { .. }) {
            return Some(self.range);
        }

        let first = step.cell_after(self.range.first, home)?;
        self.range
            .moved_by(Offset::between(self.range.first, first))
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
