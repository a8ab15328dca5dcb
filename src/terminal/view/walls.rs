//! The wall map in the view, at full size.

use crossterm::event::KeyCode;

use super::keys::{Key, KeyHelp};
use super::scene::{Controls, Drawing, Scene};
use super::viewport::Viewport;
use crate::base::phrase::{counted, grouped};
use crate::base::{Cell, Range, Result};
use crate::render::{Line, Screen, Style, WallMap};
use crate::walls::{Tile, Walls};

/// Two characters make a cell about square.
const CELL_WIDTH: usize = 2;
const RULER_STEP: u32 = 5;
const KEYS: &[KeyHelp] = &[KeyHelp::new("b", "go to the best wall")];

pub(super) struct WallsScene<'a> {
    walls: &'a Walls<'a>,
    map: WallMap<'a>,
}

impl<'a> WallsScene<'a> {
    pub(super) fn new(walls: &'a Walls<'a>) -> Result<Self> {
        let map = WallMap::new(walls)?;
        Ok(Self { walls, map })
    }

    /// The width of the row numbers, with the space after them.
    fn margin(&self) -> usize {
        self.last_cell().row.to_string().len() + 1
    }

    /// Each number ends above its column.
    fn ruler(&self, shown: Range) -> Line {
        let mut ruler = String::new();

        for (index, column) in shown.columns().enumerate() {
            let end = self.margin() + (index + 1) * CELL_WIDTH;
            let room = end - ruler.len();
            let number = column.to_string();

            if column.is_multiple_of(RULER_STEP) && room > number.len() {
                ruler += &format!("{number:>room$}");
            }
        }
        Line::styled(ruler, Style::DIM)
    }

    fn row(&self, row: u32, shown: Range, cursor: Cell) -> Line {
        let number = format!("{row:>width$} ", width = self.margin() - 1);
        let number_style = if row == cursor.row {
            Style::BOLD
        } else {
            Style::DIM
        };
        let mut line = Line::styled(number, number_style);

        for cell in shown.cells_in_row(row) {
            let (text, style) =
                self.map
                    .cell(row as usize - 1, cell.column as usize - 1, CELL_WIDTH);
            line.push(
                &text,
                if cell == cursor {
                    Style::REVERSE
                } else {
                    style
                },
            );
        }
        line
    }
}

impl Scene for WallsScene<'_> {
    fn last_cell(&self) -> Cell {
        let grid = self.walls.grid();
        Cell::new(grid.rows() as u32, grid.columns() as u32)
    }

    fn draw(&mut self, viewport: &Viewport, screen: Screen) -> Result<Drawing> {
        // The ruler takes a line, and so does the legend if there are colours to explain.
        let other_lines = if screen.colour { 2 } else { 1 };
        let rows = screen.less(other_lines).height.max(1);
        let columns = (screen.width.saturating_sub(self.margin()) / CELL_WIDTH).max(1);

        let first = viewport.corner_for(rows, columns);
        let last = Cell::new(
            first.row + rows as u32 - 1,
            first.column + columns as u32 - 1,
        );
        let shown = Range::spanning(first, last.nearest(self.last_cell()));

        let mut lines = vec![self.ruler(shown)];
        for row in shown.rows() {
            lines.push(self.row(row, shown, viewport.cursor));
        }
        if screen.colour {
            lines.push(self.map.legend());
        }
        Ok(Drawing { lines, shown })
    }

    fn status(&mut self, Cell { row, column }: Cell) -> Result<String> {
        let about = match self.walls.tile(row as usize - 1, column as usize - 1) {
            Tile::Wall { count } => format!("wall, opens {}", counted(count, "cell")),
            Tile::Open { size, .. } => format!("open, in a region of {}", grouped(size)),
        };
        Ok(format!(" {row} {column}  {about}"))
    }

    fn keys(&self) -> &'static [KeyHelp] {
        KEYS
    }

    fn press(&mut self, key: Key, controls: &mut Controls) -> bool {
        if key != Key::Plain(KeyCode::Char('b')) {
            return false;
        }

        if let Some(best) = self.map.best() {
            controls
                .viewport
                .jump(Cell::new(best.row as u32 + 1, best.column as u32 + 1));
        }
        true
    }
}
