//! Arithmetic, `&` and the comparisons, on single values and on arrays.

use super::{Evaluator, Operand};
use crate::formula::syntax::{Comparison, Expr, Operator, UnaryOperator};
use crate::formula::values::{Array, Calculated, ErrorCode, Scalar, add, catch_error, compare};
use crate::numbers::number_format::Epoch;

impl Evaluator<'_> {
    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: &Expr) -> Calculated<Operand> {
        let values = self.evaluate_values(operand)?;

        match operator {
            // A plus sign changes nothing, not even a text.
            UnaryOperator::Plus => Ok(values),
            UnaryOperator::Minus => self.binary(Operator::Multiply, &values, &(-1.0).into()),
            UnaryOperator::Percent => self.binary(Operator::Divide, &values, &100.0.into()),
        }
    }

    pub(super) fn operators(
        &mut self,
        first: &Expr,
        rest: &[(Operator, Expr)],
    ) -> Calculated<Operand> {
        let mut left = self.evaluate_values(first)?;

        for (operator, operand) in rest {
            let right = self.evaluate_values(operand)?;
            left = self.binary(*operator, &left, &right)?;
        }
        Ok(left)
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: &Operand,
        right: &Operand,
    ) -> Calculated<Operand> {
        let epoch = self.epoch;
        if let (Operand::Scalar(left), Operand::Scalar(right)) = (left, right) {
            if let (Operator::Compare(comparison), Scalar::Text(left), Scalar::Text(right)) =
                (operator, left, right)
                && let Some(compare_texts) = self.old_order_of_texts()
            {
                return Ok(comparison.holds_for(compare_texts(left, right)).into());
            }
            return catch_error(apply(operator, left, right, epoch)).map(Operand::Scalar);
        }

        let left = self.array(left)?;
        let right = self.array(right)?;
        if let Some(results) = apply_typed(operator, &left, &right) {
            return Ok(results.into());
        }

        let element = |pair: &[&Scalar]| apply(operator, pair[0], pair[1], epoch);
        Array::combine(&[&left, &right], element).map(Operand::from)
    }
}

/// Returns `None` if some element needs the general rules of [`apply`].
fn apply_typed(operator: Operator, left: &Array, right: &Array) -> Option<Array> {
    match operator {
        Operator::Add => left.calculate_typed(right, add),
        Operator::Subtract => left.calculate_typed(right, |left, right| add(left, -right)),
        Operator::Multiply => left.calculate_typed(right, |left, right| left * right),
        Operator::Divide => left.calculate_typed(right, |left, right| left / right),
        Operator::Compare(comparison) => left.compare_typed(right, comparison),
        Operator::Power | Operator::Concatenate => None,
    }
}

fn apply(operator: Operator, left: &Scalar, right: &Scalar, epoch: Epoch) -> Calculated<Scalar> {
    let arithmetic = |calculate: fn(f64, f64) -> Calculated<f64>| {
        calculate(left.to_number(epoch)?, right.to_number(epoch)?).map(Scalar::number)
    };

    match operator {
        Operator::Add => arithmetic(|left, right| Ok(add(left, right))),
        Operator::Subtract => arithmetic(|left, right| Ok(add(left, -right))),
        Operator::Multiply => arithmetic(|left, right| Ok(left * right)),
        Operator::Divide => arithmetic(divide),
        Operator::Power => arithmetic(power),
        Operator::Concatenate => {
            let joined = [left.to_text()?, right.to_text()?].concat();
            Ok(Scalar::text(&joined))
        }
        // Telling whether two texts are equal is much quicker than putting them in order.
        Operator::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual))
            if left.check()?.has_type_of(right.check()?) =>
        {
            Ok(Scalar::Boolean(
                left.is_same_as(right) == (comparison == Comparison::Equal),
            ))
        }
        Operator::Compare(comparison) => {
            let ordering = compare(left.check()?, right.check()?);
            Ok(Scalar::Boolean(comparison.holds_for(ordering)))
        }
    }
}

pub(in crate::formula) fn divide(dividend: f64, divisor: f64) -> Calculated<f64> {
    if divisor == 0.0 {
        return Err(ErrorCode::DivisionByZero.into());
    }
    Ok(dividend / divisor)
}

pub(in crate::formula) fn power(base: f64, exponent: f64) -> Calculated<f64> {
    if base == 0.0 && exponent == 0.0 {
        return Err(ErrorCode::Num.into());
    }
    if base == 0.0 && exponent < 0.0 {
        return Err(ErrorCode::DivisionByZero.into());
    }

    // Excel takes odd roots of negative numbers, so (-8)^(1/3) is -2.
    let is_odd_root = exponent.recip().abs() % 2.0 == 1.0;
    if base < 0.0 && is_odd_root {
        return Ok(-(-base).powf(exponent));
    }
    Ok(base.powf(exponent))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::{select, subsequence};

    use super::*;

    /// Each array draws from only a few values, so that many arrays have just one type.
    fn arrays() -> impl Strategy<Value = Array> {
        let mut values = Vec::from([0.0, -2.0, 0.3, 0.1 + 0.2, 1e308].map(Scalar::Number));
        values.extend(["", "a", "A", "2"].map(Scalar::text));
        values.extend([Scalar::Blank, Scalar::Boolean(true), ErrorCode::Num.into()]);

        let sizes = select(vec![(1, 1, 1), (4, 2, 4), (4, 2, 2), (4, 2, 1), (3, 1, 3)]);
        (subsequence(values, 1..3), sizes).prop_flat_map(
            |(values, (rows, columns, stored_rows))| {
                let stored = vec(select(values), stored_rows * columns);
                stored.prop_map(move |stored| Array::new(columns, stored).repeating_last_row(rows))
            },
        )
    }

    fn figures(array: &Array) -> [Option<f64>; 4] {
        let summary = array.summary();
        [
            summary.sum(),
            summary.smallest(),
            summary.largest(),
            summary.average(),
        ]
        .map(Result::ok)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(3000))]

        #[test]
        fn typed_conditions_pick_as_single_ones_do(tests in arrays(), yes in arrays(), no in arrays()) {
            let element = |values: &[&Scalar]| Ok(values[if values[0].to_boolean()? { 1 } else { 2 }].clone());
            let expected = Array::combine(&[&tests, &yes, &no], element).unwrap();

            if let Some(picked) = tests.pick_typed(&yes, &no) {
                prop_assert!(picked.values().eq(expected.values()));
            }
        }

        #[test]
        fn typed_columns_give_the_results_of_the_general_rules(left in arrays(), right in arrays()) {
            let arithmetic = [Operator::Add, Operator::Subtract, Operator::Multiply, Operator::Divide];
            let comparisons = [Comparison::Equal, Comparison::NotEqual, Comparison::Less, Comparison::GreaterOrEqual];

            for operator in arithmetic.into_iter().chain(comparisons.map(Operator::Compare)) {
                let element = |pair: &[&Scalar]| apply(operator, pair[0], pair[1], Epoch::From1900);
                let expected = Array::combine(&[&left, &right], element).unwrap();

                if let Some(typed) = apply_typed(operator, &left, &right) {
                    prop_assert_eq!(figures(&typed), figures(&expected));
                    prop_assert!(typed.values().eq(expected.values()), "{operator:?}");
                }
            }
        }
    }
}
