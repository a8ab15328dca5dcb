//! Keeps the prompt's journal up to date, and tells the user when that fails.

use crate::base::{Error, ErrorKind};
use crate::command::Context;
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

    /// Keeps the unsaved sheets for `:recover`, before other sheets replace them. Returns whether
    /// `:recover --list` now has one more set of sheets.
    pub(crate) fn set_work_aside(&mut self) -> bool {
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

    /// Closes the journal when the prompt ends, and deletes all but the newest sets of sheets.
    /// Returns whether `:recover` can bring back all the work.
    pub(crate) fn close_journal(&mut self) -> bool {
        let Some(mut journal) = self.journal.take() else {
            return false;
        };

        // If tidying deletes the journal of the sheets that are open, closing records those sheets
        // again.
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

    /// Gives a note for the first of several failures in a row. An interruption by Ctrl-C is not a
    /// failure.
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
