//! The one-line editor at the bottom of the view.

use std::collections::VecDeque;
use std::mem;
use std::ops::Range;

use crossterm::event::KeyCode::{
    Backspace, Char, Delete, Down, End, Enter, Esc, Home, Left, Right, Tab,
};
use unicode_segmentation::UnicodeSegmentation;

use super::keys::Key::{self, AltEnter, Control, Plain};
use crate::base::text;
use crate::render::{Style, StyledLine};
use crate::sheet::Text;

pub(super) struct Entry {
    purpose: Purpose,
    label: String,
    text: String,
    /// The position of the caret, as a byte offset between two characters.
    caret: usize,
    /// True while the whole text is selected, so that typing replaces it.
    is_selected: bool,
    /// The values that Tab completes.
    choices: Vec<Text>,
    /// Holds the choices that fit the typed start, while repeated Tabs go through them.
    completions: VecDeque<Text>,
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
            is_selected: false,
            choices: Vec::new(),
            completions: VecDeque::new(),
        }
    }

    pub(super) fn selected(self) -> Self {
        Self {
            is_selected: true,
            ..self
        }
    }

    pub(super) fn with_choices(self, choices: Vec<Text>) -> Self {
        Self { choices, ..self }
    }

    pub(super) fn purpose(&self) -> Purpose {
        self.purpose
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn insert(&mut self, text: &str) {
        self.remove_selection();

        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        self.text.insert_str(self.caret, &text);
        self.caret += text.len();
    }

    pub(super) fn press(&mut self, key: Key) -> Progress {
        if key != Plain(Tab) {
            self.completions.clear();
        }

        match key {
            Plain(Tab) if self.complete() => {}
            Plain(Backspace | Delete) if self.is_selected => self.remove_selection(),
            Plain(Enter | Tab | Down) => return Progress::Done,
            Plain(Esc) | Control(Char('c')) => return Progress::Cancelled,
            Plain(Left) | Control(Left) => self.caret = self.previous_boundary(),
            Plain(Right) | Control(Right) => self.caret = self.next_boundary(),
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

        self.is_selected = false;
        Progress::Editing
    }

    /// Replaces the text with the next choice that starts like the typed text. Returns false if
    /// there is nothing to complete, so that Tab goes on to the next cell instead.
    fn complete(&mut self) -> bool {
        if self.completions.len() < 2 {
            let start = self.text.to_lowercase();
            let is_whole = self.choices.iter().any(|choice| *choice == self.text);
            if self.is_selected || is_whole {
                return false;
            }

            let fitting = self
                .choices
                .iter()
                .filter(|choice| choice.to_lowercase().starts_with(&start));
            self.completions = fitting.cloned().collect();
        }

        let Some(next) = self.completions.pop_front() else {
            return false;
        };
        self.text = next.to_string();
        self.caret = self.text.len();
        self.completions.push_back(next);
        true
    }

    fn remove_selection(&mut self) {
        if mem::take(&mut self.is_selected) {
            self.remove(0..self.text.len());
        }
    }

    /// Returns the line, scrolled so that the caret is visible, and the caret's column.
    pub(super) fn line(&self, width: usize) -> (StyledLine, usize) {
        let (before, after) = self.text.split_at(self.caret);
        let room = width.saturating_sub(text::width(&self.label) + 2);

        let mut line = StyledLine::styled(&self.label, Style::BOLD);
        let style = if self.is_selected {
            Style::REVERSE
        } else {
            Style::PLAIN
        };
        line.push(text::fitting_suffix(&text::one_line(before), room), style);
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
