//! Keeps a prompt's work on disk as it happens, so that no edit is lost once the prompt has
//! confirmed it.
//!
//! A journal is a `.cells` snapshot followed by the effects of the later steps. So an ordinary edit
//! costs one short append, whatever the sheet's size. A new snapshot is taken when a step replaces
//! the whole book, grid or graph, and when the effects have grown larger than the snapshot.

use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::atomic::{self, Access};
use super::home::Home;
use super::state_folder::{self, StateFolder, Status};
use crate::base::{Result, text};
use crate::formats::cells::{self, quoted};
use crate::session::{Revision, Session};

/// Even after the smallest snapshot there is room for this many bytes of records, because a
/// snapshot must wait for the disk.
const SPARE_BYTES: usize = 64 << 10;
const LONGEST_COMMAND: usize = 60;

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
    /// Holds the snapshot's revision, and then the revision after each record of effects that has
    /// not been undone.
    revisions: Vec<Revision>,
    /// Says how many more bytes of records are better than a new snapshot.
    room: usize,
    /// The position of the current sheet, as last recorded.
    sheet: usize,
    /// The file for a bare `:save`, as last recorded.
    home: Option<Home>,
    /// True after a failed append. The file may then lack steps, so only a new snapshot can follow.
    is_broken: bool,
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
        if open.is_broken || !open.path.exists() {
            return false;
        }

        open.is_broken = open.append(session).is_none();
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

            if let Some(record) = home.as_ref().and_then(Home::record) {
                writer.write_all(record.as_bytes())?;
            }
            Ok(())
        };
        let file = atomic::write(&path, Access::OwnerOnly, fill, || Ok(()))?;
        let room = file.metadata()?.len() as usize + SPARE_BYTES;

        self.remove()?;
        self.open = Some(OpenFile {
            file,
            path,
            revisions: vec![session.revision()],
            room,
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
    /// Returns `None` if records cannot bring the file up to date, or if a snapshot is smaller.
    fn append(&mut self, session: &Session) -> Option<()> {
        let (kept, new_step_count) = self.compare_with(session)?;
        let mut records = "undo\n".repeat(self.revisions.len() - kept).into_bytes();
        self.revisions.truncate(kept);

        if new_step_count > 0 {
            write_steps(session, new_step_count, &mut records)?;
            self.revisions.push(session.revision());
        }

        let home = Home::of(session.book());
        if home != self.home {
            let record = home.as_ref().and_then(Home::record).unwrap_or_default();
            records.extend(record.bytes());
            self.home = home;
        }

        let sheet = session.book().current_position();
        if !records.is_empty() || sheet != self.sheet {
            records.extend(format!("on {}\n", sheet + 1).bytes());
            self.sheet = sheet;
        }

        self.room = self.room.checked_sub(records.len())?;
        self.file.write_all(&records).ok()
    }

    /// Counts the recorded revisions that are still in effect, and the steps that have come after
    /// them. Returns `None` if the session has gone back to before the snapshot.
    ///
    /// One record may hold all the steps of a script. If only some of those steps are undone, the
    /// whole record is undone, and the remaining steps count as new.
    fn compare_with(&self, session: &Session) -> Option<(usize, usize)> {
        let newest_first = session.steps().rev().map(|(step, _)| step.revision);
        let revisions = newest_first.chain([session.oldest_revision()]);

        for (new_step_count, revision) in revisions.enumerate() {
            if let Ok(position) = self.revisions.binary_search(&revision) {
                return Some((position + 1, new_step_count));
            }
        }
        None
    }
}

/// Writes the effects of the newest `count` steps as one record.
fn write_steps(session: &Session, count: usize, records: &mut Vec<u8>) -> Option<()> {
    let footprint = session.footprint(count)?;
    let (_, command) = session.steps().next_back()?;

    let command = quoted(&text::cut(command.trim(), LONGEST_COMMAND));
    records.extend(format!("effects {command}\n").bytes());
    cells::write_effects(session.document(), &footprint, records).ok()?;
    records.extend(b"end\n");
    Some(())
}
