//! The sheet in the view. Every key that edits runs the command that one would type at the prompt.

use crossterm::event::KeyCode::{BackTab, Char, Delete, Down, Enter, Esc, F, Tab};
use foldhash::HashSet;
use itertools::Itertools;

use super::commands;
use super::entry::{Entry, Purpose};
use super::keys::Key::{self, Control, Plain};
use super::keys::KeyHelp;
use super::scene::{Controls, Drawing, Scene};
use super::viewport::Viewport;
use crate::base::phrase::{counted, excerpt, grouped};
use crate::base::{Axis, Cell, Error, Range, Result, lines};
use crate::book::SheetId;
use crate::command::words::quote;
use crate::command::{self, Context};
use crate::formats::Input;
use crate::numbers::NumberFormat;
use crate::render::{Picture, Screen, ViewLayout};
use crate::sheet::{Formula, Sheet};

const KEYS: &[KeyHelp] = &[
    KeyHelp::new("Enter", "edit the value"),
    KeyHelp::new("c", "replace the value"),
    KeyHelp::new("  Tab Down", "then edit the next cell"),
    KeyHelp::new("x Delete", "clear the value"),
    KeyHelp::new("v Space", "mark this cell"),
    KeyHelp::new("m", "merge the marked range"),
    KeyHelp::new("M", "merge only its two corners"),
    KeyHelp::new("y", "copy"),
    KeyHelp::new("p", "paste the copy here"),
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
    /// The sheet and the range that `y` copied.
    copied: Option<(SheetId, Range)>,
    /// The layout and the screen size that it was made for. Running a command clears the layout.
    look: Option<(Screen, ViewLayout)>,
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
            look: None,
        }
    }

    fn sheet(&self) -> &Sheet {
        self.context.session.sheet()
    }

    /// Returns the marked range, or the cursor's cell if nothing is marked.
    fn selection(&self, cursor: Cell) -> Range {
        Range::spanning(self.mark.unwrap_or(cursor), cursor)
    }

    fn run(&mut self, line: &str, controls: &mut Controls) {
        self.mark = None;
        self.look = None;
        commands::run(line, self.context, controls);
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

    fn edit_value(&self, controls: &mut Controls) {
        self.ask_for_value(&self.text_to_edit(controls.viewport.cursor), controls);
    }

    fn types_values(&self) -> bool {
        self.context.session.book().types_values()
    }

    fn text_to_edit(&self, cell: Cell) -> String {
        if let Some(formula) = command::formula_shown_in(self.sheet(), cell) {
            formula
        } else if self.types_values() {
            self.sheet().text_to_enter(cell)
        } else {
            self.sheet().stored_text(cell).unwrap_or_default().into()
        }
    }

    fn ask_for_value(&self, start: &str, controls: &mut Controls) {
        let label = format!("{} = ", self.selection(controls.viewport.cursor));
        controls.ask(Purpose::Value, &label, start);
    }

    fn set_value(&mut self, value: &str, ended_by: Key, controls: &mut Controls) {
        // If the text was not changed, no command runs, so that the value keeps its type.
        let cursor = controls.viewport.cursor;
        if self.mark.is_some() || self.text_to_edit(cursor) != value {
            let range = self.selection(cursor);
            let line = if !self.types_values() {
                format!("SET {range} {}", quote(value))
            } else if value.starts_with('=') && !value.contains('\n') {
                format!(":enter {range} {value}")
            } else {
                format!(":enter {range} {}", quote(value))
            };
            self.run(&line, controls);
        }

        match ended_by {
            Plain(Tab) => self.step(&mut controls.viewport, 0, 1),
            Plain(Down) => self.step(&mut controls.viewport, 1, 0),
            _ => return,
        }
        self.edit_value(controls);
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

    /// Remembers a range for pasting. If nothing is marked, the range covers the cursor's whole
    /// group.
    fn copy(&mut self, mut range: Range, controls: &mut Controls) {
        if self.mark.take().is_none() {
            range = self
                .sheet()
                .group(range.first)
                .cells
                .into_iter()
                .fold(range, Range::including);
        }

        self.copied = Some((self.context.session.book().current().id, range));
        controls.say(&format!("p puts a copy of {range} at the cursor"));
    }

    fn put(&mut self, controls: &mut Controls) {
        match self.copied {
            Some((sheet, range)) if sheet == self.context.session.book().current().id => {
                self.run(
                    &format!(":copy {range} {}", controls.viewport.cursor),
                    controls,
                );
            }
            Some(_) => controls.say("p only copies within one sheet"),
            None => controls.say("First mark a range with v and copy it with y"),
        }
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

    /// Goes to the next or the previous match. The search wraps around at the ends of the sheet.
    fn search(&self, direction: Direction, controls: &mut Controls) {
        let matches: Vec<Cell> = self
            .sheet()
            .find(|value| is_match(&value.text(), &self.query))
            .collect();
        if matches.is_empty() {
            controls.complain(&Error::new(format!(
                "no value contains {}",
                excerpt(&self.query)
            )));
            return;
        }

        let cursor = controls.viewport.cursor;
        let index = match direction {
            Direction::Forward => matches.iter().position(|&cell| cell > cursor).unwrap_or(0),
            Direction::Backward => {
                let before = matches.iter().rposition(|&cell| cell < cursor);
                before.unwrap_or(matches.len() - 1)
            }
        };

        controls.viewport.jump(matches[index]);
        controls.say(&format!("Match {} of {}", index + 1, matches.len()));
    }
}

/// Returns the number of values in a range and the sum of its numbers. A group counts once.
fn totals(sheet: &Sheet, range: Range) -> String {
    let in_use = sheet.used_range().and_then(|used| used.overlap(range));
    let mut seen_groups = HashSet::default();

    let cells = in_use.into_iter().flat_map(Range::cells);
    let firsts = cells.filter(|&cell| {
        sheet
            .group_id(cell)
            .is_none_or(|group| seen_groups.insert(group))
    });

    let mut count = 0;
    let mut sum = None;
    for value in firsts.filter_map(|cell| sheet.value(cell)) {
        count += 1;
        if let Some(number) = value.counted_number() {
            *sum.get_or_insert(0.0) += number;
        }
    }

    match sum.filter(|sum: &f64| sum.is_finite()) {
        Some(sum) => {
            let sum = NumberFormat::new("#,##0.##########").show(sum);
            format!(
                "count {}, sum {}",
                grouped(count),
                sum.trim_end_matches('.')
            )
        }
        None => format!("count {}", grouped(count)),
    }
}

/// The search ignores letter case unless the query has a capital letter.
fn is_match(text: &str, query: &str) -> bool {
    let ignores_case = !query.contains(char::is_uppercase);
    text.contains(query) || (ignores_case && text.to_lowercase().contains(query))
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
        let sheet = self.context.session.sheet();

        self.look.take_if(|(made_for, _)| *made_for != screen);
        let (_, look) = self
            .look
            .get_or_insert_with(|| (screen, ViewLayout::new(sheet, self.context.rules, screen)));

        // The viewport covers only the part that scrolls, which starts after the frozen rows and
        // columns.
        let frozen = Cell::new(
            look.frozen_lines(Axis::Row),
            look.frozen_lines(Axis::Column),
        );
        let first = viewport.shown.first;
        let first = Cell::new(
            first.row.saturating_sub(frozen.row),
            first.column.saturating_sub(frozen.column),
        );

        let picture = Picture::scrolled(
            sheet,
            look,
            first.farthest(Cell::A1),
            viewport.cursor,
            screen,
        )?
        .with_cursor(sheet, viewport.cursor, self.mark);
        let window = picture.window();
        let first = Cell::new(
            window.first.row + frozen.row,
            window.first.column + frozen.column,
        );

        Ok(Drawing {
            shown: Range::spanning(first.nearest(window.last), window.last),
            lines: picture.lines().collect(),
        })
    }

    fn status(&mut self, cursor: Cell) -> Result<String> {
        let book = self.context.session.book();
        let mut address = cursor.to_string();
        if book.tabs().len() > 1 {
            address = format!("{}!{address}", book.current().name);
        }

        if self.mark.is_some() {
            let range = self.selection(cursor);
            return Ok(format!(
                " {address} (m merges {range})  {}",
                totals(self.sheet(), range)
            ));
        }
        if self.sheet().is_merged(cursor) {
            address += &format!(" ({})", counted(self.sheet().group_size(cursor), "cell"));
        }

        let value = self.sheet().screen_text(cursor).unwrap_or_default();
        let Some(formula) = command::formula_shown_in(self.sheet(), cursor) else {
            return Ok(format!(" {address}  {value}"));
        };

        match self.sheet().formula(cursor).and_then(Formula::stale_cause) {
            Some(cause) => Ok(format!(
                " {address}  {value}  {formula}  stale: it has {cause}"
            )),
            None => Ok(format!(" {address}  {value}  {formula}")),
        }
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
            Plain(Char('c')) => self.ask_for_value("", controls),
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
            Plain(Tab) => self.switch_sheet(Direction::Forward, controls),
            Plain(BackTab) => self.switch_sheet(Direction::Backward, controls),
            Plain(Char(':')) => controls.ask(Purpose::Command, ":", ""),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn paste(&mut self, pasted: &str, controls: &mut Controls) {
        // Terminals send a carriage return for each line break, also for a line break within a
        // value.
        let text = lines::split(pasted).join("\n") + "\n";

        self.context
            .pasted
            .push_back(Input::of_text("<pasted>", &text));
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
                self.search(Direction::Forward, controls);
            }
            Purpose::GoTo => {}
        }
    }
}
