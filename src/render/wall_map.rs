//! The coloured map of a grid: regions in cool colours, walls warmer the more they would open.

use std::ops::Range;

use super::{Line, Screen, Style};
use crate::base::Result;
use crate::base::phrase::{counted, grouped};
use crate::base::progress;
use crate::walls::{Region, Tile, Wall, Walls};

const REGION_COLOURS: [u8; 6] = [153, 157, 189, 159, 151, 147];
/// Background and text, for each quarter of the best count.
const HEAT: [(u8, u8); 4] = [(238, 255), (94, 255), (166, 16), (160, 255)];
const BEST: (u8, u8) = (201, 16);
/// Without colour, a scaled map shows the share of walls.
const SHADES: [char; 5] = [' ', '░', '▒', '▓', '█'];

pub(crate) struct WallMap<'a> {
    walls: &'a Walls<'a>,
    best: Option<Wall>,
}

impl<'a> WallMap<'a> {
    pub(crate) fn new(walls: &'a Walls<'a>) -> Result<Self> {
        Ok(Self {
            walls,
            best: walls.best(1)?.pop(),
        })
    }

    pub(crate) fn best(&self) -> Option<Wall> {
        self.best
    }

    /// The whole grid in as much detail as fits, with a legend and a summary.
    pub(crate) fn overview(&self, screen: Screen) -> Result<Vec<Line>> {
        let grid = self.walls.grid();
        let summary = screen.wrapped(&self.summary(), Style::PLAIN);
        let room = screen.less(summary.len() + 2);
        let digits = self.best_count().ilog10() as usize + 1;
        let fitting = [digits + 1, 2, 1]
            .into_iter()
            .find(|width| grid.columns() * width <= room.width && grid.rows() <= room.height);
        let (mut lines, reading) = match fitting {
            Some(width) => {
                let row =
                    |row| self.add_cells(Line::default(), row, 0..grid.columns(), width, None);
                let shown = if width > digits || digits == 1 {
                    "count"
                } else {
                    "count's last digit"
                };
                (
                    (0..grid.rows()).map(row).collect(),
                    format!("Each wall shows its {shown}; dots are open."),
                )
            }
            None => self.scaled(room)?,
        };
        lines.extend(screen.colour.then(|| self.legend()));
        lines.push(Line::of(reading, Style::DIM));
        lines.extend(summary);
        Ok(lines)
    }

    /// Appends part of a row at `width` characters a cell: a wall's count if that fits, else its last digit.
    pub(crate) fn add_cells(
        &self,
        mut line: Line,
        row: usize,
        columns: Range<usize>,
        width: usize,
        cursor: Option<usize>,
    ) -> Line {
        let in_full = self.best_count().ilog10() as usize + 1 < width;
        for column in columns {
            let (text, style) = match self.walls.tile(row, column) {
                Tile::Open { region, .. } => {
                    ("·".into(), Style::painted(240, region_colour(region)))
                }
                Tile::Wall { count } => {
                    let (background, ink) = if self.best_is_in(row..row + 1, column..column + 1) {
                        BEST
                    } else {
                        self.heat(count)
                    };
                    (
                        if in_full { count } else { count % 10 }.to_string(),
                        Style::painted(ink, background),
                    )
                }
            };
            line.push(
                &format!("{text:>width$}"),
                if cursor == Some(column) {
                    Style::REVERSE
                } else {
                    style
                },
            );
        }
        line
    }

    pub(crate) fn legend(&self) -> Line {
        let mut line = Line::of("walls up to", Style::DIM);
        let mut bounds = [1, 2, 3, 4]
            .map(|quarter| self.best_count() * quarter / 4)
            .to_vec();
        bounds.dedup();
        for bound in bounds.into_iter().filter(|&bound| bound > 0) {
            let (background, ink) = self.heat(bound);
            line = line.and(" ", Style::PLAIN).and(
                format!(" {} ", grouped(bound)),
                Style::painted(ink, background),
            );
        }
        line = line
            .and(" ", Style::PLAIN)
            .and(" best ", Style::painted(BEST.1, BEST.0))
            .and("  regions ", Style::DIM);
        REGION_COLOURS.into_iter().fold(line, |line, colour| {
            line.and(" ", Style::painted(colour, colour))
        })
    }

    fn summary(&self) -> String {
        let (grid, sizes) = (self.walls.grid(), self.walls.region_sizes());
        let mut summary = format!(
            "{}x{}: {}",
            grid.rows(),
            grid.columns(),
            counted(sizes.len(), "region")
        );
        if let Some(&largest) = sizes.iter().max() {
            summary += &format!(", largest {}", counted(largest, "cell"));
        }
        match self.best {
            Some(Wall { count, row, column }) => {
                format!(
                    "{summary}; best wall {} {} opens {}",
                    row + 1,
                    column + 1,
                    grouped(count)
                )
            }
            None => format!("{summary}; no walls"),
        }
    }

    /// Each character is two squares of cells, one above the other.
    fn scaled(&self, room: Screen) -> Result<(Vec<Line>, String)> {
        let grid = self.walls.grid();
        let side = grid
            .columns()
            .div_ceil(room.width.max(1))
            .max(grid.rows().div_ceil(2 * room.height.max(1)));
        let span =
            |start: usize, length: usize, end: usize| start.min(end)..(start + length).min(end);
        let mut lines = Vec::new();
        for top in (0..grid.rows()).step_by(2 * side) {
            progress::report(top, grid.rows())?;
            let mut line = Line::default();
            for columns in (0..grid.columns())
                .step_by(side)
                .map(|left| span(left, side, grid.columns()))
            {
                if !room.colour {
                    line.repeat(
                        self.shade(span(top, 2 * side, grid.rows()), columns),
                        1,
                        Style::PLAIN,
                    );
                    continue;
                }
                let upper = self.colour(span(top, side, grid.rows()), columns.clone());
                let lower =
                    Some(span(top + side, side, grid.rows())).filter(|rows| !rows.is_empty());
                line.push(
                    "▀",
                    lower.map_or(Style::ink(upper), |rows| {
                        Style::painted(upper, self.colour(rows, columns))
                    }),
                );
            }
            lines.push(line);
        }
        let meaning = if room.colour {
            ""
        } else {
            ", denser for more walls"
        };
        Ok((
            lines,
            format!(
                "A character is {}x{side} cells{meaning}; :view walls shows each.",
                2 * side
            ),
        ))
    }

    fn shade(&self, rows: Range<usize>, columns: Range<usize>) -> char {
        let walls_in = |row| {
            columns
                .clone()
                .filter(|&column| self.walls.grid().is_wall(row, column))
                .count()
        };
        let area = rows.len() * columns.len();
        SHADES[(rows.map(walls_in).sum::<usize>() * 4 + area / 2) / area]
    }

    /// The walls' mean heat if they are at least half of the cells, else the largest region's colour.
    fn colour(&self, rows: Range<usize>, columns: Range<usize>) -> u8 {
        if self.best_is_in(rows.clone(), columns.clone()) {
            return BEST.0;
        }
        let (mut walls, mut total, mut largest) = (0, 0, (0, 0));
        for (row, column) in rows
            .clone()
            .flat_map(|row| columns.clone().map(move |column| (row, column)))
        {
            match self.walls.tile(row, column) {
                Tile::Wall { count } => (walls, total) = (walls + 1, total + count as usize),
                Tile::Open { region, size } => largest = largest.max((size, region)),
            }
        }
        if 2 * walls >= rows.len() * columns.len() {
            self.heat((total / walls) as u32).0
        } else {
            region_colour(largest.1)
        }
    }

    fn best_count(&self) -> u32 {
        self.best.map_or(1, |best| best.count)
    }

    fn best_is_in(&self, rows: Range<usize>, columns: Range<usize>) -> bool {
        self.best
            .is_some_and(|best| rows.contains(&best.row) && columns.contains(&best.column))
    }

    fn heat(&self, count: u32) -> (u8, u8) {
        HEAT[(4 * count).div_ceil(self.best_count()) as usize - 1]
    }
}

fn region_colour(region: Region) -> u8 {
    REGION_COLOURS[region as usize % REGION_COLOURS.len()]
}
