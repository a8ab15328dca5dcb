//! Draws the map of a grid, at full size or scaled down.

mod palette;
mod rulers;
mod scaled;
mod summary;
mod svg;

use crossterm::style::Attribute;
use foldhash::HashSet;
use palette::{Heat, Paint, RegionColours};
use scaled::ScaledMap;
use unicode_width::UnicodeWidthChar;

use super::{HitMap, Screen, Style, StyledLine};
use crate::base::{Cell, Range, Result};
use crate::walls::{Measure, Ranked, Region, Tile, Walls};

/// A cell is two characters wide, which makes it about square.
const SQUARE_WIDTH: usize = 2;
/// The cursor is reversed, so that it also stands out without colour.
const CURSOR: Style = Style::colours(21, 231).with(Attribute::Reverse);
const LEGEND_HEADING: &str = "Colours for counts up to";
const LEGEND_OF_BEST: &str = "best wall";
const REGION_LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const COLUMNS_PER_NUMBER: u32 = 5;

pub(crate) struct WallMap {
    walls: Walls,
    best: Option<Ranked>,
    highlight: Highlight,
    /// True if walls are drawn plainly and every region has its own colour, for `--regions`.
    shows_only_regions: bool,
}

/// The cells and regions that an answer highlights.
#[derive(Default)]
pub(crate) struct Highlight {
    pub(crate) cells: HashSet<Cell>,
    /// The regions get letters, starting with `a`.
    pub(crate) regions: Vec<Region>,
}

impl Highlight {
    /// An edit of more cells is not worth highlighting cell by cell.
    pub(crate) const MOST_CELLS: usize = 10_000;
}

/// Returns the letter that a highlighted region's cells show.
pub(crate) fn region_letter(position: usize) -> char {
    char::from(REGION_LETTERS[position])
}

impl WallMap {
    pub(crate) fn new(walls: Walls) -> Result<Self> {
        Ok(Self {
            best: walls.best(1, Measure::Count)?.pop(),
            walls,
            highlight: Highlight::default(),
            shows_only_regions: false,
        })
    }

    pub(crate) fn highlighting(self, highlight: Highlight) -> Self {
        Self { highlight, ..self }
    }

    pub(crate) fn walls(&self) -> &Walls {
        &self.walls
    }

    /// Draws the whole grid in as much detail as fits, with a legend and a summary.
    pub(crate) fn overview(&self, screen: Screen) -> Result<Vec<StyledLine>> {
        let summary = screen.wrapped(&self.summary()?, Style::PLAIN);

        let whole = self.walls.grid().range();
        let mut lines = self.explained(whole, screen.less(summary.len()))?;
        lines.extend(summary);
        Ok(lines)
    }

    /// Draws the whole grid with a letter for each of the largest regions, and a legend of their
    /// sizes. Returns `None` if the grid does not fit the screen.
    pub(crate) fn with_region_letters(mut self, screen: Screen) -> Result<Option<Vec<StyledLine>>> {
        let largest = self.walls.largest_regions(REGION_LETTERS.len())?;
        let regions = largest
            .iter()
            .filter_map(|ranked| self.walls.region(ranked.cell));
        self.highlight.regions = regions.collect();
        self.shows_only_regions = true;

        let legend = screen.wrapped(&self.region_legend(), Style::PLAIN);
        let whole = self.walls.grid().range();
        let room = screen.less(legend.len());
        let Some(width) = [SQUARE_WIDTH, 1]
            .into_iter()
            .find(|&width| self.fits(whole, width, room))
        else {
            return Ok(None);
        };

        let mut lines = self.full_size(whole, width, None)?;
        lines.extend(legend);
        Ok(Some(lines))
    }

    /// Draws an area at full size with as much of its surroundings as fits. An area that is too
    /// large is scaled down.
    pub(crate) fn around(&self, area: Range, screen: Screen) -> Result<Vec<StyledLine>> {
        let whole = self.walls.grid().range();
        let last = self.last_fitting(Cell::A1, self.cell_width(screen), screen.less(2));

        let first = Cell::new(
            centred(area.first.row, area.height(), last.row, whole.last.row),
            centred(
                area.first.column,
                area.width(),
                last.column,
                whole.last.column,
            ),
        );
        let last = Cell::new(first.row + last.row - 1, first.column + last.column - 1);
        self.explained(Range::spanning(first, last.farthest(area.last)), screen)
    }

    /// Returns a cell's width. Whole counts get room if they are short or if all columns fit.
    /// Otherwise a cell shows one digit.
    pub(crate) fn cell_width(&self, screen: Screen) -> usize {
        let whole = self.walls.grid().range();
        let width = self.whole_count_width();

        if width <= SQUARE_WIDTH + 1 || fits_across(whole, width, screen) {
            width
        } else {
            SQUARE_WIDTH
        }
    }

    pub(crate) fn whole_count_width(&self) -> usize {
        self.heat().best_count.ilog10() as usize + 2
    }

    /// Returns the last cell that [`Self::full_size`] can draw from `first` on.
    pub(crate) fn last_fitting(&self, first: Cell, cell_width: usize, screen: Screen) -> Cell {
        let whole = self.walls.grid().range();
        let rows = screen.less(1).height.max(1);
        let columns = (screen.width.saturating_sub(rulers::margin(whole)) / cell_width).max(1);

        let last = Cell::new(
            first.row + rows as u32 - 1,
            first.column + columns as u32 - 1,
        );
        last.nearest(whole.last)
    }

    /// Draws the column numbers, and a line for each row.
    pub(crate) fn full_size(
        &self,
        area: Range,
        cell_width: usize,
        cursor: Option<Cell>,
    ) -> Result<Vec<StyledLine>> {
        let in_sight = area.cells().filter_map(|cell| self.walls.region(cell));
        let colours = RegionColours::new(&self.walls, area, in_sight.collect())?;
        let margin = rulers::margin(self.walls.grid().range());

        let mut lines = vec![column_numbers(area, margin, cell_width, cursor)];
        for row in area.rows() {
            let is_current = cursor.is_some_and(|cursor| cursor.row == row);
            let mut line = rulers::row_number(row, margin, is_current);

            for cell in area.cells_in_row(row) {
                let text = self.text(cell, cell_width);
                if cursor == Some(cell) {
                    line.push(&format!("{text:▸>cell_width$}"), CURSOR);
                } else {
                    line.push(
                        &format!("{text:>cell_width$}"),
                        self.paint(cell, &colours).style(),
                    );
                }
            }
            lines.push(line);
        }
        Ok(lines)
    }

    /// Says where [`Self::full_size`] draws the cells of an area.
    pub(crate) fn hit_map(&self, area: Range, cell_width: usize) -> HitMap {
        let margin = rulers::margin(self.walls.grid().range());

        let rows = area.rows().map(|row| (row, 1));
        HitMap::new(
            1,
            rows,
            margin,
            area.columns().map(|column| (column, cell_width)),
        )
    }

    pub(crate) fn legend(&self) -> StyledLine {
        self.heat().legend(LEGEND_HEADING)
    }

    /// Draws an area in as much detail as fits, and explains how to read it.
    fn explained(&self, area: Range, screen: Screen) -> Result<Vec<StyledLine>> {
        let room = screen.less(2);
        let widths = [self.whole_count_width(), SQUARE_WIDTH, 1];
        let fitting = widths
            .into_iter()
            .find(|&width| self.fits(area, width, room));

        let mut lines;
        let explanation;
        if let Some(width) = fitting {
            lines = self.full_size(area, width, None)?;
            if screen.colour {
                lines.push(self.legend());
            }
            explanation = self.explain_cells(width);
        } else {
            let scaled = ScaledMap::fitting(self, area, room);
            let mut meaning = "";
            if screen.colour {
                lines = scaled.in_colour()?;
                lines.push(self.heat().legend("Highest count there, up to"));
            } else {
                lines = scaled.in_shades()?;
                meaning = ", and is darker for more walls";
            }
            let scale = scaled.scale();
            explanation =
                format!("Each character is {scale} cells{meaning}. :view walls shows all.");
        }

        lines.push(StyledLine::styled(explanation, Style::DIM));
        Ok(lines)
    }

    fn fits(&self, area: Range, cell_width: usize, room: Screen) -> bool {
        let last = self.last_fitting(area.first, cell_width, room);
        Range::spanning(area.first, last).contains_range(area)
    }

    fn explain_cells(&self, cell_width: usize) -> String {
        let shown = if self.whole_count_width() <= cell_width.max(SQUARE_WIDTH) {
            "how many cells breaking it would connect"
        } else {
            "the last digit of how many cells breaking it would connect"
        };
        format!("Each wall shows {shown}.")
    }

    /// Returns the maze's own letter in an open cell, unless it could be mistaken for the letter of
    /// a region or is too wide for a cell.
    fn maze_letter(&self, cell: Cell) -> Option<char> {
        let grid = self.walls.grid();
        if self.shows_only_regions || grid.is_wall(cell) {
            return None;
        }
        grid.letter_at(cell)
            .filter(|letter| letter.width() == Some(1))
    }

    fn text(&self, cell: Cell, cell_width: usize) -> String {
        let letter = self.maze_letter(cell);
        if self.highlight.cells.contains(&cell) {
            return letter.unwrap_or(self.highlight_symbol(cell)).into();
        }

        match self.walls.tile(cell) {
            Tile::Wall { .. } if self.shows_only_regions => "#".to_owned(),
            Tile::Wall { count } if self.whole_count_width() <= cell_width => count.to_string(),
            Tile::Wall { count } => (count % 10).to_string(),
            Tile::Open { region, .. } => {
                let position = self
                    .highlight
                    .regions
                    .iter()
                    .position(|&other| other == region);
                letter.or(position.map(region_letter)).unwrap_or('·').into()
            }
        }
    }

    fn paint(&self, cell: Cell, colours: &RegionColours) -> Paint {
        if self.highlight.cells.contains(&cell) {
            return self.highlight_paint(cell);
        }

        match self.walls.tile(cell) {
            Tile::Open { region, .. } if self.shows_only_regions => colours.paint(region),
            Tile::Wall { .. } if self.shows_only_regions => palette::PLAIN_WALL,
            Tile::Open { region, .. } if self.highlight.regions.contains(&region) => {
                palette::HIGHLIGHTED
            }
            Tile::Open { region, .. } => colours.paint(region),
            _ if self.best.is_some_and(|wall| wall.cell == cell) => palette::BEST,
            Tile::Wall { count } => self.heat().paint(count),
        }
    }

    fn highlight_symbol(&self, cell: Cell) -> char {
        if self.walls.grid().is_wall(cell) {
            'X'
        } else {
            'o'
        }
    }

    fn highlight_paint(&self, cell: Cell) -> Paint {
        if self.walls.grid().is_wall(cell) {
            palette::HIGHLIGHTED_WALL
        } else {
            palette::HIGHLIGHTED
        }
    }

    fn heat(&self) -> Heat {
        match self.best {
            Some(best) => Heat {
                best_count: best.score,
            },
            None => Heat { best_count: 1 },
        }
    }
}

fn fits_across(whole: Range, cell_width: usize, screen: Screen) -> bool {
    rulers::margin(whole) + whole.width() * cell_width <= screen.width
}

/// Returns where a window must start to have a run of cells in its middle, without going past
/// `last`.
fn centred(start: u32, length: usize, window: u32, last: u32) -> u32 {
    let spare = window.saturating_sub(length as u32);
    start.saturating_sub(spare / 2).clamp(1, last + 1 - window)
}

/// Numbers every column if there is room. Otherwise it numbers every fifth column and the cursor's
/// column.
fn column_numbers(
    area: Range,
    margin: usize,
    cell_width: usize,
    cursor: Option<Cell>,
) -> StyledLine {
    let current = cursor.map(|cursor| cursor.column);
    let digits = area.last.column.to_string().len();

    let is_wanted = |column: u32| match current {
        _ if digits < cell_width => true,
        Some(current) if current.abs_diff(column) as usize * cell_width <= digits => {
            column == current
        }
        _ => column == 1 || column.is_multiple_of(COLUMNS_PER_NUMBER),
    };
    rulers::column_numbers(area.columns(), margin, cell_width, is_wanted, current)
}
