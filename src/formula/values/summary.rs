//! The running figures from which sums, counts, averages and extremes are read.

use super::{Calculated, ErrorCode, Scalar, add};

#[derive(Clone, Copy)]
pub(in crate::formula) struct Summary {
    sum: f64,
    smallest: f64,
    largest: f64,
    pub(in crate::formula) number_count: usize,
    /// The number of values of any type that are not blank.
    pub(in crate::formula) filled_count: usize,
    first_error: Option<ErrorCode>,
}

impl Default for Summary {
    fn default() -> Self {
        Self {
            sum: 0.0,
            smallest: f64::INFINITY,
            largest: f64::NEG_INFINITY,
            number_count: 0,
            filled_count: 0,
            first_error: None,
        }
    }
}

impl Summary {
    /// Adds a value that occurs so many times. Texts and booleans are only counted.
    #[inline]
    pub(in crate::formula) fn add(&mut self, value: &Scalar, times: usize) {
        match *value {
            Scalar::Blank => return,
            Scalar::Number(number) => {
                self.sum = add(self.sum, number * times as f64);
                self.smallest = self.smallest.min(number);
                self.largest = self.largest.max(number);
                self.number_count += times;
            }
            Scalar::Error(code) => self.first_error = self.first_error.or(Some(code)),
            Scalar::Text(_) | Scalar::Boolean(_) => {}
        }
        self.filled_count += times;
    }

    /// Numbers that have been multiplied by a condition are mostly zeros, so those are added at once.
    pub(super) fn add_numbers(&mut self, numbers: &[f64]) {
        let mut zero_count = numbers.len();

        for &number in numbers {
            if number != 0.0 {
                self.add(&Scalar::Number(number), 1);
                zero_count -= 1;
            }
        }
        if zero_count > 0 {
            self.add(&Scalar::Number(0.0), zero_count);
        }
    }

    pub(in crate::formula) fn append(&mut self, later: Self) {
        self.sum = add(self.sum, later.sum);
        self.smallest = self.smallest.min(later.smallest);
        self.largest = self.largest.max(later.largest);
        self.number_count += later.number_count;
        self.filled_count += later.filled_count;
        self.first_error = self.first_error.or(later.first_error);
    }

    pub(in crate::formula) fn sum(self) -> Calculated<f64> {
        self.zero_unless_any(self.sum)
    }

    pub(in crate::formula) fn smallest(self) -> Calculated<f64> {
        self.zero_unless_any(self.smallest)
    }

    pub(in crate::formula) fn largest(self) -> Calculated<f64> {
        self.zero_unless_any(self.largest)
    }

    pub(in crate::formula) fn average(self) -> Calculated<f64> {
        let sum = self.sum()?;
        if self.number_count == 0 {
            return Err(ErrorCode::DivisionByZero.into());
        }
        Ok(sum / self.number_count as f64)
    }

    /// Returns the first error if there was one, and 0 if there was no number.
    fn zero_unless_any(self, figure: f64) -> Calculated<f64> {
        match self.first_error {
            Some(code) => Err(code.into()),
            None if self.number_count == 0 => Ok(0.0),
            None => Ok(figure),
        }
    }
}
