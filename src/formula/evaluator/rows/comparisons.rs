//! Compares two values as people mean it in a condition.
//!
//! A text that spells a number or a date compares as that number or date. Any other text, and a
//! blank, is neither smaller than a number, nor equal to it, nor larger.

use std::cmp::Ordering;

use super::conversions::Spelled;
use super::origin::{Form, Inputs, Origin};
use super::steps::Traced;
use crate::base::collation;
use crate::base::phrase::excerpt;
use crate::formula::evaluator::{Evaluator, Operand};
use crate::formula::syntax::{Comparison, Operator};
use crate::formula::values::{Calculated, Halt, Scalar, compare};
use crate::numbers::fields;

/// One side of a comparison.
struct Side {
    value: Scalar,
    origin: Origin,
}

impl Evaluator<'_> {
    pub(super) fn compare_as_meant(
        &mut self,
        comparison: Comparison,
        left: Traced,
        right: Traced,
    ) -> Calculated<Operand> {
        let left_values = self.compared_values(&left)?;
        let right_values = self.compared_values(&right)?;
        let (Operand::Scalar(left_value), Operand::Scalar(right_value)) =
            (&left_values, &right_values)
        else {
            return self.binary(Operator::Compare(comparison), &left_values, &right_values);
        };

        let left = Side {
            value: left_value.check()?.clone(),
            origin: left.origin,
        };
        let right = Side {
            value: right_value.check()?.clone(),
            origin: right.origin,
        };

        let holds = match comparison {
            Comparison::Equal => self.are_equal(&left, &right)?,
            Comparison::NotEqual => !self.are_equal(&left, &right)?,
            _ => self
                .order_of(&left, &right)?
                .is_some_and(|ordering| comparison.holds_for(ordering)),
        };
        Ok(holds.into())
    }

    /// An ambiguous field is read as its text, because `B<>""` does not need the field's number.
    fn compared_values(&mut self, traced: &Traced) -> Calculated<Operand> {
        if traced.origin.inputs == Inputs::OnlyBlanks {
            return Ok(Scalar::Blank.into());
        }

        match (&traced.operand, self.ambiguous_text(traced.origin)) {
            (Operand::Reference(_), Some(text)) => Ok(Scalar::Text(text).into()),
            (operand, _) => self.values_in_mode(self.mode, operand.clone()),
        }
    }

    fn are_equal(&mut self, left: &Side, right: &Side) -> Calculated<bool> {
        match (&left.value, &right.value) {
            (Scalar::Number(_), _) | (_, Scalar::Number(_)) => {
                let numbers = self.numbers_of(left, right)?;
                Ok(numbers.is_some_and(|[left, right]| left.is_same_as(&right)))
            }
            (Scalar::Text(left_text), Scalar::Text(right_text)) => {
                // An ambiguous field may be the same date as the text, in another spelling.
                if [left, right]
                    .iter()
                    .any(|side| self.ambiguous_text(side.origin).is_some())
                {
                    self.numbers_of(left, right)?;
                }

                if ignores_outer_spaces(left, right) || ignores_outer_spaces(right, left) {
                    return Ok(collation::are_same(left_text.trim(), right_text.trim()));
                }
                Ok(left.value.is_same_as(&right.value))
            }
            // A text file has no booleans, only the words for them.
            (Scalar::Boolean(truth), text @ Scalar::Text(_))
            | (text @ Scalar::Text(_), Scalar::Boolean(truth)) => {
                Ok(text.to_boolean().is_ok_and(|spelled| spelled == *truth))
            }
            (left, right) => Ok(compare(left, right).is_eq()),
        }
    }

    /// Returns `None` if neither side is the smaller one, although they are not equal.
    fn order_of(&mut self, left: &Side, right: &Side) -> Calculated<Option<Ordering>> {
        match (self.ordered_as(left, right)?, self.ordered_as(right, left)?) {
            (Some(left), Some(right)) => {
                Ok(Some(compare(&Scalar::Number(left), &Scalar::Number(right))))
            }
            (None, None) => Ok(Some(compare(&left.value, &right.value))),
            (Some(_), None) => check_is_no_slip(right).map(|()| None),
            (None, Some(_)) => check_is_no_slip(left).map(|()| None),
        }
    }

    /// Returns the number that a side is ordered by. As in `:sort`, a code such as `00501` has one.
    fn ordered_as(&mut self, side: &Side, other: &Side) -> Calculated<Option<f64>> {
        match (self.spelled_by_side(side, other), &side.value) {
            (Spelled::Number(number, _), _) => Ok(Some(number)),
            (Spelled::Ambiguous, _) => Err(ambiguity_of(side)),
            (Spelled::Nothing, Scalar::Text(text)) => Ok(fields::number_in_code(text)),
            (Spelled::Nothing, _) => Ok(None),
        }
    }

    /// Returns `None` unless both sides are numbers or spell numbers.
    fn numbers_of(&mut self, left: &Side, right: &Side) -> Calculated<Option<[Scalar; 2]>> {
        match (
            self.spelled_by_side(left, right),
            self.spelled_by_side(right, left),
        ) {
            (Spelled::Nothing, _) | (_, Spelled::Nothing) => Ok(None),
            (Spelled::Ambiguous, _) => Err(ambiguity_of(left)),
            (_, Spelled::Ambiguous) => Err(ambiguity_of(right)),
            (Spelled::Number(left, _), Spelled::Number(right, _)) => {
                Ok(Some([left, right].map(Scalar::Number)))
            }
        }
    }

    fn spelled_by_side(&mut self, side: &Side, other: &Side) -> Spelled {
        let beside = match other.origin.form {
            Form::Cell(place) | Form::Date(Some(place)) => place,
            _ => self.site.place,
        };

        match &side.value {
            Scalar::Number(number) => Spelled::Number(*number, Form::Plain),
            Scalar::Text(text) => self.spelled_by(text, side.origin, beside),
            _ => Spelled::Nothing,
        }
    }
}

/// A text such as `"South"` also stands for a cell that has `South ` with a stray space.
/// `A<>TRIM(A)` and `RIGHT(A,1)=" "` look for those spaces, so they compare exactly.
fn ignores_outer_spaces(cell: &Side, wanted: &Side) -> bool {
    matches!(cell.origin.form, Form::Cell(_))
        && wanted.origin.inputs == Inputs::Constants
        && matches!(&wanted.value, Scalar::Text(text) if text.trim() == text)
}

fn ambiguity_of(side: &Side) -> Halt {
    let text = side.value.to_text().unwrap_or_default();
    Halt::stale(fields::describe_ambiguous(&text))
}

/// Fails for a text such as `"2026-03"` in the formula itself, which stands opposite a number. No row
/// would be picked, and the user would not learn why.
fn check_is_no_slip(side: &Side) -> Calculated<()> {
    match &side.value {
        Scalar::Text(text)
            if side.origin.inputs == Inputs::Constants
                && text.starts_with(|first: char| first.is_ascii_digit()) =>
        {
            Err(Halt::stale(format!(
                "{}, which is neither a number nor a whole date; write it like 1200.5 or 2026-03-04",
                excerpt(text)
            )))
        }
        _ => Ok(()),
    }
}
