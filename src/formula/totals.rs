//! Finds the totals that an insertion would leave out of date without breaking them.

use super::moves::is_on;
use super::tokens::{self, Target};
use super::{Location, is_same_name};
use crate::base::{Range, Shift};

/// A function whose name starts with one of these words sums up a list.
const TOTAL_FUNCTIONS: [&str; 7] = [
    "SUM",
    "SUBTOTAL",
    "AGGREGATE",
    "AVERAGE",
    "COUNT",
    "MIN",
    "MAX",
];

/// Returns a range that the formula sums up, if an insertion on `sheet` comes just before or just
/// after that range.
pub(crate) fn range_left_behind(
    formula: &str,
    location: Location,
    sheet: &str,
    insertion: Shift,
) -> Option<Range> {
    let own_line = location.line_on(sheet, insertion.axis);
    let mut is_total = false;

    for token in tokens::tokens(formula) {
        match token.target {
            Target::Function(name) => is_total |= is_total_function(tokens::without_prefixes(name)),
            Target::Area(area) if is_total && is_on(&token, location.sheet, sheet) => {
                let would_grow = [insertion.at.saturating_sub(1), insertion.at]
                    .into_iter()
                    .any(|model| area.growing_end(insertion, model, own_line).is_some());

                // Nothing is missing above the first row or left of the first column.
                if would_grow && insertion.at > 1 {
                    return Some(area.range());
                }
            }
            _ => {}
        }
    }
    None
}

fn is_total_function(name: &str) -> bool {
    TOTAL_FUNCTIONS.iter().any(|total| {
        let start = name.get(..total.len());
        start.is_some_and(|start| is_same_name(start, total))
    })
}
