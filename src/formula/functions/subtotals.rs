//! `SUBTOTAL` and `AGGREGATE`, which leave some cells out and give the rest to another function.

use crate::formula::evaluator::{Arguments, Evaluator, Operand};
use crate::formula::values::{Array, Calculated, ErrorCode, Scalar};
use crate::formula::{Place, tokens};

/// The first argument counts from 1 in this list.
const FUNCTIONS: [&str; 19] = [
    "AVERAGE",
    "COUNT",
    "COUNTA",
    "MAX",
    "MIN",
    "PRODUCT",
    "STDEV.S",
    "STDEV.P",
    "SUM",
    "VAR.S",
    "VAR.P",
    "MEDIAN",
    "MODE.SNGL",
    "LARGE",
    "SMALL",
    "PERCENTILE.INC",
    "QUARTILE.INC",
    "PERCENTILE.EXC",
    "QUARTILE.EXC",
];
/// The functions from this number on take one list and a second argument.
const FIRST_WITH_SECOND_ARGUMENT: i64 = 14;

/// The cells that do not count.
struct Skipped {
    /// Rows that a filter hides are always skipped.
    hidden_rows: bool,
    errors: bool,
    /// The cells whose formulas call one of these functions are skipped.
    totals: &'static [&'static str],
}

pub(super) fn subtotal(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let number = arguments.integer(0);
    if !matches!(number, 1..=11 | 101..=111) {
        return Err(ErrorCode::Value.into());
    }

    let lists = &arguments.all()[1..];
    for list in lists {
        list.references()?;
    }

    let skipped = Skipped {
        hidden_rows: number > 100,
        errors: false,
        totals: &["SUBTOTAL"],
    };
    let values = counted_values(evaluator, lists, &skipped)?;
    super::call(
        evaluator,
        FUNCTIONS[(number % 100 - 1) as usize],
        vec![values],
    )
}

pub(super) fn aggregate(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let number = arguments.integer(0);
    let options = arguments.integer(1);
    if !(1..=FUNCTIONS.len() as i64).contains(&number) || !(0..=7).contains(&options) {
        return Err(ErrorCode::Value.into());
    }

    let skipped = Skipped {
        hidden_rows: matches!(options, 1 | 3 | 5 | 7),
        errors: matches!(options, 2 | 3 | 6 | 7),
        totals: if options < 4 {
            &["SUBTOTAL", "AGGREGATE"]
        } else {
            &[]
        },
    };

    let lists = &arguments.all()[2..];
    let operands = if number < FIRST_WITH_SECOND_ARGUMENT {
        for list in lists {
            list.references()?;
        }
        vec![counted_values(evaluator, lists, &skipped)?]
    } else if let [_, second] = lists {
        vec![
            counted_values(evaluator, &lists[..1], &skipped)?,
            second.clone(),
        ]
    } else {
        return Err(ErrorCode::Value.into());
    };
    super::call(evaluator, FUNCTIONS[number as usize - 1], operands)
}

fn counted_values(
    evaluator: &mut Evaluator,
    lists: &[Operand],
    skipped: &Skipped,
) -> Calculated<Operand> {
    let mut values = Vec::new();

    for list in lists {
        let Ok(references) = list.references() else {
            values.extend(evaluator.array(list)?.values().cloned());
            continue;
        };

        for &reference in references {
            let hides_rows = skipped.hidden_rows || evaluator.scope.is_filtered(reference.sheet);
            let is_counted = |place: Place| {
                let is_hidden = hides_rows && evaluator.cells.is_row_hidden(place);
                !is_hidden && !is_total(evaluator, place, skipped.totals)
            };

            let filled = evaluator.cells.filled(reference, &is_counted)?;
            values.extend(filled.into_iter().map(|(_, value)| value));
        }
    }

    if skipped.errors {
        values.retain(|value| !matches!(value, Scalar::Error(_)));
    }
    Ok(Operand::Array(Array::column(values).into()))
}

fn is_total(evaluator: &Evaluator, place: Place, totals: &[&str]) -> bool {
    let Some(formula) = evaluator.cells.formula(place) else {
        return false;
    };

    tokens::tokens(&formula.text).any(|token| match token.target {
        tokens::Target::Function(name) => {
            let name = tokens::bare(name);
            totals.iter().any(|total| total.eq_ignore_ascii_case(name))
        }
        _ => false,
    })
}
