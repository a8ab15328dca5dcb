//! The wall map in the view, at full size.

use super::{Scene, scrolled};
use crate::base::Result;
use crate::base::phrase::{counted, grouped};
use crate::render::WallMap;
use crate::render::{Line, Screen, Style};
use crate::sheet::{Cell, Range};
use crate::walls::{Tile, Walls};

/// Two characters make a cell about square.
const CELL_WIDTH: usize = 2;
const RULER_STEP: u32 = 5;

pub(super) struct WallsScene<'a> {
    walls: &'a Walls<'a>,
    map: WallMap<'a>,
}

impl<'a> WallsScene<'a> {
    pub(super) fn new(walls: &'a Walls<'a>) -> Result<Self> {
        Ok(Self {
            walls,
            map: WallMap::new(walls)?,
        })
    }
}

impl Scene for WallsScene<'_> {
    fn last_cell(&self) -> Cell {
        Cell::new(
            self.walls.grid().rows() as u32,
            self.walls.grid().columns() as u32,
        )
    }

    fn draw(&mut self, corner: Cell, cursor: Cell, screen: Screen) -> Result<(Vec<Line>, Range)> {
        let (end, legend) = (self.last_cell(), screen.colour.then(|| self.map.legend()));
        let margin = end.row.ilog10() as usize + 1;
        let rows = screen.less(1 + usize::from(legend.is_some())).height.max(1);
        let columns = (screen.width.saturating_sub(margin + 1) / CELL_WIDTH).max(1);
        let first = Cell::new(
            scrolled(corner.row, cursor.row, rows),
            scrolled(corner.column, cursor.column, columns),
        );
        let shown = Range {
            first,
            last: Cell::new(
                end.row.min(first.row + rows as u32 - 1),
                end.column.min(first.column + columns as u32 - 1),
            ),
        };

        // Each number of the ruler ends above its column.
        let mut ruler = String::new();
        for column in shown.columns().filter(|column| column % RULER_STEP == 0) {
            let room = margin + 1 + (column - first.column + 1) as usize * CELL_WIDTH - ruler.len();
            if room > column.ilog10() as usize + 1 {
                ruler += &format!("{column:>room$}");
            }
        }
        let row = |row: u32| {
            let label = Line::styled(
                format!("{row:>margin$} "),
                if row == cursor.row {
                    Style::BOLD
                } else {
                    Style::DIM
                },
            );
            shown.columns().fold(label, |line, column| {
                let (text, style) =
                    self.map
                        .cell(row as usize - 1, column as usize - 1, CELL_WIDTH);
                line.and(
                    text,
                    if cursor == Cell::new(row, column) {
                        Style::REVERSE
                    } else {
                        style
                    },
                )
            })
        };
        Ok((
            [Line::styled(ruler, Style::DIM)]
                .into_iter()
                .chain(shown.rows().map(row))
                .chain(legend)
                .collect(),
            shown,
        ))
    }

    fn status(&mut self, Cell { row, column }: Cell) -> Result<String> {
        Ok(
            match self.walls.tile(row as usize - 1, column as usize - 1) {
                Tile::Wall { count } => {
                    format!(" {row} {column}  wall, opens {}", counted(count, "cell"))
                }
                Tile::Open { size, .. } => {
                    format!(" {row} {column}  open, in a region of {}", grouped(size))
                }
            },
        )
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[("b", "go to the best wall")]
    }

    fn press(&mut self, key: crossterm::event::KeyEvent, state: &mut super::State) -> bool {
        let best = self.map.best().filter(|_| key.code.is_char('b'));
        best.inspect(|best| state.jump(Cell::new(best.row as u32 + 1, best.column as u32 + 1)))
            .is_some()
    }
}
