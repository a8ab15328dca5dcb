//! Looks at the past by undoing steps for a while.

use itertools::Itertools;

use super::{Change, Revision, Session, Step};
use crate::base::Cell;
use crate::book::Book;
use crate::sheet::{Edit, Value};

/// Undoes steps one by one, and redoes them all when it is dropped. The running command must not
/// have changed anything.
pub(crate) struct Rewind<'a> {
    session: &'a mut Session,
    undone: usize,
    sheet_position: usize,
}

impl Session {
    pub(crate) fn rewind(&mut self) -> Rewind<'_> {
        debug_assert!(
            !self.has_uncommitted_changes(),
            "an open step cannot be rewound"
        );

        Rewind {
            undone: 0,
            sheet_position: self.book().current_position(),
            session: self,
        }
    }

    /// Returns how many steps must be undone to get back to a revision, or `None` if undo cannot
    /// reach it.
    pub(crate) fn steps_since(&self, revision: Revision) -> Option<usize> {
        let revisions = self.steps().rev().map(|(step, _)| step.revision);
        revisions
            .chain([self.oldest_revision()])
            .position(|held| held == revision)
    }

    /// Returns the values on a sheet that the running command has replaced by something
    /// else. Formulas that a value has replaced are left out, because they are a [`Consequence`].
    ///
    /// [`Consequence`]: super::Consequence
    pub(crate) fn overwritten_values(
        &self,
        sheet: usize,
    ) -> impl Iterator<Item = (Cell, Value<'_>)> {
        let tab = &self.book().tabs()[sheet];

        let old_contents = self.past.open_since(0).filter_map(|change| match change {
            Change::Edit(id, Edit::Content(cell, Some(old))) if *id == tab.id => Some((*cell, old)),
            _ => None,
        });
        old_contents
            .unique_by(|&(cell, _)| cell)
            .filter_map(|(cell, old)| {
                let old_value = Value::new(old, tab.sheet.style(cell))?;
                let is_lost = match (old.as_formula(), tab.sheet.content(cell)) {
                    (_, None) => true,
                    (Some(old), Some(new)) => {
                        new.as_formula().is_some_and(|new| new.text != old.text)
                    }
                    (None, Some(_)) => tab.sheet.text(cell) != Some(old_value.text()),
                };
                is_lost.then_some((cell, old_value))
            })
    }

    /// Returns the cells of the current sheet that the newest step edited.
    pub(crate) fn last_edited_cells(&self) -> impl Iterator<Item = Cell> {
        let current = self.book().current().id;

        let edits = self
            .past
            .newest_changes()
            .filter_map(move |change| match change {
                Change::Edit(id, edit) if *id == current => Some(edit),
                _ => None,
            });
        edits.flat_map(Edit::cells).copied()
    }
}

impl Rewind<'_> {
    pub(crate) fn book(&self) -> &Book {
        self.session.book()
    }

    /// Returns the step that [`Self::back`] would undo, with its command.
    pub(crate) fn step(&self) -> Option<(&Step, &str)> {
        self.session.steps().next_back()
    }

    /// Returns the changes that would undo that step, in the order in which they are applied.
    pub(crate) fn changes(&self) -> impl Iterator<Item = &Change> {
        self.session.past.newest_changes()
    }

    /// Undoes one more step. There must be a step left.
    pub(crate) fn back(&mut self) {
        debug_assert!(self.step().is_some(), "there is no step to undo");

        let session = &mut *self.session;
        session
            .past
            .move_step(&mut session.future, &mut session.document);
        self.undone += 1;
    }
}

impl Drop for Rewind<'_> {
    fn drop(&mut self) {
        let session = &mut *self.session;

        for _ in 0..self.undone {
            session
                .future
                .move_step(&mut session.past, &mut session.document);
        }
        session.switch_to(self.sheet_position);
    }
}
