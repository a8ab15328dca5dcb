//! Tells one version of a file from another.

use std::fs::{self, Metadata};
use std::io;
use std::path::Path;
use std::time::SystemTime;

/// Holds enough of a file's metadata to show that someone has changed the file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub(crate) length: u64,
    /// Both times count nanoseconds since 1970. A time that the system does not keep is 0.
    pub(crate) modified: u128,
    pub(crate) created: u128,
}

impl Stamp {
    /// Returns `None` if there is no ordinary file at `path`.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        metadata.is_file().then(|| Self::from(&metadata))
    }
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        Self {
            length: metadata.len(),
            modified: nanoseconds(metadata.modified()),
            created: nanoseconds(metadata.created()),
        }
    }
}

fn nanoseconds(time: io::Result<SystemTime>) -> u128 {
    let time = time.unwrap_or(SystemTime::UNIX_EPOCH);
    let since_1970 = time.duration_since(SystemTime::UNIX_EPOCH);
    since_1970.unwrap_or_default().as_nanos()
}
