//! Defines the smallest edits of a sheet. Applying an edit returns its inverse, so one function
//! serves for doing, undoing and redoing.

use std::{mem, slice};

use super::forest::Links;
use super::{Annotation, CellRule, CellStyle, Content, Hidden, LineStyles, Sheet, Text, Widths};
use crate::base::{Cell, Renumbering, Size};

/// A part of a rule takes about this much memory, with its formulas.
const BYTES_PER_RULE_PART: usize = 160;

/// An inverse may only be applied to the sheet that returned it, while that sheet is still in the
/// same state.
#[derive(Debug)]
pub(crate) enum Edit {
    Content(Cell, Option<Content>),
    Style(Cell, Option<CellStyle>),
    Annotation(Cell, Option<Annotation>),
    Links(Cell, Option<Links>),
    Retext(Box<Retext>),
    /// Moves the cells, but leaves the size as it is. The cells that are deleted must already be
    /// blank.
    Renumber(Renumbering),
    Size(Size),
    /// Holds the first cell that scrolls.
    Frozen(Cell),
    Hidden(Box<Hidden>),
    LineStyles(Box<LineStyles>),
    Widths(Box<Widths>),
    Rules(Vec<CellRule>),
}

/// Replaces one text by another in a list of cells. All those cells must hold the same text.
#[derive(Debug)]
pub(crate) struct Retext {
    cells: Vec<Cell>,
    text: Text,
}

/// Receives the inverse of each edit that an [`Editor`](super::Editor) makes.
pub(crate) trait Log {
    /// The memory that the log needs to keep one edit.
    const BYTES_PER_EDIT: usize;

    fn record(&mut self, inverse: Edit);

    /// Records an inverse that is costly to make. A log that keeps nothing never calls `make`.
    fn record_with(&mut self, make: impl FnOnce() -> Edit) {
        self.record(make());
    }
}

/// A log that keeps nothing.
pub(crate) struct Unlogged;

impl Log for Unlogged {
    const BYTES_PER_EDIT: usize = 0;

    fn record(&mut self, _: Edit) {}

    fn record_with(&mut self, _: impl FnOnce() -> Edit) {}
}

impl Edit {
    pub(super) fn retext(cells: &[Cell], text: &str) -> Self {
        Self::Retext(Box::new(Retext {
            cells: cells.to_vec(),
            text: text.into(),
        }))
    }

    /// Returns the cells that the edit changes. The list is empty for an edit of the whole sheet.
    pub(crate) fn cells(&self) -> &[Cell] {
        match self {
            Self::Content(cell, _)
            | Self::Style(cell, _)
            | Self::Annotation(cell, _)
            | Self::Links(cell, _) => slice::from_ref(cell),
            Self::Retext(retext) => &retext.cells,
            Self::Renumber(_)
            | Self::Size(_)
            | Self::Frozen(_)
            | Self::Hidden(_)
            | Self::LineStyles(_)
            | Self::Widths(_)
            | Self::Rules(_) => &[],
        }
    }

    /// Estimates the memory that dropping the edit may free.
    pub(crate) fn heap_bytes(&self) -> usize {
        match self {
            Self::Content(_, Some(content)) => content.heap_bytes(),
            Self::Retext(retext) => retext.cells.capacity() * size_of::<Cell>() + retext.text.len(),
            Self::Rules(rules) => {
                let parts: usize = rules.iter().map(|rule| rule.parts.len()).sum();
                parts * BYTES_PER_RULE_PART
            }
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
            Edit::Annotation(cell, new) => {
                Edit::Annotation(cell, self.annotations.replace(cell, new))
            }
            Edit::Rules(rules) => Edit::Rules(mem::replace(&mut self.rules, rules)),
            Edit::Links(cell, links) => Edit::Links(cell, self.forest.relink(cell, links)),
            Edit::Retext(retext) => Edit::Retext(self.retext(retext)),
            Edit::Renumber(renumbering) => Edit::Renumber(self.renumber(renumbering)),
            Edit::Size(size) => Edit::Size(mem::replace(&mut self.size, size)),
            Edit::Frozen(corner) => Edit::Frozen(mem::replace(&mut self.frozen, corner)),
            Edit::Hidden(hidden) => Edit::Hidden(mem::replace(&mut self.hidden, *hidden).into()),
            Edit::LineStyles(styles) => {
                self.index = None;
                Edit::LineStyles(mem::replace(&mut self.line_styles, *styles).into())
            }
            Edit::Widths(widths) => Edit::Widths(mem::replace(&mut self.widths, *widths).into()),
        }
    }

    pub(super) fn replace_content(
        &mut self,
        cell: Cell,
        content: Option<Content>,
    ) -> Option<Content> {
        if self.has_formulas() || matches!(content, Some(Content::Formula(_))) {
            self.track_formula(cell, content.as_ref());
        }
        if let Some(watch) = &mut self.input_watch {
            watch.follow(self.contents.get(cell), content.as_ref());
        }

        let old = self.contents.replace(cell, content);
        self.reindex(cell);
        old
    }

    fn track_formula(&mut self, cell: Cell, new: Option<&Content>) {
        let old = self.contents.get(cell).and_then(Content::as_formula);
        let new = new.and_then(Content::as_formula);
        self.formula_count += usize::from(new.is_some());
        self.formula_count -= usize::from(old.is_some());

        let is_changed = match (old, new) {
            (Some(old), Some(new)) => !old.has_inputs_of(new),
            (None, None) => false,
            _ => true,
        };
        if is_changed {
            self.changed_formulas.push(cell);
        }
    }

    fn replace_style(&mut self, cell: Cell, style: Option<CellStyle>) -> Option<CellStyle> {
        let old = self.styles.replace(cell, style);
        self.reindex(cell);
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

    fn renumber(&mut self, renumbering: Renumbering) -> Renumbering {
        self.contents.renumber(&renumbering, |_| {});
        self.styles.renumber(&renumbering, |_| {});
        self.annotations.renumber(&renumbering, |_| {});
        self.forest.renumber(&renumbering);
        self.index = None;

        renumbering.inverse()
    }
}
