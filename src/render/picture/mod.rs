//! Draws a sheet, with groups of any shape shown as merged. `:show`, the redraw after an edit and
//! the view all draw their window of the sheet through this module.
//!
//! A picture is made in three steps:
//!
//! 1. `pieces` finds the connected pieces of each group in the window, and gives each piece a
//!    `label`.
//! 2. `layout` chooses the column widths and row heights that the labels need, and shrinks the
//!    window until it fits the screen.
//! 3. `canvas` draws the lines one at a time, so even a huge picture needs little memory.
//!
//! On a screen, `looks` gives the cells their fonts and fills, and `widths` applies the widths that
//! the sheet has for its columns. Plain output ignores both.
//!
//! A line runs between two neighbouring cells unless they are in the same group, and every junction
//! follows from that. The view adds `view_layout`, which fixes the widths for the whole sheet so
//! that nothing jumps while it scrolls, and `panes`, which keeps frozen rows and columns in sight.

mod canvas;
mod label;
mod layout;
mod looks;
mod panes;
mod pieces;
mod track;
mod view_layout;
mod widths;

use canvas::Canvas;
use foldhash::{HashMap, HashSet};
use layout::{HEAD_LINES, Layout, NARROWEST_COLUMN, Plan};
pub(crate) use view_layout::ViewLayout;

use super::{HitMap, Screen, Style, StyledLine};
use crate::base::{Cell, Range, Result, column_letters};
use crate::book::Annotations;
use crate::sheet::{Excerpt, GroupId, Sheet};

/// In `:show` on a screen, a row takes at most this many lines.
const ROW_LINES: usize = 4;
const COMPACT_ROW_LINES: usize = 2;

// The redraw after an edit starts at the sheet's edge if that is near, and otherwise a little
// before the edit. These constants also limit how far it looks.
const NEAR_EDGE: u32 = 10;
const CONTEXT_BEFORE: u32 = 2;
const NEIGHBOURHOOD: u32 = 20;

const COMMENT_MARK: char = '◥';
const LINK_MARK: char = '↗';

/// Says where a picture on a screen has a rule between two rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rules {
    All,
    /// Rules only run where a merged group of several rows starts or ends.
    Merges,
    /// Every row has a rule, unless the table is too tall for that.
    Auto,
}

impl Rules {
    fn are_compact(self, is_too_tall: bool) -> bool {
        self == Self::Merges || (self == Self::Auto && is_too_tall)
    }
}

/// Returns whether a range is too tall for the screen with all its rules, even at one line for each
/// row.
fn is_too_tall(range: Range, screen: Screen) -> bool {
    HEAD_LINES + 2 * range.height() > screen.height
}

pub(crate) struct Picture {
    layout: Layout,
    cursor: Option<Cursor>,
    highlight: Highlight,
    /// Holds the mark of each place whose cell has a comment or a link.
    marks: HashMap<Cell, char>,
    /// Holds the lines below the frame.
    remark: Vec<StyledLine>,
}

/// A cell that is highlighted together with the rest of its group.
#[derive(Clone, Copy)]
struct Cursor {
    cell: Cell,
    group: Option<GroupId>,
    marked: Option<Range>,
}

/// The cells that an edit has changed, which are highlighted.
#[derive(Default)]
struct Highlight {
    cells: HashSet<Cell>,
    groups: HashSet<GroupId>,
}

impl Picture {
    /// Draws all of `range`. On a screen, it draws as much of the top left as fits, with a remark
    /// on the rest.
    pub(crate) fn new(
        sheet: &Sheet,
        range: Range,
        screen: Option<Screen>,
        rules: Rules,
    ) -> Result<Self> {
        Self::numbered(sheet, range, screen, rules, None)
    }

    /// Draws some rows of a sheet from `first_column` on. The rows keep their original numbers.
    pub(crate) fn of_excerpt(
        excerpt: &Excerpt,
        first_column: u32,
        screen: Option<Screen>,
        rules: Rules,
    ) -> Result<Self> {
        let range = Range::spanning(Cell::new(1, first_column), excerpt.sheet.size().last_cell());
        Self::numbered(
            &excerpt.sheet,
            range,
            screen,
            rules,
            Some(excerpt.original_rows()),
        )
    }

    fn numbered(
        sheet: &Sheet,
        range: Range,
        screen: Option<Screen>,
        rules: Rules,
        row_numbers: Option<&[u32]>,
    ) -> Result<Self> {
        let Some(screen) = screen else {
            let layout = Layout::whole(sheet, range, row_numbers)?;
            return Ok(Self {
                remark: Vec::from_iter(hidden_remark(&layout).map(StyledLine::plain)),
                ..Self::of(layout)
            });
        };

        let mut plan = Plan {
            is_compact: false,
            shows_looks: true,
            row_lines: ROW_LINES,
            view: None,
            row_numbers,
        };
        let mut layout = Layout::fitted(sheet, range, screen, plan)?;
        let room = screen.less(remark(&layout, range, screen, plan).len());

        let rows_shown = Layout::fitted(sheet, range, room, plan)?.window().height();
        if rules.are_compact(rows_shown < range.height()) {
            plan.is_compact = true;
            plan.row_lines = COMPACT_ROW_LINES;
            layout = Layout::fitted(sheet, range, screen, plan)?;
        }

        let remark_lines = remark(&layout, range, screen, plan).len();
        if remark_lines > 0 {
            layout = Layout::fitted(sheet, range, screen.less(remark_lines), plan)?;
        }

        Ok(Self {
            remark: remark(&layout, range, screen, plan),
            ..Self::of(layout)
        })
    }

    /// Draws the view's window. It starts at `first`, and scrolls just far enough to show `focus`.
    pub(crate) fn scrolled(
        sheet: &Sheet,
        view: &ViewLayout,
        first: Cell,
        focus: Cell,
        screen: Screen,
    ) -> Result<Self> {
        let range = Range::spanning(
            first.nearest(view.panes.last_start_for(focus)),
            sheet.size().last_cell(),
        );
        let plan = Plan {
            is_compact: view.is_compact,
            shows_looks: true,
            row_lines: 1,
            view: Some(view),
            row_numbers: None,
        };

        Self::showing(sheet, range, focus, screen, plan)
    }

    fn showing(
        sheet: &Sheet,
        mut range: Range,
        focus: Cell,
        screen: Screen,
        plan: Plan,
    ) -> Result<Self> {
        loop {
            let layout = Layout::fitted(sheet, range, screen, plan)?;
            let last = layout.window().last;
            if layout.window().contains(focus) {
                return Ok(Self::of(layout));
            }

            // Rows and columns differ in size, so the window scrolls one at a time once the focus
            // may be in reach.
            if focus.row > last.row {
                let in_reach = focus.row.saturating_sub(screen.height as u32);
                range.first.row = in_reach.max(range.first.row + 1);
            }
            if focus.column > last.column {
                let most_columns = (screen.width / NARROWEST_COLUMN) as u32;
                let in_reach = focus.column.saturating_sub(most_columns);
                range.first.column = in_reach.max(range.first.column + 1);
            }
        }
    }

    /// Draws the used cells around an edit. Only the cells near the edit are examined, whatever the
    /// sheet's size.
    pub(crate) fn near(sheet: &Sheet, edited: Cell, screen: Screen, rules: Rules) -> Result<Self> {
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

        let range = Range { first, last };
        let plan = Plan {
            is_compact: rules.are_compact(is_too_tall(range, screen)),
            shows_looks: true,
            row_lines: 1,
            view: None,
            row_numbers: None,
        };
        Self::showing(sheet, range, focus, screen, plan)
    }

    fn of(layout: Layout) -> Self {
        Self {
            layout,
            cursor: None,
            highlight: Highlight::default(),
            marks: HashMap::default(),
            remark: Vec::new(),
        }
    }

    /// Adds a cursor, and highlights the range from the mark to the cursor.
    pub(crate) fn with_cursor(mut self, sheet: &Sheet, cell: Cell, mark: Option<Cell>) -> Self {
        self.cursor = Some(Cursor {
            cell,
            group: sheet.group_id(cell),
            marked: mark.map(|mark| Range::spanning(mark, cell)),
        });
        self
    }

    /// Highlights these cells and the rest of their groups.
    pub(crate) fn highlighting(mut self, sheet: &Sheet, cells: impl Iterator<Item = Cell>) -> Self {
        for cell in cells.filter(|&cell| sheet.size().contains(cell)) {
            self.highlight.cells.insert(cell);
            self.highlight.groups.extend(sheet.group_id(cell));
        }
        self
    }

    /// Marks the cells that have a comment or a link.
    pub(crate) fn with_marks(mut self, sheet: &Sheet, annotations: &Annotations) -> Self {
        let pieces = &self.layout.pieces;
        let single_cells = pieces
            .window
            .cells()
            .filter(|&place| pieces.group(place).is_none());
        let labelled = pieces.labels.iter().map(|label| label.area.first);

        for place in single_cells.chain(labelled) {
            let cell = sheet.first(pieces.cell_at(place));

            if annotations.comment(cell).is_some() {
                self.marks.insert(place, COMMENT_MARK);
            } else if annotations.link(cell).is_some() {
                self.marks.insert(place, LINK_MARK);
            }
        }
        self
    }

    pub(crate) fn hit_map(&self) -> HitMap {
        self.layout.hit_map()
    }

    pub(crate) fn window(&self) -> Range {
        self.layout.window()
    }

    /// Returns the lines. They are drawn one at a time, because a picture for a pipe can have
    /// millions.
    pub(crate) fn lines(self) -> impl Iterator<Item = StyledLine> {
        Canvas::new(self.layout, self.cursor, self.highlight, self.marks).chain(self.remark)
    }
}

fn start_before(line: u32) -> u32 {
    if line <= NEAR_EDGE {
        1
    } else {
        line - CONTEXT_BEFORE
    }
}

fn remark(layout: &Layout, range: Range, screen: Screen, plan: Plan) -> Vec<StyledLine> {
    let sentences = [
        hidden_remark(layout),
        cut_remark(layout.window(), range, plan),
    ];
    let sentences: Vec<String> = sentences.into_iter().flatten().collect();

    if sentences.is_empty() {
        return Vec::new();
    }
    screen.wrapped(&sentences.join(" "), Style::DIM)
}

fn hidden_remark(layout: &Layout) -> Option<String> {
    if !layout.has_hidden_lines {
        return None;
    }
    Some("Rows and columns in brackets are hidden in the workbook.".to_owned())
}

/// Names the rows and columns of `range` that lie beyond the window, if there are any.
fn cut_remark(window: Range, range: Range, plan: Plan) -> Option<String> {
    let next = Cell::new(window.last.row + 1, window.last.column + 1);

    let mut left_out = Vec::new();
    if next.row <= range.last.row {
        left_out.push(run_of_lines(
            "row",
            plan.number_of(next.row).to_string(),
            plan.number_of(range.last.row).to_string(),
        ));
    }
    if next.column <= range.last.column {
        let first = column_letters(next.column);
        left_out.push(run_of_lines(
            "column",
            first,
            column_letters(range.last.column),
        ));
    }

    if left_out.is_empty() {
        return None;
    }
    let way_out = match plan.row_numbers {
        Some(_) => ":export writes all",
        None => ":view shows all",
    };
    Some(format!("Not shown: {}. {way_out}.", left_out.join(" and ")))
}

/// Returns a text such as `row 3` or `rows 3-9`.
fn run_of_lines(noun: &str, first: String, last: String) -> String {
    if first == last {
        format!("{noun} {last}")
    } else {
        format!("{noun}s {first}-{last}")
    }
}
