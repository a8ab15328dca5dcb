//! The CSV or TSV file that a book's sheet came from.

use std::path::PathBuf;

use encoding_rs::Encoding;

/// The book does not keep the file's bytes. Saving reads them from the file again.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct TextFile {
    /// Holds the absolute path of the file that the sheet was read from or last saved to.
    pub(crate) path: PathBuf,
    pub(crate) dialect: Dialect,
}

/// Says how a text file was read. The user may have given either of these as an option.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub(crate) encoding: &'static Encoding,
    pub(crate) separator: u8,
}
