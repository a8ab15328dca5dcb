//! The state folder, and the journals that prompts have left in it.

use std::fs::{self, DirBuilder, File, OpenOptions};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, io, process};

const KEPT_JOURNALS: usize = 20;

#[derive(Clone)]
pub(crate) struct StateFolder {
    path: PathBuf,
}

/// A journal's extension states its status, so the status is known without reading the file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    /// A saved file holds the same work.
    Saved,
    Unsaved,
    /// The work is unsaved, and a starting prompt has already told the user so.
    Announced,
}

/// A journal that no running prompt is using.
pub(crate) struct LeftJournal {
    pub(crate) path: PathBuf,
    pub(crate) modified: SystemTime,
    status: Status,
}

impl Status {
    fn extension(self) -> &'static str {
        match self {
            Self::Saved => "saved",
            Self::Unsaved => "unsaved",
            Self::Announced => "announced",
        }
    }

    /// Returns `None` for a file that is not a journal.
    fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        [Self::Saved, Self::Unsaved, Self::Announced]
            .into_iter()
            .find(|status| extension == status.extension())
    }
}

/// Renames a journal to have this status, and returns its path.
pub(super) fn set_status(path: &Path, status: Status) -> io::Result<PathBuf> {
    let renamed = path.with_extension(status.extension());
    if renamed != path {
        fs::rename(path, &renamed)?;
    }
    Ok(renamed)
}

/// Returns whether a journal of unsaved work still exists. Another prompt may have renamed it to
/// announced.
pub(super) fn is_left(path: &Path) -> bool {
    path.exists() || path.with_extension(Status::Announced.extension()).exists()
}

impl StateFolder {
    /// Finds the folder's path, without creating or reading the folder.
    pub(crate) fn locate() -> Option<Self> {
        let parent = match env::var_os("XDG_STATE_HOME").map(PathBuf::from) {
            Some(chosen) if chosen.is_absolute() => chosen,
            _ => dirs::state_dir().or_else(dirs::data_local_dir)?,
        };

        Some(Self {
            path: parent.join("cellsh"),
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn history_file(&self) -> PathBuf {
        self.path.join("history")
    }

    /// Makes the folder and the prompt's history file, both private.
    pub(crate) fn create(&self) -> io::Result<()> {
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        folder.mode(0o700);
        folder.recursive(true).create(&self.path)?;

        let mut history = OpenOptions::new();
        #[cfg(unix)]
        history.mode(0o600);
        history
            .create(true)
            .append(true)
            .open(self.history_file())?;
        Ok(())
    }

    /// Returns the journals of unsaved work, newest first.
    pub(crate) fn unsaved_journals(&self) -> Vec<LeftJournal> {
        let mut journals = self.left_journals();
        journals.retain(|journal| journal.status != Status::Saved);
        journals
    }

    /// Marks all unsaved work as announced. Returns whether some of it had not been announced
    /// before.
    pub(crate) fn announce(&self) -> bool {
        self.tidy();

        let mut has_news = false;
        for journal in self.left_journals() {
            if journal.status == Status::Unsaved {
                has_news = true;
                // If renaming fails, the only harm is that the next prompt mentions the work again.
                let _ = set_status(&journal.path, Status::Announced);
            }
        }
        has_news
    }

    /// Removes the journals of saved work, and the oldest of the other journals. Failures are
    /// ignored.
    pub(crate) fn tidy(&self) {
        let mut kept = 0;
        for journal in self.left_journals() {
            if journal.status != Status::Saved && kept < KEPT_JOURNALS {
                kept += 1;
            } else {
                let _ = fs::remove_file(&journal.path);
            }
        }
    }

    pub(super) fn new_journal_path(&self, status: Status) -> PathBuf {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let name = format!(
            "{}-{}.{}",
            now.as_micros(),
            process::id(),
            status.extension()
        );
        self.path.join(name)
    }

    /// Returns the journals that no prompt is using, newest first.
    fn left_journals(&self) -> Vec<LeftJournal> {
        let Ok(entries) = fs::read_dir(&self.path) else {
            return Vec::new();
        };

        let paths = entries.flatten().map(|entry| entry.path());
        let mut journals: Vec<LeftJournal> = paths.filter_map(LeftJournal::inspect).collect();
        journals.sort_by(|a, b| b.modified.cmp(&a.modified).then(b.path.cmp(&a.path)));
        journals
    }
}

impl LeftJournal {
    /// Returns `None` for a file that is not a journal, and for a journal that a running prompt has
    /// locked.
    fn inspect(path: PathBuf) -> Option<Self> {
        let status = Status::of(&path)?;
        let file = File::open(&path).ok()?;
        file.try_lock_shared().ok()?;

        let modified = file.metadata().ok()?.modified().ok()?;
        Some(Self {
            path,
            modified,
            status,
        })
    }
}
