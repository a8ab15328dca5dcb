//! The one-line editor at the bottom of the view.

use std::ops::Range;

use crossterm::event::KeyCode::{
    Backspace, Char, Delete, Down, End, Enter, Esc, Home, Left, Right, Tab,
};
use unicode_segmentation::UnicodeSegmentation;

use super::keys::Key::{self, AltEnter, Control, Plain};
use crate::base::text;
use crate::render::{Style, StyledLine};

pub(super) struct Entry {
    purpose: Purpose,
    label: String,
    text: String,
    /// The position of the caret, as a byte offset between two characters.
    caret: usize,
}

/// Says what the typed text is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    GoTo,
    Search,
    Value,
    Command,
}

pub(super) enum Progress {
    Editing,
    Cancelled,
    Done,
}

impl Entry {
    pub(super) fn new(purpose: Purpose, label: &str, text: &str) -> Self {
        Self {
            purpose,
            label: label.to_owned(),
            text: text.to_owned(),
            caret: text.len(),
        }
    }

    pub(super) fn purpose(&self) -> Purpose {
        self.purpose
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn insert(&mut self, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        self.text.insert_str(self.caret, &text);
        self.caret += text.len();
    }

    pub(super) fn press(&mut self, key: Key) -> Progress {
        match key {
            Plain(Enter | Tab | Down) => return Progress::Done,
            Plain(Esc) | Control(Char('c')) => return Progress::Cancelled,
            Plain(Left) => self.caret = self.previous_boundary(),
            Plain(Right) => self.caret = self.next_boundary(),
            Plain(Home) | Control(Home | Char('a')) => self.caret = 0,
            Plain(End) | Control(End | Char('e')) => self.caret = self.text.len(),
            Plain(Backspace) | Control(Char('h')) => {
                self.remove(self.previous_boundary()..self.caret)
            }
            Plain(Delete) => self.remove(self.caret..self.next_boundary()),
            Control(Char('u')) => self.remove(0..self.caret),
            Plain(Char(character)) => self.insert(&character.to_string()),
            AltEnter => self.insert("\n"),
            _ => {}
        }
        Progress::Editing
    }

    /// Returns the line, scrolled so that the caret is visible, and the caret's column.
    pub(super) fn line(&self, width: usize) -> (StyledLine, usize) {
        let (before, after) = self.text.split_at(self.caret);
        let room = width.saturating_sub(text::width(&self.label) + 2);

        let mut line = StyledLine::styled(&self.label, Style::BOLD);
        line.push(
            text::fitting_suffix(&text::one_line(before), room),
            Style::PLAIN,
        );
        let caret = text::width(line.text());

        line.push(&text::one_line(after), Style::PLAIN);
        (line, caret)
    }

    fn previous_boundary(&self) -> usize {
        let previous = self.text[..self.caret].graphemes(true).next_back();
        self.caret - previous.unwrap_or_default().len()
    }

    fn next_boundary(&self) -> usize {
        let next = self.text[self.caret..].graphemes(true).next();
        self.caret + next.unwrap_or_default().len()
    }

    fn remove(&mut self, range: Range<usize>) {
        self.caret = range.start;
        self.text.replace_range(range, "");
    }
}
