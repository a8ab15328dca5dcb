//! Maps a sheet's rows and columns from their numbers in the source to their present numbers, and
//! back.

use std::iter;

use crate::base::{Axis, Cell, Range, Renumbering, ShiftKind};
use crate::formula::MoveList;

pub(super) struct Lines {
    pub(super) rows: LineMap,
    pub(super) columns: LineMap,
}

pub(super) struct LineMap {
    /// Holds the number of the last row or column that a file can have.
    edge: u32,
    renumberings: Vec<Renumbering>,
    /// This list and the next are indexed by a line's number. They are empty if nothing has moved.
    origins: Vec<Origin>,
    /// Holds 0 for a line that was deleted.
    targets: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// The line is this line of the source.
    Kept(u32),
    /// The line was inserted, and looks like this line of the source. 0 means that it has no model.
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
    pub(super) fn along(move_list: MoveList) -> Self {
        Self {
            rows: LineMap::new(Axis::Row, move_list.renumberings()),
            columns: LineMap::new(Axis::Column, move_list.renumberings()),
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

    /// Returns `None` for an inserted cell.
    pub(super) fn source(&self, cell: Cell) -> Option<Cell> {
        match (self.rows.origin(cell.row), self.columns.origin(cell.column)) {
            (Origin::Kept(row), Origin::Kept(column)) => Some(Cell::new(row, column)),
            _ => None,
        }
    }

    /// Returns the first cell on the screen, if the same lines as before are scrolled out of view.
    pub(super) fn scroll_position(&self, cell: Cell) -> Cell {
        let row = self.rows.leading_count(cell.row.saturating_sub(1)) + 1;
        let column = self.columns.leading_count(cell.column.saturating_sub(1)) + 1;

        Cell::new(row, column).nearest(Cell::LAST)
    }

    /// Returns the range from the first to the last of the range's cells that are left.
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
    fn new(axis: Axis, renumberings: impl Iterator<Item = (Renumbering, Option<u32>)>) -> Self {
        let length = axis.of(Cell::LAST) as usize + 1;
        let mut map = Self {
            edge: axis.of(Cell::LAST),
            renumberings: Vec::new(),
            origins: Vec::new(),
            targets: Vec::new(),
        };

        for (renumbering, like) in
            renumberings.filter(|(renumbering, _)| renumbering.axis() == axis)
        {
            if map.origins.is_empty() {
                map.origins = (0..length as u32).map(Origin::Kept).collect();
            }
            apply(&renumbering, like, &mut map.origins, length);
            map.renumberings.push(renumbering);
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

    /// Works like [`Self::target`], but gives the line that has taken a deleted line's place.
    pub(super) fn nearest_target(&self, line: u32) -> u32 {
        let follow = |line: u32, renumbering: &Renumbering| {
            let from_here = renumbering.map_lines(line..=u32::MAX / 2);
            from_here.map_or(line, |lines| self.edge.min(*lines.start()))
        };

        self.renumberings.iter().fold(line.min(self.edge), follow)
    }

    /// Returns how many lines the first `count` lines have become. Lines that are inserted among
    /// them count, and lines that are inserted just after them do not.
    pub(super) fn leading_count(&self, count: u32) -> u32 {
        let follow = |count: u32, renumbering: &Renumbering| match renumbering.map_lines(1..=count)
        {
            Some(lines) => self.edge.min(*lines.end()),
            None => 0,
        };

        self.renumberings.iter().fold(count.min(self.edge), follow)
    }

    /// Returns each inserted line in order, with the line of the source that it looks like.
    pub(super) fn inserted(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..)
            .zip(&self.origins)
            .filter_map(|(line, origin)| match *origin {
                Origin::Inserted { like } => Some((line, like)),
                Origin::Kept(_) => None,
            })
    }
}

fn apply(renumbering: &Renumbering, like: Option<u32>, origins: &mut Vec<Origin>, length: usize) {
    if let Renumbering::Shift(shift) = renumbering
        && shift.kind == ShiftKind::Insert
    {
        let at = origins.len().min(shift.at as usize);
        let count = length.min(shift.count as usize);

        let model = like.map_or(at - 1, |line| line as usize);
        let like = origins[model].line();
        origins.splice(at..at, iter::repeat_n(Origin::Inserted { like }, count));
        return;
    }

    let like = origins[origins.len() - 1].line();
    if let Renumbering::Shift(shift) = renumbering {
        let at = origins.len().min(shift.at as usize);
        origins.drain(at..origins.len().min(at + shift.count as usize));
    } else {
        // An origin's position in the list is the number of its line.
        let mut line = 0;
        origins.retain(|_| {
            let is_kept = renumbering.map_line(line).is_some();
            line += 1;
            is_kept
        });
    }

    // After a deletion, new lines come in from beyond the edge.
    origins.resize(length.max(origins.len()), Origin::Inserted { like });
}
