//! Tracks which state of the session is in a file. The baseline is the sheets as they were opened
//! or last saved.

use std::ops::RangeBounds;
use std::path::PathBuf;

use super::{Change, Revision, Session};
use crate::base::{Error, Result, Stamp, memory};
use crate::book::diff::Renumberings;
use crate::book::{Baseline, Document, Loaded, Tab, TextFile};
use crate::sheet::Edit;

/// An earlier version of the sheets.
pub(crate) struct PastSheets {
    pub(crate) tabs: Vec<Tab>,
    /// This is empty if the history does not reach back to that version.
    pub(crate) undoing: Renumberings,
}

impl PastSheets {
    fn without_history(tabs: Vec<Tab>) -> Self {
        Self {
            tabs,
            undoing: Renumberings::default(),
        }
    }
}

impl Session {
    /// Returns the revision of the last step that changed the sheets, counting the running command.
    pub(super) fn book_revision(&self) -> Revision {
        if self.past.open_changes() > self.running.map_changes {
            return self.next_revision;
        }

        match self.past.newest() {
            Some(step) => step.book_revision,
            None => self.past.oldest_revision(),
        }
    }

    /// Notes that the sheets, as the running command leaves them, are also in a file.
    pub(crate) fn mark_saved(&mut self, home: Option<PathBuf>) {
        self.document.book.home = home;
        self.start_baseline(false);
    }

    /// Notes that the sheet has been saved to this CSV or TSV file.
    pub(crate) fn note_text_file(&mut self, file: TextFile) {
        self.document.book.text_file = Some(file);
    }

    /// Notes that the sheets were read from this version of a file, or written to it.
    pub(crate) fn note_file_version(&mut self, resolved: PathBuf, stamp: Stamp) {
        self.document.book.file_versions.insert(resolved, stamp);
    }

    /// Notes that the running command has brought in sheets that no file holds.
    pub(crate) fn mark_brought_in(&mut self) {
        self.start_baseline(true);
    }

    fn start_baseline(&mut self, is_in_no_file: bool) {
        self.document.book.baseline = Baseline {
            revision: self.book_revision(),
            is_in_no_file,
            copy: None,
        };
    }

    /// Returns a copy of the sheets as they were opened or last saved.
    pub(crate) fn baseline_sheets(&mut self) -> Result<PastSheets> {
        let baseline = &self.book().baseline;
        let revision = baseline.revision;
        if revision == 0 {
            return Ok(PastSheets::without_history(
                Document::blank(self.first_size).book.into_tabs(),
            ));
        }

        memory::require(self.book().heap_bytes())?;
        if let Some(copy) = &baseline.copy {
            return Ok(PastSheets::without_history(copy.clone()));
        }

        let Some(count) = self.steps_since(revision) else {
            let error =
                Error::new("the history no longer reaches back to when the sheets were saved");
            return Err(error.with_hint(":diff FILE compares them with a file"));
        };
        let mut past = self.rewind();
        let mut undoing = Renumberings::default();
        for _ in 0..count {
            for change in past.changes() {
                if let Change::Edit(id, Edit::Renumber(renumbering)) = change {
                    undoing.entry(*id).or_default().push(renumbering.clone());
                }
            }
            past.back();
        }
        Ok(PastSheets {
            tabs: past.book().tabs().to_vec(),
            undoing,
        })
    }

    /// Copies the baseline if it is among these revisions, which the history is about to lose.
    pub(super) fn keep_baseline(&mut self, lost: impl RangeBounds<Revision>) {
        let baseline = &self.book().baseline;

        if baseline.copy.is_none() && lost.contains(&baseline.revision) {
            // If copying fails, the only harm is that a later `:diff` fails.
            self.document.book.baseline.copy = self.baseline_sheets().ok().map(|past| past.tabs);
        }
    }

    /// Copies the baseline if the next undo would go back past it. If that step opened the sheets,
    /// no copy is needed, because undoing the step takes the sheets away.
    pub(super) fn keep_baseline_past_undo(&mut self) {
        let revision = self.revision();
        let is_at_baseline = self.book().baseline.revision == revision;

        if is_at_baseline
            && !self
                .past
                .newest_changes()
                .any(|change| matches!(change, Change::ReplaceBook(_)))
        {
            self.keep_baseline(revision..=revision);
        }
    }

    pub(crate) fn mark_grid_saved(&mut self) {
        self.document.grid.iter_mut().for_each(Loaded::mark_saved);
    }

    pub(crate) fn mark_graph_saved(&mut self) {
        self.document.graph.iter_mut().for_each(Loaded::mark_saved);
    }

    /// Returns whether the sheets differ from every file. Emptying a file's sheets counts as work,
    /// but a blank sheet that never had a file does not.
    pub(crate) fn has_unsaved_sheets(&self) -> bool {
        let book = self.book();
        let had_file = book.home.is_some() || book.file_name.is_some();
        let is_blank = book.tabs().len() == 1 && self.current_sheet().is_empty();
        let differs = book.baseline.is_in_no_file || self.book_revision() != book.baseline.revision;

        differs && (had_file || !is_blank)
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.has_unsaved_sheets()
            || self.document.has_unsaved_grid()
            || self.document.has_unsaved_graph()
    }
}
