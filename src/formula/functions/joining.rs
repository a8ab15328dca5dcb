//! `TEXTJOIN` and `CONCAT`. They stop as soon as the result is too long for a cell, which the
//! library would only notice after it had joined a whole column.

use crate::formula::evaluator::{Arguments, Evaluator, Operand};
use crate::formula::values::{Calculated, ErrorCode, Scalar};
use crate::sheet::{Text, check_length};

pub(super) fn concat(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    join(evaluator, arguments.all(), &[Text::default()], true)
}

pub(super) fn textjoin(evaluator: &mut Evaluator, arguments: &Arguments) -> Calculated<Operand> {
    let written = evaluator.array(arguments.operand(0))?;
    let delimiters: Vec<Text> = written
        .values()
        .map(Scalar::to_text)
        .collect::<Calculated<_>>()?;

    let skips_empty = !arguments.is_given(1) || arguments.scalar(1).to_boolean()?;
    join(evaluator, &arguments.all()[2..], &delimiters, skips_empty)
}

/// The delimiters take turns.
fn join(
    evaluator: &mut Evaluator,
    lists: &[Operand],
    delimiters: &[Text],
    skips_empty: bool,
) -> Calculated<Operand> {
    let mut joined = String::new();
    let mut count = 0;

    for list in lists.iter().flat_map(single_ranges) {
        let array = evaluator.array(&list)?;

        // The blank rows at the bottom of a whole column need no visit if they are skipped.
        let mut rows = array.rows();
        let is_blank = |column| *array.get(rows - 1, column) == Scalar::Blank;
        if skips_empty && (0..array.columns()).all(is_blank) {
            rows = array.stored_rows();
        }

        for value in array.values().take(rows * array.columns()) {
            let text = value.to_text()?;
            if skips_empty && text.is_empty() {
                continue;
            }

            if count > 0 {
                joined += &delimiters[(count - 1) % delimiters.len()];
            }
            joined += &text;
            count += 1;
            check_length(&joined).map_err(|_| ErrorCode::Value)?;
        }
    }
    Ok(Scalar::text(&joined).into())
}

fn single_ranges(list: &Operand) -> Vec<Operand> {
    match list {
        Operand::References(references) => {
            references.iter().copied().map(Operand::Reference).collect()
        }
        other => vec![other.clone()],
    }
}
