//! Judges a learner's own answers.

mod route;
mod script;
mod walls;

pub(crate) use route::check_hops;
pub(crate) use script::ScriptJudge;
pub(crate) use walls::{check_counts, sum};

use crate::base::phrase::{counted, grouped};

/// Returns a text such as `2 of 9 cells are wrong`.
fn tally(wrong: usize, all: usize, noun: &str) -> String {
    let verb = if wrong == 1 { "is" } else { "are" };
    format!("{} of {} {verb} wrong", grouped(wrong), counted(all, noun))
}
