//! Keeps a prompt's work on disk as it happens, so that nothing acknowledged is lost.
//!
//! A journal is a `.cells` snapshot followed by a record for each later step. A step that needs only
//! its line costs one short record, whatever the sheet's size; any other step takes a new snapshot.

mod store;

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use store::State;
pub(crate) use store::{LeftSet, Store};

use super::atomic::{self, Access};
use super::cells::{self, Tokens, quoted};
use super::{Input, text};
use crate::base::{Result, bail};
use crate::session::{Contents, Origin, Revision, Session};

pub(crate) struct Journal {
    store: Store,
    open: Option<OpenFile>,
}

struct OpenFile {
    /// Locked, which tells other shells that it is not left over.
    file: File,
    path: PathBuf,
    /// The snapshot's revision, then that of each recorded step still in effect.
    revisions: Vec<Revision>,
    sheet: usize,
}

/// A journal read back: running each line on its sheet, then going to `sheet`, restores the work.
pub(crate) struct Recorded {
    pub(crate) snapshot: Contents,
    pub(crate) steps: Vec<(usize, String)>,
    pub(crate) sheet: usize,
}

impl Journal {
    pub(crate) fn new(store: Store) -> Self {
        Self { store, open: None }
    }

    /// Brings the file up to date with the session.
    pub(crate) fn record(&mut self, session: &Session) -> Result<()> {
        let appended = self
            .open
            .as_mut()
            .map(|open| open.append(session))
            .transpose();
        if !matches!(appended, Ok(Some(true))) && (self.open.is_some() || session.revision() != 0) {
            self.snapshot(session)?;
        }
        let Some(open) = &mut self.open else {
            return Ok(());
        };
        open.path = State::of_work(session.is_unsaved()).give_to(&open.path)?;
        Ok(())
    }

    /// Leaves unsaved work for `:recover`, and removes the file if there is none.
    pub(crate) fn close(&mut self, session: &Session) -> Result<()> {
        self.record(session)?;
        if let Some(OpenFile { path, .. }) = self.open.take()
            && !session.is_unsaved()
        {
            fs::remove_file(path)?;
        }
        self.store.tidy();
        Ok(())
    }

    fn snapshot(&mut self, session: &Session) -> Result<()> {
        let path = self.open.as_ref().map_or_else(
            || self.store.new_path(State::of_work(session.is_unsaved())),
            |open| open.path.clone(),
        );
        let file = atomic::write(&path, Access::OwnerOnly, |writer| {
            writer.get_ref().lock()?;
            cells::write(session.contents(), writer)
        })?;
        self.open = Some(OpenFile {
            file,
            path,
            revisions: vec![session.revision()],
            sheet: session.book().current,
        });
        Ok(())
    }
}

impl OpenFile {
    /// Records how the steps in effect differ from those recorded; false if lines cannot say it.
    fn append(&mut self, session: &Session) -> Result<bool> {
        let is_recorded = |revision| self.revisions.binary_search(&revision).is_ok();
        let (mut new_steps, mut common) = (Vec::new(), session.oldest_revision());
        for step in session.steps() {
            if is_recorded(step.revision) {
                common = step.revision;
                break;
            } else if step.origin != Origin::Line || step.revision < self.revisions[0] {
                return Ok(false);
            }
            new_steps.push(step);
        }
        let Ok(position) = self.revisions.binary_search(&common) else {
            return Ok(false);
        };

        let mut records = "undo\n".repeat(self.revisions.len() - position - 1);
        self.revisions.truncate(position + 1);
        for step in new_steps.into_iter().rev() {
            let _ = writeln!(
                records,
                "step {} {}",
                step.sheet_before + 1,
                quoted(step.line)
            );
            self.revisions.push(step.revision);
        }
        if !records.is_empty() || self.sheet != session.book().current {
            self.sheet = session.book().current;
            self.file
                .write_all(format!("{records}on {}\n", self.sheet + 1).as_bytes())?;
        }
        Ok(true)
    }
}

pub(crate) fn read(path: &Path) -> Result<Recorded> {
    let input = Input::new(path.into(), None);
    let mut bytes = input.read_bytes(|_| Ok(()))?;
    // A record that a crash cut off was never acknowledged.
    bytes.truncate(memchr::memrchr(b'\n', &bytes).unwrap_or(0));
    let text = String::from_utf8_lossy(&bytes);
    let mut lines = text::numbered_lines(&text);
    let snapshot = cells::parse(&input, &mut lines)?;
    let mut recorded = Recorded {
        sheet: snapshot.book.current,
        snapshot,
        steps: Vec::new(),
    };
    for (number, line) in lines {
        recorded
            .add(Tokens::new(line))
            .map_err(|error| input.blame_line(number, error))?;
    }
    Ok(recorded)
}

impl Recorded {
    fn add(&mut self, mut record: Tokens) -> Result<()> {
        let sheet = |record: &mut Tokens| {
            Ok::<_, crate::base::Error>(
                record
                    .number::<usize>("a sheet's number")?
                    .saturating_sub(1),
            )
        };
        match record.word() {
            Some("step") => self
                .steps
                .push((sheet(&mut record)?, record.text("a command")?)),
            Some("undo") => drop(self.steps.pop()),
            Some("on") => self.sheet = sheet(&mut record)?,
            _ => bail!("this is not a journal record"),
        }
        record.end()
    }
}
