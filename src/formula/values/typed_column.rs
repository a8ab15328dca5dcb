//! An array's values as plain numbers, on which operators work many times faster.
//!
//! A column of formulas such as `SUMPRODUCT((B:B=B1)*C:C)` calculates on whole columns for each of
//! its rows. The functions here return `None` wherever the values need the general rules.

use std::borrow::Cow;
use std::cmp::Ordering;

use foldhash::HashMap;

use super::comparison::{compare_numbers, differ_slightly};
use super::{Array, Key, Scalar};
use crate::base::memory;
use crate::formula::syntax::Comparison;

/// A blank is 0, and a boolean is 0 or 1. A text is infinite, because it sorts after all numbers.
#[derive(Debug, Clone, Default)]
pub(super) struct TypedColumn {
    pub(super) numbers: Vec<f64>,
    has_booleans: bool,
    has_blanks: bool,
    has_texts: bool,
    has_errors: bool,
}

/// Numbers an array's values, so that equal values have the same number.
#[derive(Debug, Clone, Default)]
pub(super) struct ValueIds {
    by_key: HashMap<Key, u32>,
    ids: Vec<u32>,
}

impl TypedColumn {
    pub(super) fn of(values: &[Scalar]) -> Self {
        let mut column = Self::default();

        for value in values {
            column.has_booleans |= matches!(value, Scalar::Boolean(_));
            column.has_blanks |= matches!(value, Scalar::Blank);
            column.has_texts |= matches!(value, Scalar::Text(_));
            column.has_errors |= matches!(value, Scalar::Error(_));

            column.numbers.push(match *value {
                Scalar::Number(number) => number,
                Scalar::Boolean(truth) => truth.into(),
                Scalar::Text(_) => f64::INFINITY,
                Scalar::Blank | Scalar::Error(_) => 0.0,
            });
        }
        column
    }

    fn of_numbers(numbers: Vec<f64>) -> Self {
        Self {
            numbers,
            ..Self::default()
        }
    }

    fn of_booleans(numbers: Vec<f64>) -> Self {
        Self {
            numbers,
            has_booleans: true,
            ..Self::default()
        }
    }

    /// The column must be the result of an operator, which has only numbers or only booleans.
    pub(super) fn result_at(&self, position: usize) -> Scalar {
        if self.has_booleans {
            Scalar::Boolean(self.numbers[position] != 0.0)
        } else {
            Scalar::Number(self.numbers[position])
        }
    }

    pub(super) fn has_only_numbers(&self) -> bool {
        !(self.has_booleans || self.has_blanks || self.has_texts || self.has_errors)
    }
}

impl ValueIds {
    pub(super) fn of(values: &[Scalar]) -> Self {
        let mut numbered = Self::default();

        for value in values {
            // A blank equals the empty text.
            let key = match value {
                Scalar::Blank => Key::Text("".into()),
                other => Key::for_equality(other),
            };

            let next_id = numbered.by_key.len() as u32;
            numbered
                .ids
                .push(*numbered.by_key.entry(key).or_insert(next_id));
        }
        numbered
    }
}

impl Array {
    /// Does arithmetic on each pair of elements.
    pub(in crate::formula) fn calculate_typed(
        &self,
        other: &Self,
        calculate: impl Fn(f64, f64) -> f64,
    ) -> Option<Self> {
        let columns = [self.typed(), other.typed()];
        if columns
            .iter()
            .any(|column| column.has_texts || column.has_errors)
        {
            return None;
        }

        // Adding zero turns a negative zero into zero.
        let numbers = self.zip_typed(other, |left, right| calculate(left, right) + 0.0)?;
        if !are_all_finite(&numbers) {
            return None;
        }
        Some(
            self.larger(other)
                .with_results(TypedColumn::of_numbers(numbers)),
        )
    }

    /// Compares each pair of elements.
    pub(in crate::formula) fn compare_typed(
        &self,
        other: &Self,
        comparison: Comparison,
    ) -> Option<Self> {
        if let Some(text) = other.single_text() {
            return self.compare_with_text(text, comparison);
        }
        if let Some(text) = self.single_text() {
            return other.compare_with_text(text, comparison);
        }

        let is_comparable = |own: &TypedColumn, other: &TypedColumn| {
            !own.has_booleans && !own.has_errors && (!own.has_texts || other.has_only_numbers())
        };
        if !is_comparable(self.typed(), other.typed())
            || !is_comparable(other.typed(), self.typed())
        {
            return None;
        }

        let truth_for = |ordering| f64::from(comparison.holds_for(ordering));
        let if_less = truth_for(Ordering::Less);
        let if_equal = truth_for(Ordering::Equal);
        let if_greater = truth_for(Ordering::Greater);

        // This loop has no calls, so the processor compares several pairs at once. NaN marks the
        // rare pair that has to be rounded first.
        let mut truths = self.zip_typed(other, |left, right| {
            let unless_less = if left > right { if_greater } else { if_equal };
            let truth = if left < right { if_less } else { unless_less };
            if differ_slightly(left, right) {
                f64::NAN
            } else {
                truth
            }
        })?;
        if !are_all_finite(&truths) {
            truths =
                self.zip_typed(other, |left, right| truth_for(compare_numbers(left, right)))?;
        }

        Some(
            self.larger(other)
                .with_results(TypedColumn::of_booleans(truths)),
        )
    }

    /// Gives what `IF` gives for each element of this array of conditions.
    pub(in crate::formula) fn pick_typed(&self, if_true: &Self, if_false: &Self) -> Option<Self> {
        let conditions = self.typed();
        let fits = |branch: &Self| {
            branch.is_single() || (branch.rows(), branch.columns()) == (self.rows(), self.columns())
        };
        if conditions.has_texts || conditions.has_errors || !fits(if_true) || !fits(if_false) {
            return None;
        }

        let stored_rows = self
            .stored_rows()
            .max(if_true.stored_rows())
            .max(if_false.stored_rows());
        let count = stored_rows * self.columns();
        memory::count(count * size_of::<Scalar>());

        let true_values = if_true.stored_values();
        let false_values = if_false.stored_values();
        let picked = (0..count).map(|position| {
            if *stored_at(&conditions.numbers, self.columns(), position) != 0.0 {
                stored_at(true_values, if_true.columns(), position).clone()
            } else {
                stored_at(false_values, if_false.columns(), position).clone()
            }
        });
        Some(Self::new(self.columns(), picked.collect()).repeating_last_row(self.rows()))
    }

    /// Returns the array with 0 in place of each value that is no number, or the first error.
    pub(in crate::formula) fn only_numbers(&self) -> super::Calculated<Cow<'_, Self>> {
        if self.typed().has_only_numbers() {
            return Ok(Cow::Borrowed(self));
        }

        let mut numbers = Vec::new();
        for value in self.stored_values() {
            numbers.push(value.check()?.as_number().unwrap_or(0.0));
        }
        Ok(Cow::Owned(
            self.with_results(TypedColumn::of_numbers(numbers)),
        ))
    }

    fn single_text(&self) -> Option<&Scalar> {
        if !self.is_single() {
            return None;
        }
        Some(self.get(0, 0)).filter(|value| matches!(value, Scalar::Text(_)))
    }

    fn compare_with_text(&self, text: &Scalar, comparison: Comparison) -> Option<Self> {
        if !matches!(comparison, Comparison::Equal | Comparison::NotEqual)
            || self.typed().has_errors
        {
            return None;
        }

        let ValueIds { by_key, ids } = self.value_ids();
        let wanted = by_key
            .get(&Key::for_equality(text))
            .map_or(u32::MAX, |&id| id);
        let if_equal = f64::from(comparison == Comparison::Equal);
        let if_different = 1.0 - if_equal;

        let truths = ids
            .iter()
            .map(|&id| if id == wanted { if_equal } else { if_different });
        Some(self.with_results(TypedColumn::of_booleans(truths.collect())))
    }

    /// Returns `None` unless the arrays have the same size, or one of them has a single value.
    fn zip_typed(&self, other: &Self, combine: impl Fn(f64, f64) -> f64) -> Option<Vec<f64>> {
        let lefts = &self.typed().numbers;
        let rights = &other.typed().numbers;

        if other.is_single() {
            return Some(lefts.iter().map(|&left| combine(left, rights[0])).collect());
        }
        if self.is_single() {
            return Some(
                rights
                    .iter()
                    .map(|&right| combine(lefts[0], right))
                    .collect(),
            );
        }
        if (self.rows(), self.columns()) != (other.rows(), other.columns()) {
            return None;
        }

        let pairs = lefts.iter().zip(rights);
        let mut results = Vec::from_iter(pairs.map(|(&left, &right)| combine(left, right)));

        for position in results.len()..lefts.len().max(rights.len()) {
            let left = stored_at(lefts, self.columns(), position);
            let right = stored_at(rights, self.columns(), position);
            results.push(combine(*left, *right));
        }
        Some(results)
    }

    fn larger<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.is_single() { other } else { self }
    }
}

/// Returns the element at a position in reading order. The last stored row stands for all the rows
/// below it.
#[inline]
fn stored_at<T>(stored: &[T], columns: usize, position: usize) -> &T {
    match stored {
        [only] => only,
        _ if position < stored.len() => &stored[position],
        _ => &stored[stored.len() - columns + position % columns],
    }
}

/// Counting never stops early, so the processor can look at several numbers at once.
fn are_all_finite(numbers: &[f64]) -> bool {
    let finite = numbers.iter().filter(|number| number.abs() < f64::INFINITY);
    finite.count() == numbers.len()
}
