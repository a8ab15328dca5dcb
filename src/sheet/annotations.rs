//! A sheet's comments, links, conditional formats and validations.
//!
//! cellsh understands only where these are and what they refer to. So each one keeps the XML that
//! its workbook had for it, and saving patches only those two things in that XML.

use std::sync::Arc;

use super::{Edit, Editor, Log, Sheet, Text};
use crate::base::{Cell, Range};

/// What is attached to one cell. Like a style, it belongs to the cell and not to the cell's value.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Annotation {
    pub(crate) comment: Option<Arc<Comment>>,
    pub(crate) link: Option<Arc<Link>>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Comment {
    /// For a thread, this holds the text of each of its replies too.
    pub(crate) text: Text,
    pub(crate) author: String,
    pub(crate) xml: String,
    /// The XML of the box in which a spreadsheet program shows the comment. It may be empty.
    pub(crate) box_xml: String,
    /// Holds the XML of each message, if the comment is a thread.
    pub(crate) thread_xml: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Link {
    /// The address of a page, a file or a mailbox. It is empty or starts with `#` if the link leads
    /// into this workbook.
    pub(crate) target: String,
    /// A place within the target, such as `Sheet2!A1`.
    pub(crate) location: String,
    pub(crate) xml: String,
}

/// One test of a conditional format, or one validation.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct CellRule {
    pub(crate) xml: Arc<str>,
    /// True for a drop-down list, whose first formula gives the choices.
    pub(crate) is_list: bool,
    pub(crate) parts: Vec<RulePart>,
}

/// One rectangle of a rule, in which every cell has a copy of the same formulas.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct RulePart {
    /// Says which of the file's areas the part comes from. Two areas are never joined.
    pub(crate) area: usize,
    pub(crate) range: Range,
    /// They are written for the first cell of the range.
    pub(crate) formulas: Vec<String>,
}

impl Link {
    pub(crate) fn leads_outside(&self) -> bool {
        !self.target.is_empty() && !self.target.starts_with('#')
    }

    /// Returns where the link leads, as a person would write it.
    pub(crate) fn destination(&self) -> String {
        match (self.target.as_str(), self.location.as_str()) {
            (target, "") if self.leads_outside() => target.to_owned(),
            (target, location) if self.leads_outside() => format!("{target}#{location}"),
            ("", place) | (place, _) => place.trim_start_matches('#').to_owned(),
        }
    }
}

impl Sheet {
    pub(crate) fn annotation(&self, cell: Cell) -> Annotation {
        self.annotations.get(cell).cloned().unwrap_or_default()
    }

    pub(crate) fn comment(&self, cell: Cell) -> Option<&Comment> {
        self.annotations.get(cell)?.comment.as_deref()
    }

    pub(crate) fn link(&self, cell: Cell) -> Option<&Link> {
        self.annotations.get(cell)?.link.as_deref()
    }

    /// Returns the cells that have a comment or a link, in reading order.
    pub(crate) fn annotated_cells(&self) -> impl Iterator<Item = Cell> {
        self.annotations.cells()
    }

    pub(crate) fn comments(&self) -> impl Iterator<Item = (Cell, &Comment)> {
        self.annotated_cells()
            .filter_map(|cell| Some((cell, self.comment(cell)?)))
    }

    pub(crate) fn links(&self) -> impl Iterator<Item = (Cell, &Link)> {
        self.annotated_cells()
            .filter_map(|cell| Some((cell, self.link(cell)?)))
    }

    pub(crate) fn rules(&self) -> &[CellRule] {
        &self.rules
    }
}

impl<L: Log> Editor<'_, L> {
    pub(crate) fn annotate(&mut self, cell: Cell, annotation: Annotation) {
        let new = Some(annotation).filter(|new| *new != Annotation::default());

        if self.sheet.annotations.get(cell) != new.as_ref() {
            self.edit(Edit::Annotation(cell, new));
        }
    }

    pub(crate) fn set_comment(&mut self, cell: Cell, comment: Option<Arc<Comment>>) {
        let old = self.sheet.annotation(cell);
        self.annotate(cell, Annotation { comment, ..old });
    }

    pub(crate) fn set_link(&mut self, cell: Cell, link: Option<Arc<Link>>) {
        let old = self.sheet.annotation(cell);
        self.annotate(cell, Annotation { link, ..old });
    }

    /// Replaces all the rules. A rule that has no cells left is dropped.
    pub(crate) fn set_rules(&mut self, mut rules: Vec<CellRule>) {
        rules.retain(|rule| !rule.parts.is_empty());

        if rules != self.sheet.rules {
            self.edit(Edit::Rules(rules));
        }
    }
}

impl Editor<'_, super::Unlogged> {
    pub(crate) fn add_rule(&mut self, rule: CellRule) {
        self.sheet.rules.push(rule);
    }
}
