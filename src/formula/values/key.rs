//! A value in a form that can be hashed.

use super::{ErrorCode, Scalar, text_to_number};
use crate::base::collation;
use crate::numbers::number_format::{Epoch, to_significant_digits};
use crate::sheet::Text;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(in crate::formula) enum Key {
    Blank,
    /// The bits of the number.
    Number(u64),
    Text(Text),
    Boolean(bool),
    Error(ErrorCode),
}

impl Key {
    /// Only identical values have the same exact key.
    pub(in crate::formula) fn exact(value: &Scalar) -> Self {
        match value {
            Scalar::Blank => Self::Blank,
            Scalar::Number(number) => Self::Number((number + 0.0).to_bits()),
            Scalar::Text(text) => Self::Text(text.clone()),
            Scalar::Boolean(truth) => Self::Boolean(*truth),
            Scalar::Error(code) => Self::Error(*code),
        }
    }

    /// Values of one type have the same key if the operator `=` finds them equal.
    pub(in crate::formula) fn for_equality(value: &Scalar) -> Self {
        match value {
            Scalar::Number(number) => Self::exact(&Scalar::Number(to_significant_digits(*number))),
            Scalar::Text(text) => Self::Text(collation::folded(text)),
            other => Self::exact(other),
        }
    }

    /// Works like [`Self::for_equality`], but the text `7` also has the key of the number 7,
    /// because `COUNTIF` finds the one for the other.
    pub(in crate::formula) fn for_search(value: &Scalar, epoch: Epoch) -> Self {
        if let Scalar::Text(text) = value
            && let Some(number) = text_to_number(text, epoch)
        {
            return Self::for_equality(&Scalar::Number(number));
        }
        Self::for_equality(value)
    }
}
