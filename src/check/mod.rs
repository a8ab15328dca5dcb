//! Judges a learner's own answers.

mod route;

pub(crate) use route::check_hops;
