//! The state folder, and the journals that prompts have left in it.

use std::cmp::Reverse;
use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const KEPT_SETS: usize = 20;

#[derive(Clone)]
pub(crate) struct Store {
    folder: PathBuf,
}

/// A journal's state is its extension, so that nobody needs to read it to know.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// A file holds the same work.
    Saved,
    Unsaved,
    /// Unsaved, and a starting prompt has said so.
    Announced,
}

/// A journal that no running prompt holds.
pub(crate) struct LeftSet {
    pub(crate) path: PathBuf,
    pub(crate) modified: SystemTime,
    state: State,
}

impl State {
    pub(super) fn of_work(is_unsaved: bool) -> Self {
        if is_unsaved {
            Self::Unsaved
        } else {
            Self::Saved
        }
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Saved => "saved",
            Self::Unsaved => "unsaved",
            Self::Announced => "announced",
        }
    }

    /// Renames a journal to this state, and returns its path.
    pub(super) fn give_to(self, path: &Path) -> io::Result<PathBuf> {
        let renamed = path.with_extension(self.extension());
        if renamed != path {
            fs::rename(path, &renamed)?;
        }
        Ok(renamed)
    }
}

impl Store {
    /// Touches nothing yet.
    pub(crate) fn locate() -> Option<Self> {
        let chosen = std::env::var_os("XDG_STATE_HOME")
            .map(PathBuf::from)
            .filter(|folder| folder.is_absolute());
        Some(Self {
            folder: chosen
                .or_else(dirs::state_dir)
                .or_else(dirs::data_local_dir)?
                .join("cellsh"),
        })
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Makes the folder and the prompt's history file, both private, and returns the file's path.
    pub(crate) fn prepare(&self) -> io::Result<PathBuf> {
        let (mut folder, mut file) = (DirBuilder::new(), OpenOptions::new());
        #[cfg(unix)]
        {
            std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
            std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
        }
        folder.recursive(true).create(&self.folder)?;
        let history = self.folder.join("history");
        file.create(true).append(true).open(&history)?;
        Ok(history)
    }

    /// The unsaved sets, newest first.
    pub(crate) fn sets(&self) -> Vec<LeftSet> {
        self.left_over()
            .into_iter()
            .filter(|set| set.state != State::Saved)
            .collect()
    }

    /// Whether there is unsaved work that no prompt has mentioned yet; from now on one has.
    pub(crate) fn announce(&self) -> bool {
        self.tidy();
        let new: Vec<_> = self
            .sets()
            .into_iter()
            .filter(|set| set.state == State::Unsaved)
            .collect();
        for set in &new {
            // If this fails, the next prompt merely mentions it again.
            let _ = State::Announced.give_to(&set.path);
        }
        !new.is_empty()
    }

    /// Removes the journals of saved work, and the oldest sets. What cannot be removed can stay.
    pub(super) fn tidy(&self) {
        let (saved, unsaved): (Vec<_>, Vec<_>) = self
            .left_over()
            .into_iter()
            .partition(|set| set.state == State::Saved);
        for set in saved.iter().chain(unsaved.iter().skip(KEPT_SETS)) {
            let _ = fs::remove_file(&set.path);
        }
    }

    pub(super) fn new_path(&self, state: State) -> PathBuf {
        let now = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_micros();
        self.folder.join(format!(
            "{now}-{}.{}",
            std::process::id(),
            state.extension()
        ))
    }

    fn left_over(&self) -> Vec<LeftSet> {
        let inspect = |entry: io::Result<fs::DirEntry>| {
            let path = entry.ok()?.path();
            let extension = path.extension()?;
            let state = [State::Saved, State::Unsaved, State::Announced]
                .into_iter()
                .find(|state| extension == state.extension())?;
            let file = File::open(&path).ok()?;
            file.try_lock_shared().ok()?;
            Some(LeftSet {
                modified: file.metadata().ok()?.modified().ok()?,
                path,
                state,
            })
        };
        let mut sets: Vec<_> = fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .filter_map(inspect)
            .collect();
        sets.sort_by_key(|set| Reverse((set.modified, set.path.clone())));
        sets
    }
}
