//! The sheet in the view. Every key that edits runs the command that one would type at the prompt.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::{Purpose, Scene, State};
use crate::base::phrase::{counted, excerpt};
use crate::base::{Error, Result};
use crate::command::words::quote;
use crate::render::Picture;
use crate::render::{Line, Screen};
use crate::script::Runner;
use crate::sheet::{Cell, Range, Sheet};

const KEYS: &[(&str, &str)] = &[
    ("Enter c", "edit, replace the value"),
    ("  Tab Down", "then edit the next cell"),
    ("x Delete", "clear the value"),
    ("v Space", "mark this cell"),
    ("m", "merge from mark to here"),
    ("M", "merge mark and here only"),
    ("U", "unmerge"),
    ("u r", "undo, redo"),
    ("/ n N", "search, next, previous"),
    ("Tab", "next sheet"),
    (":", "run a command"),
];

pub(super) struct SheetScene<'a> {
    runner: &'a mut Runner,
    mark: Option<Cell>,
    sought: String,
}

impl<'a> SheetScene<'a> {
    pub(super) fn new(runner: &'a mut Runner) -> Self {
        Self {
            runner,
            mark: None,
            sought: String::new(),
        }
    }

    fn sheet(&self) -> &Sheet {
        self.runner.context.session.sheet()
    }

    /// The marked range, or the cursor's cell.
    fn selection(&self, cursor: Cell) -> Range {
        Range::spanning(self.mark.unwrap_or(cursor), cursor)
    }

    fn run(&mut self, line: &str, state: &mut State) {
        self.mark = None;
        state.say(self.runner.run_for_message(line));
    }

    fn edit(&self, state: &mut State, keeps_value: bool) {
        let value = self.sheet().text(state.cursor).filter(|_| keeps_value);
        state.ask(
            Purpose::Value,
            format!("{} = ", self.selection(state.cursor)),
            &value.unwrap_or_default(),
        );
    }

    fn set(&mut self, value: &str, ended_by: KeyCode, state: &mut State) {
        // Leaving a value as it was must not turn a workbook's number into text.
        if self.mark.is_some()
            || self.sheet().text(state.cursor).unwrap_or_default().as_str() != value
        {
            self.run(
                &format!("SET {} {}", self.selection(state.cursor), quote(value)),
                state,
            );
        }
        match ended_by {
            KeyCode::Tab => state.step(0, 1, self),
            KeyCode::Down => state.step(1, 0, self),
            _ => return,
        }
        self.edit(state, true);
    }

    fn switch_sheet(&mut self, forward: bool, state: &mut State) {
        let book = self.runner.context.session.book();
        let next = (book.current_position() + if forward { 1 } else { book.tabs().len() - 1 })
            % book.tabs().len();
        self.run(
            &format!(":sheet -- {}", quote(&book.tabs()[next].name)),
            state,
        );
        state.cursor = Cell::A1;
    }

    /// Goes to the next or the previous match, round the end of the sheet. A capital makes case count.
    fn search(&self, forward: bool, state: &mut State) {
        let ignores_case = !self.sought.contains(char::is_uppercase);
        let holds = |text: &str| {
            text.contains(&self.sought)
                || (ignores_case && text.to_lowercase().contains(&self.sought))
        };
        let matches: Vec<Cell> = self
            .sheet()
            .groups()
            .filter(|group| {
                self.sheet()
                    .text(group.first())
                    .as_deref()
                    .is_some_and(holds)
            })
            .map(|group| group.cells[0])
            .collect();
        if matches.is_empty() {
            return state.say(Err(Error::new(format_args!(
                "no value contains {}",
                excerpt(&self.sought)
            ))));
        }
        let passed = matches
            .partition_point(|&cell| cell < state.cursor || (forward && cell == state.cursor));
        let index = (passed + if forward { 0 } else { matches.len() - 1 }) % matches.len();
        state.jump(matches[index]);
        state.say(Ok(format!("Match {} of {}", index + 1, matches.len())));
    }
}

impl Scene for SheetScene<'_> {
    fn last_cell(&self) -> Cell {
        self.sheet().size().range().last
    }

    fn last_used(&self) -> Cell {
        self.sheet()
            .used_range()
            .map_or(self.last_cell(), |used| used.last)
    }

    fn draw(&mut self, corner: Cell, cursor: Cell, screen: Screen) -> Result<(Vec<Line>, Range)> {
        let picture = Picture::showing(
            self.sheet(),
            Range {
                first: corner,
                last: self.last_cell(),
            },
            cursor,
            screen,
        )?;
        let shown = picture.window();
        Ok((
            picture
                .with_cursor(self.sheet(), cursor, self.mark)
                .lines()
                .collect(),
            shown,
        ))
    }

    fn status(&mut self, cursor: Cell) -> Result<String> {
        let book = self.runner.context.session.book();
        let name = if book.tabs().len() > 1 {
            format!("{}!", book.current().name)
        } else {
            String::new()
        };
        let about = match (self.mark, self.sheet().group_size(cursor)) {
            (Some(_), _) => format!(" (m merges {})", self.selection(cursor)),
            (None, 1) => String::new(),
            (None, size) => format!(" ({})", counted(size, "cell")),
        };
        Ok(format!(
            " {name}{cursor}{about}  {}",
            self.sheet().text(cursor).unwrap_or_default().as_str()
        ))
    }

    fn is_joined(&self, from: Cell, to: Cell) -> bool {
        self.sheet()
            .group_id(from)
            .is_some_and(|group| self.sheet().group_id(to) == Some(group))
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        KEYS
    }

    fn press(&mut self, key: KeyEvent, state: &mut State) -> bool {
        let (cursor, selection) = (state.cursor, self.selection(state.cursor));
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Enter | KeyCode::F(2) | KeyCode::Char('e' | 'i'), false) => {
                self.edit(state, true)
            }
            (KeyCode::Char('c'), false) => self.edit(state, false),
            (KeyCode::Delete | KeyCode::Char('x'), false) => {
                self.run(&format!("SET {selection} \"\""), state)
            }
            (KeyCode::Char('v' | ' '), false) => self.mark = self.mark.xor(Some(cursor)),
            (KeyCode::Esc, _) if self.mark.is_some() => self.mark = None,
            (KeyCode::Char(key @ ('m' | 'M')), false) => match self.mark {
                Some(_) if key == 'm' => self.run(&format!("MERGE {selection}"), state),
                Some(mark) => self.run(&format!("MERGE {mark} {cursor}"), state),
                None => {
                    self.mark = Some(cursor);
                    state.say(Ok(format!("Marked {cursor}; move, then press {key} again")));
                }
            },
            (KeyCode::Char('U'), false) => self.run(&format!("UNMERGE {selection}"), state),
            (KeyCode::Char('u'), false) | (KeyCode::Char('z'), true) => self.run(":undo", state),
            (KeyCode::Char('r'), _) | (KeyCode::Char('y'), true) => self.run(":redo", state),
            (KeyCode::Char(key @ ('n' | 'N')), false) if !self.sought.is_empty() => {
                self.search(key == 'n', state)
            }
            (KeyCode::Char('/' | 'n' | 'N'), false) => state.ask(Purpose::Search, "/", ""),
            (KeyCode::Tab | KeyCode::BackTab, _) => {
                self.switch_sheet(key.code == KeyCode::Tab, state)
            }
            (KeyCode::Char(':'), false) => state.ask(Purpose::Command, ":", ""),
            _ => return false,
        }
        true
    }

    fn submit(&mut self, purpose: Purpose, text: &str, ended_by: KeyCode, state: &mut State) {
        match purpose {
            Purpose::Value => self.set(text, ended_by, state),
            Purpose::Search => {
                if !text.is_empty() {
                    self.sought = text.into();
                }
                self.search(true, state);
            }
            _ if text.trim().is_empty() => {}
            // The colon that opened the line belongs to the command, unless that has none.
            _ => {
                let (line, name) = (
                    text.trim().replace('\n', " "),
                    text.split_whitespace().next().unwrap_or_default(),
                );
                self.run(
                    &if crate::command::find(name).is_some() {
                        line
                    } else {
                        format!(":{line}")
                    },
                    state,
                );
            }
        }
    }
}
