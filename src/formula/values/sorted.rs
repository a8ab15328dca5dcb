//! The values of a list in their order, for ranks, comparisons and the search for a nearest value.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::ops::Range;

use super::{Calculated, ErrorCode, PartialSummaries, Scalar, compare_for_sorting};
use crate::formula::syntax::Comparison;

/// A rank counts the sorted values from 0. Numbers come first, and blanks and errors are left out.
/// Equal values keep the order of their positions.
pub(in crate::formula) struct Sorted {
    entries: Vec<(usize, Scalar)>,
    first_error: Option<ErrorCode>,
    /// These summarise another list, whose values are taken in this order.
    pub(in crate::formula) partial_summaries: RefCell<PartialSummaries>,
}

impl Sorted {
    /// Each value comes with its position in the list.
    pub(in crate::formula) fn new<'a>(values: impl Iterator<Item = (usize, &'a Scalar)>) -> Self {
        let mut entries = Vec::new();
        let mut first_error = None;

        for (position, value) in values {
            match *value {
                Scalar::Blank => {}
                Scalar::Error(code) => first_error = first_error.or(Some(code)),
                _ => entries.push((position, value.clone())),
            }
        }
        entries.sort_by(|(_, left), (_, right)| compare_exactly(left, right));

        Self {
            entries,
            first_error,
            partial_summaries: RefCell::default(),
        }
    }

    pub(in crate::formula) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Stops the calculation if the list has an error.
    pub(in crate::formula) fn number_count(&self) -> Calculated<usize> {
        match self.first_error {
            Some(code) => Err(code.into()),
            None => Ok(self.count_while(|value| matches!(value, Scalar::Number(_)))),
        }
    }

    pub(in crate::formula) fn value(&self, rank: usize) -> &Scalar {
        &self.entries[rank].1
    }

    /// The rank must be that of a number.
    pub(in crate::formula) fn number(&self, rank: usize) -> f64 {
        self.value(rank).as_number().unwrap_or(0.0)
    }

    pub(in crate::formula) fn position(&self, rank: usize) -> usize {
        self.entries[rank].0
    }

    /// Returns the ranks of the values that equal this one in all their binary digits.
    pub(in crate::formula) fn ranks_of_identical(&self, wanted: &Scalar) -> Range<usize> {
        self.equal_ranks(|value| compare_exactly(value, wanted))
    }

    /// Returns the ranks of the values that the operator `=` finds equal to this one. If there are
    /// none, the empty range says where the value would stand.
    pub(in crate::formula) fn ranks_of_equal(&self, wanted: &Scalar) -> Range<usize> {
        self.equal_ranks(|value| compare_for_sorting(value, wanted))
    }

    /// Returns the ranks of the values of the limit's type that are less or greater than the limit.
    pub(in crate::formula) fn ranks_within(
        &self,
        comparison: Comparison,
        limit: &Scalar,
    ) -> Range<usize> {
        let equal = self.ranks_of_equal(limit);
        let of_type = self.equal_ranks(|value| {
            if value.has_type_of(limit) {
                Ordering::Equal
            } else {
                compare_for_sorting(value, limit)
            }
        });

        match comparison {
            Comparison::Less => of_type.start..equal.start,
            Comparison::LessOrEqual => of_type.start..equal.end,
            Comparison::Greater => equal.end..of_type.end,
            Comparison::GreaterOrEqual => equal.start..of_type.end,
            Comparison::Equal | Comparison::NotEqual => {
                unreachable!("the comparison sets no limit")
            }
        }
    }

    fn equal_ranks(&self, compare: impl Fn(&Scalar) -> Ordering) -> Range<usize> {
        let start = self.count_while(|value| compare(value).is_lt());
        let end = self.count_while(|value| compare(value).is_le());
        start..end
    }

    fn count_while(&self, is_before: impl Fn(&Scalar) -> bool) -> usize {
        self.entries.partition_point(|(_, value)| is_before(value))
    }
}

fn compare_exactly(left: &Scalar, right: &Scalar) -> Ordering {
    match (left, right) {
        (Scalar::Number(left), Scalar::Number(right)) => (left + 0.0).total_cmp(&(right + 0.0)),
        _ => compare_for_sorting(left, right),
    }
}
