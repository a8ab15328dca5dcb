//! The primitive edits. Applying one returns its inverse, so one function does, undoes and redoes.

use std::collections::TryReserveError;
use std::mem;

use super::forest::Links;
use super::{CellStyle, Content, Sheet, Text};
use crate::base::{Cell, Shift, Size};

/// An inverse is valid only on the sheet that returned it, in the state in which it did.
#[derive(Debug)]
pub(crate) enum Edit {
    Content(Cell, Option<Content>),
    Style(Cell, Option<CellStyle>),
    Links(Cell, Option<Links>),
    Retext(Box<Retext>),
    /// Moves the cells but leaves the size. Those that it deletes must be blank.
    Shift(Shift),
    Size(Size),
}

/// Gives a new text to those of the cells that hold an old one. Neither is empty.
#[derive(Debug)]
pub(crate) struct Retext {
    pub(super) cells: Vec<Cell>,
    pub(super) old: Text,
    pub(super) new: Text,
}

/// Receives the inverse of each edit that an [`Editor`](super::Editor) makes.
pub(crate) trait Log {
    fn record(&mut self, inverse: Edit);

    /// Makes room for so many more edits, if the memory can be had.
    fn try_reserve(&mut self, edits: usize) -> Result<(), TryReserveError>;
}

/// Keeps nothing.
pub(crate) struct Unlogged;

impl Log for Unlogged {
    fn record(&mut self, _: Edit) {}

    fn try_reserve(&mut self, _: usize) -> Result<(), TryReserveError> {
        Ok(())
    }
}

impl Edit {
    /// One of the cells that it concerns, unless it concerns the whole sheet.
    pub(crate) fn cell(&self) -> Option<Cell> {
        match self {
            Self::Content(cell, _) | Self::Style(cell, _) | Self::Links(cell, _) => Some(*cell),
            Self::Retext(retext) => retext.cells.first().copied(),
            Self::Shift(_) | Self::Size(_) => None,
        }
    }

    /// Roughly the memory that it may be the last to keep alive.
    pub(crate) fn heap_bytes(&self) -> usize {
        match self {
            Self::Content(_, Some(content)) => content.heap_bytes(),
            Self::Retext(retext) => {
                size_of_val(retext.cells.as_slice()) + retext.old.len() + retext.new.len()
            }
            _ => 0,
        }
    }
}

impl Sheet {
    pub(crate) fn apply(&mut self, edit: Edit) -> Edit {
        match edit {
            Edit::Content(cell, content) => {
                let old = self.contents.replace(cell, content);
                self.reindex(&[cell]);
                Edit::Content(cell, old)
            }
            Edit::Style(cell, style) => {
                let old = self.styles.replace(cell, style);
                self.reindex(&[cell]);
                Edit::Style(cell, old)
            }
            Edit::Links(cell, links) => Edit::Links(cell, self.forest.relink(cell, links)),
            Edit::Retext(mut retext) => {
                self.retext(&mut retext);
                Edit::Retext(retext)
            }
            Edit::Shift(shift) => {
                self.contents.shift(shift, |_| {});
                self.styles.shift(shift, |_| {});
                self.forest.shift(shift);
                self.index = None;
                Edit::Shift(shift.inverse())
            }
            Edit::Size(size) => Edit::Size(mem::replace(&mut self.size, size)),
        }
    }

    /// Turns `retext` into its inverse, which lists only the cells that it changed.
    pub(super) fn retext(&mut self, retext: &mut Retext) {
        retext
            .cells
            .retain(|&cell| match self.contents.get_mut(cell) {
                Some(Content::Text(text)) if *text == retext.old => {
                    *text = retext.new.clone();
                    true
                }
                _ => false,
            });

        self.reindex(&retext.cells);
        mem::swap(&mut retext.old, &mut retext.new);
    }
}
