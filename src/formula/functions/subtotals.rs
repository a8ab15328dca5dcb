//! `SUBTOTAL` and `AGGREGATE`, which leave some cells out and give the rest to another function.

use crate::formula::evaluator::{Arguments, Evaluator, HiddenRows, Operand, Skipped};
use crate::formula::values::{Array, Calculated, ErrorCode, Scalar, Summary};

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

pub(super) fn subtotal(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let number = arguments.integer(0);
    if !matches!(number, 1..=11 | 101..=111) {
        return Err(ErrorCode::Value.into());
    }

    let function = FUNCTIONS[(number % 100 - 1) as usize];
    let lists = &arguments.all()[1..];
    let skipped = Skipped {
        hidden_rows: hidden_rows(number > 100),
        totals: &["SUBTOTAL"],
    };

    let mut summary = Summary::default();
    for list in lists {
        for &reference in list.references()? {
            summary.append(evaluator.summary(reference, skipped)?);
        }
    }

    // A summary is remembered, which keeps a column of running subtotals fast.
    match function {
        "AVERAGE" => Ok(summary.average()?.into()),
        "COUNT" => Ok(summary.number_count.into()),
        "COUNTA" => Ok(summary.filled_count.into()),
        "MAX" => Ok(summary.largest()?.into()),
        "MIN" => Ok(summary.smallest()?.into()),
        "SUM" => Ok(summary.sum()?.into()),
        _ => {
            let values = Array::column(counted_values(evaluator, lists, skipped)?);
            super::call(evaluator, function, vec![Operand::Array(values.into())])
        }
    }
}

pub(super) fn aggregate(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let number = arguments.integer(0);
    let options = arguments.integer(1);
    if !(1..=FUNCTIONS.len() as i64).contains(&number) || !(0..=7).contains(&options) {
        return Err(ErrorCode::Value.into());
    }

    let skips_errors = matches!(options, 2 | 3 | 6 | 7);
    let skipped = Skipped {
        hidden_rows: hidden_rows(matches!(options, 1 | 3 | 5 | 7)),
        totals: if options < 4 {
            &["SUBTOTAL", "AGGREGATE"]
        } else {
            &[]
        },
    };

    let (lists, second_argument) = match &arguments.all()[2..] {
        lists if number < FIRST_WITH_SECOND_ARGUMENT => {
            for list in lists {
                list.references()?;
            }
            (lists, None)
        }
        [list, second] => (std::slice::from_ref(list), Some(second.clone())),
        _ => return Err(ErrorCode::Value.into()),
    };

    let mut values = counted_values(evaluator, lists, skipped)?;
    if skips_errors {
        values.retain(|value| !matches!(value, Scalar::Error(_)));
    }

    let mut operands = vec![Operand::Array(Array::column(values).into())];
    operands.extend(second_argument);
    super::call(evaluator, FUNCTIONS[number as usize - 1], operands)
}

fn counted_values(
    evaluator: &mut Evaluator,
    lists: &[Operand],
    skipped: Skipped,
) -> Calculated<Vec<Scalar>> {
    let mut values = Vec::new();

    for list in lists {
        let Ok(references) = list.references() else {
            values.extend(evaluator.array(list)?.values().cloned());
            continue;
        };

        for &reference in references {
            let grid = evaluator.grid_without(reference, skipped)?;
            values.extend(grid.entries().map(|(_, value)| value.clone()));
        }
    }
    Ok(values)
}

fn hidden_rows(are_skipped: bool) -> HiddenRows {
    if are_skipped {
        HiddenRows::AreSkipped
    } else {
        HiddenRows::CountUnlessFiltered
    }
}
