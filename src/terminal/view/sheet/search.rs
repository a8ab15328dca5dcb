//! Searches the sheet for the text that was typed after `/`.

use super::{Direction, SheetScene};
use crate::base::phrase::excerpt;
use crate::base::{Cell, Error, collation};
use crate::terminal::view::scene::Controls;

impl SheetScene<'_> {
    /// Goes to the next or the previous match. The search wraps around at the ends of the sheet.
    pub(super) fn search(&self, direction: Direction, controls: &mut Controls) {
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

/// The search ignores letter case unless the query has a capital letter.
fn is_match(text: &str, query: &str) -> bool {
    if query.contains(char::is_uppercase) {
        collation::composed(text).contains(&*collation::composed(query))
    } else {
        collation::folded(text).contains(&*collation::composed(query))
    }
}
