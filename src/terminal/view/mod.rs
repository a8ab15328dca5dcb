//! The full-screen view: one cursor, one set of movement keys and one status line for three scenes.

mod entry;
mod full_screen;
mod route;
mod sheet;
mod walls;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use entry::{Entry, Outcome};
use full_screen::FullScreen;
pub(crate) use full_screen::restore as restore_terminal;

use crate::base::Result;
use crate::base::interrupt;
use crate::command::Scene as SceneKind;
use crate::render::{Line, Screen, Style, text};
use crate::script::Runner;
use crate::sheet::{Cell, Range};
use crate::walls::Walls;

const MOVEMENT_KEYS: &[(&str, &str)] = &[
    ("arrows hjkl", "move"),
    ("PgUp PgDn", "a screen up, down"),
    ("H L", "a screen left, right"),
    ("Home End", "row's start, end"),
    ("g G", "go to; go to the end"),
    ("q", "leave"),
];

/// Something with rows and columns to move over. Cells count from 1.
trait Scene {
    fn last_cell(&self) -> Cell;

    /// Where End and G lead.
    fn last_used(&self) -> Cell {
        self.last_cell()
    }

    /// Draws from `corner` on, scrolled as far as needed to show the cursor. Returns the cells shown.
    fn draw(&mut self, corner: Cell, cursor: Cell, screen: Screen) -> Result<(Vec<Line>, Range)>;

    fn status(&mut self, cursor: Cell) -> Result<String>;

    /// The cell that someone means by this text.
    fn locate(&self, text: &str) -> Option<Cell> {
        let numbers = || {
            text.split_once([' ', ',']).and_then(|(row, column)| {
                Some(Cell::new(row.parse().ok()?, column.trim().parse().ok()?))
            })
        };
        Cell::parse(text)
            .or_else(numbers)
            .or_else(|| Some(Cell::new(text.parse().ok()?, 1)))
    }

    /// Whether a step from one cell to the next stays within one thing, and so goes on.
    fn is_joined(&self, _: Cell, _: Cell) -> bool {
        false
    }

    /// The scene's own keys, for the help.
    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Gets each key first; true if it was one of the scene's own.
    fn press(&mut self, _: KeyEvent, _: &mut State) -> bool {
        false
    }

    /// Gets the text that one of the scene's own keys asked for, and the key that ended it.
    fn submit(&mut self, _: Purpose, _: &str, _: KeyCode, _: &mut State) {}
}

/// Why text is being typed on the bottom line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Purpose {
    GoTo,
    Search,
    Value,
    Command,
}

struct State {
    cursor: Cell,
    shown: Range,
    entry: Option<(Purpose, Entry)>,
    /// Stands on the bottom line until the next key.
    message: Option<Line>,
    /// The first line of the help that is shown, while it is.
    help_from: Option<usize>,
}

pub(crate) fn view(runner: &mut Runner, kind: SceneKind) -> Result<()> {
    let colour = runner.context.screen.is_some_and(|screen| screen.colour);
    let result = match kind {
        SceneKind::Sheet => browse(&mut sheet::SheetScene::new(runner), colour),
        SceneKind::Walls => browse(
            &mut walls::WallsScene::new(&Walls::new(&*runner.context.grid()?)?)?,
            colour,
        ),
        SceneKind::Route => browse(
            &mut route::RouteScene::new(&*runner.context.graph()?),
            colour,
        ),
    };
    runner.context.screen = runner.output.screen();
    result
}

fn browse(scene: &mut dyn Scene, colour: bool) -> Result<()> {
    super::progress_bar::hide();
    let mut terminal = FullScreen::enter(colour)?;
    let mut state = State {
        cursor: Cell::A1,
        shown: Cell::A1.into(),
        entry: None,
        message: None,
        help_from: None,
    };
    loop {
        // Keys that are already waiting come first, so that holding one down never lags.
        if !terminal.has_event()? {
            let (lines, caret) = state.frame(scene, terminal.screen()?)?;
            terminal.draw(lines, caret)?;
        }
        match terminal.next_event()? {
            Event::Key(key) if key.kind != KeyEventKind::Release && !state.press(key, scene) => {
                return Ok(());
            }
            Event::Paste(pasted) => state
                .entry
                .iter_mut()
                .for_each(|(_, entry)| entry.insert(pasted.trim_end_matches(['\r', '\n']))),
            _ => interrupt::check()?,
        }
        let last = scene.last_cell();
        state.cursor = Cell::new(
            state.cursor.row.clamp(1, last.row),
            state.cursor.column.clamp(1, last.column),
        );
    }
}

impl State {
    fn ask(&mut self, purpose: Purpose, label: impl Into<String>, text: &str) {
        self.entry = Some((purpose, Entry::new(label.into(), text)));
    }

    fn say(&mut self, message: Result<String>) {
        self.message = Some(match message {
            Ok(said) => Line::plain(text::one_line(&said)),
            Err(error) => Line::styled("error: ", Style::ERROR)
                .and(text::one_line(&error.to_string()), Style::PLAIN),
        });
    }

    /// Every line of the screen, and the column of the caret if text is being typed.
    fn frame(
        &mut self,
        scene: &mut dyn Scene,
        screen: Screen,
    ) -> Result<(Vec<Line>, Option<usize>)> {
        let status = scene.status(self.cursor)?;
        let status = text::one_line(&status);
        let mut status = text::wrap(&status, screen.width);
        status.truncate((screen.height / 4).max(1));
        let body = screen.less(status.len() + 1);
        let mut lines = match self.help_from {
            Some(first) => {
                let keys = MOVEMENT_KEYS.iter().chain(scene.keys());
                let all: Vec<Line> = keys
                    .map(|(key, does)| {
                        Line::styled(format!(" {key:12}"), Style::BOLD).and(does, Style::PLAIN)
                    })
                    .collect();
                let first = first.min(all.len().saturating_sub(body.height));
                self.help_from = Some(first);
                all[first..].to_vec()
            }
            None => {
                let lines;
                (lines, self.shown) = scene.draw(self.shown.first, self.cursor, body)?;
                lines
            }
        };
        lines.resize(body.height, Line::default());
        let bar = |line: &str| {
            Line::styled(
                line.to_owned() + &" ".repeat(screen.width.saturating_sub(text::width(line))),
                Style::REVERSE,
            )
        };
        lines.extend(status.into_iter().map(bar));
        let reminder = if self.help_from.is_some() {
            "arrows scroll, other keys return"
        } else {
            "? keys  q leave"
        };
        let (bottom, caret) = self
            .entry
            .as_ref()
            .map(|(_, entry)| entry.line(screen.width))
            .unzip();
        lines.push(
            bottom
                .or_else(|| self.message.clone())
                .unwrap_or_else(|| Line::styled(reminder, Style::DIM)),
        );
        Ok((lines, caret))
    }

    /// False if the key leaves the view.
    fn press(&mut self, key: KeyEvent, scene: &mut dyn Scene) -> bool {
        self.message = None;
        if let Some(first) = self.help_from {
            self.help_from = match key.code {
                KeyCode::Down | KeyCode::Char('j') => Some(first + 1),
                KeyCode::Up | KeyCode::Char('k') => Some(first.saturating_sub(1)),
                _ => None,
            };
        } else if let Some((purpose, mut entry)) = self.entry.take() {
            match entry.press(key) {
                Outcome::Editing => self.entry = Some((purpose, entry)),
                Outcome::Cancelled => {}
                Outcome::Done if purpose == Purpose::GoTo => self.go_to(entry.text().trim(), scene),
                Outcome::Done => scene.submit(purpose, entry.text(), key.code, self),
            }
        } else if !scene.press(key, self) {
            return self.navigate(key, scene);
        }
        true
    }

    fn navigate(&mut self, key: KeyEvent, scene: &dyn Scene) -> bool {
        let (rows, columns) = (self.shown.height() as i32, self.shown.width() as i32);
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Char('q') | KeyCode::Esc, false) | (KeyCode::Char('c' | 'd'), true) => {
                return false;
            }
            (KeyCode::Up | KeyCode::Char('k'), false) => self.step(-1, 0, scene),
            (KeyCode::Down | KeyCode::Char('j'), false) => self.step(1, 0, scene),
            (KeyCode::Left | KeyCode::Char('h'), false) => self.step(0, -1, scene),
            (KeyCode::Right | KeyCode::Char('l'), false) => self.step(0, 1, scene),
            (KeyCode::PageUp, _) => self.turn_page(-rows, 0, scene),
            (KeyCode::PageDown, _) => self.turn_page(rows, 0, scene),
            (KeyCode::Char('H'), false) => self.turn_page(0, -columns, scene),
            (KeyCode::Char('L'), false) => self.turn_page(0, columns, scene),
            (KeyCode::Home, true) => self.cursor = Cell::A1,
            (KeyCode::Home, false) => self.cursor.column = 1,
            (KeyCode::End, false) => self.cursor.column = scene.last_used().column,
            (KeyCode::End, true) | (KeyCode::Char('G'), false) => self.cursor = scene.last_used(),
            (KeyCode::Char('g'), false) => self.ask(Purpose::GoTo, "Go to: ", ""),
            (KeyCode::Char('?'), false) => self.help_from = Some(0),
            _ => {}
        }
        true
    }

    /// To the next cell, or across a merged area as a spreadsheet does.
    fn step(&mut self, rows: i32, columns: i32, scene: &dyn Scene) {
        loop {
            let (from, to) = (
                self.cursor,
                moved(self.cursor, rows, columns, scene.last_cell()),
            );
            self.cursor = to;
            if from == to || !scene.is_joined(from, to) {
                return;
            }
        }
    }

    fn turn_page(&mut self, rows: i32, columns: i32, scene: &dyn Scene) {
        let last = scene.last_cell();
        self.cursor = moved(self.cursor, rows, columns, last);
        // The last page stays full.
        let last_corner = moved(
            last,
            1 - self.shown.height() as i32,
            1 - self.shown.width() as i32,
            last,
        );
        let corner = moved(
            self.shown.first,
            rows,
            columns,
            last_corner.farthest(self.shown.first),
        );
        self.shown = Range {
            first: corner,
            last: moved(
                corner,
                self.shown.height() as i32 - 1,
                self.shown.width() as i32 - 1,
                last,
            ),
        };
    }

    /// A cell that is out of sight comes to the middle of the screen.
    fn jump(&mut self, cell: Cell) {
        if !self.shown.contains(cell) {
            self.shown = moved(
                cell,
                -(self.shown.height() as i32 / 2),
                -(self.shown.width() as i32 / 2),
                cell,
            )
            .into();
        }
        self.cursor = cell;
    }

    fn go_to(&mut self, text: &str, scene: &dyn Scene) {
        match scene.locate(text).filter(|&cell| {
            Range {
                first: Cell::A1,
                last: scene.last_cell(),
            }
            .contains(cell)
        }) {
            Some(cell) => self.jump(cell),
            None => self.say(Err(crate::base::Error::new(format_args!(
                "there is no {}",
                crate::base::phrase::excerpt(text)
            )))),
        }
    }
}

fn moved(cell: Cell, rows: i32, columns: i32, last: Cell) -> Cell {
    Cell::new(
        cell.row.saturating_add_signed(rows).clamp(1, last.row),
        cell.column
            .saturating_add_signed(columns)
            .clamp(1, last.column),
    )
}

/// The first of `room` rows or columns, moved from `first` just far enough to include `cursor`.
fn scrolled(first: u32, cursor: u32, room: usize) -> u32 {
    first.clamp((cursor + 1).saturating_sub(room.max(1) as u32), cursor)
}
