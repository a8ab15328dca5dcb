//! A rectangle of values.

use std::cell::OnceCell;

use super::typed_column::{TypedColumn, ValueIds};
use super::{Calculated, ErrorCode, Halt, Scalar, Summary, catch_error};
use crate::base::{interrupt, memory};

/// An array may store as many values as a sheet has cells.
const MOST_VALUES: usize = 50_000_000;

/// An array has at least one row and one column.
///
/// It may store fewer rows than it has, and then the last stored row stands for all the rows below.
/// So `(A:A="x")*B:B` costs only as much as the rows in use, although it has a million rows.
#[derive(Debug, Clone)]
pub(crate) struct Array {
    rows: usize,
    columns: usize,
    stored_rows: usize,
    /// An array starts with its values or with its typed column, and makes the other when needed.
    values: OnceCell<Vec<Scalar>>,
    typed: OnceCell<TypedColumn>,
    value_ids: OnceCell<Box<ValueIds>>,
}

impl Array {
    /// The values must be in reading order, and must fill at least one whole row.
    pub(crate) fn new(columns: usize, values: Vec<Scalar>) -> Self {
        let rows = values.len() / columns;

        Self {
            rows,
            columns,
            stored_rows: rows,
            values: values.into(),
            typed: OnceCell::new(),
            value_ids: OnceCell::new(),
        }
    }

    /// Makes an array of this array's size from an operator's results.
    pub(super) fn with_results(&self, results: TypedColumn) -> Self {
        memory::count(size_of_val(&results.numbers[..]));

        Self {
            rows: self.rows,
            columns: self.columns,
            stored_rows: results.numbers.len() / self.columns,
            values: OnceCell::new(),
            typed: results.into(),
            value_ids: OnceCell::new(),
        }
    }

    pub(super) fn typed(&self) -> &TypedColumn {
        self.typed
            .get_or_init(|| TypedColumn::of(self.stored_values()))
    }

    pub(super) fn value_ids(&self) -> &ValueIds {
        self.value_ids
            .get_or_init(|| ValueIds::of(self.stored_values()).into())
    }

    pub(in crate::formula) fn summary(&self) -> Summary {
        let mut summary = Summary::default();
        if self.values.get().is_some() || !self.typed().has_only_numbers() {
            for (value, times) in self.counted_values() {
                summary.add(value, times);
            }
            return summary;
        }

        let numbers = &self.typed().numbers;
        let (upper_rows, last_row) = numbers.split_at(numbers.len() - self.columns);
        summary.add_numbers(upper_rows);
        for &number in last_row {
            summary.add(&Scalar::Number(number), self.rows - self.stored_rows + 1);
        }
        summary
    }

    /// Makes a column of the values, or of one blank if there are none.
    pub(crate) fn column(mut values: Vec<Scalar>) -> Self {
        if values.is_empty() {
            values.push(Scalar::Blank);
        }
        Self::new(1, values)
    }

    /// Makes an array from a function of the row and the column, which both count from 0.
    /// An array without rows or columns is `#CALC!`, as it is in Excel.
    pub(crate) fn from_fn(
        rows: usize,
        columns: usize,
        mut element: impl FnMut(usize, usize) -> Calculated<Scalar>,
    ) -> Calculated<Self> {
        let count = rows.saturating_mul(columns);
        if count == 0 {
            return Err(ErrorCode::Calc.into());
        }
        if count > MOST_VALUES {
            return Err(Halt::stale("an array of more than 50 million values"));
        }
        memory::require(count * size_of::<Scalar>())?;
        memory::count(count * size_of::<Scalar>());

        let mut values = Vec::with_capacity(count);
        let mut is_waiting = false;
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
        {
            interrupt::check()?;

            match catch_error(element(row, column)) {
                Ok(value) => values.push(value),
                // Going on finds all the waiting formulas at once, so one more attempt is enough.
                Err(Halt::Waiting) => is_waiting = true,
                Err(halt) => return Err(halt),
            }
        }

        if is_waiting {
            return Err(Halt::Waiting);
        }
        Ok(Self::new(columns, values))
    }

    /// Calculates each element from the elements at the same place in the arrays.
    pub(crate) fn combine(
        arrays: &[&Self],
        mut element: impl FnMut(&[&Scalar]) -> Calculated<Scalar>,
    ) -> Calculated<Self> {
        let rows = arrays.iter().map(|array| array.rows).max().unwrap_or(1);
        let columns = arrays.iter().map(|array| array.columns).max().unwrap_or(1);

        let mut stored_rows = 1;
        for array in arrays {
            if array.rows == rows {
                stored_rows = stored_rows.max(array.stored_rows);
            } else if array.rows > 1 {
                // All the rows below a shorter array see `#N/A` in it.
                stored_rows = stored_rows.max(array.rows + 1);
            }
        }

        let mut elements = Vec::with_capacity(arrays.len());
        let stored = Self::from_fn(stored_rows, columns, |row, column| {
            elements.clear();
            elements.extend(arrays.iter().map(|array| array.stretched(row, column)));
            element(&elements)
        })?;
        Ok(stored.repeating_last_row(rows))
    }

    /// Makes the array this many rows tall by repeating its last row.
    pub(crate) fn repeating_last_row(self, rows: usize) -> Self {
        Self { rows, ..self }
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    pub(crate) fn columns(&self) -> usize {
        self.columns
    }

    pub(crate) fn stored_rows(&self) -> usize {
        self.stored_rows
    }

    /// Returns the values in reading order. Repeats of the last stored row are left out.
    pub(crate) fn stored_values(&self) -> &[Scalar] {
        self.values.get_or_init(|| {
            let results = self.typed();
            let positions = 0..results.numbers.len();
            positions
                .map(|position| results.result_at(position))
                .collect()
        })
    }

    pub(crate) fn is_single(&self) -> bool {
        self.rows == 1 && self.columns == 1
    }

    pub(crate) fn get(&self, row: usize, column: usize) -> &Scalar {
        &self.stored_values()[row.min(self.stored_rows - 1) * self.columns + column]
    }

    /// Returns an element of the array when it has to fill a larger rectangle. A single row or
    /// column repeats. Beyond any other edge the value is `#N/A`.
    pub(crate) fn stretched(&self, row: usize, column: usize) -> &Scalar {
        let row = if self.rows == 1 { 0 } else { row };
        let column = if self.columns == 1 { 0 } else { column };

        if row < self.rows && column < self.columns {
            self.get(row, column)
        } else {
            &Scalar::Error(ErrorCode::NotAvailable)
        }
    }

    /// Returns every element in reading order.
    pub(crate) fn values(&self) -> impl Iterator<Item = &Scalar> {
        let stored = self.stored_values();
        let last_row = &stored[stored.len() - self.columns..];
        let repeated = std::iter::repeat_n(last_row, self.rows - self.stored_rows);

        stored.iter().chain(repeated.flatten())
    }

    /// Returns every stored element in reading order, with the number of elements it stands for.
    pub(crate) fn counted_values(&self) -> impl Iterator<Item = (&Scalar, usize)> {
        let stored = self.stored_values();
        let (upper_rows, last_row) = stored.split_at(stored.len() - self.columns);
        let repeats = self.rows - self.stored_rows + 1;

        let upper_values = upper_rows.iter().map(|value| (value, 1));
        upper_values.chain(last_row.iter().map(move |value| (value, repeats)))
    }
}

impl From<Scalar> for Array {
    fn from(value: Scalar) -> Self {
        Self::new(1, vec![value])
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn arrays() -> impl Strategy<Value = Array> {
        (1..3_usize, 1..4_usize, 0..3_usize).prop_flat_map(|(columns, stored_rows, more_rows)| {
            let values = vec((0..9).prop_map(f64::from), columns * stored_rows);

            values.prop_map(move |numbers| {
                let values = numbers.into_iter().map(Scalar::Number).collect();
                Array::new(columns, values).repeating_last_row(stored_rows + more_rows)
            })
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn repeated_rows_combine_like_rows_that_are_stored(left in arrays(), right in arrays()) {
            let written_out = |array: &Array| Array::new(array.columns, array.values().cloned().collect());
            let pair = |elements: &[&Scalar]| Ok(Scalar::text(&format!("{elements:?}")));

            let short = Array::combine(&[&left, &right], pair).unwrap();
            let long = Array::combine(&[&written_out(&left), &written_out(&right)], pair).unwrap();

            prop_assert!(short.values().eq(long.values()));
            prop_assert_eq!(short.counted_values().map(|(_, count)| count).sum::<usize>(), long.values().count());
        }
    }
}
