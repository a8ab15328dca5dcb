//! The journal's record of the file that a bare `:save` writes.

use std::path::PathBuf;

use super::atomic;
use crate::base::{Result, Stamp};
use crate::book::Book;
use crate::formats::cells::{Tokens, quoted};

/// Names the file that the sheets came from or last went to, and the version that the file had.
#[derive(PartialEq, Eq)]
pub(crate) struct Home {
    /// The path is absolute, because the work may be recovered from another folder.
    path: PathBuf,
    stamp: Stamp,
}

impl Home {
    pub(super) fn of(book: &Book) -> Option<Self> {
        let home = book.home.as_ref()?;
        let stamp = *book.file_versions.get(&atomic::resolve(home).ok()?)?;

        // Symbolic links stay in the path, because the link's extension chooses the format.
        let path = std::path::absolute(home).ok()?;
        Some(Self { path, stamp })
    }

    /// Returns `None` for a path that is not valid Unicode, which a journal cannot hold.
    pub(super) fn record(&self) -> Option<String> {
        let path = quoted(self.path.to_str()?);
        let Stamp {
            length,
            modified,
            created,
        } = self.stamp;

        Some(format!("file {path} {length} {modified} {created}\n"))
    }

    /// Reads what follows the word `file` in a record.
    pub(super) fn read(record: &mut Tokens) -> Result<Self> {
        let path = record.text("a file name")?.into();
        let stamp = Stamp {
            length: record.number("the file's length")?,
            modified: record.number("a time")?,
            created: record.number("a time")?,
        };

        Ok(Self { path, stamp })
    }

    pub(crate) fn give_to(self, book: &mut Book) {
        // If the file's folder is gone, :save reports that.
        if let Ok(resolved) = atomic::resolve(&self.path) {
            book.file_versions.insert(resolved, self.stamp);
        }
        book.home = Some(self.path);
    }
}
