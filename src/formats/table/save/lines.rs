//! Where a sheet's rows and columns have gone since it was read, and where each came from.

use std::iter;

use crate::base::{Axis, Cell, Range, Shift, ShiftKind};
use crate::formula::Trail;

pub(super) struct Lines {
    pub(super) rows: LineMap,
    pub(super) columns: LineMap,
}

/// Both lists go by a line's number, and are empty if nothing has moved.
pub(super) struct LineMap {
    origins: Vec<Origin>,
    /// 0 for a line that is gone.
    targets: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// This line of the source.
    Kept(u32),
    /// It takes after this line of the source, or after none if that is 0.
    Inserted { like: u32 },
}

impl Origin {
    pub(super) fn line(self) -> u32 {
        match self {
            Self::Kept(line) | Self::Inserted { like: line } => line,
        }
    }
}

impl Lines {
    pub(super) fn along(trail: Trail) -> Self {
        Self {
            rows: LineMap::new(Axis::Row, trail.shifts()),
            columns: LineMap::new(Axis::Column, trail.shifts()),
        }
    }

    pub(super) fn are_unmoved(&self) -> bool {
        self.rows.is_unmoved() && self.columns.is_unmoved()
    }

    pub(super) fn target(&self, cell: Cell) -> Option<Cell> {
        Some(Cell::new(
            self.rows.target(cell.row)?,
            self.columns.target(cell.column)?,
        ))
    }

    /// `None` for an inserted cell.
    pub(super) fn source(&self, cell: Cell) -> Option<Cell> {
        match (self.rows.origin(cell.row), self.columns.origin(cell.column)) {
            (Origin::Kept(row), Origin::Kept(column)) => Some(Cell::new(row, column)),
            _ => None,
        }
    }

    /// From the first to the last of its cells that are left.
    pub(super) fn target_of_range(&self, range: Range) -> Option<Range> {
        let rows = || range.rows().filter_map(|row| self.rows.target(row));
        let columns = || {
            range
                .columns()
                .filter_map(|column| self.columns.target(column))
        };

        Some(Range {
            first: Cell::new(rows().next()?, columns().next()?),
            last: Cell::new(rows().next_back()?, columns().next_back()?),
        })
    }
}

impl LineMap {
    fn new(axis: Axis, shifts: impl Iterator<Item = Shift>) -> Self {
        let length = axis.of(Cell::LAST) as usize + 1;
        let mut map = Self {
            origins: Vec::new(),
            targets: Vec::new(),
        };

        for shift in shifts.filter(|shift| shift.axis == axis) {
            if map.origins.is_empty() {
                map.origins = (0..length as u32).map(Origin::Kept).collect();
            }
            apply(shift, &mut map.origins, length);
        }

        map.origins.truncate(length);
        if (0..)
            .zip(&map.origins)
            .all(|(line, &origin)| origin == Origin::Kept(line))
        {
            map.origins = Vec::new();
        }

        map.targets = vec![0; map.origins.len()];
        for (line, origin) in (0..).zip(&map.origins) {
            if let Origin::Kept(source) = *origin {
                map.targets[source as usize] = line;
            }
        }
        map
    }

    pub(super) fn is_unmoved(&self) -> bool {
        self.origins.is_empty()
    }

    pub(super) fn origin(&self, line: u32) -> Origin {
        match self.origins.get(line as usize) {
            Some(&origin) => origin,
            None if self.is_unmoved() => Origin::Kept(line),
            None => Origin::Inserted { like: 0 },
        }
    }

    pub(super) fn target(&self, line: u32) -> Option<u32> {
        match self.targets.get(line as usize) {
            None if self.is_unmoved() => Some(line),
            None | Some(0) => None,
            Some(&target) => Some(target),
        }
    }

    /// For a line that is gone, the one that has taken its place.
    pub(super) fn nearest_target(&self, line: u32) -> u32 {
        if let Some(target) = self.target(line) {
            return target;
        }

        let edge = self.origins.len() - 1;
        edge.min(self.origins.partition_point(|origin| origin.line() < line)) as u32
    }

    /// Each inserted line in order, with the line of the source that it takes after.
    pub(super) fn inserted(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..)
            .zip(&self.origins)
            .filter_map(|(line, origin)| match *origin {
                Origin::Inserted { like } => Some((line, like)),
                Origin::Kept(_) => None,
            })
    }
}

fn apply(shift: Shift, origins: &mut Vec<Origin>, length: usize) {
    let at = origins.len().min(shift.at as usize);
    let count = length.min(shift.count as usize);

    if shift.kind == ShiftKind::Insert {
        let like = origins[at - 1].line();
        origins.splice(at..at, iter::repeat_n(Origin::Inserted { like }, count));
        return;
    }

    // New lines come in from beyond the edge.
    let like = origins[origins.len() - 1].line();
    origins.drain(at..origins.len().min(at + count));
    origins.resize(length.max(origins.len()), Origin::Inserted { like });
}
