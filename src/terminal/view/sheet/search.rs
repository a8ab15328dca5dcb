//! Searches the sheet for the text that was typed after `/`.

use rayon::prelude::*;

use super::{Direction, SheetScene};
use crate::base::phrase::excerpt;
use crate::base::{Axis, Cell, Error, collation};
use crate::sheet::{Sheet, Value};
use crate::terminal::view::scene::Controls;

/// Each thread searches this many rows at a time.
const BAND_ROWS: u32 = 4096;

impl SheetScene<'_> {
    /// Goes to the next or the previous match. The search wraps around at the ends of the sheet.
    pub(super) fn search(&mut self, direction: Direction, controls: &mut Controls) {
        let sheet = &self.context.session.book().current().sheet;
        let matches = self
            .matches
            .get_or_insert_with(|| find_matches(sheet, &self.query));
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

/// The search ignores letter case unless the query has a capital letter.
fn find_matches(sheet: &Sheet, query: &str) -> Vec<Cell> {
    let query = collation::composed(query);
    let minds_case = query.contains(char::is_uppercase);
    let is_match = |value: Value| {
        if minds_case {
            collation::composed(&value.text()).contains(&*query)
        } else {
            collation::folded(&value.text()).contains(&*query)
        }
    };

    let last_row = sheet.used_range().map_or(0, |used| used.last.row);
    let bands = (0..last_row.div_ceil(BAND_ROWS)).into_par_iter();
    let matches = bands.flat_map_iter(|band| {
        let rows = band * BAND_ROWS + 1..=(band + 1) * BAND_ROWS;
        sheet.find_in(Axis::Row.lines(rows), is_match)
    });
    matches.collect()
}
