//! The sheet in the view. Every key that edits runs the command that one would type at the prompt.

mod copying;
mod editing;
mod jumps;
mod search;
mod status;
mod strip;
mod totals;

use crossterm::event::KeyCode::{BackTab, Char, Delete, Down, Enter, Esc, F, Left, Right, Tab, Up};
use itertools::Itertools;

use super::commands;
use super::entry::{Entry, Purpose};
use super::keys::Key::{self, Control, Plain};
use super::keys::KeyHelp;
use super::scene::{Controls, Drawing, Scene};
use super::viewport::Viewport;
use crate::base::{Axis, Cell, Range, Result, lines};
use crate::book::SheetId;
use crate::command::words::quote;
use crate::command::{self, Context};
use crate::formats::Input;
use crate::render::{Picture, Screen, StyledLine, ViewLayout};
use crate::sheet::Sheet;
use crate::terminal::PASTE_NAME;

/// Each press of `<` or `>` changes a column's width by this many characters.
const WIDTH_STEP: isize = 2;

const KEYS: &[KeyHelp] = &[
    KeyHelp::new("Ctrl-arrows", "jump to the next value"),
    KeyHelp::new("Enter", "edit the value"),
    KeyHelp::new("c 0-9 =", "type a new value"),
    KeyHelp::new("  Tab Down", "then go on to the next cell"),
    KeyHelp::new("x Delete", "clear the value"),
    KeyHelp::new("v Space", "mark this cell"),
    KeyHelp::new("m", "merge the marked range"),
    KeyHelp::new("M", "merge only its two corners"),
    KeyHelp::new("y", "copy"),
    KeyHelp::new("p", "paste the copy here"),
    KeyHelp::new("b", "make bold, or not"),
    KeyHelp::new("< >", "make the column narrower or wider"),
    KeyHelp::new("U", "unmerge"),
    KeyHelp::new("u r", "undo or redo"),
    KeyHelp::new("/", "search"),
    KeyHelp::new("n N", "next or previous match"),
    KeyHelp::new("Tab", "next sheet"),
    KeyHelp::new(":", "run a command"),
];

pub(super) struct SheetScene<'a> {
    context: &'a mut Context,
    mark: Option<Cell>,
    /// The text of the last search.
    query: String,
    /// The cells that the search has found. These and the totals are kept until a command runs.
    matches: Option<Vec<Cell>>,
    totals: totals::KeptTotals,
    /// The sheet and the range that `y` copied.
    copied: Option<(SheetId, Range)>,
    /// The layout is kept until a command runs or the terminal is resized. Nothing therefore jumps
    /// when the status line wraps.
    layout: Option<ViewLayout>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Forward,
    Backward,
}

impl<'a> SheetScene<'a> {
    pub(super) fn new(context: &'a mut Context) -> Self {
        Self {
            context,
            mark: None,
            query: String::new(),
            copied: None,
            matches: None,
            totals: totals::KeptTotals::default(),
            layout: None,
        }
    }

    fn sheet(&self) -> &Sheet {
        self.context.session.current_sheet()
    }

    /// Returns the marked range, or the cursor's cell if nothing is marked.
    fn selection(&self, cursor: Cell) -> Range {
        Range::spanning(self.mark.unwrap_or(cursor), cursor)
    }

    fn run(&mut self, line: &str, controls: &mut Controls) {
        self.try_to_run(line, controls);
    }

    /// Returns whether the command has succeeded. If it has not, the mark stays.
    fn try_to_run(&mut self, line: &str, controls: &mut Controls) -> bool {
        self.layout = None;
        self.matches = None;
        self.totals = totals::KeptTotals::default();

        let has_succeeded = commands::run(line, self.context, controls);
        if has_succeeded {
            self.mark = None;
        }
        has_succeeded
    }

    /// Runs a typed command. The colon that opened the line is part of the command, except for
    /// commands without a colon such as UPDATE.
    fn run_typed(&mut self, typed: &str, controls: &mut Controls) {
        let line = typed.trim().replace('\n', " ");
        let Some(name) = line.split_whitespace().next() else {
            return;
        };

        match command::find(name) {
            Some(_) => self.run(&line, controls),
            None => self.run(&format!(":{line}"), controls),
        }
    }

    /// `m` merges the marked range, and `M` merges only its two corners. If nothing is marked, both
    /// keys set the mark.
    fn merge(&mut self, key: char, controls: &mut Controls) {
        let cursor = controls.viewport.cursor;

        match self.mark {
            Some(mark) if key == 'M' => self.run(&format!("MERGE {mark} {cursor}"), controls),
            Some(_) => self.run(&format!("MERGE {}", self.selection(cursor)), controls),
            None => {
                self.mark = Some(cursor);
                controls.say(&format!("Marked {cursor}; move, then press {key} again"));
            }
        }
    }

    fn jump(&self, neighbour: fn(Cell) -> Cell, controls: &mut Controls) {
        let cursor = &mut controls.viewport.cursor;
        *cursor = jumps::target(self.sheet(), *cursor, neighbour);
    }

    fn switch_sheet(&mut self, direction: Direction, controls: &mut Controls) {
        let book = self.context.session.book();
        let count = book.tabs().len();
        let next = match direction {
            Direction::Forward => (book.current_position() + 1) % count,
            Direction::Backward => (book.current_position() + count - 1) % count,
        };

        self.run(
            &format!(":sheet -- {}", quote(&book.tabs()[next].name)),
            controls,
        );
        controls.viewport.cursor = Cell::A1;
    }
}

impl Scene for SheetScene<'_> {
    fn last_cell(&self) -> Cell {
        self.sheet().size().last_cell()
    }

    fn last_used(&self) -> Cell {
        match self.sheet().used_range() {
            Some(used) => used.last,
            None => self.last_cell(),
        }
    }

    fn draw(&mut self, viewport: &Viewport, screen: Screen) -> Result<Drawing> {
        let book = self.context.session.book();
        let sheet = self.context.session.current_sheet();
        let has_strip = book.tabs().len() > 1;
        let screen = screen.less(usize::from(has_strip));
        let layout = self
            .layout
            .get_or_insert_with(|| ViewLayout::new(sheet, self.context.rules, screen));

        // The viewport covers only the part that scrolls, which starts after the frozen rows and
        // columns.
        let frozen = Cell::new(
            layout.frozen_lines(Axis::Row),
            layout.frozen_lines(Axis::Column),
        );
        let first = viewport.shown.first;
        let first = Cell::new(
            first.row.saturating_sub(frozen.row),
            first.column.saturating_sub(frozen.column),
        );

        let picture = Picture::scrolled(
            sheet,
            layout,
            first.farthest(Cell::A1),
            viewport.cursor,
            screen,
        )?
        .with_marks(sheet)
        .with_cursor(sheet, viewport.cursor, self.mark);
        let window = picture.window();
        let first = Cell::new(
            window.first.row + frozen.row,
            window.first.column + frozen.column,
        );

        let hit_map = picture.hit_map();
        let mut lines: Vec<StyledLine> = picture.lines().collect();
        if has_strip {
            lines.resize(screen.height, StyledLine::default());
            lines.push(strip::sheet_names(book, screen.width));
        }

        Ok(Drawing {
            shown: Range::spanning(first.nearest(window.last), window.last),
            hit_map,
            lines,
        })
    }

    fn adapt_to_resized_terminal(&mut self) {
        self.layout = None;
    }

    fn status(&mut self, cursor: Cell) -> Result<String> {
        Ok(self.status_text(cursor))
    }

    fn is_joined(&self, from: Cell, to: Cell) -> bool {
        self.sheet().is_merged(from) && self.sheet().group_id(from) == self.sheet().group_id(to)
    }

    fn keys(&self) -> &'static [KeyHelp] {
        KEYS
    }

    fn press(&mut self, key: Key, controls: &mut Controls) -> Result<bool> {
        let cursor = controls.viewport.cursor;
        let selection = self.selection(cursor);
        let has_query = !self.query.is_empty();

        match key {
            Plain(Enter | F(2) | Char('e' | 'i')) => self.edit_value(controls),
            Plain(Char('c')) => self.replace_value("", controls),
            Plain(Char(start @ ('0'..='9' | '=' | '-'))) => {
                self.replace_value(&start.to_string(), controls)
            }
            Plain(Char('b')) => self.toggle_bold(controls),
            Plain(Char('<')) => self.change_width(-WIDTH_STEP, controls),
            Plain(Char('>')) => self.change_width(WIDTH_STEP, controls),
            Plain(Delete | Char('x')) => self.run(&format!("SET {selection} \"\""), controls),
            Plain(Char('v' | ' ') | Esc) if self.mark.is_some() => self.mark = None,
            Plain(Char('v' | ' ')) => self.mark = Some(cursor),
            Plain(Char(key @ ('m' | 'M'))) => self.merge(key, controls),
            Plain(Char('y')) => self.copy(selection, controls),
            Plain(Char('p')) => self.put(controls),
            Plain(Char('U')) => self.run(&format!("UNMERGE {selection}"), controls),
            Plain(Char('u')) => self.run(":undo", controls),
            Plain(Char('r')) | Control(Char('r' | 'y')) => self.run(":redo", controls),
            Plain(Char('n')) if has_query => self.search(Direction::Forward, controls),
            Plain(Char('N')) if has_query => self.search(Direction::Backward, controls),
            Plain(Char('/' | 'n' | 'N')) => controls.ask(Purpose::Search, "/", ""),
            Control(Up) => self.jump(Cell::above, controls),
            Control(Down) => self.jump(Cell::below, controls),
            Control(Left) => self.jump(Cell::left, controls),
            Control(Right) => self.jump(Cell::right, controls),
            Plain(Tab) => self.switch_sheet(Direction::Forward, controls),
            Plain(BackTab) => self.switch_sheet(Direction::Backward, controls),
            Plain(Char(':')) => controls.ask(Purpose::Command, ":", ""),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn advice_on_unused_key(&self) -> &'static str {
        "To type a value, first press c. Enter edits the value, and ? lists the keys."
    }

    fn point_at(&mut self, cell: Cell, is_dragged: bool, controls: &mut Controls) {
        let from = controls.viewport.cursor;

        if !is_dragged {
            self.mark = None;
        } else if self.mark.is_none() && cell != from {
            self.mark = Some(from);
        }
        controls.viewport.cursor = cell;
    }

    fn paste(&mut self, pasted: &str, controls: &mut Controls) {
        // Terminals send a carriage return for each line break, also for a line break within a
        // value.
        let text = lines::split(pasted).join("\n") + "\n";

        self.context
            .pasted
            .push_back(Input::of_text(PASTE_NAME, &text));
        self.run(&format!(":paste {}", controls.viewport.cursor), controls);
        self.context.pasted.clear();
    }

    fn submit(&mut self, entry: &Entry, ended_by: Key, controls: &mut Controls) {
        match entry.purpose() {
            Purpose::Value => self.set_value(entry.text(), ended_by, controls),
            Purpose::Command => self.run_typed(entry.text(), controls),
            Purpose::Search => {
                // An empty search repeats the last one.
                if !entry.text().is_empty() {
                    self.query = entry.text().to_owned();
                }
                self.matches = None;
                self.search(Direction::Forward, controls);
            }
            Purpose::GoTo => {}
        }
    }
}
