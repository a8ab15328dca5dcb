//! Finds the connected pieces of each group within a window, and where each can show its value.

use foldhash::HashMap;

use super::label::Label;
use crate::base::{Cell, Range, Result, memory, progress};
use crate::sheet::{GroupId, Sheet};

/// About what finding the pieces takes at its peak.
const BYTES_PER_CELL: usize = 8;
const BYTES_PER_LABEL: usize = 3 * size_of::<Label>();

pub(super) struct Pieces {
    pub(super) window: Range,
    /// For each cell of the window, in reading order.
    groups: Vec<Option<GroupId>>,
    /// In the reading order of their top left cells.
    pub(super) labels: Vec<Label>,
    /// The tag of each split group.
    pub(super) tags: HashMap<GroupId, usize>,
}

/// Cells of one merged group that touch.
struct Piece {
    group: GroupId,
    /// Whether the group has other members that this piece does not reach, even out of sight.
    is_island: bool,
    label: Label,
}

impl Pieces {
    pub(super) fn find(sheet: &Sheet, window: Range) -> Result<Self> {
        let labels = sheet.cells_in_use().min(window.cell_count());
        memory::require(window.cell_count() * BYTES_PER_CELL + labels * BYTES_PER_LABEL)?;

        let mut pieces = Self {
            window,
            groups: window.cells().map(|cell| sheet.group_id(cell)).collect(),
            labels: Vec::new(),
            tags: HashMap::default(),
        };

        let mut seen = vec![false; window.cell_count()];
        let mut merged = Vec::new();
        for (done, row) in window.rows().enumerate() {
            progress::report(done, window.height())?;

            for cell in window.cells_in_row(row) {
                match pieces.group(cell) {
                    Some(_) if seen[pieces.index(cell)] => {}
                    Some(group) => merged.push(pieces.piece_at(sheet, cell, group, &mut seen)),
                    None if sheet.is_used(cell) => {
                        pieces.labels.push(Label::new(sheet, cell.into()))
                    }
                    None => {}
                }
            }
        }

        pieces.add_with_tags(merged);
        pieces.labels.sort_by_key(|label| label.area.first);
        Ok(pieces)
    }

    /// `None` for a cell that is not merged, or not in the window.
    pub(super) fn group(&self, cell: Cell) -> Option<GroupId> {
        if !self.window.contains(cell) {
            return None;
        }
        self.groups[self.index(cell)]
    }

    /// Whether a line runs between two neighbours. Either may lie just outside the window.
    pub(super) fn divides(&self, a: Cell, b: Cell) -> bool {
        let is_in_sight = self.window.contains(a) || self.window.contains(b);
        let are_joined = self.group(a).is_some() && self.group(a) == self.group(b);
        is_in_sight && !are_joined
    }

    fn index(&self, cell: Cell) -> usize {
        let row = (cell.row - self.window.first.row) as usize;
        let column = (cell.column - self.window.first.column) as usize;
        row * self.window.width() + column
    }

    fn piece_at(&self, sheet: &Sheet, start: Cell, group: GroupId, seen: &mut [bool]) -> Piece {
        let mut cells = Vec::new();
        let mut waiting = vec![start];
        let mut leaves_window = false;
        seen[self.index(start)] = true;

        while let Some(cell) = waiting.pop() {
            cells.push(cell);

            for next in [cell.above(), cell.below(), cell.left(), cell.right()] {
                if !self.window.contains(next) {
                    leaves_window |=
                        sheet.size().contains(next) && sheet.group_id(next) == Some(group);
                } else if self.group(next) == Some(group) && !seen[self.index(next)] {
                    seen[self.index(next)] = true;
                    waiting.push(next);
                }
            }
        }
        cells.sort_unstable();

        Piece {
            group,
            is_island: cells.len() < sheet.group_size(start) && !leaves_window,
            label: Label::new(sheet, self.label_area(&cells, group)),
        }
    }

    /// The piece's first widest run, with the rows below that hold all of that run.
    fn label_area(&self, cells: &[Cell], group: GroupId) -> Range {
        let mut widest = &cells[..1];
        for run in cells.chunk_by(|left, right| left.right() == *right) {
            if run.len() > widest.len() {
                widest = run;
            }
        }

        let mut area = Range::spanning(widest[0], widest[widest.len() - 1]);
        while area
            .cells_in_row(area.last.row + 1)
            .all(|cell| self.group(cell) == Some(group))
        {
            area.last.row += 1;
        }
        area
    }

    /// Numbers the groups that show in several pieces, or whose other pieces are out of sight.
    fn add_with_tags(&mut self, merged: Vec<Piece>) {
        let mut piece_counts: HashMap<GroupId, usize> = HashMap::default();
        for piece in &merged {
            *piece_counts.entry(piece.group).or_default() += 1;
        }

        for mut piece in merged {
            if piece.is_island || piece_counts[&piece.group] > 1 {
                let next_tag = self.tags.len() + 1;
                piece.label.tag = Some(*self.tags.entry(piece.group).or_insert(next_tag));
            }
            self.labels.push(piece.label);
        }
    }
}
