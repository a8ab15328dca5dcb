//! Fits a range of a sheet onto a screen, as `:show` does.
//!
//! If the range does not fit, its empty rows and columns are folded. If it still does not fit, the
//! picture has its top left part, and a remark and a list tell of the rest.

use super::fold::Fold;
use super::layout::{Layout, Plan};
use super::{Picture, Rules, left_out};
use crate::base::{Cell, Naming, Range, Result};
use crate::render::Screen;
use crate::sheet::Sheet;

/// A row takes at most this many lines.
const ROW_LINES: usize = 4;
const COMPACT_ROW_LINES: usize = 2;

pub(super) struct Overview<'a> {
    pub(super) sheet: &'a Sheet,
    pub(super) range: Range,
    pub(super) rules: Rules,
    pub(super) naming: Naming,
    /// If the sheet is an excerpt, this holds the number that each of its rows is shown with.
    pub(super) row_numbers: Option<&'a [u32]>,
}

impl Overview<'_> {
    pub(super) fn picture(&self, screen: Screen) -> Result<Picture> {
        // The lines below the frame take room from the picture, which then leaves out more.
        let mut reserved = 0;

        loop {
            let layout = self.layout(screen.less(reserved))?;
            let mut remark = left_out::remark(self, &layout, screen);

            // A full picture says more than a list, so the list only gets that picture's spare room.
            let mut needed = remark.len();
            if layout.is_mostly_blank() {
                needed += left_out::list(self, &layout, screen.less(screen.height / 2)).len();
            }

            if needed <= reserved {
                let spare = screen.less(layout.height() + remark.len());
                remark.extend(left_out::list(self, &layout, spare));
                return Ok(Picture {
                    remark,
                    ..Picture::of(layout)
                });
            }
            reserved = needed;
        }
    }

    pub(super) fn number_of(&self, row: u32) -> u32 {
        self.plan().number_of(row)
    }

    fn layout(&self, screen: Screen) -> Result<Layout> {
        let unfolded = self.fitted(None, screen)?;
        if unfolded.window() == self.range {
            return Ok(unfolded);
        }

        let fold = Fold::of_used_lines(self.sheet, self.range, screen);
        if !fold.has_gaps() {
            return Ok(unfolded);
        }

        let folded = self.fitted(Some(&fold), screen)?;
        let last_column = folded.last_covered().column;
        if last_column == self.range.last.column {
            return Ok(folded);
        }

        // A row whose values are all in the columns that were cut off would be drawn blank.
        let corner = Cell::new(self.range.last.row, last_column);
        let narrower = Range::spanning(self.range.first, corner);
        self.fitted(
            Some(&Fold::of_used_lines(self.sheet, narrower, screen)),
            screen,
        )
    }

    fn fitted(&self, fold: Option<&Fold>, screen: Screen) -> Result<Layout> {
        let places = fold.map_or(self.range, Fold::places);
        let plan = Plan {
            fold,
            ..self.plan()
        };

        let layout = Layout::fitted(self.sheet, places, screen, plan)?;
        if !self
            .rules
            .are_compact(layout.window().height() < places.height())
        {
            return Ok(layout);
        }

        let compact = Plan {
            is_compact: true,
            row_lines: COMPACT_ROW_LINES,
            ..plan
        };
        Layout::fitted(self.sheet, places, screen, compact)
    }

    fn plan(&self) -> Plan<'_> {
        Plan {
            row_lines: ROW_LINES,
            row_numbers: self.row_numbers,
            ..Plan::ON_SCREEN
        }
    }
}
