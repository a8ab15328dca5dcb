//! Generates grids for the walls problem, with a region on several sides of a wall, counts above
//! ten and long corridors.

use std::ops::Range;

use fastrand::Rng;

use super::case::{Case, Scale, pick, slices, without};

const LONGEST_SIDE: usize = 1000;
/// In a larger grid, trying to open single cells would take too many runs.
const MOST_CELLS_TO_OPEN: usize = 150;

#[derive(Clone)]
pub(super) struct Map {
    /// A wall is `true`.
    rows: Vec<Vec<bool>>,
}

pub(super) enum Cut {
    DropRows(Range<usize>),
    DropColumns(Range<usize>),
    Open { row: usize, column: usize },
}

#[derive(Clone, Copy)]
enum Shape {
    /// Random walls, which make up this share of the cells.
    Scattered(f64),
    /// One corridor through the whole grid, which makes a recursive search as deep as possible.
    Snake,
    /// As many regions as possible.
    Checkerboard,
    /// Single walls in one huge region. A program that measures the region again for each wall is
    /// slow on this grid.
    Pillars,
}

const SHAPES: [Shape; 8] = [
    Shape::Scattered(0.4),
    Shape::Snake,
    Shape::Pillars,
    Shape::Checkerboard,
    Shape::Scattered(0.2),
    Shape::Scattered(0.6),
    Shape::Scattered(0.0),
    Shape::Scattered(1.0),
];

impl Case for Map {
    type Cut = Cut;
    const LOADER: &'static str = ":walls";
    const COLUMN_SEPARATOR: &'static str = "";

    fn generate(random: &mut Rng, scale: Scale, turn: usize) -> Self {
        let sides = match scale {
            Scale::Tiny => 1..=1 + turn.min(3),
            Scale::Small => 2..=8,
            Scale::Medium => 5..=40,
            Scale::Large => 100..=300,
            Scale::Largest => LONGEST_SIDE..=LONGEST_SIDE,
        };
        let mut height = random.usize(sides.clone());
        let mut width = random.usize(sides);

        // A narrow strip tests one of the two size limits, and is quick to run.
        match (scale, turn % 10) {
            (Scale::Medium, 8) => (height, width) = (random.usize(1..=3), LONGEST_SIDE),
            (Scale::Medium, 9) => (height, width) = (LONGEST_SIDE, random.usize(1..=3)),
            _ => {}
        }

        let shape = match scale {
            Scale::Tiny | Scale::Small if turn % 4 != 3 => {
                Shape::Scattered(pick(random, &[0.15, 0.3, 0.5]))
            }
            Scale::Tiny | Scale::Small => pick(random, &SHAPES),
            _ => SHAPES[turn % SHAPES.len()],
        };

        let mut rows = vec![vec![false; width]; height];
        for (row, cells) in rows.iter_mut().enumerate() {
            for (column, is_wall) in cells.iter_mut().enumerate() {
                *is_wall = shape.has_wall(random, row, column, width);
            }
        }
        Self { rows }
    }

    fn text(&self) -> String {
        let mut text = format!("{} {}\n", self.rows.len(), self.width());

        for row in &self.rows {
            text.extend(row.iter().map(|&is_wall| if is_wall { '1' } else { '0' }));
            text.push('\n');
        }
        text
    }

    fn describe_size(&self) -> String {
        format!("a {}x{} grid", self.rows.len(), self.rows[0].len())
    }

    fn cuts(&self) -> Vec<Cut> {
        let of_rows = slices(self.rows.len()).into_iter().map(Cut::DropRows);
        let of_columns = slices(self.width()).into_iter().map(Cut::DropColumns);
        let mut cuts: Vec<Cut> = itertools::interleave(of_rows, of_columns).collect();

        if self.rows.len() * self.width() <= MOST_CELLS_TO_OPEN {
            for (row, cells) in self.rows.iter().enumerate() {
                let walls = (0..cells.len()).filter(|&column| cells[column]);
                cuts.extend(walls.map(|column| Cut::Open { row, column }));
            }
        }
        cuts
    }

    fn cut(&self, cut: &Cut) -> Option<Self> {
        let rows = match cut {
            Cut::DropRows(slice) => without(&self.rows, slice),
            Cut::DropColumns(slice) => self.rows.iter().map(|row| without(row, slice)).collect(),
            Cut::Open { row, column } => {
                let mut rows = self.rows.clone();
                rows[*row][*column] = false;
                rows
            }
        };
        Some(Self { rows })
    }
}

impl Map {
    fn width(&self) -> usize {
        self.rows[0].len()
    }
}

impl Shape {
    fn has_wall(self, random: &mut Rng, row: usize, column: usize, width: usize) -> bool {
        match self {
            Self::Scattered(share) => random.f64() < share,
            Self::Snake => match row % 4 {
                1 => column != width - 1,
                3 => column != 0,
                _ => false,
            },
            Self::Checkerboard => (row + column) % 2 == 1,
            Self::Pillars => row % 2 == 1 && column % 2 == 1,
        }
    }
}
