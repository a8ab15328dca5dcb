//! How values compare. Numbers count to 15 significant digits, and texts ignore letter case.

use std::cmp::Ordering;

use super::Scalar;
use crate::base::collation;
use crate::numbers::number_format::to_significant_digits;

/// Two numbers that differ by more than this share also differ in their first 15 digits.
const CLEAR_DIFFERENCE: f64 = 2e-14;
/// A difference that is a smaller share of its operands is only an error of binary arithmetic.
const ROUNDING_NOISE: f64 = 4.0 * f64::EPSILON;

/// Compares two values as the operators `=` and `<` do. Numbers come before texts, and texts come
/// before booleans. A blank counts as 0, as the empty text or as FALSE, whichever suits the other.
pub(in crate::formula) fn compare(left: &Scalar, right: &Scalar) -> Ordering {
    match (left, right) {
        (Scalar::Number(left), Scalar::Number(right)) => compare_numbers(*left, *right),
        (Scalar::Text(left), Scalar::Text(right)) => collation::compare(left, right),
        (Scalar::Boolean(left), Scalar::Boolean(right)) => left.cmp(right),
        (Scalar::Error(left), Scalar::Error(right)) => left.cmp(right),
        (Scalar::Blank, Scalar::Number(right)) => compare_numbers(0.0, *right),
        (Scalar::Blank, Scalar::Text(right)) => 0.cmp(&right.len()),
        (Scalar::Blank, Scalar::Boolean(right)) => false.cmp(right),
        (Scalar::Number(_) | Scalar::Text(_) | Scalar::Boolean(_), Scalar::Blank) => {
            compare(right, left).reverse()
        }
        _ => type_rank(left).cmp(&type_rank(right)),
    }
}

/// Works like [`compare`], but a blank comes after every value.
pub(in crate::formula) fn compare_for_sorting(left: &Scalar, right: &Scalar) -> Ordering {
    if left.has_type_of(right) {
        compare(left, right)
    } else {
        type_rank(left).cmp(&type_rank(right))
    }
}

fn type_rank(value: &Scalar) -> u8 {
    match value {
        Scalar::Number(_) => 0,
        Scalar::Text(_) => 1,
        Scalar::Boolean(_) => 2,
        Scalar::Error(_) => 3,
        Scalar::Blank => 4,
    }
}

/// Compares the first 15 significant digits, so that 0.1 + 0.2 equals 0.3.
#[inline]
pub(super) fn compare_numbers(left: f64, right: f64) -> Ordering {
    if left == right {
        Ordering::Equal
    } else if differ_slightly(left, right) {
        to_significant_digits(left).total_cmp(&to_significant_digits(right))
    } else {
        left.total_cmp(&right)
    }
}

/// Returns whether two different numbers may have the same first 15 significant digits.
#[inline]
pub(super) fn differ_slightly(left: f64, right: f64) -> bool {
    left != right && (left - right).abs() < CLEAR_DIFFERENCE * left.abs()
}

/// Adds two numbers. If they cancel except for binary noise, the sum is exactly zero.
pub(in crate::formula) fn add(left: f64, right: f64) -> f64 {
    let sum = left + right;

    // Whole numbers are exact in binary, so their difference is real however small it is.
    if sum.abs() < ROUNDING_NOISE * left.abs() && sum.fract() != 0.0 {
        return 0.0;
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_count_to_15_digits() {
        assert!(compare_numbers(0.1 + 0.2, 0.3).is_eq());
        assert!(compare_numbers(1.000_000_000_000_01, 1.0).is_gt());
        assert!(compare_numbers(1e-300, 0.0).is_gt());

        assert_eq!(add(0.1 + 0.2, -0.3), 0.0);
        assert_eq!(add(9e15, -9e15 + 1.0), 1.0);
    }
}
