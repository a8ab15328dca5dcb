//! What the view needs from the thing that it shows.

use super::entry::{Entry, Purpose};
use super::keys::{Key, KeyHelp};
use super::viewport::Viewport;
use crate::base::{Cell, Error, Range, Result, text};
use crate::render::{Screen, Style, StyledLine};

/// Something with rows and columns to move over. Cells count from 1.
pub(super) trait Scene {
    fn last_cell(&self) -> Cell;

    /// Where End and G lead.
    fn last_used(&self) -> Cell {
        self.last_cell()
    }

    /// Draws from the viewport's corner on, scrolled as far as needed to show its cursor.
    fn draw(&mut self, viewport: &Viewport, screen: Screen) -> Result<Drawing>;

    fn status(&mut self, cursor: Cell) -> Result<String>;

    /// The cell that someone means by `B2`, `2 3` or a row's number.
    fn locate(&self, text: &str) -> Option<Cell> {
        typed_cell(text)
    }

    /// Whether a step from one cell to the next stays within one thing, and so goes on.
    fn is_joined(&self, _from: Cell, _to: Cell) -> bool {
        false
    }

    /// The scene's own keys, for the help.
    fn keys(&self) -> &'static [KeyHelp] {
        &[]
    }

    /// Gets each key first; true if it was one of the scene's own.
    fn press(&mut self, _key: Key, _controls: &mut Controls) -> Result<bool> {
        Ok(false)
    }

    /// Gets the text that one of the scene's own keys asked for, and the key that ended it.
    fn submit(&mut self, _entry: &Entry, _ended_by: Key, _controls: &mut Controls) {}

    /// Gets what is pasted, unless that is for the bottom line.
    fn paste(&mut self, _pasted: &str, _controls: &mut Controls) {}

    /// Comes after each key, for a scene that has to act on where the cursor now is.
    fn follow_cursor(&mut self, _controls: &mut Controls) {}

    /// Moves the cursor to the next cell, or across a merged area as a spreadsheet does.
    fn step(&self, viewport: &mut Viewport, rows: i32, columns: i32) {
        loop {
            let from = viewport.cursor;
            viewport.move_cursor(rows, columns, self.last_cell());

            if viewport.cursor == from || !self.is_joined(from, viewport.cursor) {
                return;
            }
        }
    }
}

pub(super) fn typed_cell(text: &str) -> Option<Cell> {
    if let Some(cell) = Cell::parse(text) {
        return Some(cell);
    }

    let (row, column) = text.split_once([' ', ',']).unwrap_or((text, "1"));
    Some(Cell::new(row.parse().ok()?, column.trim().parse().ok()?))
}

pub(super) struct Drawing {
    pub(super) lines: Vec<StyledLine>,
    /// The cells that the lines show.
    pub(super) shown: Range,
}

/// What a key may change: the cursor, and the bottom line.
#[derive(Default)]
pub(super) struct Controls {
    pub(super) viewport: Viewport,
    pub(super) entry: Option<Entry>,
    /// Stands on the bottom line until the next key.
    pub(super) message: Option<StyledLine>,
}

impl Controls {
    /// Starts the typing of a text on the bottom line.
    pub(super) fn ask(&mut self, purpose: Purpose, label: &str, text: &str) {
        self.entry = Some(Entry::new(purpose, label, text));
    }

    pub(super) fn say(&mut self, message: &str) {
        self.message = Some(StyledLine::plain(text::one_line(message)));
    }

    pub(super) fn complain(&mut self, error: &Error) {
        let label = StyledLine::styled("error: ", Style::ERROR);
        self.message = Some(label.and(text::one_line(&error.to_string()), Style::PLAIN));
    }
}
