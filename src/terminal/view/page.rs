//! A text that covers the scene until a key closes it, such as the help or a command's output.

use crossterm::event::KeyCode::{Char, Down, PageDown, PageUp, Up};

use super::keys::Key::{self, Plain};
use crate::render::StyledLine;

pub(super) const HOW_TO_CLOSE: &str = "The arrows scroll. Any other key goes back.";

pub(super) struct Page {
    lines: Vec<StyledLine>,
    first_visible: usize,
    /// The number of lines that were visible when the page was last drawn.
    height: usize,
}

impl Page {
    pub(super) fn new(lines: Vec<StyledLine>) -> Self {
        Self {
            lines,
            first_visible: 0,
            height: 1,
        }
    }

    pub(super) fn draw(&mut self, height: usize) -> Vec<StyledLine> {
        self.height = height;
        self.first_visible = self
            .first_visible
            .min(self.lines.len().saturating_sub(height));

        self.lines
            .iter()
            .skip(self.first_visible)
            .take(height)
            .cloned()
            .collect()
    }

    pub(super) fn scroll(&mut self, lines: isize) {
        self.first_visible = self.first_visible.saturating_add_signed(lines);
    }

    /// Returns false if the key closes the page.
    pub(super) fn press(&mut self, key: Key) -> bool {
        let page = self.height as isize;

        match key {
            Plain(Down | Char('j')) => self.scroll(1),
            Plain(Up | Char('k')) => self.scroll(-1),
            Plain(PageDown) => self.scroll(page),
            Plain(PageUp) => self.scroll(-page),
            _ => return false,
        }
        true
    }
}
