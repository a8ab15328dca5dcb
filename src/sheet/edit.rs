//! The primitive edits. Applying one returns its inverse, so one function does, undoes and redoes.

use std::mem;

use super::forest::Links;
use super::{CellStyle, Content, Hidden, Sheet, Text, Value};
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
    Hidden(Box<Hidden>),
}

/// Gives a text to cells that all hold one other text.
#[derive(Debug)]
pub(crate) struct Retext {
    pub(super) cells: Vec<Cell>,
    pub(super) text: Text,
}

/// Receives the inverse of each edit that an [`Editor`](super::Editor) makes.
pub(crate) trait Log {
    /// What it takes to keep one.
    const BYTES_PER_EDIT: usize;

    fn record(&mut self, inverse: Edit);
}

/// Keeps nothing.
pub(crate) struct Unlogged;

impl Log for Unlogged {
    const BYTES_PER_EDIT: usize = 0;

    fn record(&mut self, _: Edit) {}
}

impl Edit {
    /// One of the cells that it concerns, unless it concerns the whole sheet.
    pub(crate) fn cell(&self) -> Option<Cell> {
        match self {
            Self::Content(cell, _) | Self::Style(cell, _) | Self::Links(cell, _) => Some(*cell),
            Self::Retext(retext) => retext.cells.first().copied(),
            Self::Shift(_) | Self::Size(_) | Self::Hidden(_) => None,
        }
    }

    /// Roughly the memory that it may be the last to keep alive.
    pub(crate) fn heap_bytes(&self) -> usize {
        match self {
            Self::Content(_, Some(content)) => content.heap_bytes(),
            Self::Retext(retext) => size_of_val(retext.cells.as_slice()) + retext.text.len(),
            _ => 0,
        }
    }
}

impl Sheet {
    pub(crate) fn apply(&mut self, edit: Edit) -> Edit {
        match edit {
            Edit::Content(cell, content) => {
                Edit::Content(cell, self.replace_content(cell, content))
            }
            Edit::Style(cell, style) => Edit::Style(cell, self.replace_style(cell, style)),
            Edit::Links(cell, links) => Edit::Links(cell, self.forest.relink(cell, links)),
            Edit::Retext(retext) => Edit::Retext(self.retext(retext)),
            Edit::Shift(shift) => Edit::Shift(self.shift(shift)),
            Edit::Size(size) => Edit::Size(mem::replace(&mut self.size, size)),
            Edit::Hidden(hidden) => Edit::Hidden(mem::replace(&mut self.hidden, *hidden).into()),
        }
    }

    pub(super) fn replace_content(
        &mut self,
        cell: Cell,
        content: Option<Content>,
    ) -> Option<Content> {
        let Some(index) = &mut self.index else {
            return self.contents.replace(cell, content);
        };

        let style = self.styles.get(cell);
        if let Some(old) = self.contents.get(cell) {
            index.remove(cell, Value::new(old, style));
        }
        if let Some(new) = &content {
            index.add(cell, Value::new(new, style));
        }
        self.contents.replace(cell, content)
    }

    /// The content is out meanwhile, so that the index gets its text in the new format.
    fn replace_style(&mut self, cell: Cell, style: Option<CellStyle>) -> Option<CellStyle> {
        let content = self.replace_content(cell, None);
        let old = self.styles.replace(cell, style);
        self.replace_content(cell, content);
        old
    }

    fn retext(&mut self, mut retext: Box<Retext>) -> Box<Retext> {
        let content = Content::Text(retext.text.clone());

        for &cell in &retext.cells {
            if let Some(Content::Text(old)) = self.replace_content(cell, Some(content.clone())) {
                retext.text = old;
            }
        }
        retext
    }

    fn shift(&mut self, shift: Shift) -> Shift {
        self.contents.shift(shift, |_| {});
        self.styles.shift(shift, |_| {});
        self.forest.shift(shift);
        self.index = None;

        shift.inverse()
    }
}
