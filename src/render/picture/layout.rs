//! Chooses column widths and row heights, and how much of a range fits a screen.

use super::fold::Fold;
use super::label::{Label, is_vacant};
use super::panes::Panes;
use super::pieces::Pieces;
use super::track::{Need, Span, Track};
use super::view_layout::ViewLayout;
use super::widths::{WIDEST_START, column_heading, in_brackets_if, is_chosen, starting_width};
use crate::base::{Axis, Cell, Range, Result, text};
use crate::render::{HitMap, Screen};
use crate::sheet::{Sheet, Width};

/// Between the texts of two columns stand a space, a line and a space.
pub(super) const COLUMN_GAP: usize = 3;
/// The narrowest column has room for the heading `1 A`, and includes its gap.
pub(super) const NARROWEST_COLUMN: usize = 3 + COLUMN_GAP;
/// Above the rows stand the column headings and the top of the frame.
pub(super) const HEAD_LINES: usize = 2;
/// These are the headings of the gaps in a folded picture.
const ROW_GAP_HEADING: &str = "⋮";
const COLUMN_GAP_HEADING: &str = "…";

/// The limits that decide the widths of the columns.
#[derive(Clone, Copy)]
struct Limits {
    /// Values wrap at this width.
    wrap_at: usize,
    /// A workbook's widths count only up to this width.
    widest_start: usize,
}

const UNBOUNDED: Limits = Limits::new(60, 0);
/// On a screen, the first limits at which all columns fit are used.
const TO_FIT: [Limits; 9] = [
    Limits::new(40, WIDEST_START),
    Limits::new(40, 20),
    Limits::new(40, 12),
    Limits::new(40, 6),
    Limits::new(40, 0),
    Limits::new(28, 0),
    Limits::new(20, 0),
    Limits::new(14, 0),
    Limits::new(10, 0),
];
const WHEN_NONE_FITS: Limits = Limits::new(16, 0);

impl Limits {
    const fn new(wrap_at: usize, widest_start: usize) -> Self {
        Self {
            wrap_at,
            widest_start,
        }
    }
}

/// Says how a window is laid out.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    /// If true, rules only run where tall groups start or end, and text spills into empty cells.
    pub(super) is_compact: bool,
    /// False for plain output, which ignores the cells' looks and the columns' widths.
    pub(super) shows_looks: bool,
    /// A row takes at most this many lines.
    pub(super) row_lines: usize,
    /// If this is `None`, the columns are as wide as the cells in the window need.
    pub(super) view: Option<&'a ViewLayout>,
    /// If the sheet is an excerpt, this holds the number that each of its rows is shown with.
    pub(super) row_numbers: Option<&'a [u32]>,
    pub(super) fold: Option<&'a Fold>,
}

impl Plan<'_> {
    pub(super) const ON_SCREEN: Self = Self {
        is_compact: false,
        shows_looks: true,
        row_lines: 1,
        view: None,
        row_numbers: None,
        fold: None,
    };

    pub(super) fn number_of(self, row: u32) -> u32 {
        self.row_numbers
            .map_or(row, |numbers| numbers[row as usize - 1])
    }
}

pub(super) struct Layout {
    pub(super) pieces: Pieces,
    pub(super) has_hidden_lines: bool,
    row_headings: Vec<String>,
    column_headings: Vec<String>,
    /// Holds the width that the sheet has for each column.
    sheet_widths: Vec<Option<Width>>,
    /// The width of the row numbers, with a space on each side.
    pub(super) margin: usize,
    /// Holds, for each label, the number of empty cells that it may spill into.
    spills: Vec<u32>,
    columns: Track,
    rows: Track,
}

impl Layout {
    pub(super) fn whole(sheet: &Sheet, range: Range, row_numbers: Option<&[u32]>) -> Result<Self> {
        let plan = Plan {
            is_compact: false,
            shows_looks: false,
            row_lines: usize::MAX,
            view: None,
            row_numbers,
            fold: None,
        };

        let mut layout = Self::measure(sheet, range, plan, UNBOUNDED)?;
        layout.set_heights(plan.row_lines);
        Ok(layout)
    }

    /// Lays out as much of the top left of `range` as fits, and at least one cell.
    pub(super) fn fitted(sheet: &Sheet, range: Range, screen: Screen, plan: Plan) -> Result<Self> {
        let body_height = screen.less(HEAD_LINES).height;
        let row_lines = plan.row_lines.min(body_height.saturating_sub(1)).max(1);

        let most_rows = if plan.is_compact {
            body_height
        } else {
            body_height / 2
        };
        let most_columns = screen.width / NARROWEST_COLUMN;
        let mut window = cropped(range, most_rows, most_columns);
        let mut layout = Self::measure(sheet, window, plan, WHEN_NONE_FITS)?;
        let limits = match plan.view {
            Some(_) => WHEN_NONE_FITS,
            None => layout.limits_to_fit(range.width(), screen),
        };

        // Cropping cuts groups, whose values then need different room. So measuring is repeated
        // until the window no longer shrinks.
        loop {
            let room = layout.room(screen);
            if let [only] = layout.columns.sizes.as_mut_slice() {
                *only = room.saturating_sub(COLUMN_GAP).clamp(1, *only);
            }
            layout.set_heights(row_lines);

            let rows = layout.rows.count_fitting(body_height);
            let smaller = cropped(window, rows, layout.fitting_columns(screen));
            if smaller == window {
                return Ok(layout);
            }

            window = smaller;
            layout = Self::measure(sheet, window, plan, limits)?;
        }
    }

    pub(super) fn window(&self) -> Range {
        self.pieces.window
    }

    /// Returns the last cell of the sheet that the window shows, or that its last gap stands for.
    pub(super) fn last_covered(&self) -> Cell {
        match &self.pieces.fold {
            Some(fold) => fold.cells_at(self.window().last).last,
            None => self.window().last,
        }
    }

    /// Returns the number of screen lines, with the headings and the frame.
    pub(super) fn height(&self) -> usize {
        HEAD_LINES + self.rows.sizes_with_gaps().sum::<usize>()
    }

    pub(super) fn is_mostly_blank(&self) -> bool {
        let areas = self
            .pieces
            .labels
            .iter()
            .map(|label| label.area.cell_count());
        super::is_mostly_blank(areas.sum(), self.window())
    }

    pub(super) fn row_heading(&self, row: u32) -> &str {
        &self.row_headings[(row - self.window().first.row) as usize]
    }

    pub(super) fn column_heading(&self, column: u32) -> &str {
        &self.column_headings[(column - self.window().first.column) as usize]
    }

    /// The bottom of the frame is the rule above the row after the last.
    pub(super) fn has_rule_above(&self, row: u32) -> bool {
        let position = (row - self.window().first.row) as usize;
        self.rows.gaps.get(position) != Some(&0)
    }

    /// Returns the width of the text that an area has room for.
    pub(super) fn width_of(&self, area: Range) -> usize {
        self.columns.spanned(self.column_span(area))
    }

    /// Returns how many lines of text an area has room for.
    pub(super) fn height_of(&self, area: Range) -> usize {
        self.rows.spanned(self.row_span(area))
    }

    /// Returns the area in which a label is written, including the cells that it needs to spill
    /// into. `position` is the label's position in the list.
    pub(super) fn text_area(&self, position: usize) -> Range {
        let label = &self.pieces.labels[position];
        let mut area = label.area;
        if label.natural_width() <= self.width_of(area) {
            return area;
        }

        for _ in 0..self.spills.get(position).copied().unwrap_or(0) {
            if label.natural_width() <= self.width_of(area) {
                break;
            }
            area.last.column += 1;
        }
        area
    }

    /// A rule or a vertical line counts as part of the cell after it.
    pub(super) fn hit_map(&self) -> HitMap {
        let first = self.window().first;
        let row_at = |row| self.pieces.cell_at(Cell::new(row, first.column)).row;
        let column_at = |column| self.pieces.cell_at(Cell::new(first.row, column)).column;

        let rows = self
            .window()
            .rows()
            .map(row_at)
            .zip(self.rows.sizes_with_gaps());
        let columns = self
            .window()
            .columns()
            .map(column_at)
            .zip(self.columns.sizes_with_gaps());
        HitMap::new(HEAD_LINES - 1, rows, self.margin, columns)
    }

    fn column_span(&self, area: Range) -> Span {
        let start = (area.first.column - self.window().first.column) as usize;
        start..start + area.width()
    }

    fn row_span(&self, area: Range) -> Span {
        let start = (area.first.row - self.window().first.row) as usize;
        start..start + area.height()
    }

    fn measure(sheet: &Sheet, window: Range, plan: Plan, limits: Limits) -> Result<Self> {
        let panes = plan.view.map_or(Panes::default(), |view| view.panes);
        let pieces = Pieces::find(sheet, window, panes, plan.fold, plan.shows_looks)?;
        let rows = shown_lines(&pieces, Axis::Row);
        let columns = shown_lines(&pieces, Axis::Column);

        let has_hidden = |axis: Axis, lines: &[Option<u32>]| {
            let mut shown = lines.iter().flatten();
            shown.any(|&line| sheet.hidden().contains(axis, line))
        };
        let width_of = |column: Option<u32>| sheet.width(column?).filter(|_| plan.shows_looks);

        let row_headings = rows.iter().map(|&row| match row {
            Some(row) => row_heading(sheet, row, plan),
            None => ROW_GAP_HEADING.to_owned(),
        });
        let row_headings: Vec<String> = row_headings.collect();
        let column_headings = columns.iter().map(|&column| match column {
            Some(number) => column_heading(sheet, number, width_of(column)),
            None => COLUMN_GAP_HEADING.to_owned(),
        });

        let mut layout = Self {
            has_hidden_lines: has_hidden(Axis::Row, &rows) || has_hidden(Axis::Column, &columns),
            margin: margin_for(&row_headings, plan),
            row_headings,
            column_headings: column_headings.collect(),
            sheet_widths: columns.iter().map(|&column| width_of(column)).collect(),
            spills: Vec::new(),
            columns: Track {
                sizes: Vec::new(),
                gaps: vec![COLUMN_GAP; window.width()],
            },
            rows: Track {
                sizes: Vec::new(),
                gaps: rules(&pieces, plan.is_compact),
            },
            pieces,
        };
        if plan.is_compact || (plan.shows_looks && !sheet.widths().is_empty()) {
            layout.spills = spills(sheet, &layout.pieces, plan.row_lines > 1);
        }

        match plan.view {
            Some(view) => {
                let widths = columns
                    .iter()
                    .flatten()
                    .map(|&column| view.width(sheet, column));
                layout.columns.sizes = widths.collect();
            }
            None => layout.set_widths(limits),
        }
        Ok(layout)
    }

    /// Sets the widths so that this many columns fit, if that is possible. Returns the limits that
    /// were used.
    fn limits_to_fit(&mut self, columns: usize, screen: Screen) -> Limits {
        for limits in TO_FIT {
            self.set_widths(limits);
            if self.fitting_columns(screen) == columns {
                return limits;
            }
        }

        self.set_widths(WHEN_NONE_FITS);
        WHEN_NONE_FITS
    }

    fn set_widths(
        &mut self,
        Limits {
            wrap_at,
            widest_start,
        }: Limits,
    ) {
        let mut columns = std::mem::take(&mut self.columns);
        let starts = self.column_headings.iter().zip(&self.sheet_widths);
        columns.sizes = starts
            .map(|(heading, &width)| text::width(heading).max(starting_width(width, widest_start)))
            .collect();

        let spills = self.spills.iter().copied().chain(std::iter::repeat(0));
        let labels = self.pieces.labels.iter().zip(spills);
        let labels = labels.filter(|(label, _)| self.may_widen_columns(label));
        columns.grow(
            labels
                .clone()
                .filter(|&(_, spill)| spill == 0)
                .map(|(label, _)| Need {
                    span: self.column_span(label.area),
                    size: label.natural_width().min(wrap_at * label.area.width()),
                }),
        );

        // A text that spills only widens its own column, and only by the width that the other
        // columns lack.
        for (label, spill) in labels.filter(|&(_, spill)| spill > 0) {
            let own = self.column_span(label.area).start;
            let lacking = label
                .natural_width()
                .saturating_sub(columns.spanned(own..own + 1 + spill as usize));

            let width = &mut columns.sizes[own];
            *width = (*width + lacking).min(wrap_at).max(*width);
        }
        self.columns = columns;
    }

    /// Only a number widens a column whose width the user has chosen.
    fn may_widen_columns(&self, label: &Label) -> bool {
        let widths = &self.sheet_widths[self.column_span(label.area)];
        label.is_number || !widths.iter().all(|&width| is_chosen(width))
    }

    fn set_heights(&mut self, row_lines: usize) {
        let labels = self.pieces.labels.iter().enumerate();
        let needs = labels.map(|(position, label)| {
            self.height_needed(label, self.text_area(position), row_lines)
        });
        let needs: Vec<Need> = needs.filter(|need| need.size > 1).collect();

        self.rows.sizes = vec![1; self.window().height()];
        self.rows.grow(needs.into_iter());
    }

    fn height_needed(&self, label: &Label, area: Range, row_lines: usize) -> Need {
        let span = self.row_span(area);
        let most = row_lines
            .saturating_mul(span.len())
            .saturating_add(self.rows.gaps_within(span.clone()));

        Need {
            span,
            size: label.height_at(self.width_of(area)).min(most),
        }
    }

    /// Returns the width that is left for the columns after the row numbers and the frame's left
    /// side.
    fn room(&self, screen: Screen) -> usize {
        screen.width.saturating_sub(self.margin + 1)
    }

    fn fitting_columns(&self, screen: Screen) -> usize {
        self.columns.count_fitting(self.room(screen))
    }
}

/// Returns the sheet's row or column for each place of the window, and `None` for a gap. Frozen
/// lines and folds make those numbers differ from the places.
fn shown_lines(pieces: &Pieces, axis: Axis) -> Vec<Option<u32>> {
    let first = pieces.window.first;

    let line_at = |line: u32| {
        let place = match axis {
            Axis::Row => Cell::new(line, first.column),
            Axis::Column => Cell::new(first.row, line),
        };
        (!pieces.is_gap(axis, line)).then(|| axis.of(pieces.cell_at(place)))
    };
    axis.lines_of(pieces.window).map(line_at).collect()
}

/// The view leaves room for the sheet's last row number, so that the margin stays the same.
fn margin_for(row_headings: &[String], plan: Plan) -> usize {
    let last_row = plan.view.map_or(0, |view| view.last.row);
    let widths = row_headings.iter().map(|heading| text::width(heading));

    widths.fold(last_row.to_string().len(), usize::max) + 2
}

/// Returns 1 for each row that has a rule above it, and 0 for any other row.
fn rules(pieces: &Pieces, is_compact: bool) -> Vec<usize> {
    let top = pieces.window.first.row;
    let below_frozen = pieces.panes.rows.end(top);
    let has_frozen = pieces.panes.rows.count > 0;

    let has_rule = |row: u32| {
        !is_compact
            || row == top
            || pieces.tall_edges.contains(&row)
            || (has_frozen && row == below_frozen)
    };
    pieces
        .window
        .rows()
        .map(|row| usize::from(has_rule(row)))
        .collect()
}

/// Returns for each label the number of empty cells that it may spill into. A cell that is
/// formatted to wrap does not spill if its row can have several lines.
fn spills(sheet: &Sheet, pieces: &Pieces, can_wrap: bool) -> Vec<u32> {
    let vacancies = |label: &Label| {
        let may_spill = label.can_spill && !(label.wraps && can_wrap);
        let start = label.area.first;
        let to_right = pieces
            .window
            .cells_in_row(start.row)
            .skip_while(|&cell| cell <= start);

        let vacant = to_right.take_while(|&cell| {
            may_spill && !pieces.is_in_gap(cell) && is_vacant(sheet, pieces.cell_at(cell))
        });
        vacant.count() as u32
    };
    pieces.labels.iter().map(vacancies).collect()
}

fn row_heading(sheet: &Sheet, row: u32, plan: Plan) -> String {
    in_brackets_if(
        sheet.hidden().contains(Axis::Row, row),
        plan.number_of(row).to_string(),
    )
}

/// Returns the top left part of a range, which is at least one cell.
fn cropped(range: Range, rows: usize, columns: usize) -> Range {
    let rows = rows.clamp(1, range.height()) as u32;
    let columns = columns.clamp(1, range.width()) as u32;

    let last = Cell::new(range.first.row + rows - 1, range.first.column + columns - 1);
    Range::spanning(range.first, last)
}
