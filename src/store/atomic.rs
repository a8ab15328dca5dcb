//! Writes a file so that a failure never leaves half of it. Every file is written this way.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use super::attributes;
use crate::base::termination::Delay;
use crate::base::{Error, Result, bail, interrupt};

const BUFFER_BYTES: usize = 64 << 10;
/// Linux also follows at most 40 symbolic links.
const MOST_LINKS: usize = 40;
const LONGEST_WAIT_FOR_LOCK: Duration = Duration::from_secs(2);
const PAUSE_BETWEEN_TRIES: Duration = Duration::from_millis(5);

/// Says who may read the file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    /// The file keeps the old file's permissions. A new file gets the usual ones.
    Usual,
    OwnerOnly,
}

/// Writes a temporary file beside `path`, flushes it to the disk and renames it over `path`, so a
/// failure leaves the old file whole. Returns the file, still open.
///
/// `check_before_rename` can still refuse. No other cellsh replaces the file between that check
/// and the rename.
pub(super) fn write(
    path: &Path,
    access: Access,
    fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
    check_before_rename: impl FnOnce() -> Result<()>,
) -> Result<File> {
    let target = resolve(path)?;
    let folder = target.parent().unwrap_or(Path::new("."));
    let old = fs::metadata(&target).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        bail!("this is not an ordinary file");
    }

    // Being terminated halfway would leave the temporary file behind.
    let _delay = Delay::start();
    let temporary = create_temporary(folder, access, old.as_ref())?;
    let mut writer = BufWriter::with_capacity(BUFFER_BYTES, temporary.as_file());
    fill(&mut writer)?;
    writer.flush()?;
    drop(writer);

    if let Some(old) = old
        && access == Access::Usual
    {
        attributes::copy(&target, &old, temporary.as_file())?;
    }
    temporary.as_file().sync_all()?;

    let lock = lock_folder(folder);
    interrupt::check()?;
    check_before_rename()?;
    let file = temporary
        .persist(&target)
        .map_err(|failure| failure_to_replace(failure.error, &target))?;
    drop(lock);

    // This makes the rename itself durable, where folders can be flushed.
    if let Ok(folder) = File::open(folder) {
        let _ = folder.sync_all();
    }
    Ok(file)
}

/// Windows cannot replace a file that another program holds open, as Excel does with a workbook.
/// The system's own message then only says that access is denied.
fn failure_to_replace(error: io::Error, target: &Path) -> Error {
    const SHARING_VIOLATION: i32 = 32;

    let is_denied = error.kind() == ErrorKind::PermissionDenied
        || error.raw_os_error() == Some(SHARING_VIOLATION);
    let is_read_only = fs::metadata(target).is_ok_and(|file| file.permissions().readonly());
    if !cfg!(windows) || !is_denied || is_read_only {
        return error.into();
    }

    Error::new("another program, such as Excel, has the file open").with_hint(
        "close the file there and try again, or use another name; your edits are still here",
    )
}

/// Locks the folder instead of the file, because the file may not exist yet.
///
/// Returns `None` if the system cannot lock folders. It also gives up after a while, because an
/// unrelated program may hold the lock for good, and cellsh itself only holds it for a rename.
fn lock_folder(path: &Path) -> Option<File> {
    let folder = File::open(path).ok()?;
    let start = Instant::now();

    while start.elapsed() < LONGEST_WAIT_FOR_LOCK {
        match folder.try_lock() {
            Ok(()) => return Some(folder),
            Err(TryLockError::WouldBlock) => thread::sleep(PAUSE_BETWEEN_TRIES),
            Err(TryLockError::Error(_)) => return None,
        }
    }
    None
}

/// Creates the temporary file. It is private, unless it will become a new file with the usual
/// permissions.
fn create_temporary(
    folder: &Path,
    access: Access,
    old: Option<&Metadata>,
) -> Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".cellsh-");
    if access == Access::Usual && old.is_none() {
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }

    // The library's own message would name the temporary file, which means nothing to the user.
    builder
        .tempfile_in(folder)
        .map_err(|error| Error::new(error.kind()))
}

/// Returns the absolute path with all symbolic links followed. The file itself need not exist yet.
pub(crate) fn resolve(path: &Path) -> Result<PathBuf> {
    let mut path = std::path::absolute(path)?;

    for _ in 0..MOST_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            bail!("this is not a file name");
        };
        match fs::read_link(&path) {
            Ok(link) => path = folder.join(link),
            Err(_) => return Ok(folder.canonicalize()?.join(name)),
        }
    }
    bail!("too many levels of symbolic links")
}
