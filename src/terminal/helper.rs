//! Connects completion, hints and colour to rustyline.

use std::borrow::Cow;

use crossterm::style::Attribute;
use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::Validator;

use super::completion::{self, PartialLine};
use super::prompt::SharedRunner;
use crate::base::{Range, whole_number};
use crate::command;
use crate::command::words::{self, Word};
use crate::render::{Painting, Style};

const COMMAND: Style = Style::foreground(33).with(Attribute::Bold);
const UNKNOWN: Style = Style::foreground(1);
const QUOTED: Style = Style::foreground(2);
const OPTION: Style = Style::foreground(5);
const ADDRESS: Style = Style::foreground(6);

pub(super) struct Helper<'a, 'runner> {
    runner: &'a SharedRunner<'runner>,
    pub(super) colour: bool,
    /// True while data is pasted. Such lines are not commands, so they get no completion or hints.
    pub(super) is_for_data: bool,
}

impl<'a, 'runner> Helper<'a, 'runner> {
    pub(super) fn new(runner: &'a SharedRunner<'runner>) -> Self {
        let screen = runner.borrow().printer.screen();

        Self {
            runner,
            colour: screen.is_some_and(|screen| screen.colour),
            is_for_data: false,
        }
    }
}

/// A hint with the arguments that remain to be typed. No key inserts this hint into the line.
pub(super) struct Placeholders {
    text: String,
}

impl Hint for Placeholders {
    fn display(&self) -> &str {
        &self.text
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

/// A paste may have put several lines into the editor.
fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or(text)
}

impl Completer for Helper<'_, '_> {
    type Candidate = Pair;

    fn complete(
        &self,
        text: &str,
        cursor: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        if self.is_for_data {
            let tab = Pair {
                display: String::new(),
                replacement: "\t".to_owned(),
            };
            return Ok((cursor, vec![tab]));
        }

        let line = last_line(&text[..cursor]);
        let partial = PartialLine::new(line);

        let candidates = partial.candidates(&self.runner.borrow().context.session);
        let (columns, rows) = crossterm::terminal::size().unwrap_or((80, 24));
        let listed = completion::shortened(candidates, columns.into(), rows.into());

        let pairs = listed.into_iter().map(|candidate| Pair {
            display: candidate.label,
            replacement: candidate.replacement,
        });

        let line_start = cursor - line.len();
        Ok((line_start + partial.word_start(), pairs.collect()))
    }
}

impl Hinter for Helper<'_, '_> {
    type Hint = Placeholders;

    fn hint(&self, text: &str, cursor: usize, _: &rustyline::Context) -> Option<Placeholders> {
        if cursor < text.len() || self.is_for_data {
            return None;
        }
        let mut text = PartialLine::new(last_line(text)).hint()?;

        // Without colour, only the brackets distinguish the hint from the typed text.
        if !self.colour {
            text = format!("  ({})", text.trim_start());
        }
        Some(Placeholders { text })
    }
}

impl Highlighter for Helper<'_, '_> {
    fn highlight<'l>(&self, text: &'l str, _: usize) -> Cow<'l, str> {
        if self.is_for_data {
            return text.into();
        }

        let lines: Vec<String> = text.split('\n').map(paint_line).collect();
        lines.join("\n").into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        Style::DIM.paint(hint, Painting::Palette).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

fn paint_line(line: &str) -> String {
    let (words, _) = words::split_leniently(line);
    let mut painted = String::new();
    let mut done = 0;

    for (index, word) in words.iter().enumerate() {
        let style = match index {
            0 => name_style(word, line),
            _ => argument_style(word, line),
        };

        if let Some(style) = style {
            painted += &line[done..word.span().start];
            painted += &style.paint(&line[word.span()], Painting::Palette);
            done = word.span().end;
        }
    }
    painted + &line[done..]
}

fn name_style(name: &Word, line: &str) -> Option<Style> {
    let is_finished = name.span().end < line.len();

    match command::find(&name.text) {
        Some(_) => Some(COMMAND),
        None if is_finished => Some(UNKNOWN),
        None => None,
    }
}

fn argument_style(word: &Word, line: &str) -> Option<Style> {
    if word.is_quoted() {
        Some(QUOTED)
    } else if word.text.starts_with("--") && line.trim_start().starts_with(':') {
        Some(OPTION)
    } else if whole_number(&word.text).is_some() || Range::parse(&word.text).is_some() {
        Some(ADDRESS)
    } else {
        None
    }
}

impl Validator for Helper<'_, '_> {}

impl rustyline::Helper for Helper<'_, '_> {}
