//! Lists everything that a sheet holds, for the code that saves sheets.

use super::{CellRule, Hidden, LineStyles, Sheet, Widths};
use crate::base::{Cell, Size};
use crate::numbers::fields::Conventions;

/// A saver takes this apart with a pattern that names every field. When sheets get a new kind of
/// state, no saver compiles until it has dealt with that state.
pub(crate) struct SheetState<'a> {
    pub(crate) size: Size,
    /// Gives access to the contents, styles, annotations and merges of single cells.
    pub(crate) cells: &'a Sheet,
    pub(crate) rules: &'a [CellRule],
    pub(crate) line_styles: &'a LineStyles,
    pub(crate) widths: &'a Widths,
    pub(crate) hidden: &'a Hidden,
    pub(crate) frozen: Cell,
    pub(crate) conventions: Conventions,
}

impl Sheet {
    pub(crate) fn state(&self) -> SheetState<'_> {
        let Self {
            size,
            rules,
            line_styles,
            widths,
            hidden,
            frozen,
            conventions,
            // These four are reached through `cells`.
            contents: _,
            styles: _,
            annotations: _,
            forest: _,
            // These are derived from the contents.
            index: _,
            formula_count: _,
            changed_formulas: _,
            input_watch: _,
        } = self;

        SheetState {
            size: *size,
            cells: self,
            rules,
            line_styles,
            widths,
            hidden,
            frozen: *frozen,
            conventions: *conventions,
        }
    }
}
