//! The journal's record of the file that a bare `:save` writes.

use std::path::PathBuf;

use super::atomic;
use crate::base::{Result, Stamp, bail};
use crate::book::{Book, Dialect, TextFile};
use crate::formats::cells::{Tokens, quoted};
use crate::formats::encoding;
use crate::numbers::fields::{Conventions, DecimalMark};

/// Names the file that the sheets came from or last went to, and the version that the file had.
#[derive(PartialEq, Eq)]
pub(crate) struct Home {
    /// The path is absolute, because the work may be recovered from another folder.
    path: PathBuf,
    stamp: Stamp,
    /// This is `None` unless the file is a CSV or TSV file.
    dialect: Option<Dialect>,
}

impl Home {
    pub(super) fn of(book: &Book) -> Option<Self> {
        let home = book.home.as_ref()?;
        let stamp = *book.file_versions.get(&atomic::resolve(home).ok()?)?;

        // Symbolic links stay in the path, because the link's extension chooses the format.
        let path = std::path::absolute(home).ok()?;
        let text_file = book.text_file.as_ref().filter(|file| file.path == path);

        Some(Self {
            dialect: text_file.map(|file| file.dialect),
            path,
            stamp,
        })
    }

    /// Returns `None` for a path that is not valid Unicode, which a journal cannot hold.
    pub(super) fn record(&self) -> Option<String> {
        let path = quoted(self.path.to_str()?);
        let Stamp {
            length,
            modified,
            created,
        } = self.stamp;

        let mut record = format!("file {path} {length} {modified} {created}");
        if let Some(dialect) = self.dialect {
            record += &format!(" text {} {}", dialect.encoding.name(), dialect.separator);
        }
        Some(record + "\n")
    }

    /// Reads what follows the word `file` in a record.
    pub(super) fn read(record: &mut Tokens) -> Result<Self> {
        let path = record.text("a file name")?.into();
        let stamp = Stamp {
            length: record.number("the file's length")?,
            modified: record.number("a time")?,
            created: record.number("a time")?,
        };

        let mut dialect = None;
        if record.take("text") {
            dialect = Some(read_dialect(record)?);
        }
        Ok(Self {
            path,
            stamp,
            dialect,
        })
    }

    pub(crate) fn give_to(self, book: &mut Book) {
        // If the file's folder is gone, :save reports that.
        if let Ok(resolved) = atomic::resolve(&self.path) {
            book.file_versions.insert(resolved, self.stamp);
        }
        book.text_file = self.dialect.map(|dialect| TextFile {
            path: self.path.clone(),
            dialect,
        });
        book.home = Some(self.path);
    }
}

fn read_dialect(record: &mut Tokens) -> Result<Dialect> {
    let encoding = encoding::named(record.word().unwrap_or_default())?;
    let separator: u8 = record.number("the separator's code")?;
    if !separator.is_ascii() {
        bail!("the separator is not an ASCII character");
    }

    Ok(Dialect {
        encoding,
        separator,
    })
}

/// Reads the word with which a `file` record of version 3 ends, and returns the conventions that
/// the word stands for. Later versions keep the conventions with the sheet.
pub(super) fn read_old_conventions(record: &mut Tokens) -> Option<Conventions> {
    let decimal_mark = match record.word()? {
        "decimal" => Some(DecimalMark::Comma),
        "unknown" => None,
        _ => Some(DecimalMark::Point),
    };

    Some(Conventions {
        decimal_mark,
        date_order: None,
    })
}
