//! Keeps a prompt's work on disk as it happens, so that no edit is lost once the prompt has
//! confirmed it.
//!
//! A journal is a `.cells` snapshot followed by a record for each later step. A step that can be
//! replayed from its command costs one short record, whatever the sheet's size. Any other step
//! needs a new snapshot.

use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::atomic::{self, Access};
use super::home::Home;
use super::recording::MEANINGS;
use super::state_folder::{self, StateFolder, Status};
use crate::base::Result;
use crate::formats::cells::{self, quoted};
use crate::session::{Replay, Revision, Session, Step};

pub(crate) struct Journal {
    folder: StateFolder,
    /// This is `None` until there is something to record.
    open: Option<OpenFile>,
    /// Lists the revisions that another journal in the folder already holds, each with that
    /// journal's path.
    held: HashMap<Revision, PathBuf>,
}

struct OpenFile {
    /// The file is locked, which tells other shells that a prompt is still using it.
    file: File,
    path: PathBuf,
    /// Holds the snapshot's revision, and then the revision of each recorded step that is still in
    /// effect.
    revisions: Vec<Revision>,
    /// The position of the current sheet, as last recorded.
    sheet: usize,
    /// The file for a bare `:save`, as last recorded.
    home: Option<Home>,
    /// True after a failed write. The file may then lack steps, so only a new snapshot can follow.
    is_broken: bool,
}

/// Says how the steps in effect differ from the recorded steps.
struct Difference<'a> {
    /// Counts the recorded revisions that are still in effect.
    kept: usize,
    /// Holds the steps that are not recorded yet, each with its command, oldest first.
    new_steps: Vec<(&'a Step, &'a str)>,
}

impl Journal {
    pub(crate) fn new(folder: StateFolder) -> Self {
        Self {
            folder,
            open: None,
            held: HashMap::default(),
        }
    }

    /// Notes that another journal already holds this revision of the session, so it need not be
    /// recorded again.
    pub(crate) fn note_held(&mut self, revision: Revision, path: &Path) {
        self.held.insert(revision, path.to_owned());
    }

    /// Brings the file up to date with the session.
    pub(crate) fn record(&mut self, session: &Session) -> Result<()> {
        if self.is_held(session.revision()) {
            return self.remove();
        }

        if !self.append_new_steps(session) {
            self.take_snapshot(session)?;
        }

        if let Some(open) = &mut self.open {
            open.path = state_folder::set_status(&open.path, status_of(session))?;
        }
        Ok(())
    }

    /// Returns false if appending is not enough, so that a new snapshot is needed.
    fn append_new_steps(&mut self, session: &Session) -> bool {
        let Some(open) = &mut self.open else {
            // A session in which nothing has happened needs no journal.
            return session.revision() == 0;
        };
        if !open.path.exists() {
            return false;
        }
        let Some(difference) = open.difference(session) else {
            return false;
        };

        open.is_broken = open.append(&difference, session).is_err();
        !open.is_broken
    }

    /// Leaves any unsaved work for `:recover`. Returns whether that has added a set to the list.
    pub(crate) fn close(&mut self, session: &Session) -> Result<bool> {
        if let Err(error) = self.record(session) {
            // The file holds the earlier part of the work, so a later snapshot must not remove it.
            self.open = None;
            return Err(error);
        }
        if !session.is_unsaved() {
            self.remove()?;
        }

        let Some(open) = self.open.take() else {
            return Ok(false);
        };
        self.note_held(session.revision(), &open.path);
        Ok(true)
    }

    /// Drops the oldest sets, if there are too many.
    pub(crate) fn tidy(&self) {
        self.folder.tidy();
    }

    fn is_held(&self, revision: Revision) -> bool {
        self.held
            .get(&revision)
            .is_some_and(|path| state_folder::is_left(path))
    }

    /// Writes the whole document to a new journal file. The old file is not reused, because Windows
    /// cannot rename over an open file.
    fn take_snapshot(&mut self, session: &Session) -> Result<()> {
        // Someone may have removed the folder.
        self.folder.create()?;

        let path = self.folder.new_journal_path(status_of(session));
        let home = Home::of(session.book());
        let fill = |writer: &mut BufWriter<&File>| {
            writer.get_ref().lock()?;
            cells::write_snapshot(session.document(), writer)?;
            writeln!(writer, "meanings {MEANINGS}")?;

            if let Some(record) = home.as_ref().and_then(Home::record) {
                writer.write_all(record.as_bytes())?;
            }
            Ok(())
        };
        let file = atomic::write(&path, Access::OwnerOnly, fill, || Ok(()))?;

        self.remove()?;
        self.open = Some(OpenFile {
            file,
            path,
            revisions: vec![session.revision()],
            sheet: session.book().current_position(),
            home,
            is_broken: false,
        });
        Ok(())
    }

    fn remove(&mut self) -> Result<()> {
        match self.open.take().map(|open| fs::remove_file(open.path)) {
            Some(Err(error)) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            _ => Ok(()),
        }
    }
}

fn status_of(session: &Session) -> Status {
    if session.is_unsaved() {
        Status::Unsaved
    } else {
        Status::Saved
    }
}

impl OpenFile {
    /// Returns `None` if records cannot describe the difference, so that a new snapshot is needed.
    fn difference<'a>(&self, session: &'a Session) -> Option<Difference<'a>> {
        if self.is_broken {
            return None;
        }

        let snapshot = self.revisions[0];
        let mut common = session.oldest_revision();
        let mut new_steps = Vec::new();

        for (step, line) in session.steps().rev() {
            if self.revisions.binary_search(&step.revision).is_ok() {
                common = step.revision;
                break;
            }
            if step.replay != Replay::FromLine || step.revision < snapshot {
                return None;
            }
            new_steps.push((step, line));
        }
        new_steps.reverse();

        let kept = self.revisions.binary_search(&common).ok()? + 1;
        Some(Difference { kept, new_steps })
    }

    fn append(&mut self, difference: &Difference, session: &Session) -> Result<()> {
        let mut records = "undo\n".repeat(self.revisions.len() - difference.kept);
        self.revisions.truncate(difference.kept);

        for (step, line) in &difference.new_steps {
            records += &format!("step {} {}\n", step.sheet_position + 1, quoted(line));
            self.revisions.push(step.revision);
        }

        let home = Home::of(session.book());
        if home != self.home {
            records.extend(home.as_ref().and_then(Home::record));
            self.home = home;
        }

        let sheet = session.book().current_position();
        if !records.is_empty() || sheet != self.sheet {
            records += &format!("on {}\n", sheet + 1);
            self.sheet = sheet;
            self.file.write_all(records.as_bytes())?;
        }
        Ok(())
    }
}
