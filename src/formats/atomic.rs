//! The one way in which files are written, and the rule for which may be replaced.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use foldhash::HashMap;

use crate::base::interrupt;
use crate::base::{Error, Result, bail};

/// Who may read a new file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Usual,
    OwnerOnly,
}

/// Writes a temporary file beside `path`, flushes it to the disk and renames it over `path`, so a
/// failure leaves the old file whole. Returns the file, still open.
pub(crate) fn write(
    path: &Path,
    access: Access,
    fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
) -> Result<File> {
    let target = resolve(path)?;
    let folder = target.parent().unwrap_or(Path::new("."));
    let old = fs::metadata(&target).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        bail!("this is not an ordinary file");
    }
    let mut builder = tempfile::Builder::new();
    builder.prefix(".cellsh-");
    #[cfg(unix)]
    if access == Access::Usual && old.is_none() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    // The library's own message would name the temporary file, which means nothing to the user.
    let temporary = builder
        .tempfile_in(folder)
        .map_err(|error| Error::new(error.kind()))?;
    let mut writer = BufWriter::with_capacity(64 << 10, temporary.as_file());
    fill(&mut writer)?;
    writer.flush()?;
    drop(writer);
    if let Some(old) = old.filter(|_| access == Access::Usual) {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.as_file().sync_all()?;
    interrupt::check()?;
    let file = temporary
        .persist(&target)
        .map_err(|failure| failure.error)?;
    // Makes the rename itself durable, where folders can be flushed.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(file)
}

/// The absolute path behind any symbolic links, even if the file is not there yet.
fn resolve(path: &Path) -> Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..40 {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            bail!("this is not a file name")
        };
        match fs::read_link(&path) {
            Ok(link) => path = folder.join(link),
            Err(_) => return Ok(folder.canonicalize()?.join(name)),
        }
    }
    bail!("too many levels of symbolic links")
}

/// The files that this run may replace without `--force`, as they were when it last saw them.
#[derive(Default)]
pub(crate) struct OwnFiles(HashMap<PathBuf, Stamp>);

#[derive(PartialEq, Eq)]
pub(crate) struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
}

impl Stamp {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        Some(Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            created: metadata.created().ok(),
        })
    }
}

impl OwnFiles {
    pub(crate) fn adopt(&mut self, path: &Path, stamp: Option<Stamp>) {
        self.0.extend(resolve(path).ok().zip(stamp));
    }

    pub(crate) fn write(
        &mut self,
        path: &Path,
        force: bool,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        if let Some(stamp) = Stamp::of(path).filter(|_| !force && path.is_file()) {
            match self.0.get(&resolve(path)?) {
                Some(known) if *known == stamp => {}
                Some(_) => bail!(
                    "{} has changed on disk; add --force to replace it",
                    path.display()
                ),
                None => bail!(
                    "{} already exists; add --force to replace it",
                    path.display()
                ),
            }
        }
        write(path, Access::Usual, |writer| fill(writer))
            .map_err(|error| error.within(format_args!("cannot write {}", path.display())))?;
        self.adopt(path, Stamp::of(path));
        Ok(())
    }
}
