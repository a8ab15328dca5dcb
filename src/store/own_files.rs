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
    claims: HashMap<PathBuf, Claim>,
}

struct Claim {
    stamp: Stamp,
    /// The least that it lets replace the file.
    allows: Writing,
}

/// From the weakest right to replace a file to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Writing {
    Other,
    /// It keeps all that is in an opened workbook, which an export would not.
    Saving,
    Forced,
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
    pub(crate) fn adopt(&mut self, path: &Path, stamp: Stamp, allows: Writing) {
        if let Ok(resolved) = atomic::resolve(path) {
            // Opening a file that this run wrote must not weaken the claim to it.
            if self
                .claims
                .get(&resolved)
                .is_none_or(|known| known.stamp != stamp || allows < known.allows)
            {
                self.claims.insert(resolved, Claim { stamp, allows });
            }
        }
    }

    pub(crate) fn write(
        &mut self,
        path: &Path,
        writing: Writing,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        if writing != Writing::Forced {
            self.check_may_replace(path, writing)?;
        }

        atomic::write(path, Access::Usual, |writer| fill(writer))
            .map_err(|error| error.within(format!("cannot write {}", path.display())))?;

        if let Some(stamp) = Stamp::of(path) {
            self.adopt(path, stamp, Writing::Other);
        }
        Ok(())
    }

    fn check_may_replace(&self, path: &Path, writing: Writing) -> Result<()> {
        let Some(stamp) = Stamp::of(path) else {
            return Ok(());
        };

        let name = path.display();
        if is_read_only(path) {
            bail!("{name} is read-only; add --force to replace it");
        }
        let claim = self.claims.get(&atomic::resolve(path)?);
        match claim.filter(|claim| claim.allows <= writing) {
            Some(claim) if claim.stamp == stamp => Ok(()),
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
