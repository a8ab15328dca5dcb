//! The one-line editor at the bottom of the view.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use unicode_segmentation::UnicodeSegmentation;

use crate::render::{Line, Style, text};

pub(super) struct Entry {
    label: String,
    text: String,
    /// A byte offset between two characters.
    caret: usize,
}

pub(super) enum Outcome {
    Editing,
    Cancelled,
    Done,
}

impl Entry {
    pub(super) fn new(label: String, text: &str) -> Self {
        Self {
            label,
            text: text.into(),
            caret: text.len(),
        }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn insert(&mut self, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        self.text.insert_str(self.caret, &text);
        self.caret += text.len();
    }

    pub(super) fn press(&mut self, key: KeyEvent) -> Outcome {
        let before = self.caret
            - self.text[..self.caret]
                .graphemes(true)
                .next_back()
                .map_or(0, str::len);
        let after = self.caret
            + self.text[self.caret..]
                .graphemes(true)
                .next()
                .map_or(0, str::len);
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Enter, _) if key.modifiers.contains(KeyModifiers::ALT) => self.insert("\n"),
            (KeyCode::Enter | KeyCode::Tab | KeyCode::Down, _) => return Outcome::Done,
            (KeyCode::Esc, _) | (KeyCode::Char('c'), true) => return Outcome::Cancelled,
            (KeyCode::Left, _) => self.caret = before,
            (KeyCode::Right, _) => self.caret = after,
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => self.caret = 0,
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => self.caret = self.text.len(),
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => self.remove(before..self.caret),
            (KeyCode::Delete, _) => self.remove(self.caret..after),
            (KeyCode::Char('u'), true) => self.remove(0..self.caret),
            (KeyCode::Char(character), false) => self.insert(character.encode_utf8(&mut [0; 4])),
            _ => {}
        }
        Outcome::Editing
    }

    /// The line, scrolled to keep the caret in sight, and the caret's column.
    pub(super) fn line(&self, width: usize) -> (Line, usize) {
        let (before, after) = (
            text::one_line(&self.text[..self.caret]),
            text::one_line(&self.text[self.caret..]),
        );
        let before =
            text::fitting_suffix(&before, width.saturating_sub(text::width(&self.label) + 2));
        let line = Line::styled(&self.label, Style::BOLD).and(before, Style::PLAIN);
        let caret = text::width(line.text());
        (line.and(after, Style::PLAIN), caret)
    }

    fn remove(&mut self, range: std::ops::Range<usize>) {
        self.caret = range.start;
        self.text.replace_range(range, "");
    }
}
