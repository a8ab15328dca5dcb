//! The commands that show and explain the sheets.

pub(super) mod annotations;
pub(super) mod diff;
pub(super) mod forest;
pub(super) mod formulas;
pub(super) mod look;
pub(super) mod status;
pub(super) mod why;
