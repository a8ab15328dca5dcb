//! The parts that every scene shares: the movement keys, the help, and the lines below the drawing.

use crossterm::event::KeyCode::{Char, Down, End, Esc, Home, Left, PageDown, PageUp, Right, Up};

use super::entry::{Entry, Progress, Purpose};
use super::full_screen::Frame;
use super::keys::Key::{self, Control, Plain};
use super::keys::KeyHelp;
use super::scene::{Controls, Scene};
use crate::base::phrase::excerpt;
use crate::base::{Cell, Error, Range, Result, text};
use crate::render::{Screen, Style, StyledLine};

const MOVEMENT_KEYS: &[KeyHelp] = &[
    KeyHelp::new("arrows hjkl", "move"),
    KeyHelp::new("PgUp PgDn", "one screen up or down"),
    KeyHelp::new("H L", "one screen left or right"),
    KeyHelp::new("Home End", "start or end of the row"),
    KeyHelp::new("g", "go to a position"),
    KeyHelp::new("G", "go to the end"),
    KeyHelp::new("q", "leave"),
];

pub(super) struct Browser<'a> {
    scene: &'a mut dyn Scene,
    controls: Controls,
    /// The first visible line of the help, or `None` if the help is not shown.
    help_from: Option<usize>,
    is_open: bool,
}

impl<'a> Browser<'a> {
    pub(super) fn new(scene: &'a mut dyn Scene) -> Self {
        Self {
            scene,
            controls: Controls::default(),
            help_from: None,
            is_open: true,
        }
    }

    pub(super) fn is_open(&self) -> bool {
        self.is_open
    }

    pub(super) fn frame(&mut self, screen: Screen) -> Result<Frame> {
        let status = self.status_lines(screen)?;
        let body = screen.less(status.len() + 1);

        let mut lines = match self.help_from {
            Some(first) => self.help_lines(first, body),
            None => {
                let drawing = self.scene.draw(&self.controls.viewport, body)?;
                self.controls.viewport.shown = drawing.shown;
                drawing.lines
            }
        };
        lines.resize(body.height, StyledLine::default());
        lines.extend(status);

        let mut caret = None;
        if let Some(entry) = &self.controls.entry {
            let (line, column) = entry.line(screen.width);
            lines.push(line);
            caret = Some(column);
        } else {
            lines.push(self.message_line());
        }
        Ok(Frame { lines, caret })
    }

    /// A long status wraps, but takes at most a quarter of the screen.
    fn status_lines(&mut self, screen: Screen) -> Result<Vec<StyledLine>> {
        let status = self.scene.status(self.controls.viewport.cursor)?;
        let status = text::one_line(&status);
        let most_lines = (screen.height / 4).max(1);

        let mut lines = Vec::new();
        for part in text::wrap(&status, screen.width)
            .into_iter()
            .take(most_lines)
        {
            let mut line = StyledLine::styled(part, Style::REVERSE);
            line.repeat(
                ' ',
                screen.width.saturating_sub(text::width(part)),
                Style::REVERSE,
            );
            lines.push(line);
        }
        Ok(lines)
    }

    fn help_lines(&mut self, first: usize, screen: Screen) -> Vec<StyledLine> {
        let mut lines = Vec::new();
        for help in MOVEMENT_KEYS.iter().chain(self.scene.keys()) {
            let keys = StyledLine::styled(format!(" {:12}", help.keys), Style::BOLD);
            lines.push(keys.and(help.effect, Style::PLAIN));
        }

        let first = first.min(lines.len().saturating_sub(screen.height));
        self.help_from = Some(first);
        lines.split_off(first)
    }

    fn message_line(&self) -> StyledLine {
        if let Some(message) = &self.controls.message {
            return message.clone();
        }

        match self.help_from {
            Some(_) => StyledLine::styled(
                "The arrows scroll. Any other key closes the help.",
                Style::DIM,
            ),
            None => StyledLine::styled("? keys  q leave", Style::DIM),
        }
    }

    pub(super) fn paste(&mut self, pasted: &str) {
        let text = pasted.trim_end_matches(['\r', '\n']);

        // A pasted table goes to the scene, even while one cell is being edited.
        self.controls
            .entry
            .take_if(|entry| entry.purpose() == Purpose::Value && text.contains('\t'));
        match &mut self.controls.entry {
            Some(entry) => entry.insert(text),
            None => self.scene.paste(pasted, &mut self.controls),
        }
    }

    pub(super) fn press(&mut self, key: Key) {
        self.controls.message = None;

        if let Some(first) = self.help_from {
            self.scroll_help(first, key);
        } else if let Some(entry) = self.controls.entry.take() {
            self.type_into(entry, key);
        } else {
            match self.scene.press(key, &mut self.controls) {
                Ok(true) => {}
                Ok(false) => self.navigate(key),
                Err(error) => self.controls.complain(&error),
            }
        }

        // An edit may have made the scene smaller.
        let viewport = &mut self.controls.viewport;
        viewport.cursor = viewport.cursor.nearest(self.scene.last_cell());
        self.scene.follow_cursor(&mut self.controls);
    }

    fn scroll_help(&mut self, first: usize, key: Key) {
        self.help_from = match key {
            Plain(Down | Char('j')) => Some(first + 1),
            Plain(Up | Char('k')) => Some(first.saturating_sub(1)),
            _ => None,
        };
    }

    fn type_into(&mut self, mut entry: Entry, key: Key) {
        match entry.press(key) {
            Progress::Editing => self.controls.entry = Some(entry),
            Progress::Cancelled => {}
            Progress::Done if entry.purpose() == Purpose::GoTo => self.go_to(entry.text().trim()),
            Progress::Done => self.scene.submit(&entry, key, &mut self.controls),
        }
    }

    fn navigate(&mut self, key: Key) {
        let viewport = &mut self.controls.viewport;
        let last = self.scene.last_cell();

        match key {
            Plain(Char('q') | Esc) | Control(Char('c' | 'd')) => self.is_open = false,
            Plain(Up | Char('k')) => self.scene.step(viewport, -1, 0),
            Plain(Down | Char('j')) => self.scene.step(viewport, 1, 0),
            Plain(Left | Char('h')) => self.scene.step(viewport, 0, -1),
            Plain(Right | Char('l')) => self.scene.step(viewport, 0, 1),
            Plain(PageUp) => viewport.turn_pages(-1, 0, last),
            Plain(PageDown) => viewport.turn_pages(1, 0, last),
            Plain(Char('H')) => viewport.turn_pages(0, -1, last),
            Plain(Char('L')) => viewport.turn_pages(0, 1, last),
            Plain(Home) => viewport.cursor.column = 1,
            Plain(End) => viewport.cursor.column = self.scene.last_used().column,
            Control(Home) => viewport.cursor = Cell::A1,
            Control(End) | Plain(Char('G')) => viewport.cursor = self.scene.last_used(),
            Plain(Char('g')) => self.controls.ask(Purpose::GoTo, "Go to: ", ""),
            Plain(Char('?')) => self.help_from = Some(0),
            _ => {}
        }
    }

    fn go_to(&mut self, text: &str) {
        let whole = Range::up_to(self.scene.last_cell());

        match self.scene.locate(text) {
            Some(cell) if whole.contains(cell) => self.controls.viewport.jump(cell),
            _ => self
                .controls
                .complain(&Error::new(format!("there is no {}", excerpt(text)))),
        }
    }
}
