//! Decides how the widths that a sheet has for its columns apply on a screen.
//!
//! A workbook's width is only the starting point. A column grows if its texts need more room, and
//! it gives up its spare room if the sheet would not fit otherwise. A width that the user has
//! chosen is kept exactly, unless a number needs more.

use crate::base::{Axis, column_letters};
use crate::sheet::{Sheet, Width};

/// No workbook's width counts for more than this on a screen.
pub(super) const WIDEST_START: usize = 60;

/// Returns a column's heading. A column that is narrower than the whole heading gets only its
/// letters.
pub(super) fn column_heading(sheet: &Sheet, column: u32, width: Option<Width>) -> String {
    let letters = column_letters(column);
    let mut heading = format!("{column} {letters}");
    if width.is_some_and(|width| usize::from(width.characters) < heading.len()) {
        heading = letters;
    }

    in_brackets_if(sheet.hidden().contains(Axis::Column, column), heading)
}

pub(super) fn in_brackets_if(is_hidden: bool, heading: String) -> String {
    if is_hidden {
        format!("({heading})")
    } else {
        heading
    }
}

/// Returns the width with which a column starts. A workbook's width counts only up to `widest`.
pub(super) fn starting_width(width: Option<Width>, widest: usize) -> usize {
    match width {
        Some(width) if width.is_chosen => width.characters.into(),
        Some(width) => widest.min(width.characters.into()),
        None => 0,
    }
}

pub(super) fn is_chosen(width: Option<Width>) -> bool {
    width.is_some_and(|width| width.is_chosen)
}
