//! The values that formulas calculate with, and how they are converted and compared.

mod array;
mod comparison;
mod conversion;
mod date_text;
mod key;
mod partial_summaries;
mod sorted;
mod summary;
mod typed_column;

pub(crate) use array::Array;
pub(super) use comparison::{add, compare, compare_for_sorting};
pub(crate) use conversion::text_to_number;
pub(super) use conversion::{check_date_order, text_to_moment};
pub(super) use key::Key;
pub(super) use partial_summaries::PartialSummaries;
pub(super) use sorted::Sorted;
pub(super) use summary::Summary;

use crate::base::{Error, collation, memory};
use crate::numbers::NumberFormat;
use crate::sheet::{Content, Text, Value, fits_in_workbook};

/// One value: what a cell holds, or one element of an array.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Scalar {
    #[default]
    Blank,
    /// The number is always finite.
    Number(f64),
    Text(Text),
    Boolean(bool),
    Error(ErrorCode),
}

/// The codes are in the order in which Excel sorts them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ErrorCode {
    Null,
    DivisionByZero,
    Value,
    Ref,
    Name,
    Num,
    NotAvailable,
    Spill,
    Calc,
}

/// The reason why a calculation has stopped without a value.
#[derive(Debug)]
pub(crate) enum Halt {
    /// The result is an error value such as `#DIV/0!`. Only this kind can be caught by `IFERROR`.
    Error(ErrorCode),
    /// The formula has read another formula that has not been calculated yet.
    Waiting,
    /// cellsh cannot be sure of the result. The text completes the sentence "B2 has …".
    Stale(Text),
    /// The whole command must fail, because of Ctrl-C or a lack of memory.
    Failed(Error),
}

pub(crate) type Calculated<T> = Result<T, Halt>;

impl Scalar {
    /// Returns the value that a formula sees in a cell.
    pub(crate) fn of(value: Value) -> Self {
        if let Some(number) = value.counted_number() {
            return Self::Number(number);
        }

        match value.content {
            Content::Boolean(truth) => Self::Boolean(*truth),
            Content::Error(text) => Self::Error(ErrorCode::parse(text).unwrap_or(ErrorCode::Value)),
            _ => Self::Text(value.text()),
        }
    }

    /// Returns what a cell of this format stores when this value is its formula's result.
    pub(crate) fn to_result(&self, format: &NumberFormat) -> Option<Content> {
        match self {
            // A formula that gives an empty cell shows 0.
            Self::Blank => Some(Content::number(0.0)),
            Self::Number(number) => Some(Content::number(*number)),
            Self::Text(text) => Content::strictly_text(text.clone(), format),
            Self::Boolean(truth) => Some(Content::Boolean(*truth)),
            Self::Error(code) => Some(Content::Error(code.text().into())),
        }
    }

    /// Infinity and NaN become `#NUM!`.
    pub(super) fn number(number: f64) -> Self {
        if !number.is_finite() {
            return Self::Error(ErrorCode::Num);
        }

        // Adding zero turns a negative zero into zero.
        Self::Number(number + 0.0)
    }

    /// A text that is too long for a cell becomes `#VALUE!`.
    pub(super) fn text(text: &str) -> Self {
        if !fits_in_workbook(text) {
            return Self::Error(ErrorCode::Value);
        }

        let text = Text::new(text);
        if text.is_heap_allocated() {
            memory::count(text.len());
        }
        Self::Text(text)
    }

    pub(super) fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Stops the calculation if this value is an error.
    pub(super) fn check(&self) -> Calculated<&Self> {
        match *self {
            Self::Error(code) => Err(code.into()),
            _ => Ok(self),
        }
    }

    /// Returns whether the values have the same type and the operator `=` finds them equal.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(_), Self::Number(_)) => compare(self, other).is_eq(),
            (Self::Text(own), Self::Text(other)) => collation::are_same(own, other),
            _ => self == other,
        }
    }

    pub(super) fn has_type_of(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}

impl From<ErrorCode> for Scalar {
    fn from(code: ErrorCode) -> Self {
        Self::Error(code)
    }
}

impl ErrorCode {
    pub(super) const ALL: [Self; 9] = [
        Self::Null,
        Self::DivisionByZero,
        Self::Value,
        Self::Ref,
        Self::Name,
        Self::Num,
        Self::NotAvailable,
        Self::Spill,
        Self::Calc,
    ];

    pub(crate) fn text(self) -> &'static str {
        match self {
            Self::Null => "#NULL!",
            Self::DivisionByZero => "#DIV/0!",
            Self::Value => "#VALUE!",
            Self::Ref => "#REF!",
            Self::Name => "#NAME?",
            Self::Num => "#NUM!",
            Self::NotAvailable => "#N/A",
            Self::Spill => "#SPILL!",
            Self::Calc => "#CALC!",
        }
    }

    /// Excel stores its two newest errors in parts that cellsh does not write.
    pub(crate) fn is_storable(self) -> bool {
        !matches!(self, Self::Spill | Self::Calc)
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|code| code.text().eq_ignore_ascii_case(text))
    }
}

impl Halt {
    pub(crate) fn stale(cause: impl Into<Text>) -> Self {
        Self::Stale(cause.into())
    }
}

impl From<ErrorCode> for Halt {
    fn from(code: ErrorCode) -> Self {
        Self::Error(code)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Turns a halt at an error value into that value. Every other halt still stops the calculation.
pub(super) fn catch_error<T: From<ErrorCode>>(result: Calculated<T>) -> Calculated<T> {
    match result {
        Err(Halt::Error(code)) => Ok(code.into()),
        other => other,
    }
}
