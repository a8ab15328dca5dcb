//! The rule for which files may be replaced without `--force`.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::atomic::{self, Access};
use crate::base::{Result, Stamp, bail};
use crate::book::FileVersions;

/// Lists the files that this run wrote or may save to, each with the version that cellsh last saw.
#[derive(Default)]
pub(crate) struct OwnFiles {
    claims: HashMap<PathBuf, Claim>,
}

struct Claim {
    stamp: Stamp,
    /// The weakest kind of writing that may replace the file.
    allows: Writing,
}

/// Says what kind of writing wants to replace a file. The variants go from the weakest right to the
/// strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Writing {
    Other,
    /// Saving keeps everything that is in an opened file, which an export would not.
    Saving,
    Forced,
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

    /// Writes a file, and returns its new stamp. `versions` lists the file versions that the
    /// current sheets came from.
    pub(crate) fn write(
        &mut self,
        path: &Path,
        writing: Writing,
        versions: &FileVersions,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Stamp> {
        // The first check saves the time of writing. The second check is the one that counts,
        // because another program may save the file while cellsh writes.
        let check = || self.check_may_replace(path, writing, versions);
        check()?;
        let file = atomic::write(path, Access::Usual, |writer| fill(writer), check)
            .map_err(|error| error.within(format!("cannot write {}", path.display())))?;

        // The path may already lead to someone else's file, but the open file is still ours.
        let stamp = Stamp::from(&file.metadata()?);
        self.adopt(path, stamp, Writing::Other);
        Ok(stamp)
    }

    pub(crate) fn check_may_replace(
        &self,
        path: &Path,
        writing: Writing,
        versions: &FileVersions,
    ) -> Result<()> {
        if writing == Writing::Forced {
            return Ok(());
        }
        let Some(stamp) = Stamp::of(path) else {
            return Ok(());
        };

        let name = path.display();
        if is_read_only(path) {
            bail!("{name} is read-only; add --force to replace it");
        }

        let resolved = atomic::resolve(path)?;
        if let Some(lock) = lock_file_of(path).or_else(|| lock_file_of(&resolved)) {
            bail!(
                "{name} is open in a spreadsheet program, as its lock file {lock} shows; close it \
                 there, or add --force to replace it"
            );
        }

        match self.replaceable_version(&resolved, writing, versions) {
            Some(replaceable) if replaceable == stamp => Ok(()),
            Some(_) => bail!("{name} has changed on disk; add --force to replace it"),
            None => bail!("{name} already exists; add --force to replace it"),
        }
    }

    fn replaceable_version(
        &self,
        resolved: &Path,
        writing: Writing,
        versions: &FileVersions,
    ) -> Option<Stamp> {
        // This run may have opened a newer version since, and then gone back with :undo. The
        // sheets lack what the newer version added, so its claim does not count for them.
        if writing == Writing::Saving
            && let Some(stamp) = versions.get(resolved)
        {
            return Some(*stamp);
        }

        let claim = self.claims.get(resolved)?;
        if claim.allows <= writing {
            Some(claim.stamp)
        } else {
            None
        }
    }
}

/// Returns the name of the file that Excel or LibreOffice keeps beside a file while that file is
/// open. The program would later save its own version over ours.
fn lock_file_of(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy();

    [format!("~${name}"), format!(".~lock.{name}#")]
        .into_iter()
        .find(|lock| path.with_file_name(lock).exists())
}

/// Returns whether the file is read-only for everyone or for this user. Renaming over the file
/// would ignore both.
fn is_read_only(path: &Path) -> bool {
    let is_for_everyone = fs::metadata(path).is_ok_and(|file| file.permissions().readonly());
    let opened = fs::File::options().append(true).open(path);

    is_for_everyone || opened.is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_saved_by_someone_else_during_the_write_is_kept() {
        for is_new in [true, false] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("work.cells");
            let mut own_files = OwnFiles::default();
            if !is_new {
                fs::write(&path, "old").unwrap();
                own_files.adopt(&path, Stamp::of(&path).unwrap(), Writing::Saving);
            }

            let result = own_files.write(&path, Writing::Saving, &FileVersions::default(), |out| {
                fs::write(&path, "their work")?;
                Ok(out.write_all(b"our work")?)
            });

            assert!(result.is_err_and(|error| error.to_string().contains("--force")));
            assert_eq!(fs::read_to_string(&path).unwrap(), "their work");
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }
}
