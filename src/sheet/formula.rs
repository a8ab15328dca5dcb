//! Holds a formula in a cell. The `formula` and `book` modules parse and calculate it.

use std::sync::{Arc, OnceLock};

use super::{Content, Text};
use crate::base::{Cell, Offset, Range};
use crate::numbers::number_format::to_significant_digits;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Formula {
    /// The text as xlsx stores it, without the `=`. It is empty in the later cells of an array
    /// formula.
    pub(crate) text: Text,
    pub(crate) role: Role,
    /// This is `None` if the result is the empty text or if there is no result. It is never a
    /// formula.
    pub(crate) result: Option<Content>,
    pub(crate) state: State,
    /// Says whether cellsh reproduces the result that the file stored. The check is made when the
    /// answer first matters, and every copy of the formula shares the answer. This is `None` if
    /// there is no stored result.
    pub(crate) verdict: Option<Arc<OnceLock<bool>>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Single,
    /// The first cell of a block that the formula fills.
    Array {
        to_last: Offset,
        kind: ArrayKind,
    },
    /// Any other cell of such a block.
    Part {
        to_first: Offset,
        kind: ArrayKind,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ArrayKind {
    /// The block keeps the size that it was given in Excel, with Ctrl+Shift+Enter.
    Fixed,
    /// The block takes the size of the result.
    Spill,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum State {
    Fresh,
    /// The formula has no result yet.
    Uncalculated,
    /// The result may be out of date. The text gives the reason.
    Stale(Text),
}

impl Formula {
    pub(crate) fn new(text: impl Into<Text>, role: Role) -> Self {
        Self {
            text: text.into(),
            role,
            result: None,
            state: State::Uncalculated,
            verdict: None,
        }
    }

    /// Gives the formula the result that its file has stored.
    pub(crate) fn with_stored_result(self, result: Option<Content>) -> Self {
        Self {
            result,
            state: State::Fresh,
            verdict: Some(Arc::default()),
            ..self
        }
    }

    pub(crate) fn with_text(&self, text: impl Into<Text>) -> Self {
        Self {
            text: text.into(),
            ..self.clone()
        }
    }

    /// Returns the cells that the formula fills when it stands in `cell`.
    pub(crate) fn block(&self, cell: Cell) -> Range {
        match self.role {
            Role::Array { to_last, .. } => {
                Range::spanning(cell, cell.moved_by(to_last).unwrap_or(cell))
            }
            _ => cell.into(),
        }
    }

    /// Returns whether something may be in the way of the formula's block. Files hold the error
    /// `#SPILL!` as `#VALUE!`.
    pub(crate) fn may_be_blocked(&self) -> bool {
        let has_error =
            |wanted: &str| matches!(&self.result, Some(Content::Error(code)) if **code == *wanted);

        self.role == Role::UNSPILLED && (has_error("#SPILL!") || has_error("#VALUE!"))
    }

    /// Returns whether both formulas depend on the same cells when they stand in the same place.
    pub(super) fn has_inputs_of(&self, other: &Self) -> bool {
        self.text == other.text
            && self.role == other.role
            && self.may_be_blocked() == other.may_be_blocked()
    }

    /// Returns whether both formulas have the same result, and are either both stale or both not.
    pub(crate) fn has_result_of(&self, other: &Self) -> bool {
        let is_same_result = match (&self.result, &other.result) {
            (Some(Content::Number { number, .. }), Some(Content::Number { number: other, .. })) => {
                to_significant_digits(*number) == to_significant_digits(*other)
            }
            (result, other) => result == other,
        };
        is_same_result && self.stale_cause().is_some() == other.stale_cause().is_some()
    }

    pub(crate) fn stale_cause(&self) -> Option<&Text> {
        match &self.state {
            State::Stale(cause) => Some(cause),
            _ => None,
        }
    }

    pub(crate) fn is_unverified(&self) -> bool {
        self.verdict
            .as_ref()
            .is_some_and(|verdict| verdict.get().is_none())
    }

    pub(crate) fn is_distrusted(&self) -> bool {
        self.verdict
            .as_ref()
            .is_some_and(|verdict| verdict.get() == Some(&false))
    }
}

impl Role {
    /// The role of an array formula that shows only its first value.
    pub(crate) const ARRAY_OF_ONE_CELL: Self = Self::Array {
        to_last: Offset {
            rows: 0,
            columns: 0,
        },
        kind: ArrayKind::Fixed,
    };

    /// The role of a spilling formula that has not been calculated yet.
    pub(crate) const UNSPILLED: Self = Self::Array {
        to_last: Offset {
            rows: 0,
            columns: 0,
        },
        kind: ArrayKind::Spill,
    };

    /// Returns the role of a cell in the block that starts at `first`.
    pub(crate) fn part(cell: Cell, first: Cell, kind: ArrayKind) -> Self {
        Self::Part {
            to_first: Offset::between(cell, first),
            kind,
        }
    }

    /// Returns whether the cell belongs to a spilling formula, as its first cell or as a part.
    pub(crate) fn spills(self) -> bool {
        match self {
            Self::Single => false,
            Self::Array { kind, .. } | Self::Part { kind, .. } => kind == ArrayKind::Spill,
        }
    }

    pub(crate) fn is_part(self) -> bool {
        matches!(self, Self::Part { .. })
    }
}

impl From<Formula> for Content {
    fn from(formula: Formula) -> Self {
        Self::Formula(Arc::new(formula))
    }
}
