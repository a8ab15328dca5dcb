//! A condition such as `">=10"` or `"Sou*"`, as `COUNTIF` and the database functions take it.

use super::wildcards::Pattern;
use crate::formula::syntax::Comparison;
use crate::formula::values::{
    Calculated, ErrorCode, Key, Scalar, check_date_order, compare, text_to_number,
};
use crate::numbers::number_format::Epoch;

pub(super) enum Criterion {
    /// The empty text matches blank cells and empty texts.
    BlankOrEmpty,
    /// A number also matches the texts that stand for that number.
    Equals(Scalar, Key),
    /// A value of another type always differs.
    Differs(Scalar),
    Matches(Pattern),
    DoesNotMatch(Pattern),
    /// Only values of the same type are compared.
    Compares(Comparison, Scalar),
}

impl Criterion {
    pub(super) fn new(written: &Scalar, epoch: Epoch) -> Self {
        let text = match written {
            Scalar::Text(text) if text.is_empty() => return Self::BlankOrEmpty,
            Scalar::Text(text) => text.as_str(),
            Scalar::Blank => return Self::equals(Scalar::Number(0.0), epoch),
            other => return Self::equals(other.clone(), epoch),
        };

        let (comparison, rest) = Comparison::split_from(text).unwrap_or((Comparison::Equal, text));
        let value = value_of(rest, epoch);
        match (comparison, Pattern::if_any_wildcard(rest), &value) {
            (Comparison::Equal, Some(pattern), Scalar::Text(_)) => Self::Matches(pattern),
            (Comparison::NotEqual, Some(pattern), Scalar::Text(_)) => Self::DoesNotMatch(pattern),
            (Comparison::Equal, ..) => Self::equals(value, epoch),
            (Comparison::NotEqual, ..) => Self::Differs(value),
            _ => Self::Compares(comparison, value),
        }
    }

    /// In the criteria range of a database function, a text without an operator also matches
    /// every longer text that starts with it.
    pub(super) fn for_database(written: &Scalar, epoch: Epoch) -> Self {
        if let Scalar::Text(text) = written
            && Comparison::split_from(text).is_none()
            && let Scalar::Text(_) = value_of(text, epoch)
        {
            return Self::Matches(Pattern::new(text).with_any_ending());
        }
        Self::new(written, epoch)
    }

    /// Makes the formula stale if the criterion is a date that each country reads differently.
    pub(super) fn check_is_unambiguous(written: &Scalar, epoch: Epoch) -> Calculated<()> {
        match written {
            Scalar::Text(text) => check_date_order(text.trim_start_matches(['<', '=', '>']), epoch),
            _ => Ok(()),
        }
    }

    fn equals(value: Scalar, epoch: Epoch) -> Self {
        let key = Key::for_search(&value, epoch);
        Self::Equals(value, key)
    }

    pub(super) fn holds_for(&self, value: &Scalar, epoch: Epoch) -> bool {
        match (self, value) {
            (Self::BlankOrEmpty, Scalar::Text(text)) => text.is_empty(),
            (Self::BlankOrEmpty, _) => *value == Scalar::Blank,
            (Self::Equals(Scalar::Number(_), key), Scalar::Text(_)) => {
                Key::for_search(value, epoch) == *key
            }
            (Self::Equals(wanted, _), _) => value.is_same_as(wanted),
            (Self::Differs(unwanted), _) => !value.is_same_as(unwanted),
            (Self::Matches(pattern), Scalar::Text(text)) => pattern.matches(text),
            (Self::Matches(_), _) => false,
            (Self::DoesNotMatch(pattern), Scalar::Text(text)) => !pattern.matches(text),
            (Self::DoesNotMatch(_), _) => true,
            (Self::Compares(..), Scalar::Blank) => false,
            (Self::Compares(comparison, limit), _) => {
                value.has_type_of(limit) && comparison.holds_for(compare(value, limit))
            }
        }
    }
}

/// Reads what follows the operator as if it had been typed into a cell.
fn value_of(text: &str, epoch: Epoch) -> Scalar {
    let as_text = Scalar::Text(text.into());

    if text.is_empty() {
        Scalar::Blank
    } else if let Some(number) = text_to_number(text, epoch) {
        Scalar::Number(number)
    } else if let Ok(truth) = as_text.to_boolean() {
        Scalar::Boolean(truth)
    } else if let Some(code) = ErrorCode::parse(text) {
        Scalar::Error(code)
    } else {
        as_text
    }
}
