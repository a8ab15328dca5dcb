//! Keeps a prompt's work on disk as it happens, so that nothing acknowledged is lost.
//!
//! A journal is a `.cells` snapshot followed by a record for each later step. A step that needs
//! only its line costs one short record, whatever the sheet's size; any other takes a new snapshot.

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
    /// `None` until there is something to record.
    open: Option<OpenFile>,
    /// The states that a journal which was left in the folder holds already, with its path.
    held: HashMap<Revision, PathBuf>,
}

struct OpenFile {
    /// Locked, which tells other shells that it is not left over.
    file: File,
    path: PathBuf,
    /// The snapshot's revision, then that of each recorded step still in effect.
    revisions: Vec<Revision>,
    /// The position of the current sheet, as last recorded.
    sheet: usize,
    /// The file for a bare `:save`, as last recorded.
    home: Option<Home>,
    /// A write failed, so the file may lack steps. Only a new snapshot can follow.
    is_broken: bool,
}

/// How the steps in effect differ from those recorded.
struct Difference<'a> {
    /// How many of the recorded revisions still hold.
    kept: usize,
    /// The steps after those and their lines, oldest first.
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

    /// Says that a state of the session is what another journal holds, and so needs no copy.
    pub(crate) fn note_held(&mut self, revision: Revision, path: &Path) {
        self.held.insert(revision, path.to_owned());
    }

    /// Brings the file up to date with the session.
    pub(crate) fn record(&mut self, session: &Session) -> Result<()> {
        if self.is_held(session.revision()) {
            return self.remove();
        }

        let is_up_to_date = match &mut self.open {
            None => session.revision() == 0,
            Some(open) if !open.path.exists() => false,
            Some(open) => match open.difference(session) {
                // If appending fails, a snapshot replaces the broken file.
                Some(difference) => {
                    open.is_broken = open.append(&difference, session).is_err();
                    !open.is_broken
                }
                None => false,
            },
        };
        if !is_up_to_date {
            self.take_snapshot(session)?;
        }

        if let Some(open) = &mut self.open {
            open.path = state_folder::set_status(&open.path, status_of(session))?;
        }
        Ok(())
    }

    /// Leaves unsaved work for `:recover`. Returns whether that makes a new set.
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

    /// It goes to a new file, since Windows cannot rename over one that is open.
    fn take_snapshot(&mut self, session: &Session) -> Result<()> {
        // Someone may have removed it.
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
    /// `None` if records cannot say it.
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
