//! The rows or columns that a move treats differently from the line before them.

use std::ops::RangeInclusive;

use crate::base::{Axis, Range, ShiftKind};
use crate::formula::Move;
use crate::sheet::Placement;

/// A move may have a million borders, and a rule as many parts. The lists are in order, so that each
/// part only looks at the lines near it.
pub(super) struct Borders<'a> {
    pub(super) axis: Axis,
    /// The sheet of the move. It is empty if the move has no borders.
    pub(super) sheet: &'a str,
    lines: Vec<u32>,
    deleted: Vec<u32>,
}

impl<'a> Borders<'a> {
    pub(super) fn of(step: &'a Move, axis: Axis) -> Self {
        let round = |range: Range| [axis.of(range.first), axis.of(range.last) + 1];
        let mut deleted = Vec::new();

        let (sheet, mut lines): (&str, Vec<u32>) = match step {
            Move::Shift { sheet, shift, like } if shift.axis == axis => match (shift.kind, *like) {
                (ShiftKind::Insert, Some(model)) => (sheet, vec![shift.at, model, model + 1]),
                (ShiftKind::Insert, None) => (sheet, vec![shift.at]),
                (ShiftKind::Delete, _) => {
                    deleted.extend(shift.lines());
                    (sheet, vec![shift.at, shift.at + shift.count])
                }
            },
            Move::RemoveRows { sheet, rows } if axis == Axis::Row => {
                deleted.extend(rows.rows());
                let ends = rows.shifts().flat_map(|run| [run.at, run.at + run.count]);
                (sheet, ends.collect())
            }
            Move::Block {
                sheet,
                range,
                offset,
            } => (
                sheet,
                [round(*range), round(offset.target(*range))].concat(),
            ),
            _ => ("", Vec::new()),
        };

        lines.sort_unstable();
        Self {
            axis,
            sheet,
            lines,
            deleted,
        }
    }

    pub(super) fn among(&self, lines: &RangeInclusive<u32>) -> &[u32] {
        slice_among(&self.lines, lines)
    }

    pub(super) fn deleted_among(&self, lines: &RangeInclusive<u32>) -> &[u32] {
        slice_among(&self.deleted, lines)
    }
}

fn slice_among<'a>(sorted: &'a [u32], lines: &RangeInclusive<u32>) -> &'a [u32] {
    let from_start = &sorted[sorted.partition_point(|line| line < lines.start())..];
    &from_start[..from_start.partition_point(|line| line <= lines.end())]
}
