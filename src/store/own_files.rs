//! The rule for which files may be replaced without `--force`.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use foldhash::HashMap;

use super::atomic::{self, Access};
use crate::base::{Result, bail};

/// The files that this run wrote or may save to, as they were when it last saw them.
#[derive(Default)]
pub(crate) struct OwnFiles {
    stamps: HashMap<PathBuf, Stamp>,
}

/// Enough of a file's metadata to tell that someone else has changed it.
#[derive(PartialEq, Eq)]
pub(crate) struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
}

impl Stamp {
    /// `None` if no ordinary file is there.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        if !metadata.is_file() {
            return None;
        }

        Some(Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            created: metadata.created().ok(),
        })
    }
}

impl OwnFiles {
    pub(crate) fn adopt(&mut self, path: &Path, stamp: Stamp) {
        if let Ok(resolved) = atomic::resolve(path) {
            self.stamps.insert(resolved, stamp);
        }
    }

    pub(crate) fn write(
        &mut self,
        path: &Path,
        force: bool,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        if !force {
            self.check_may_replace(path)?;
        }

        atomic::write(path, Access::Usual, |writer| fill(writer))
            .map_err(|error| error.within(format!("cannot write {}", path.display())))?;

        if let Some(stamp) = Stamp::of(path) {
            self.adopt(path, stamp);
        }
        Ok(())
    }

    fn check_may_replace(&self, path: &Path) -> Result<()> {
        let Some(stamp) = Stamp::of(path) else {
            return Ok(());
        };

        let name = path.display();
        if is_read_only(path) {
            bail!("{name} is read-only; add --force to replace it");
        }
        match self.stamps.get(&atomic::resolve(path)?) {
            Some(known) if *known == stamp => Ok(()),
            Some(_) => bail!("{name} has changed on disk; add --force to replace it"),
            None => bail!("{name} already exists; add --force to replace it"),
        }
    }
}

/// For everyone, or for this user. Renaming over a file would get round either.
fn is_read_only(path: &Path) -> bool {
    let is_for_everyone = fs::metadata(path).is_ok_and(|file| file.permissions().readonly());
    let opened = fs::File::options().append(true).open(path);

    is_for_everyone || opened.is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
}
