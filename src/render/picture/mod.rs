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
//! `overview` and `after_edit` choose the window. If values are scattered, they `fold` the rows and
//! columns between them into gaps.
//!
//! On a screen, `looks` gives the cells their fonts and fills, and `widths` applies the widths that
//! the sheet has for its columns. Plain output ignores both.
//!
//! A line runs between two neighbouring cells unless they are in the same group, and every junction
//! follows from that. The view adds `view_layout`, which fixes the widths for the whole sheet so
//! that nothing jumps while it scrolls, and `panes`, which keeps frozen rows and columns in sight.

mod after_edit;
mod canvas;
mod fold;
mod label;
mod layout;
mod left_out;
mod looks;
mod overview;
mod panes;
mod pieces;
mod track;
mod view_layout;
mod widths;

pub(crate) use after_edit::Focus;
use canvas::Canvas;
use foldhash::{HashMap, HashSet};
use layout::{HEAD_LINES, Layout, NARROWEST_COLUMN, Plan};
use overview::Overview;
pub(crate) use view_layout::ViewLayout;

use super::{HitMap, Screen, StyledLine};
use crate::base::{Cell, Naming, Range, Result};
use crate::sheet::{Excerpt, GroupId, Sheet};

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

/// Returns whether fewer than a quarter of a range's cells are in use.
fn is_mostly_blank(cells_in_use: usize, range: Range) -> bool {
    4 * cells_in_use < range.cell_count()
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
    /// Draws all of `range`. On a screen, it draws as much as fits, and tells of the rest. `naming`
    /// says how it names the cells that it leaves out.
    pub(crate) fn new(
        sheet: &Sheet,
        range: Range,
        screen: Option<Screen>,
        rules: Rules,
        naming: Naming,
    ) -> Result<Self> {
        let overview = Overview {
            sheet,
            range,
            rules,
            naming,
            row_numbers: None,
        };
        Self::of_overview(&overview, screen)
    }

    /// Draws some rows of a sheet from `first_column` on. The rows keep their original numbers.
    pub(crate) fn of_excerpt(
        excerpt: &Excerpt,
        first_column: u32,
        screen: Option<Screen>,
        rules: Rules,
    ) -> Result<Self> {
        let last = excerpt.sheet.size().last_cell();
        let overview = Overview {
            sheet: &excerpt.sheet,
            range: Range::spanning(Cell::new(1, first_column), last),
            rules,
            naming: Naming::Address,
            row_numbers: Some(excerpt.original_rows()),
        };
        Self::of_overview(&overview, screen)
    }

    fn of_overview(overview: &Overview, screen: Option<Screen>) -> Result<Self> {
        if let Some(screen) = screen {
            return overview.picture(screen);
        }

        let layout = Layout::whole(overview.sheet, overview.range, overview.row_numbers)?;
        Ok(Self {
            remark: Vec::from_iter(left_out::hidden_remark(&layout).map(StyledLine::plain)),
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
            view: Some(view),
            ..Plan::ON_SCREEN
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
        self.cursor = self.layout.pieces.place_of(cell).map(|place| Cursor {
            cell: place,
            group: sheet.group_id(cell),
            marked: mark.map(|mark| Range::spanning(mark, cell)),
        });
        self
    }

    /// Highlights these cells and the rest of their groups.
    pub(crate) fn highlighting(mut self, sheet: &Sheet, cells: impl Iterator<Item = Cell>) -> Self {
        for cell in cells.filter(|&cell| sheet.size().contains(cell)) {
            self.highlight
                .cells
                .extend(self.layout.pieces.place_of(cell));
            self.highlight.groups.extend(sheet.group_id(cell));
        }
        self
    }

    /// Marks the cells that have a comment or a link.
    pub(crate) fn with_marks(mut self, sheet: &Sheet) -> Self {
        let pieces = &self.layout.pieces;
        let single_cells = pieces
            .window
            .cells()
            .filter(|&place| pieces.group(place).is_none() && !pieces.is_in_gap(place));
        let labelled = pieces.labels.iter().map(|label| label.area.first);

        for place in single_cells.chain(labelled) {
            let cell = sheet.first(pieces.cell_at(place));

            if sheet.comment(cell).is_some() {
                self.marks.insert(place, COMMENT_MARK);
            } else if sheet.link(cell).is_some() {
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
