//! The uses of functions that are known to be unreliable. Such a use makes its formula stale.

use crate::formula::evaluator::{Arguments, Operand};
use crate::formula::values::Scalar;

/// The library loops as often as some arguments say, and cannot be interrupted.
const LARGEST_LOOP_COUNT: f64 = 1e6;

/// Whether a character counts as one byte or as two depends on the language of the system.
pub(super) fn ascii_only(arguments: &Arguments) -> Result<(), &'static str> {
    let is_other_text = |operand: &Operand| matches!(operand, Operand::Scalar(Scalar::Text(text)) if !text.is_ascii());

    if arguments.all().iter().any(is_other_text) {
        return Err("of a text whose result depends on the system's language");
    }
    Ok(())
}

pub(super) fn small_numbers(arguments: &Arguments) -> Result<(), &'static str> {
    let mut numbers = (0..arguments.all().len()).map(|position| arguments.number(position));

    if numbers.any(|number| number.abs() > LARGEST_LOOP_COUNT) {
        return Err("with a number above one million");
    }
    Ok(())
}
