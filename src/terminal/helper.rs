//! Connects completion, hints and colour to rustyline.

use std::borrow::Cow;
use std::cell::RefCell;

use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::Validator;

use super::completion::Typed;
use crate::command;
use crate::command::words::Words;
use crate::formats::text::numbered_lines;
use crate::render::Style;
use crate::script::Runner;
use crate::sheet::{Range, whole_number};

const COMMAND: Style = Style::foreground(33).with(crossterm::style::Attribute::Bold);
const UNKNOWN: Style = Style::foreground(1);
const QUOTED: Style = Style::foreground(2);
const OPTION: Style = Style::foreground(5);
const ADDRESS: Style = Style::foreground(6);

pub(super) struct Helper<'a, 'runner> {
    pub(super) runner: &'a RefCell<&'runner mut Runner>,
    pub(super) colour: bool,
}

/// Placeholders, which no key must insert into the line.
pub(super) struct Reminder(String);

impl Hint for Reminder {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

/// Where the last of several pasted lines starts.
fn last_line_start(text: &str) -> usize {
    text.rfind('\n').map_or(0, |newline| newline + 1)
}

impl Completer for Helper<'_, '_> {
    type Candidate = Pair;

    fn complete(
        &self,
        text: &str,
        cursor: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let start = last_line_start(&text[..cursor]);
        let typed = Typed::new(&text[start..cursor]);
        let candidates = typed
            .candidates(&self.runner.borrow().context.session)
            .into_iter();
        Ok((
            start + typed.start,
            candidates
                .map(|found| Pair {
                    display: found.label,
                    replacement: found.replacement,
                })
                .collect(),
        ))
    }
}

impl Hinter for Helper<'_, '_> {
    type Hint = Reminder;

    fn hint(&self, text: &str, cursor: usize, _: &rustyline::Context) -> Option<Reminder> {
        let line = &text[last_line_start(text)..];
        let hint = Typed::new(line)
            .hint(line)
            .filter(|_| cursor == text.len())?;
        // Without colour, only brackets tell it from what was typed.
        Some(Reminder(if self.colour {
            hint
        } else {
            format!("  ({})", hint.trim_start())
        }))
    }
}

impl Highlighter for Helper<'_, '_> {
    fn highlight<'l>(&self, text: &'l str, _: usize) -> Cow<'l, str> {
        let (mut painted, mut done) = (String::new(), 0);
        for (_, line) in numbered_lines(text) {
            let offset = line.as_ptr().addr() - text.as_ptr().addr();
            for (index, word) in Words::new(line).iter().enumerate() {
                let style = match word.text {
                    name if index == 0 && command::find(name).is_some() => COMMAND,
                    _ if index == 0 && word.span().end < line.len() => UNKNOWN,
                    _ if word.is_quoted() => QUOTED,
                    option if option.starts_with("--") && line.trim_start().starts_with(':') => {
                        OPTION
                    }
                    address
                        if index > 0
                            && (whole_number(address).is_some()
                                || Range::parse(address).is_some()) =>
                    {
                        ADDRESS
                    }
                    _ => continue,
                };
                painted += &text[done..offset + word.span().start];
                painted += &style.paint(&line[word.span()]);
                done = offset + word.span().end;
            }
        }
        (painted + &text[done..]).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        crate::render::Line::styled(hint, Style::DIM)
            .painted()
            .into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

impl Validator for Helper<'_, '_> {}

impl rustyline::Helper for Helper<'_, '_> {}
