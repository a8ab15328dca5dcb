//! What is known about a value of a row formula, besides the value itself.

use crate::formula::Place;
use crate::formula::syntax::Operator;

#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) inputs: Inputs,
    pub(super) form: Form,
}

/// Says what a value was calculated from. A result has the greatest of its operands' inputs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Inputs {
    /// The value is the same for every row, as `1.1` and `$F$1` are.
    Constants,
    /// The row's own cells were all blank, so the value stands for a blank.
    OnlyBlanks,
    Values,
}

/// Says what kind of value a result is. A spreadsheet stores dates and times as plain numbers, so the
/// value alone does not tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// The value is this cell's value, perhaps as a text or without its outer spaces.
    Cell(Place),
    /// The value is a date. The cell holds the date that it was calculated from.
    Date(Option<Place>),
    /// The value is a time of day or a duration.
    Time(Option<Place>),
    /// The value is neither a date nor a time.
    Plain,
    /// The value came through a variable, which does not carry its origin.
    Unknown,
}

impl Origin {
    pub(super) const CONSTANT: Self = Self {
        inputs: Inputs::Constants,
        form: Form::Plain,
    };

    pub(super) const PLAIN_VALUE: Self = Self {
        inputs: Inputs::Values,
        form: Form::Plain,
    };

    pub(super) const UNKNOWN: Self = Self {
        inputs: Inputs::Values,
        form: Form::Unknown,
    };

    /// Returns the origin of an arithmetic result. Neither form may be [`Form::Cell`].
    pub(super) fn of_arithmetic(operator: Operator, left: Self, right: Self) -> Self {
        use Form::{Date, Plain, Time, Unknown};
        use Operator::{Add, Subtract};

        let form = match (operator, left.form, right.form) {
            (Add | Subtract, Date(_), Date(_)) => Plain,
            (Add | Subtract, date @ Date(_), _) | (Add, _, date @ Date(_)) => date,
            (Add | Subtract, time @ Time(_), _) | (Add, _, time @ Time(_)) => time,
            (Add | Subtract, Unknown, _) | (Add, _, Unknown) => Unknown,
            _ => Plain,
        };
        Self {
            inputs: left.inputs.max(right.inputs),
            form,
        }
    }
}

impl Form {
    /// Returns the form of a function's numeric result. `argument` is the form of the function's
    /// first argument that is a date or a time.
    pub(super) fn of_result(function: &str, argument: Option<Self>) -> Self {
        let source = match argument {
            Some(Self::Date(place)) => place,
            _ => None,
        };

        match function {
            "DATE" | "DATEVALUE" | "EDATE" | "EOMONTH" | "NOW" | "TODAY" | "WORKDAY"
            | "WORKDAY.INTL" => Self::Date(source),
            "TIME" | "TIMEVALUE" => Self::Time(None),
            "ABS" | "AVERAGE" | "CEILING" | "FLOOR" | "INT" | "LARGE" | "MAX" | "MAXIFS"
            | "MEDIAN" | "MIN" | "MINIFS" | "MROUND" | "ROUND" | "ROUNDDOWN" | "ROUNDUP"
            | "SMALL" | "SUM" | "TRUNC" | "VALUE" => argument.unwrap_or(Self::Plain),
            _ => Self::Plain,
        }
    }
}
