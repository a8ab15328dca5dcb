//! Judges a learner's own answers.

mod route;
mod script;
mod walls;

use std::fmt::Display;

pub(crate) use route::check_hops;
pub(crate) use script::{ScriptJudge, answers_in};
pub(crate) use walls::{check_counts, sum};

use crate::base::phrase::{counted, grouped};

/// Returns a text such as `2 of 9 cells are wrong`.
fn tally(wrong: usize, all: usize, noun: &str) -> String {
    let verb = if wrong == 1 { "is" } else { "are" };
    format!("{} of {} {verb} wrong", grouped(wrong), counted(all, noun))
}

/// Says whose answer is whose. Every verdict uses this sentence, so that the order is always the
/// same.
pub(crate) fn contrast(printed: impl Display, right: impl Display) -> String {
    format!("your program printed {printed}; the right answer is {right}")
}

/// Works like [`contrast`] for an answer that has the wrong number of rows or fields.
fn contrast_counts(printed: usize, right: usize, noun: &str) -> String {
    format!(
        "your program printed {}; the right answer has {}",
        counted(printed, noun),
        grouped(right)
    )
}
