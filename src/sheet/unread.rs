//! Watches over the results of formulas that cellsh has not read, as in xls, xlsb and ODS files.
//!
//! Such a result is a plain value with a mark. Nothing says which cells it depends on, so all these
//! results become stale as soon as the book's numbers change. Sorting and moving only change the
//! places of the numbers, which a real formula would follow.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::{Content, Editor, Formula, Log, Markup, Role, Sheet, Value};
use crate::base::Cell;

/// A stale result becomes a call of this function. No program knows the function, so a saved
/// workbook shows an error instead of a wrong total.
pub(crate) const UNREAD_FORMULA: &str = "UNREAD.FORMULA";

/// Follows the edits of a sheet whose book has unread formulas.
#[derive(Clone, Default)]
pub(super) struct NumberWatch {
    /// The sum of the hashes of the added numbers, minus those of the removed numbers.
    balance: u64,
    result_count: usize,
}

impl NumberWatch {
    pub(super) fn follow(&mut self, old: Option<&Content>, new: Option<&Content>) {
        self.balance = self
            .balance
            .wrapping_add(hash_of(new))
            .wrapping_sub(hash_of(old));
        self.result_count += usize::from(new.is_some_and(is_unread_result));
        self.result_count -= usize::from(old.is_some_and(is_unread_result));
    }
}

/// Returns 0 unless the content is a number that a formula may have as an input.
fn hash_of(content: Option<&Content>) -> u64 {
    let input =
        content.filter(|content| content.as_formula().is_none() && !is_unread_result(content));

    match input.and_then(|content| Value::new(content, None)?.counted_number()) {
        Some(number) => FixedState::default().hash_one(number.to_bits()),
        None => 0,
    }
}

fn is_unread_result(content: &Content) -> bool {
    content.markup() == Some(&Markup::UnreadFormula)
}

impl Sheet {
    pub(crate) fn unread_results(&self) -> impl Iterator<Item = Cell> {
        let marked = self
            .markups()
            .filter(|(_, markup)| **markup == Markup::UnreadFormula);
        marked.map(|(cell, _)| cell)
    }

    /// Takes the present numbers as those that the results were calculated from.
    pub(crate) fn watch_numbers(&mut self) {
        self.number_watch = Some(NumberWatch {
            balance: 0,
            result_count: self.unread_results().count(),
        });
    }

    /// The balances of a book's sheets add up to 0 as long as the book has the same numbers.
    pub(crate) fn balance_of_numbers(&self) -> u64 {
        self.number_watch.as_ref().map_or(0, |watch| watch.balance)
    }

    pub(crate) fn has_unread_results(&self) -> bool {
        self.number_watch
            .as_ref()
            .is_some_and(|watch| watch.result_count > 0)
    }
}

impl<L: Log> Editor<'_, L> {
    /// Turns each result of an unread formula into a formula that recalculation marks as stale.
    pub(crate) fn outdate_unread_results(&mut self) {
        let text = format!("{UNREAD_FORMULA}()");

        for cell in Vec::from_iter(self.sheet.unread_results()) {
            let old_result = self.sheet.content(cell).and_then(Content::resolved);
            let stand_in = Formula {
                result: old_result.cloned(),
                ..Formula::new(text.as_str(), Role::Single)
            };
            self.set_content(cell, Some(stand_in.into()));
        }
    }
}
