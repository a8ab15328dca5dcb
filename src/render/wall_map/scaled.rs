//! Draws a map that is too large for the screen. Each character shows two squares of cells, one
//! above the other.

use foldhash::HashSet;

use super::palette::{self, Paint, RegionColours};
use super::{WallMap, rulers};
use crate::base::{Cell, Range, Result, progress};
use crate::render::{Screen, Style, StyledLine};
use crate::walls::Region;

/// Without colour, a character's shade shows the share of walls.
const SHADES: [char; 5] = [' ', '░', '▒', '▓', '█'];
const CHARACTERS_PER_NUMBER: u32 = 10;

/// Says how a square of cells is drawn.
#[derive(Clone, Copy)]
enum Square {
    Painted(Paint),
    Open(Region),
}

pub(super) struct ScaledMap<'a> {
    map: &'a WallMap,
    area: Range,
    /// The length of a square's side, in cells.
    side: u32,
}

impl<'a> ScaledMap<'a> {
    pub(super) fn fitting(map: &'a WallMap, area: Range, room: Screen) -> Self {
        let width = room.width.saturating_sub(rulers::margin(area)).max(1);
        let height = room.less(1).height.max(1);
        let side = usize::max(
            area.width().div_ceil(width),
            area.height().div_ceil(2 * height),
        );

        Self {
            map,
            area,
            side: side as u32,
        }
    }

    /// Says how many rows and columns a character stands for.
    pub(super) fn scale(&self) -> String {
        format!("{}x{}", 2 * self.side, self.side)
    }

    pub(super) fn in_colour(&self) -> Result<Vec<StyledLine>> {
        let mut squares: Vec<Vec<Square>> = Vec::new();
        for top in self.area.rows().step_by(self.side as usize) {
            progress::report(top as usize, self.area.last.row as usize)?;
            squares.push(
                self.blocks(top, self.side)
                    .map(|block| self.square(block))
                    .collect(),
            );
        }

        let in_sight = squares.iter().flatten().filter_map(|square| match square {
            Square::Open(region) => Some(*region),
            Square::Painted(_) => None,
        });
        let colours = RegionColours::new(&self.map.walls, self.area, HashSet::from_iter(in_sight))?;
        let colour = |square: Square| match square {
            Square::Painted(paint) => paint.background,
            Square::Open(region) => colours.paint(region).background,
        };

        let mut lines = self.rulers();
        for (line, halves) in lines[1..].iter_mut().zip(squares.chunks(2)) {
            for (index, &upper) in halves[0].iter().enumerate() {
                let style = match halves.get(1) {
                    Some(lower) => Style::colours(colour(upper), colour(lower[index])),
                    None => Style::foreground(colour(upper)),
                };
                line.push("▀", style);
            }
        }
        Ok(lines)
    }

    pub(super) fn in_shades(&self) -> Result<Vec<StyledLine>> {
        let mut lines = self.rulers();

        for (line, top) in lines[1..].iter_mut().zip(self.tops()) {
            progress::report(top as usize, self.area.last.row as usize)?;

            for block in self.blocks(top, 2 * self.side) {
                line.repeat(self.shade(block), 1, Style::PLAIN);
            }
        }
        Ok(lines)
    }

    /// Returns the line of column numbers, and the start of each other line.
    fn rulers(&self) -> Vec<StyledLine> {
        let margin = rulers::margin(self.area);
        let spacing = CHARACTERS_PER_NUMBER * self.side;
        let is_numbered = |column: u32| (column - self.area.first.column).is_multiple_of(spacing);

        let mut lines = vec![rulers::column_numbers(
            self.lefts(),
            margin,
            1,
            is_numbered,
            None,
        )];
        lines.extend(
            self.tops()
                .map(|top| rulers::row_number(top, margin, false)),
        );
        lines
    }

    fn tops(&self) -> impl Iterator<Item = u32> {
        self.area.rows().step_by(2 * self.side as usize)
    }

    fn lefts(&self) -> impl Iterator<Item = u32> {
        self.area.columns().step_by(self.side as usize)
    }

    /// Returns the blocks of one band from left to right. They are cut off at the area's edges.
    fn blocks(&self, top: u32, height: u32) -> impl Iterator<Item = Range> {
        self.lefts().map(move |left| {
            let last = Cell::new(top + height - 1, left + self.side - 1);
            Range::spanning(Cell::new(top, left), last.nearest(self.area.last))
        })
    }

    fn wall_count(&self, block: Range) -> usize {
        let grid = self.map.walls.grid();
        block.cells().filter(|&cell| grid.is_wall(cell)).count()
    }

    fn shade(&self, block: Range) -> char {
        if let Some(cell) = self.highlighted_cell(block) {
            return self.map.highlight_symbol(cell);
        }

        let area = block.cell_count();
        let nearest_quarter = (4 * self.wall_count(block) + area / 2) / area;
        SHADES[nearest_quarter]
    }

    /// Returns a highlighted cell of the block. It prefers a wall.
    fn highlighted_cell(&self, block: Range) -> Option<Cell> {
        if self.map.highlight.cells.is_empty() {
            return None;
        }

        let highlighted = block
            .cells()
            .filter(|cell| self.map.highlight.cells.contains(cell));
        highlighted.max_by_key(|&cell| self.map.walls.grid().is_wall(cell))
    }

    /// Shows a block as its best wall if at least half of its cells are walls, and otherwise as its
    /// largest region.
    fn square(&self, block: Range) -> Square {
        let walls = &self.map.walls;

        if let Some(cell) = self.highlighted_cell(block) {
            return Square::Painted(self.map.highlight_paint(cell));
        }
        if self.map.best.is_some_and(|wall| block.contains(wall.cell)) {
            return Square::Painted(palette::BEST);
        }

        if 2 * self.wall_count(block) < block.cell_count() {
            let regions = block.cells().filter_map(|cell| walls.region(cell));
            if let Some(largest) = regions.max_by_key(|&region| walls.size(region)) {
                return Square::Open(largest);
            }
        }

        let counts = block
            .cells()
            .filter(|&cell| walls.grid().is_wall(cell))
            .map(|cell| walls.count(walls.sides(cell)));
        Square::Painted(self.map.heat().paint(counts.max().unwrap_or(1)))
    }
}
