//! The wall map in the view, at full size.

use crossterm::event::KeyCode::{Char, Enter};

use super::commands;
use super::keys::Key::{self, Plain};
use super::keys::KeyHelp;
use super::scene::{Controls, Drawing, Scene};
use super::viewport::Viewport;
use crate::base::phrase::{counted, grouped};
use crate::base::{Cell, Range, Result};
use crate::command::Context;
use crate::render::{Screen, WallMap};
use crate::walls::{Measure, Tile, Walls};

const KEYS: &[KeyHelp] = &[
    KeyHelp::new("Space", "break or build a wall"),
    KeyHelp::new("u r", "undo or redo"),
    KeyHelp::new("B", "go to the wall with the highest count"),
    KeyHelp::new("b", "go to the wall that adds the most cells to a region"),
    KeyHelp::new("n", "go to the next smaller region"),
    KeyHelp::new("z", "switch between whole counts and last digits"),
];

pub(super) struct WallsScene<'a> {
    context: &'a mut Context,
    map: WallMap,
    /// True to show whole counts instead of their last digits, even if only a few columns then fit.
    wants_whole_counts: bool,
}

fn map_of(context: &Context) -> Result<WallMap> {
    WallMap::new(Walls::new(context.grid()?)?)
}

impl<'a> WallsScene<'a> {
    pub(super) fn new(context: &'a mut Context) -> Result<Self> {
        Ok(Self {
            map: map_of(context)?,
            context,
            wants_whole_counts: false,
        })
    }

    fn toggle(&mut self, controls: &mut Controls) -> Result<()> {
        let cursor = controls.viewport.cursor;
        let is_wall = self.map.walls().grid().is_wall(cursor);
        let name = if is_wall { ":break" } else { ":build" };

        commands::run(
            &format!("{name} {}", cursor.numbers()),
            self.context,
            controls,
        );
        self.map = map_of(self.context)?;
        Ok(())
    }

    /// Undoes or redoes a step, unless that would leave no grid to look at.
    fn travel(&mut self, line: &str, way_back: &str, controls: &mut Controls) -> Result<()> {
        commands::run(line, self.context, controls);

        if self.context.grid().is_err() {
            commands::run(way_back, self.context, controls);
            controls.say("That step would unload the grid, so it is not done here");
        }
        self.map = map_of(self.context)?;
        Ok(())
    }

    fn go_to_best(&self, measure: Measure, controls: &mut Controls) -> Result<()> {
        if let Some(best) = self.map.walls().best(1, measure)?.first() {
            controls.viewport.jump(best.cell);
        }
        Ok(())
    }

    fn go_to_next_region(&self, controls: &mut Controls) -> Result<()> {
        let walls = self.map.walls();
        let regions = walls.largest_regions(usize::MAX)?;
        let here = walls.region(controls.viewport.cursor);

        let next = match regions
            .iter()
            .position(|region| walls.region(region.cell) == here)
        {
            Some(position) => (position + 1) % regions.len(),
            None => 0,
        };
        if let Some(region) = regions.get(next) {
            controls.viewport.jump(region.cell);
            controls.say(&format!(
                "Region {} of {}",
                next + 1,
                grouped(regions.len())
            ));
        }
        Ok(())
    }
}

impl Scene for WallsScene<'_> {
    fn last_cell(&self) -> Cell {
        self.map.walls().grid().range().last
    }

    fn draw(&mut self, viewport: &Viewport, screen: Screen) -> Result<Drawing> {
        let room = screen.less(usize::from(screen.colour));
        let cell_width = if self.wants_whole_counts {
            self.map.whole_count_width()
        } else {
            self.map.cell_width(room)
        };

        let window = Range::up_to(self.map.last_fitting(Cell::A1, cell_width, room));
        let first = viewport.corner_for(window.height(), window.width());
        let shown = Range::spanning(first, self.map.last_fitting(first, cell_width, room));

        let mut lines = self
            .map
            .full_size(shown, cell_width, Some(viewport.cursor))?;
        if screen.colour {
            lines.push(self.map.legend());
        }
        Ok(Drawing {
            lines,
            shown,
            hit_map: self.map.hit_map(shown, cell_width),
        })
    }

    fn status(&mut self, cursor: Cell) -> Result<String> {
        let walls = self.map.walls();

        let about = match walls.tile(cursor) {
            Tile::Wall { count } => format!(
                "Breaking this wall would connect {}. Space breaks it.",
                counted(count, "cell")
            ),
            Tile::Open { size, .. } => format!(
                "This cell is open, in a region of {}.",
                counted(size, "cell")
            ),
        };
        Ok(format!(" {}  {about}", cursor.numbers()))
    }

    fn keys(&self) -> &'static [KeyHelp] {
        KEYS
    }

    fn press(&mut self, key: Key, controls: &mut Controls) -> Result<bool> {
        match key {
            Plain(Char(' ') | Enter) => self.toggle(controls)?,
            Plain(Char('u')) => self.travel(":undo", ":redo", controls)?,
            Plain(Char('r')) => self.travel(":redo", ":undo", controls)?,
            Plain(Char('b')) => self.go_to_best(Measure::Gain, controls)?,
            Plain(Char('B')) => self.go_to_best(Measure::Count, controls)?,
            Plain(Char('n')) => self.go_to_next_region(controls)?,
            Plain(Char('z')) => self.wants_whole_counts = !self.wants_whole_counts,
            _ => return Ok(false),
        }
        Ok(true)
    }
}
