//! The commands that change the sheets.

pub(super) mod apply;
pub(super) mod contest;
pub(super) mod enter;
pub(super) mod format;
pub(super) mod insert;
pub(super) mod rearrange;
pub(super) mod replace;
pub(super) mod reshape;
pub(super) mod sheets;
pub(super) mod sort;
pub(super) mod surprises;
