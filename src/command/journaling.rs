//! Keeps the prompt's journal up to date, and tells the user when that fails.

use super::Context;
use crate::base::{Error, ErrorKind};
use crate::store::Journal;

impl Context {
    /// Records the session for recovery. After a failure, every edit tries again.
    pub(crate) fn record(&mut self) {
        let Some(journal) = &mut self.journal else {
            return;
        };
        if self.unrecorded == Some(self.session.revision()) {
            return;
        }

        match journal.record(&self.session) {
            Ok(()) => {
                if self.unrecorded.take().is_some() {
                    let note = "cellsh is recording your work for :recover again";
                    self.notes.push(note.to_owned());
                }
            }
            Err(error) => self.report_journal_failure(&error),
        }
    }

    /// Leaves unsaved sheets for `:recover`, before other sheets replace them.
    /// Returns whether `:recover --list` has gained a set.
    pub(super) fn set_work_aside(&mut self) -> bool {
        let Some(journal) = &mut self.journal else {
            return false;
        };

        match journal.close(&self.session) {
            Ok(is_new_set) => is_new_set,
            Err(error) => {
                if self.session.is_unsaved() {
                    self.notes.push(format!(
                        "cellsh could not record the sheets that were here ({error}); only :undo \
                         brings them back"
                    ));
                }
                false
            }
        }
    }

    /// Sets the work aside for good, and keeps only the newest sets. Returns whether `:recover`
    /// can bring back all the work.
    pub(crate) fn close_journal(&mut self) -> bool {
        let Some(mut journal) = self.journal.take() else {
            return false;
        };

        // If the first tidying drops the very set that is open, that set is recorded anew.
        journal.tidy();
        let result = journal.close(&self.session);
        journal.tidy();
        result.is_ok()
    }

    /// Starts a journal. `failure` says why the journal's folder cannot be written yet.
    pub(crate) fn start_journal(&mut self, journal: Journal, failure: Option<&Error>) {
        self.journal = Some(journal);

        if let Some(error) = failure {
            self.report_journal_failure(error);
        }
    }

    /// Gives a note only for the first of several failures in a row. Ctrl-C does not count.
    fn report_journal_failure(&mut self, error: &Error) {
        if error.kind() == ErrorKind::Interrupted {
            return;
        }

        if self.unrecorded.is_none() {
            self.notes.push(format!(
                "cellsh cannot record your work for :recover ({error}). It tries again at each \
                 edit; use :save to be safe"
            ));
        }
        self.unrecorded = Some(self.session.revision());
    }
}
