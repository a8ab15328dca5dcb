//! `:step`, which shows a script beside its table. The cursor's row says how far the script has
//! run.

mod playback;

use std::cmp::Ordering;

use crossterm::event::KeyCode::{Backspace, Char, End, Enter, Home, Left, Right};
use crossterm::style::Attribute;
use itertools::{EitherOrBoth, Itertools};
use playback::Playback;

use super::entry::{Entry, Purpose};
use super::keys::Key::{self, Plain};
use super::keys::KeyHelp;
use super::scene::{Controls, Drawing, Scene, typed_cell};
use super::viewport::Viewport;
use crate::base::phrase::{counted, excerpt, grouped};
use crate::base::{Cell, Error, Naming, Range, Result, text};
use crate::command::Context;
use crate::render::{Focus, Forest, HitMap, Picture, Screen, Style, StyledLine};
use crate::sheet::{Sheet, Text};

const KEYS: &[KeyHelp] = &[
    KeyHelp::new("Down Space", "run the next command"),
    KeyHelp::new("Up", "undo the last command"),
    KeyHelp::new("f", "show or hide the union-find forest"),
    KeyHelp::new("c", "go to the next change of a cell"),
    KeyHelp::new("n N", "go to that cell's next or previous change"),
];
const START: &str = "(start)";
const WIDEST_SCRIPT: usize = 34;
const FOREST_WIDTH: usize = 40;
/// The forest only stands beside a table that keeps this width.
const NARROWEST_TABLE: usize = 50;
/// The number of upcoming commands that stay visible.
const LOOK_AHEAD: usize = 4;

pub(super) struct Stepper<'a> {
    playback: Playback<'a>,
    /// The cell whose changes `n` and `N` go to, with the way in which the user typed it.
    watched: Option<(Cell, String)>,
    shows_forest: bool,
    /// The width of the script's longest line, with its number and its mark.
    script_width: usize,
}

impl<'a> Stepper<'a> {
    pub(super) fn new(
        context: &'a mut Context,
        commands: Vec<String>,
        answers: Option<Vec<String>>,
    ) -> Self {
        let digits = commands.len().to_string().len();
        let widths = commands.iter().map(|line| text::width(line.trim()));
        let longest = widths.fold(START.len(), usize::max);

        Self {
            playback: Playback::new(context, commands, answers),
            watched: None,
            shows_forest: false,
            script_width: digits + longest + 2,
        }
    }

    fn sheet(&self) -> &Sheet {
        self.playback.context.session.current_sheet()
    }

    /// Returns a cell's value and the size of its group. A change of either counts as a change of
    /// the cell.
    fn state_of(&self, cell: Cell) -> Option<(Option<Text>, usize)> {
        let sheet = self.sheet();
        if !sheet.size().contains(cell) {
            return None;
        }
        Some((sheet.text(cell), sheet.group_size(cell)))
    }

    /// Runs forward to the next command that changes the cell. Returns false if there is none.
    fn seek_forward(&mut self, cell: Cell) -> Result<bool> {
        let state = self.state_of(cell);

        for position in self.playback.position() + 1..=self.playback.commands.len() {
            self.playback.go_to(position)?;
            if self.state_of(cell) != state {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Goes back to the last earlier command that changed the cell. Returns false if there is none.
    fn seek_back(&mut self, cell: Cell) -> Result<bool> {
        let start = self.playback.position().saturating_sub(1);
        self.playback.go_to(start)?;
        let state = self.state_of(cell);

        for position in (0..start).rev() {
            self.playback.go_to(position)?;
            if self.state_of(cell) != state {
                self.playback.go_to(position + 1)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn seek(
        &mut self,
        search: fn(&mut Self, Cell) -> Result<bool>,
        controls: &mut Controls,
    ) -> Result<()> {
        let Some((cell, typed)) = self.watched.clone() else {
            ask_for_cell(controls);
            return Ok(());
        };

        // If there is no such change, the cursor stays, and the script returns to the cursor's
        // position.
        if search(self, cell)? {
            controls.viewport.cursor = row_of(self.playback.position());
        } else {
            controls.say(&format!("{typed} has no more changes in that direction"));
        }
        Ok(())
    }

    /// Returns the line that stands for a position: the start, or the command that leads to the
    /// position.
    fn script_line(&self, position: usize) -> StyledLine {
        let digits = self.playback.commands.len().to_string().len();
        let text = match position {
            0 => format!("{:digits$} {START}", ""),
            _ => format!(
                "{position:digits$} {}",
                text::one_line(self.playback.commands[position - 1].trim())
            ),
        };

        let is_wrong = self.playback.is_wrong_at(position);
        let (mark, style) = match position.cmp(&self.playback.position()) {
            Ordering::Less if is_wrong => ('✗', Style::ERROR),
            Ordering::Equal if is_wrong => ('✗', Style::ERROR.with(Attribute::Reverse)),
            Ordering::Less => (' ', Style::PLAIN),
            Ordering::Equal => ('▸', Style::REVERSE),
            Ordering::Greater => (' ', Style::DIM),
        };
        StyledLine::styled(format!("{mark}{text}"), style)
    }

    fn picture(&self, screen: Screen) -> Result<Vec<StyledLine>> {
        let sheet = self.sheet();
        let context = &self.playback.context;
        let stop = self.playback.stop();

        let mut changed = Vec::new();
        if self.playback.has_just_edited() {
            changed.extend(context.session.last_edited_cells());
        }
        let focus = Focus {
            cell: stop
                .focus
                .unwrap_or(Cell::A1)
                .nearest(sheet.size().last_cell()),
            other_end: stop.other_end,
            changed,
        };

        let mut picture = Picture::after_edit(sheet, &focus, screen, context.rules)?;
        if self.playback.has_just_edited() {
            picture = picture.highlighting(sheet, focus.changed.into_iter());
        } else if stop.focus.is_some() {
            picture = picture.with_cursor(sheet, focus.cell, None);
        }
        Ok(picture.lines().collect())
    }

    /// On a narrow screen the forest goes below the table, so that the table keeps its columns.
    fn table_and_forest(&self, room: Screen) -> Result<Vec<StyledLine>> {
        if !self.shows_forest {
            return self.picture(room);
        }

        if room.width >= NARROWEST_TABLE + FOREST_WIDTH {
            let width = room.width - FOREST_WIDTH - 1;
            let table = self.picture(Screen { width, ..room })?;
            return Ok(beside(table, width, self.forest(room.height)?));
        }

        let reserved = self.forest(room.height / 2)?.len();
        let mut lines = self.picture(room.less(reserved))?;
        lines.extend(self.forest(room.less(lines.len()).height)?);
        Ok(lines)
    }

    /// Draws the forest. The group that the current command was about comes first, so that it is
    /// always visible.
    fn forest(&self, height: usize) -> Result<Vec<StyledLine>> {
        let sheet = self.sheet();
        let focus = self.playback.stop().focus;
        let merged_focus =
            focus.filter(|&cell| sheet.size().contains(cell) && sheet.is_merged(cell));

        let members = merged_focus.into_iter().chain(sheet.merged_cells());
        let room = height.saturating_sub(1);
        let Forest {
            mut lines,
            left_out,
        } = Forest::new(sheet, members, Naming::NumbersAndAddress, room)?;

        if left_out > 0 {
            let remark = format!("and {}", counted(left_out, "more cell"));
            lines.push(StyledLine::styled(remark, Style::DIM));
        } else if lines.is_empty() {
            lines.push(StyledLine::styled("No cells are merged.", Style::DIM));
        }
        Ok(lines)
    }
}

/// Puts two blocks of lines side by side. The left block gets this width, and then a gap.
fn beside(left: Vec<StyledLine>, width: usize, right: Vec<StyledLine>) -> Vec<StyledLine> {
    let pairs = left
        .into_iter()
        .zip_longest(right)
        .map(EitherOrBoth::or_default);

    let mut lines = Vec::new();
    for (left_part, right_part) in pairs {
        let mut line = left_part.cut(width);
        if !right_part.text().is_empty() {
            line.repeat(' ', width + 1 - text::width(line.text()), Style::PLAIN);
            line.append(&right_part, 0..right_part.text().len());
        }
        lines.push(line);
    }
    lines
}

fn row_of(position: usize) -> Cell {
    Cell::new(position as u32 + 1, 1)
}

fn ask_for_cell(controls: &mut Controls) {
    controls.ask(Purpose::Search, "Next change of the cell: ", "");
}

impl Scene for Stepper<'_> {
    fn last_cell(&self) -> Cell {
        row_of(self.playback.commands.len())
    }

    fn draw(&mut self, viewport: &Viewport, screen: Screen) -> Result<Drawing> {
        let height = screen.height.max(1);
        let first = viewport.corner_for(height.saturating_sub(LOOK_AHEAD), 1);
        let last = Cell::new(first.row + height as u32 - 1, 1).nearest(self.last_cell());

        let script_width = self
            .script_width
            .min(WIDEST_SCRIPT)
            .min(screen.width * 2 / 5);
        let script = (first.row..=last.row).map(|row| self.script_line(row as usize - 1));

        let room = Screen {
            width: screen.width.saturating_sub(script_width + 1),
            height,
            ..screen
        };
        let mut lines = beside(script.collect(), script_width, self.table_and_forest(room)?);
        lines.truncate(height);

        let shown = Range::spanning(first, last);
        let rows = shown.rows().map(|row| (row, 1));
        let hit_map = HitMap::new(0, rows, 0, [(1, script_width)].into_iter());
        Ok(Drawing {
            lines,
            shown,
            hit_map,
        })
    }

    fn status(&mut self, _: Cell) -> Result<String> {
        let total = grouped(self.playback.commands.len());

        Ok(match self.playback.position() {
            0 => {
                format!(" 0 of {total}  Down runs a command, Up undoes it, and f shows the forest")
            }
            position => format!(
                " {} of {total}  {}",
                grouped(position),
                self.playback.stop().message
            ),
        })
    }

    /// Accepts the number of a command.
    fn locate(&self, text: &str) -> Option<Cell> {
        let number: u32 = text.parse().ok()?;
        Some(Cell::new(number.saturating_add(1), 1))
    }

    fn keys(&self) -> &'static [KeyHelp] {
        KEYS
    }

    fn press(&mut self, key: Key, controls: &mut Controls) -> Result<bool> {
        match key {
            Plain(Char(' ') | Enter | Right) => self.step(&mut controls.viewport, 1, 0),
            Plain(Backspace | Left) => self.step(&mut controls.viewport, -1, 0),
            Plain(Home) => controls.viewport.cursor = row_of(0),
            Plain(End) => controls.viewport.cursor = self.last_cell(),
            Plain(Char('c' | '/')) => ask_for_cell(controls),
            Plain(Char('f')) => self.shows_forest = !self.shows_forest,
            Plain(Char('n')) => self.seek(Self::seek_forward, controls)?,
            Plain(Char('N')) => self.seek(Self::seek_back, controls)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn submit(&mut self, entry: &Entry, _: Key, controls: &mut Controls) {
        let typed = entry.text().trim();
        self.watched = typed_cell(typed).map(|cell| (cell, typed.to_owned()));

        let result = match self.watched {
            Some(_) => self.seek(Self::seek_forward, controls),
            None => Err(Error::new(format!(
                "{} is not a cell",
                excerpt(entry.text())
            ))),
        };
        if let Err(error) = result {
            controls.complain(&error);
        }
    }

    fn follow_cursor(&mut self, controls: &mut Controls) {
        if let Err(error) = self
            .playback
            .go_to(controls.viewport.cursor.row as usize - 1)
        {
            controls.complain(&error);
            controls.viewport.cursor = row_of(self.playback.position());
        }
        self.playback.context.record();
    }
}
