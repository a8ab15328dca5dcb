//! The coloured map of a grid: regions in cool colours, walls warmer the more they would open.

use std::ops::Range;

use itertools::Itertools;

use super::{Line, Screen, Style};
use crate::base::phrase::{counted, grouped};
use crate::base::{Result, progress};
use crate::walls::{Region, Tile, Wall, Walls};

const REGION_COLOURS: [u8; 6] = [153, 157, 189, 159, 151, 147];
const DOT_COLOUR: u8 = 240;
/// For each quarter of the best count.
const HEAT: [Paint; 4] = [
    Paint::new(255, 238),
    Paint::new(255, 94),
    Paint::new(16, 166),
    Paint::new(255, 160),
];
const BEST: Paint = Paint::new(16, 201);
/// Without colour, a scaled map shows the share of walls.
const SHADES: [char; 5] = [' ', '░', '▒', '▓', '█'];

/// A wall's colour, and one in which text can be read on it.
#[derive(Clone, Copy)]
struct Paint {
    text: u8,
    background: u8,
}

impl Paint {
    const fn new(text: u8, background: u8) -> Self {
        Self { text, background }
    }

    fn style(self) -> Style {
        Style::colours(self.text, self.background)
    }
}

/// The cells that one character, or half of one, stands for.
struct Block {
    rows: Range<usize>,
    columns: Range<usize>,
}

impl Block {
    fn cell_count(&self) -> usize {
        self.rows.len() * self.columns.len()
    }

    fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        self.rows.clone().cartesian_product(self.columns.clone())
    }
}

pub(crate) struct WallMap<'a> {
    walls: &'a Walls<'a>,
    best: Option<Wall>,
}

impl<'a> WallMap<'a> {
    pub(crate) fn new(walls: &'a Walls<'a>) -> Result<Self> {
        let best = walls.best(1)?.pop();
        Ok(Self { walls, best })
    }

    pub(crate) fn best(&self) -> Option<Wall> {
        self.best
    }

    /// The whole grid in as much detail as fits, with a legend and a summary.
    pub(crate) fn overview(&self, screen: Screen) -> Result<Vec<Line>> {
        let grid = self.walls.grid();
        let summary = screen.wrapped(&self.summary(), Style::PLAIN);
        let room = screen.less(summary.len() + 2);

        let cell_width = [self.count_digits() + 1, 2, 1]
            .into_iter()
            .find(|width| grid.columns() * width <= room.width);
        let (mut lines, explanation) = match cell_width {
            Some(width) if grid.rows() <= room.height => self.full_size(width),
            _ => self.scaled(room)?,
        };

        if screen.colour {
            lines.push(self.legend());
        }
        lines.push(Line::styled(explanation, Style::DIM));
        lines.extend(summary);
        Ok(lines)
    }

    /// A cell in `width` characters: a wall's count if all counts fit, else its last digit.
    pub(crate) fn cell(&self, row: usize, column: usize, width: usize) -> (String, Style) {
        let count = match self.walls.tile(row, column) {
            Tile::Wall { count } => count,
            Tile::Open { region, .. } => {
                let style = Style::colours(DOT_COLOUR, region_colour(region));
                return (format!("{:>width$}", "·"), style);
            }
        };

        let shown = if self.count_digits() < width {
            count
        } else {
            count % 10
        };
        let is_best = self.best == Some(Wall { row, column, count });
        let paint = if is_best { BEST } else { self.heat(count) };
        (format!("{shown:>width$}"), paint.style())
    }

    pub(crate) fn legend(&self) -> Line {
        let mut line = Line::styled("walls up to", Style::DIM);

        let bounds = (1..=4).map(|quarter| self.best_count() * quarter / 4);
        for bound in bounds.dedup().filter(|&bound| bound > 0) {
            line.push(" ", Style::PLAIN);
            line.push(&format!(" {} ", grouped(bound)), self.heat(bound).style());
        }
        line.push(" ", Style::PLAIN);
        line.push(" best ", BEST.style());

        line.push("  regions ", Style::DIM);
        for colour in REGION_COLOURS {
            line.push(" ", Style::colours(colour, colour));
        }
        line
    }

    fn summary(&self) -> String {
        let grid = self.walls.grid();
        let sizes = self.walls.region_sizes();

        let regions = counted(sizes.len(), "region");
        let mut summary = format!("{}x{}: {regions}", grid.rows(), grid.columns());
        if let Some(&largest) = sizes.iter().max() {
            summary += &format!(", largest {}", counted(largest, "cell"));
        }

        match self.best {
            Some(Wall { row, column, count }) => {
                let count = grouped(count);
                format!(
                    "{summary}; best wall {} {} opens {count}",
                    row + 1,
                    column + 1
                )
            }
            None => format!("{summary}; no walls"),
        }
    }

    /// The lines, and how to read them.
    fn full_size(&self, cell_width: usize) -> (Vec<Line>, String) {
        let grid = self.walls.grid();

        let mut lines = vec![Line::default(); grid.rows()];
        for (row, line) in lines.iter_mut().enumerate() {
            for column in 0..grid.columns() {
                let (text, style) = self.cell(row, column, cell_width);
                line.push(&text, style);
            }
        }

        let are_whole = self.count_digits() < cell_width || self.count_digits() == 1;
        let shown = if are_whole {
            "count"
        } else {
            "count's last digit"
        };
        (
            lines,
            format!("Each wall shows its {shown}; dots are open."),
        )
    }

    /// The lines, and how to read them. A character is two squares of cells, one above the other.
    fn scaled(&self, room: Screen) -> Result<(Vec<Line>, String)> {
        let grid = self.walls.grid();
        let side_for_width = grid.columns().div_ceil(room.width.max(1));
        let side_for_height = grid.rows().div_ceil(2 * room.height.max(1));
        let side = side_for_width.max(side_for_height);

        let mut lines = Vec::new();
        for top in (0..grid.rows()).step_by(2 * side) {
            progress::report(top, grid.rows())?;

            let mut line = Line::default();
            for left in (0..grid.columns()).step_by(side) {
                if room.colour {
                    line.push("▀", self.half_blocks(top, left, side));
                } else {
                    let block = self.block(top, left, 2 * side, side);
                    line.repeat(self.shade(&block), 1, Style::PLAIN);
                }
            }
            lines.push(line);
        }

        let meaning = if room.colour {
            ""
        } else {
            ", denser for more walls"
        };
        let size = format!("{}x{side}", 2 * side);
        Ok((
            lines,
            format!("A character is {size} cells{meaning}; :view walls shows each."),
        ))
    }

    /// Cut off at the grid's edges.
    fn block(&self, top: usize, left: usize, height: usize, width: usize) -> Block {
        let grid = self.walls.grid();

        Block {
            rows: top..grid.rows().min(top + height),
            columns: left..grid.columns().min(left + width),
        }
    }

    /// The upper square is the foreground of `▀`, and the lower one, if any, its background.
    fn half_blocks(&self, top: usize, left: usize, side: usize) -> Style {
        let upper = self.block(top, left, side, side);
        let lower = self.block(top + side, left, side, side);

        if lower.rows.is_empty() {
            Style::foreground(self.colour(&upper))
        } else {
            Style::colours(self.colour(&upper), self.colour(&lower))
        }
    }

    fn shade(&self, block: &Block) -> char {
        let grid = self.walls.grid();
        let walls = block
            .cells()
            .filter(|&(row, column)| grid.is_wall(row, column));

        let area = block.cell_count();
        let nearest_quarter = (4 * walls.count() + area / 2) / area;
        SHADES[nearest_quarter]
    }

    /// The walls' mean heat if they are half the cells or more, else the largest region's colour.
    fn colour(&self, block: &Block) -> u8 {
        if let Some(best) = self.best
            && block.rows.contains(&best.row)
            && block.columns.contains(&best.column)
        {
            return BEST.background;
        }

        let mut wall_count = 0;
        let mut total = 0;
        let mut largest = (0, 0);
        for (row, column) in block.cells() {
            match self.walls.tile(row, column) {
                Tile::Wall { count } => {
                    wall_count += 1;
                    total += count as usize;
                }
                Tile::Open { region, size } => largest = largest.max((size, region)),
            }
        }

        if 2 * wall_count >= block.cell_count() {
            return self.heat((total / wall_count) as u32).background;
        }
        let (_, region) = largest;
        region_colour(region)
    }

    fn best_count(&self) -> u32 {
        match self.best {
            Some(best) => best.count,
            None => 1,
        }
    }

    /// How many digits the longest count has.
    fn count_digits(&self) -> usize {
        self.best_count().ilog10() as usize + 1
    }

    fn heat(&self, count: u32) -> Paint {
        let quarter = (4 * count).div_ceil(self.best_count());
        HEAT[quarter as usize - 1]
    }
}

fn region_colour(region: Region) -> u8 {
    REGION_COLOURS[region as usize % REGION_COLOURS.len()]
}
