//! The picture of a sheet, with groups of any shape drawn as merged.
//! `:show`, the redraw after an edit and the view all draw a window of the sheet through it.

mod canvas;
mod label;
mod layout;
mod pieces;

use canvas::Canvas;
use foldhash::HashSet;
use layout::{Layout, NARROWEST_COLUMN};

use super::{Line, Screen, Style};
use crate::base::{Cell, Range, Result, column_letters};
use crate::sheet::{GroupId, Sheet};

/// The most lines that a row takes in `:show` on a screen.
const ROW_LINES: usize = 4;

// The redraw after an edit starts at the sheet's edge if that is near, or else a little before
// the edit, and looks no further than this.
const NEAR_EDGE: u32 = 10;
const CONTEXT_BEFORE: u32 = 2;
const NEIGHBOURHOOD: u32 = 20;

pub(crate) struct Picture {
    layout: Layout,
    cursor: Option<Cursor>,
    lit: Lit,
    /// Lines below the frame.
    remark: Vec<Line>,
}

/// A cell, lit up with the rest of its group.
#[derive(Clone, Copy)]
struct Cursor {
    cell: Cell,
    group: Option<GroupId>,
    marked: Option<Range>,
}

/// What an edit has changed.
#[derive(Default)]
struct Lit {
    cells: HashSet<Cell>,
    groups: HashSet<GroupId>,
}

impl Picture {
    /// All of `range`; or on a screen, as much of its top left as fits and a remark on the rest.
    pub(crate) fn new(sheet: &Sheet, range: Range, screen: Option<Screen>) -> Result<Self> {
        let Some(screen) = screen else {
            let layout = Layout::whole(sheet, range)?;
            return Ok(Self {
                remark: Vec::from_iter(hidden_remark(&layout).map(Line::plain)),
                ..Self::of(layout)
            });
        };

        let mut layout = Layout::fitted(sheet, range, screen, ROW_LINES)?;
        let remark_lines = remark(&layout, range, screen).len();
        if remark_lines > 0 {
            layout = Layout::fitted(sheet, range, screen.less(remark_lines), ROW_LINES)?;
        }

        Ok(Self {
            remark: remark(&layout, range, screen),
            ..Self::of(layout)
        })
    }

    /// A window on `range` at a line a row, scrolled just far enough to show `focus`.
    pub(crate) fn showing(
        sheet: &Sheet,
        mut range: Range,
        focus: Cell,
        screen: Screen,
    ) -> Result<Self> {
        range.first = range.first.nearest(focus);

        loop {
            let layout = Layout::fitted(sheet, range, screen, 1)?;
            let last = layout.window().last;
            if layout.window().contains(focus) {
                return Ok(Self::of(layout));
            }

            if focus.row > last.row {
                range.first.row += focus.row - last.row;
            }
            // Columns differ in width, so they go one by one once the focus might be in reach.
            if focus.column > last.column {
                let most_columns = (screen.width / NARROWEST_COLUMN) as u32;
                let in_reach = focus.column.saturating_sub(most_columns);
                range.first.column = in_reach.max(range.first.column + 1);
            }
        }
    }

    /// The used cells round an edit. Only those near it are looked at, whatever the sheet's size.
    pub(crate) fn near(sheet: &Sheet, edited: Cell, screen: Screen) -> Result<Self> {
        let corner = sheet.size().last_cell();
        let focus = edited.nearest(corner);
        let first = Cell::new(start_before(edited.row), start_before(edited.column)).nearest(focus);
        let limit = Cell::new(first.row + NEIGHBOURHOOD, first.column + NEIGHBOURHOOD);

        let mut last = focus;
        for cell in Range::spanning(first, limit.nearest(corner)).cells() {
            if sheet.is_used(cell) {
                last = last.farthest(cell);
            }
        }

        Self::showing(sheet, Range { first, last }, focus, screen)
    }

    fn of(layout: Layout) -> Self {
        Self {
            layout,
            cursor: None,
            lit: Lit::default(),
            remark: Vec::new(),
        }
    }

    /// With a cursor, and the range from a mark to it.
    pub(crate) fn with_cursor(mut self, sheet: &Sheet, cell: Cell, mark: Option<Cell>) -> Self {
        self.cursor = Some(Cursor {
            cell,
            group: sheet.group_id(cell),
            marked: mark.map(|mark| Range::spanning(mark, cell)),
        });
        self
    }

    /// With these cells lit up, and the rest of their groups.
    pub(crate) fn lighting(mut self, sheet: &Sheet, cells: impl Iterator<Item = Cell>) -> Self {
        for cell in cells.filter(|&cell| sheet.size().contains(cell)) {
            self.lit.cells.insert(cell);
            self.lit.groups.extend(sheet.group_id(cell));
        }
        self
    }

    pub(crate) fn window(&self) -> Range {
        self.layout.window()
    }

    /// Drawn one at a time, since a picture for a pipe can have millions.
    pub(crate) fn lines(self) -> impl Iterator<Item = Line> {
        Canvas::new(self.layout, self.cursor, self.lit).chain(self.remark)
    }
}

fn start_before(line: u32) -> u32 {
    if line <= NEAR_EDGE {
        1
    } else {
        line - CONTEXT_BEFORE
    }
}

fn remark(layout: &Layout, range: Range, screen: Screen) -> Vec<Line> {
    let sentences = [hidden_remark(layout), cut_remark(layout.window(), range)];
    let sentences: Vec<String> = sentences.into_iter().flatten().collect();

    if sentences.is_empty() {
        return Vec::new();
    }
    screen.wrapped(&sentences.join(" "), Style::DIM)
}

fn hidden_remark(layout: &Layout) -> Option<String> {
    if layout.hidden_rows.is_empty() && layout.hidden_columns.is_empty() {
        return None;
    }
    Some("Rows and columns in brackets are hidden in the workbook.".to_owned())
}

/// Names the rows and columns of `range` that lie beyond the window, if any do.
fn cut_remark(window: Range, range: Range) -> Option<String> {
    let next = Cell::new(window.last.row + 1, window.last.column + 1);

    let mut left_out = Vec::new();
    if next.row <= range.last.row {
        left_out.push(stretch(
            "row",
            next.row.to_string(),
            range.last.row.to_string(),
        ));
    }
    if next.column <= range.last.column {
        let first = column_letters(next.column);
        left_out.push(stretch("column", first, column_letters(range.last.column)));
    }

    if left_out.is_empty() {
        return None;
    }
    Some(format!(
        "Not shown: {}. :view scrolls.",
        left_out.join(" and ")
    ))
}

/// `row 3`, or `rows 3-9`.
fn stretch(noun: &str, first: String, last: String) -> String {
    if first == last {
        format!("{noun} {last}")
    } else {
        format!("{noun}s {first}-{last}")
    }
}
