//! Watches over the results of formulas that cellsh has not read, as in xls, xlsb and ODS files.
//!
//! Such a result is a plain value with a mark. Nothing says which cells the result depends on, so
//! all these results become stale as soon as the book's numbers change. If a formula may read
//! texts, as `SUMIF` does, every other value counts too. Moving values changes no result, because a
//! real formula would follow them. No formula follows a sort, so `:sort` has a check of its own.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::{Content, Editor, Formula, Log, Markup, Role, Sheet, Value};
use crate::base::Cell;

/// A stale result becomes a call of this function. No program knows the function, so a saved
/// workbook shows an error instead of a wrong total.
pub(crate) const UNREAD_FORMULA: &str = "UNREAD.FORMULA";

/// Says which values the unread formulas may depend on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Inputs {
    Numbers,
    AnyValues,
}

/// Follows the edits of a sheet whose book has unread formulas.
#[derive(Clone)]
pub(super) struct InputWatch {
    inputs: Inputs,
    /// The sum of the hashes of the added inputs, minus those of the removed inputs.
    balance: u64,
    result_count: usize,
}

impl InputWatch {
    pub(super) fn follow(&mut self, old: Option<&Content>, new: Option<&Content>) {
        let added = self.hash_of(new).unwrap_or(0);
        let removed = self.hash_of(old).unwrap_or(0);
        self.balance = self.balance.wrapping_add(added).wrapping_sub(removed);

        self.result_count += usize::from(new.is_some_and(Content::is_unread_result));
        self.result_count -= usize::from(old.is_some_and(Content::is_unread_result));
    }

    /// Returns `None` unless the content is a value that a formula may have as an input.
    fn hash_of(&self, content: Option<&Content>) -> Option<u64> {
        let content = content?;
        if content.as_formula().is_some() || content.is_unread_result() {
            return None;
        }

        let value = Value::new(content, None)?;
        let hasher = FixedState::default();
        match (value.counted_number(), self.inputs) {
            (Some(number), _) => Some(hasher.hash_one(number.to_bits())),
            (None, Inputs::AnyValues) => Some(hasher.hash_one(value.text())),
            (None, Inputs::Numbers) => None,
        }
    }
}

impl Content {
    pub(crate) fn is_unread_result(&self) -> bool {
        matches!(self.markup(), Some(Markup::UnreadFormula(_)))
    }
}

impl Sheet {
    pub(crate) fn unread_results(&self) -> impl Iterator<Item = (Cell, Inputs)> {
        self.markups().filter_map(|(cell, markup)| match markup {
            Markup::UnreadFormula(inputs) => Some((cell, *inputs)),
            _ => None,
        })
    }

    /// Takes the present values as those that the results were calculated from.
    pub(crate) fn watch_inputs(&mut self, inputs: Inputs) {
        self.input_watch = Some(InputWatch {
            inputs,
            balance: 0,
            result_count: self.unread_results().count(),
        });
    }

    /// The balances of a book's sheets add up to 0 as long as the book has the same inputs.
    pub(crate) fn balance_of_inputs(&self) -> u64 {
        self.input_watch.as_ref().map_or(0, |watch| watch.balance)
    }

    /// Returns false for a sheet that was added later, because the file's formulas cannot read it.
    pub(crate) fn may_have_unread_inputs(&self) -> bool {
        self.input_watch.is_some()
    }

    pub(crate) fn has_unread_results(&self) -> bool {
        self.input_watch
            .as_ref()
            .is_some_and(|watch| watch.result_count > 0)
    }
}

impl<L: Log> Editor<'_, L> {
    /// Turns each result of an unread formula into a formula that recalculation marks as stale.
    pub(crate) fn outdate_unread_results(&mut self) {
        let text = format!("{UNREAD_FORMULA}()");

        for (cell, _) in Vec::from_iter(self.sheet.unread_results()) {
            let old_result = self.sheet.content(cell).and_then(Content::resolved);
            let stand_in = Formula {
                result: old_result.cloned(),
                ..Formula::new(text.as_str(), Role::Single)
            };
            self.set_content(cell, Some(stand_in.into()));
        }
    }
}
