//! Holds what the view decides once for a whole sheet, so that nothing jumps while it scrolls.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::label::{Label, is_vacant};
use super::layout::{COLUMN_GAP, NARROWEST_COLUMN};
use super::panes::{Frozen, Panes};
use super::widths::{WIDEST_START, column_heading, is_chosen, starting_width};
use super::{Rules, is_too_tall};
use crate::base::{Axis, Cell, Range};
use crate::render::Screen;
use crate::sheet::{Sheet, Width};

/// In a longer sheet, only this many first rows and as many other rows are measured.
const SAMPLE_ROWS: u32 = 2000;
/// Texts are cut at the largest of these widths at which all columns fit.
const WIDEST_TO_FIT: RangeInclusive<usize> = 10..=40;
const WHEN_NONE_FITS: Limits = Limits {
    widest_text: 20,
    widest_start: 0,
};
const WIDEST_NUMBER: usize = 20;
/// This stands in for the width of a column that has none, when a merged text is shared out.
const USUAL_WIDTH: usize = 8;
/// A label is followed this far to the right, over its merge or the cells that it spills into.
const REACH: u32 = 30;
/// The tag of a split group's piece takes this much room.
const TAG_WIDTH: usize = 3;

pub(crate) struct ViewLayout {
    pub(super) is_compact: bool,
    pub(super) panes: Panes,
    /// The last row and column of the cells in use.
    pub(super) last: Cell,
    limits: Limits,
    /// Holds the needs of the columns that have been measured so far.
    needs: RefCell<HashMap<u32, Needs>>,
}

#[derive(Clone, Copy)]
struct Limits {
    /// Texts are cut at this width.
    widest_text: usize,
    /// A workbook's widths count only up to this width.
    widest_start: usize,
}

/// Holds the width at which a column cuts none of its texts, and the width at which it cuts none of
/// its numbers.
#[derive(Clone, Copy)]
struct Needs {
    of_texts: usize,
    of_numbers: usize,
    of_sheet: Option<Width>,
}

impl Needs {
    /// Returns the column's width. Texts may be cut but numbers are not, because the start of a
    /// number is misleading.
    fn width(self, limits: Limits) -> usize {
        let for_texts = if is_chosen(self.of_sheet) {
            0
        } else {
            self.of_texts.min(limits.widest_text)
        };
        let for_numbers = self.of_numbers.min(WIDEST_NUMBER);

        starting_width(self.of_sheet, limits.widest_start)
            .max(for_texts)
            .max(for_numbers)
    }
}

impl ViewLayout {
    pub(crate) fn new(sheet: &Sheet, rules: Rules, screen: Screen) -> Self {
        let used = sheet.used_range().unwrap_or(Cell::A1.into());
        let mut layout = Self {
            is_compact: rules.are_compact(is_too_tall(used, screen)),
            panes: Panes::default(),
            last: used.last,
            limits: WHEN_NONE_FITS,
            needs: RefCell::default(),
        };

        layout.limits = layout.limits_that_fit(sheet, screen);
        layout.panes = layout.panes_that_fit(
            sheet,
            sheet.frozen.nearest(sheet.size().last_cell()),
            screen,
        );
        layout
    }

    /// Returns how many rows or columns always stay in sight.
    pub(crate) fn frozen_lines(&self, axis: Axis) -> u32 {
        self.panes.on(axis).count
    }

    pub(crate) fn width(&self, sheet: &Sheet, column: u32) -> usize {
        self.needs(sheet, column).width(self.limits)
    }

    /// The columns first give up their spare room, and only then are texts cut.
    fn limits_that_fit(&self, sheet: &Sheet, screen: Screen) -> Limits {
        let room = screen
            .width
            .saturating_sub(self.last.row.to_string().len() + 3);
        let fits = |&limits: &Limits| {
            let widths = (1..=self.last.column)
                .map(|column| self.needs(sheet, column).width(limits) + COLUMN_GAP);
            self.last.column as usize * (1 + COLUMN_GAP) <= room && widths.sum::<usize>() <= room
        };

        let widest_text = *WIDEST_TO_FIT.end();
        let narrower_starts = (1..=WIDEST_START).rev().map(|widest_start| Limits {
            widest_text,
            widest_start,
        });
        let shorter_texts = WIDEST_TO_FIT.rev().map(|widest_text| Limits {
            widest_text,
            widest_start: 0,
        });
        narrower_starts
            .chain(shorter_texts)
            .find(fits)
            .unwrap_or(WHEN_NONE_FITS)
    }

    /// Picks the frozen lines to show. They take at most half of the screen in each direction.
    fn panes_that_fit(&self, sheet: &Sheet, corner: Cell, screen: Screen) -> Panes {
        let lines_per_row = if self.is_compact { 3 } else { 5 };

        let mut room = screen.width / 2;
        let mut column_count = 0;
        for column in (1..corner.column).rev() {
            let width = self.width(sheet, column) + COLUMN_GAP;
            if width > room {
                break;
            }
            room -= width;
            column_count += 1;
        }

        Panes {
            rows: Frozen::before(corner.row, (screen.less(3).height / lines_per_row) as u32),
            columns: Frozen::before(corner.column, column_count),
        }
    }

    fn needs(&self, sheet: &Sheet, column: u32) -> Needs {
        *self.needs.borrow_mut().entry(column).or_insert_with(|| {
            let step = self.last.row.div_ceil(SAMPLE_ROWS) as usize;
            let first_rows = 1..=self.last.row.min(SAMPLE_ROWS);
            let rows = first_rows.chain((SAMPLE_ROWS..=self.last.row).rev().step_by(step));

            let mut needs = Needs {
                of_texts: 0,
                of_numbers: column_heading(sheet, column, sheet.width(column)).len(),
                of_sheet: sheet.width(column),
            };
            for cell in rows
                .map(|row| Cell::new(row, column))
                .filter(|&cell| sheet.is_used(cell))
            {
                let label = Label::new(sheet, cell, cell.into(), sheet.shown_look(cell));
                let need = if label.is_number {
                    &mut needs.of_numbers
                } else {
                    &mut needs.of_texts
                };
                *need = self.share_of(sheet, &label).max(*need);
            }
            needs
        })
    }

    /// Returns how much of a label's width its own cell's column must provide.
    fn share_of(&self, sheet: &Sheet, label: &Label) -> usize {
        let cell = label.area.first;
        let nearby = Range::spanning(
            Cell::new(cell.row, cell.column.saturating_sub(REACH).max(1)),
            Cell::new(cell.row, cell.column + REACH).nearest(sheet.size().last_cell()),
        );

        if sheet.is_merged(cell) {
            let group = sheet.group_id(cell);
            let members = nearby
                .cells()
                .filter(|&other| sheet.group_id(other) == group);
            let weights: Vec<usize> = members
                .map(|member| weight_of(sheet, member.column))
                .collect();
            let is_apart = cell
                .neighbours()
                .into_iter()
                .all(|next| !sheet.size().contains(next) || sheet.group_id(next) != group);
            if is_apart {
                return label.natural_width() + TAG_WIDTH;
            }

            // The text is shared out in proportion to the columns' widths, so a spacer stays
            // narrow.
            let shared = label
                .natural_width()
                .saturating_sub(COLUMN_GAP * (weights.len() - 1));
            return (shared * weight_of(sheet, cell.column)).div_ceil(weights.iter().sum());
        }

        let to_right = nearby.cells().skip_while(|&other| other <= cell);
        let may_spill = label.can_spill && (self.is_compact || !sheet.widths().is_empty());
        let vacant = to_right.take_while(|&other| may_spill && is_vacant(sheet, other));

        let room =
            vacant.map(|other| NARROWEST_COLUMN.min(weight_of(sheet, other.column) + COLUMN_GAP));
        label.natural_width().saturating_sub(room.sum())
    }
}

fn weight_of(sheet: &Sheet, column: u32) -> usize {
    sheet
        .width(column)
        .map_or(USUAL_WIDTH, |width| usize::from(width.characters).max(1))
}
