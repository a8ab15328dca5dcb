//! The parts that every scene shares: the movement keys, the help, and the lines below the drawing.

use crossterm::event::KeyCode::{
    Backspace, Char, Down, End, Enter, Esc, Home, Left, PageDown, PageUp, Right, Up,
};

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};

use super::entry::{Entry, Progress, Purpose};
use super::full_screen::Frame;
use super::keys::Key::{self, Control, Plain};
use super::keys::KeyHelp;
use super::page::{self, Page};
use super::scene::{Controls, Scene};
use crate::base::phrase::excerpt;
use crate::base::{Cell, Error, Range, Result, text};
use crate::render::{HitMap, Screen, Style, StyledLine};

const MOVEMENT_KEYS: &[KeyHelp] = &[
    KeyHelp::new("arrows hjkl", "move"),
    KeyHelp::new("PgUp PgDn", "one screen up or down"),
    KeyHelp::new("H L", "one screen left or right"),
    KeyHelp::new("Home End", "start or end of the row"),
    KeyHelp::new("g", "go to a position"),
    KeyHelp::new("G", "go to the end"),
    KeyHelp::new("o", "turn the mouse off or on"),
    KeyHelp::new("q", "leave"),
];
/// One notch of the mouse wheel scrolls this far.
const WHEEL_ROWS: i32 = 3;

pub(super) struct Browser<'a> {
    scene: &'a mut dyn Scene,
    controls: Controls,
    /// Says where the cells were when the scene was last drawn.
    hit_map: HitMap,
    uses_mouse: bool,
    is_open: bool,
}

impl<'a> Browser<'a> {
    pub(super) fn new(scene: &'a mut dyn Scene, uses_mouse: bool) -> Self {
        Self {
            scene,
            controls: Controls::default(),
            hit_map: HitMap::default(),
            uses_mouse,
            is_open: true,
        }
    }

    pub(super) fn is_open(&self) -> bool {
        self.is_open
    }

    pub(super) fn is_editing(&self) -> bool {
        self.controls.entry.is_some()
    }

    pub(super) fn uses_mouse(&self) -> bool {
        self.uses_mouse
    }

    pub(super) fn set_screen(&mut self, screen: Screen) {
        if self.controls.screen.replace(screen) != Some(screen) {
            self.scene.adapt_to_resized_terminal();
        }
    }

    pub(super) fn take_copied_text(&mut self) -> Option<String> {
        self.controls.copied_text.take()
    }

    pub(super) fn frame(&mut self, screen: Screen) -> Result<Frame> {
        let mut status = self.status_lines(screen)?;

        // While the editor has the bottom line, a message stands above it.
        if self.controls.entry.is_some() {
            status.extend(self.controls.message.clone());
        }
        let body = screen.less(status.len() + 1);

        let mut lines = match &mut self.controls.page {
            Some(page) => page.draw(body.height),
            None => {
                let drawing = self.scene.draw(&self.controls.viewport, body)?;
                self.controls.viewport.shown = drawing.shown;
                self.hit_map = drawing.hit_map;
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

    fn help(&self) -> Page {
        let mut lines = Vec::new();
        for help in MOVEMENT_KEYS.iter().chain(self.scene.keys()) {
            let keys = StyledLine::styled(format!(" {:12}", help.keys), Style::BOLD);
            lines.push(keys.and(help.effect, Style::PLAIN));
        }
        Page::new(lines)
    }

    fn message_line(&self) -> StyledLine {
        if let Some(message) = &self.controls.message {
            return message.clone();
        }

        if self.controls.page.is_some() {
            return StyledLine::styled(page::HOW_TO_CLOSE, Style::DIM);
        }
        StyledLine::styled("? keys  q leave", Style::DIM)
    }

    pub(super) fn paste(&mut self, pasted: &str) {
        let text = pasted.trim_end_matches(['\r', '\n']);

        // A pasted table goes to the scene, even while one cell is being edited.
        self.controls
            .entry
            .take_if(|entry| entry.purpose() == Purpose::Value && text.contains('\t'));
        self.controls.page = None;
        match &mut self.controls.entry {
            Some(entry) => entry.insert(text),
            None => self.scene.paste(pasted, &mut self.controls),
        }
    }

    pub(super) fn press(&mut self, key: Key) {
        self.controls.message = None;

        if let Some(page) = &mut self.controls.page {
            if !page.press(key) {
                self.controls.page = None;
            }
        } else if let Some(entry) = self.controls.entry.take() {
            self.type_into(entry, key);
        } else {
            match self.scene.press(key, &mut self.controls) {
                Ok(true) => {}
                Ok(false) => self.navigate(key),
                Err(error) => self.controls.complain(&error),
            }
        }

        self.finish_event();
    }

    pub(super) fn use_mouse(&mut self, event: MouseEvent) {
        let place = self.hit_map.cell_at(event.row.into(), event.column.into());

        match event.kind {
            MouseEventKind::ScrollDown => self.scroll(WHEEL_ROWS, 0),
            MouseEventKind::ScrollUp => self.scroll(-WHEEL_ROWS, 0),
            MouseEventKind::ScrollRight => self.scroll(0, 1),
            MouseEventKind::ScrollLeft => self.scroll(0, -1),
            MouseEventKind::Down(MouseButton::Left) => self.point_at(place, false),
            MouseEventKind::Drag(MouseButton::Left) => self.point_at(place, true),
            _ => return,
        }
        self.finish_event();
    }

    fn scroll(&mut self, rows: i32, columns: i32) {
        // The typed text is meant for the cursor's cell, so the cursor must stay there.
        match &mut self.controls.page {
            Some(page) => page.scroll(rows as isize),
            None if self.controls.entry.is_some() => {}
            None => self
                .controls
                .viewport
                .scroll(rows, columns, self.scene.last_cell()),
        }
    }

    /// As in a spreadsheet, a click on another cell ends the typing of a value and keeps that
    /// value.
    fn point_at(&mut self, place: Option<Cell>, is_dragged: bool) {
        if self.controls.page.take().is_some() {
            return;
        }
        let Some(cell) = place else {
            return;
        };

        self.controls.message = None;
        if let Some(entry) = self
            .controls
            .entry
            .take()
            .filter(|entry| entry.purpose() == Purpose::Value)
        {
            self.scene.submit(&entry, Plain(Enter), &mut self.controls);
        }
        self.scene.point_at(cell, is_dragged, &mut self.controls);
    }

    fn finish_event(&mut self) {
        // An edit may have made the scene smaller.
        let viewport = &mut self.controls.viewport;
        viewport.cursor = viewport.cursor.nearest(self.scene.last_cell());
        self.scene.follow_cursor(&mut self.controls);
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
            Plain(Up | Char('k')) | Control(Up) => self.scene.step(viewport, -1, 0),
            Plain(Down | Char('j')) | Control(Down) => self.scene.step(viewport, 1, 0),
            Plain(Left | Char('h')) | Control(Left) => self.scene.step(viewport, 0, -1),
            Plain(Right | Char('l')) | Control(Right) => self.scene.step(viewport, 0, 1),
            Plain(PageUp) => viewport.turn_pages(-1, 0, last),
            Plain(PageDown) => viewport.turn_pages(1, 0, last),
            Plain(Char('H')) => viewport.turn_pages(0, -1, last),
            Plain(Char('L')) => viewport.turn_pages(0, 1, last),
            Plain(Home) => viewport.cursor.column = 1,
            Plain(End) => viewport.cursor.column = self.scene.last_used().column,
            Control(Home) => viewport.cursor = Cell::A1,
            Control(End) | Plain(Char('G')) => viewport.cursor = self.scene.last_used(),
            Plain(Char('g')) => self.controls.ask(Purpose::GoTo, "Go to: ", ""),
            Plain(Char('?')) => self.controls.page = Some(self.help()),
            Plain(Char('o')) => self.toggle_mouse(),
            Plain(Char(_) | Backspace) => self.controls.say(self.scene.advice_on_unused_key()),
            _ => {}
        }
    }

    fn toggle_mouse(&mut self) {
        self.uses_mouse = !self.uses_mouse;

        self.controls.say(if self.uses_mouse {
            "The mouse now picks cells."
        } else {
            "The mouse now selects the terminal's text. o makes it pick cells again."
        });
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
