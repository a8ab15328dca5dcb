//! What new rows or columns take from the row or column that they are made like.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{Editor, Formula, Log, Sheet, State};
use crate::base::{Axis, Cell, Offset, Result, interrupt};

/// Holds the merges and the formulas of one row or column, at the addresses that they had there.
pub(crate) struct LinePattern {
    axis: Axis,
    groups: Vec<Vec<Cell>>,
    pub(crate) formulas: Vec<(Cell, Formula)>,
}

impl Sheet {
    /// Leaves out the merges and the array formulas that reach into other lines.
    pub(crate) fn line_pattern(&self, axis: Axis, line: u32) -> LinePattern {
        let line_cells = axis.lines(line..=line);
        let mut pattern = LinePattern {
            axis,
            groups: Vec::new(),
            formulas: Vec::new(),
        };

        let firsts = self.used_cells_in(line_cells).map(|cell| self.first(cell));
        for first in firsts.unique() {
            let cells = self.group(first).cells;
            if !cells.iter().all(|&cell| line_cells.contains(cell)) {
                continue;
            }

            if cells.len() > 1 {
                pattern.groups.push(cells);
            }
            if let Some(formula) = self.formula_in(first) {
                let fits = match self.array_at(first, formula) {
                    // A spilling formula spills again wherever it is put.
                    Some(_) if formula.role.spills() => !formula.role.is_part(),
                    Some(array) => line_cells.contains_range(array),
                    None => true,
                };
                if fits {
                    pattern.formulas.push((first, formula.clone()));
                }
            }
        }
        pattern
    }
}

impl<L: Log> Editor<'_, L> {
    /// Repeats a pattern in lines that have just been inserted. `translate` returns a formula's
    /// text for a copy at some distance.
    pub(crate) fn repeat_pattern(
        &mut self,
        pattern: &LinePattern,
        lines: RangeInclusive<u32>,
        translate: impl Fn(&str, Offset) -> String,
    ) -> Result<()> {
        let line_count = lines.clone().count();
        let merged_count: usize = pattern.groups.iter().map(Vec::len).sum();
        Self::require_formulas(pattern.formulas.len() * line_count)?;
        Self::require_merges(merged_count * line_count)?;

        // A new cell may already have joined a group that lies on both sides of the gap.
        for line in lines {
            interrupt::check()?;

            for (from, formula) in &pattern.formulas {
                let to = pattern.axis.moved(*from, line);
                if !self.sheet.is_merged(to) {
                    let text = translate(&formula.text, Offset::between(*from, to));

                    // The new cell never had the model's result.
                    let copy = Formula {
                        result: None,
                        state: State::Uncalculated,
                        ..formula.with_text(text)
                    };
                    self.set_content(to, Some(copy.into()));
                }
            }

            for group in &pattern.groups {
                let cells: Vec<Cell> = group
                    .iter()
                    .map(|&cell| pattern.axis.moved(cell, line))
                    .collect();
                if !cells.iter().any(|&cell| self.sheet.is_merged(cell)) {
                    for &cell in &cells[1..] {
                        self.merge(cells[0], cell);
                    }
                }
            }
        }
        Ok(())
    }
}
