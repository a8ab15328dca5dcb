//! Finds the connected pieces of each group within a window, and the place where each piece can
//! show its value.

use foldhash::{HashMap, HashSet};

use super::fold::Fold;
use super::label::Label;
use super::panes::Panes;
use crate::base::{Axis, Cell, Range, Result, memory, progress};
use crate::sheet::{GroupId, Look, Sheet};

/// Finding the pieces takes about this much memory for each cell at its peak.
const BYTES_PER_CELL: usize = 8;
const BYTES_PER_LABEL: usize = 3 * size_of::<Label>();

pub(super) struct Pieces {
    pub(super) window: Range,
    pub(super) panes: Panes,
    pub(super) fold: Option<Fold>,
    /// Holds the group of each cell of the window, in reading order.
    groups: Vec<Option<GroupId>>,
    /// Holds the look of each cell of the window, in reading order. It is empty for plain output.
    looks: Vec<Look>,
    /// Holds the groups whose first cell has a style from a workbook or from `:format`.
    pub(super) styled_groups: HashSet<GroupId>,
    /// Holds each row above which a piece of several rows starts or ends.
    pub(super) tall_edges: HashSet<u32>,
    /// The labels are in the reading order of their top left cells.
    pub(super) labels: Vec<Label>,
    /// Holds the tag of each split group.
    pub(super) tags: HashMap<GroupId, usize>,
}

/// A piece is a set of cells of one merged group that touch each other.
struct Piece {
    group: GroupId,
    /// True if the group has other members that this piece is not connected to, even outside the
    /// window.
    is_island: bool,
    label: Label,
}

impl Pieces {
    pub(super) fn find(
        sheet: &Sheet,
        window: Range,
        panes: Panes,
        fold: Option<&Fold>,
        shows_looks: bool,
    ) -> Result<Self> {
        let labels = sheet.cells_in_use().min(window.cell_count());
        memory::require(window.cell_count() * BYTES_PER_CELL + labels * BYTES_PER_LABEL)?;

        let mut pieces = Self {
            window,
            panes,
            fold: fold.cloned(),
            groups: Vec::new(),
            looks: Vec::new(),
            styled_groups: HashSet::default(),
            tall_edges: HashSet::default(),
            labels: Vec::new(),
            tags: HashMap::default(),
        };

        let group_at = |place| sheet.group_id(pieces.shown_at(place)?);
        pieces.groups = window.cells().map(group_at).collect();
        if shows_looks {
            pieces.find_looks(sheet);
        }

        let mut seen = vec![false; window.cell_count()];
        let mut merged = Vec::new();
        for (done, row) in window.rows().enumerate() {
            progress::report(done, window.height())?;

            for cell in window.cells_in_row(row) {
                match pieces.group(cell) {
                    Some(_) if seen[pieces.index(cell)] => {}
                    Some(group) => merged.push(pieces.piece_at(sheet, cell, group, &mut seen)),
                    None if pieces
                        .shown_at(cell)
                        .is_some_and(|cell| sheet.is_used(cell)) =>
                    {
                        let label =
                            Label::new(sheet, pieces.cell_at(cell), cell.into(), pieces.look(cell));
                        pieces.labels.push(label);
                    }
                    None => {}
                }
            }
        }

        pieces.add_with_tags(merged);
        pieces.labels.sort_by_key(|label| label.area.first);
        Ok(pieces)
    }

    fn find_looks(&mut self, sheet: &Sheet) {
        for place in self.window.cells() {
            let first = self.shown_at(place).map(|cell| sheet.first(cell));
            let style = first.and_then(|first| sheet.style(first));
            self.looks.push(
                first
                    .map(|first| sheet.shown_look(first))
                    .unwrap_or_default(),
            );

            if style.is_some_and(|style| style.index() != 0 || !style.changes().is_empty()) {
                self.styled_groups.extend(self.group(place));
            }
        }
    }

    /// Returns the plain look for a place outside the window.
    pub(super) fn look(&self, place: Cell) -> Look {
        if self.looks.is_empty() || !self.window.contains(place) {
            return Look::default();
        }
        self.looks[self.index(place)]
    }

    /// Returns the sheet's cell that is drawn at a place of the window, or the first cell of a gap.
    pub(super) fn cell_at(&self, place: Cell) -> Cell {
        match &self.fold {
            Some(fold) => fold.cells_at(place).first,
            None => self.panes.cell_at(place, self.window.first),
        }
    }

    /// Returns `None` for a gap, which is drawn blank whatever it stands for.
    fn shown_at(&self, place: Cell) -> Option<Cell> {
        (!self.is_in_gap(place)).then(|| self.cell_at(place))
    }

    /// Returns `None` for a cell that a fold leaves out.
    pub(super) fn place_of(&self, cell: Cell) -> Option<Cell> {
        match &self.fold {
            Some(fold) => fold.place_of(cell),
            None => Some(cell),
        }
    }

    pub(super) fn is_gap(&self, axis: Axis, line: u32) -> bool {
        self.fold
            .as_ref()
            .is_some_and(|fold| fold.is_gap(axis, line))
    }

    pub(super) fn is_in_gap(&self, place: Cell) -> bool {
        self.is_gap(Axis::Row, place.row) || self.is_gap(Axis::Column, place.column)
    }

    /// Returns `None` for a cell that is not merged, or not in the window.
    pub(super) fn group(&self, cell: Cell) -> Option<GroupId> {
        if !self.window.contains(cell) {
            return None;
        }
        self.groups[self.index(cell)]
    }

    /// Returns whether a line runs between two neighbours. Either cell may lie just outside the
    /// window.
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

    fn piece_at(&mut self, sheet: &Sheet, start: Cell, group: GroupId, seen: &mut [bool]) -> Piece {
        let mut cells = Vec::new();
        let mut waiting = vec![start];
        let mut leaves_window = false;
        let mut is_tall = false;
        seen[self.index(start)] = true;

        while let Some(cell) = waiting.pop() {
            cells.push(cell);

            for (next, in_sheet) in cell
                .neighbours()
                .into_iter()
                .zip(self.cell_at(cell).neighbours())
            {
                if !self.window.contains(next) || self.shown_at(next) != Some(in_sheet) {
                    let goes_on =
                        sheet.size().contains(in_sheet) && sheet.group_id(in_sheet) == Some(group);
                    leaves_window |= goes_on;
                    is_tall |= goes_on && next.row != cell.row;
                }

                if self.group(next) == Some(group) && !seen[self.index(next)] {
                    is_tall |= next.row != cell.row;
                    seen[self.index(next)] = true;
                    waiting.push(next);
                }
            }
        }
        cells.sort_unstable();

        if is_tall {
            self.add_edges(&cells);
        }

        let in_sheet = self.cell_at(start);
        Piece {
            group,
            is_island: cells.len() < sheet.group_size(in_sheet) && !leaves_window,
            label: Label::new(
                sheet,
                in_sheet,
                self.label_area(&cells, group),
                self.look(start),
            ),
        }
    }

    fn add_edges(&mut self, piece: &[Cell]) {
        for &cell in piece {
            for below in [cell, cell.below()] {
                if self.divides(below.above(), below) {
                    self.tall_edges.insert(below.row);
                }
            }
        }
    }

    /// Picks the area for a piece's label. It is the piece's first widest run, with the rows below
    /// that have all of that run.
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

    /// Adds the pieces, and numbers the groups that are shown in several pieces or that have other
    /// pieces outside the window.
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
