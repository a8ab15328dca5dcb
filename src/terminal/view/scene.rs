//! What the view needs from the thing that it shows.

use super::entry::{Entry, Purpose};
use super::keys::{Key, KeyHelp};
use super::page::Page;
use super::viewport::Viewport;
use crate::base::{Cell, Error, Range, Result, text};
use crate::render::{HitMap, Screen, Style, StyledLine};

/// Something with rows and columns that the cursor moves over. Cells count from 1.
pub(super) trait Scene {
    fn last_cell(&self) -> Cell;

    /// Returns the cell that End and `G` go to.
    fn last_used(&self) -> Cell {
        self.last_cell()
    }

    /// Draws the scene from the viewport's first cell, and scrolls as far as needed to show the
    /// cursor.
    fn draw(&mut self, viewport: &Viewport, screen: Screen) -> Result<Drawing>;

    fn adapt_to_resized_terminal(&mut self) {}

    fn status(&mut self, cursor: Cell) -> Result<String>;

    /// Returns the cell that someone means by `B2`, by `2 3` or by a row number.
    fn locate(&self, text: &str) -> Option<Cell> {
        typed_cell(text)
    }

    /// Returns whether two neighbouring cells belong together, so that the cursor crosses both in
    /// one step.
    fn is_joined(&self, _from: Cell, _to: Cell) -> bool {
        false
    }

    /// Returns the scene's own keys, for the help.
    fn keys(&self) -> &'static [KeyHelp] {
        &[]
    }

    /// Gets each key before the shared movement keys do. Returns true if the scene used the key.
    fn press(&mut self, _key: Key, _controls: &mut Controls) -> Result<bool> {
        Ok(false)
    }

    /// Returns what to tell someone who presses a key that does nothing.
    fn advice_on_unused_key(&self) -> &'static str {
        "That key does nothing here. ? lists the keys."
    }

    /// Moves the cursor to a cell that the mouse has clicked on, or has been dragged to.
    fn point_at(&mut self, cell: Cell, _is_dragged: bool, controls: &mut Controls) {
        controls.viewport.cursor = cell;
    }

    /// Gets the text that the scene asked for, and the key that ended the typing.
    fn submit(&mut self, _entry: &Entry, _ended_by: Key, _controls: &mut Controls) {}

    /// Gets pasted text, unless the text is for the bottom line.
    fn paste(&mut self, _pasted: &str, _controls: &mut Controls) {}

    /// Is called after each key, for a scene that has to act on the cursor's new position.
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
    pub(super) hit_map: HitMap,
}

/// The state that a key may change: the cursor and the bottom line.
#[derive(Default)]
pub(super) struct Controls {
    pub(super) viewport: Viewport,
    pub(super) entry: Option<Entry>,
    /// A message that stays on the bottom line until the next key.
    pub(super) message: Option<StyledLine>,
    pub(super) page: Option<Page>,
    /// A text that is waiting to be put on the system's clipboard.
    pub(super) copied_text: Option<String>,
    /// The size of the terminal, once it is known.
    pub(super) screen: Option<Screen>,
}

impl Controls {
    /// Opens the editor on the bottom line, with this label and this initial text.
    pub(super) fn ask(&mut self, purpose: Purpose, label: &str, text: &str) {
        self.entry = Some(Entry::new(purpose, label, text));
    }

    pub(super) fn say(&mut self, message: &str) {
        self.message = (!message.is_empty()).then(|| StyledLine::plain(text::one_line(message)));
    }

    pub(super) fn complain(&mut self, error: &Error) {
        let label = StyledLine::styled("error: ", Style::ERROR);
        self.message = Some(label.and(text::one_line(&error.to_string()), Style::PLAIN));
    }
}
