//! Describes an input: a file, standard input, or a text that stands for a file.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use super::{Reader, encoding};
use crate::base::{Error, Result, bail, progress};

const MOST_BYTES: u64 = 4 << 30;

#[derive(Clone)]
pub(crate) struct Input {
    /// The name by which messages call the input.
    pub(crate) name: String,
    origin: Origin,
    /// If this is `None`, a byte order mark or a guess decides the encoding.
    pub(crate) encoding: Option<&'static Encoding>,
}

#[derive(Clone)]
enum Origin {
    File(PathBuf),
    Stdin,
    Memory(Arc<[u8]>),
}

impl Input {
    /// The path `-` is standard input.
    pub(crate) fn new(path: PathBuf, encoding: Option<&'static Encoding>) -> Self {
        if path.as_os_str() == "-" {
            return Self {
                name: "<stdin>".into(),
                origin: Origin::Stdin,
                encoding,
            };
        }

        Self {
            name: path.display().to_string(),
            origin: Origin::File(path),
            encoding,
        }
    }

    /// Makes an input of a text that was pasted, or that the program made itself.
    pub(crate) fn of_text(name: &str, text: &str) -> Self {
        Self {
            name: name.to_owned(),
            origin: Origin::Memory(text.as_bytes().into()),
            encoding: Some(UTF_8),
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            Origin::Stdin | Origin::Memory(_) => None,
        }
    }

    pub(super) fn with_encoding(&self, encoding: Option<&'static Encoding>) -> Self {
        Self {
            encoding,
            ..self.clone()
        }
    }

    /// Adds this file to an error as its place.
    pub(crate) fn blame(&self, error: Error) -> Error {
        error.within(&self.name)
    }

    /// Adds a line of this file to an error as its place. Lines count from 1.
    pub(crate) fn blame_line(&self, line: usize, error: Error) -> Error {
        error.on_line(&self.name, line)
    }

    /// Returns the size in bytes, or 0 if the size is not known.
    pub(crate) fn size(&self) -> u64 {
        match self.path().map(Path::metadata) {
            Some(Ok(metadata)) => metadata.len(),
            _ => 0,
        }
    }

    pub(crate) fn open(&self) -> Result<Reader> {
        match &self.origin {
            Origin::File(path) => Reader::open(path).map_err(|error| self.blame(error)),
            Origin::Memory(bytes) => Ok(Reader::of_bytes(bytes.clone())),
            Origin::Stdin => {
                // A progress bar would be drawn over what the user is typing.
                if io::stdin().is_terminal() {
                    progress::end();
                }
                Reader::stdin()
            }
        }
    }

    /// Reads the whole input. `check_start` can refuse the wrong kind of file by its first bytes.
    pub(super) fn read_bytes(
        &self,
        check_start: impl FnOnce(&[u8]) -> Result<()>,
    ) -> Result<Vec<u8>> {
        let reader = self.open()?;
        read_all(reader, self.size(), check_start).map_err(|error| self.blame(error))
    }
}

fn read_all(
    mut reader: Reader,
    size: u64,
    check_start: impl FnOnce(&[u8]) -> Result<()>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let has_more = reader.fill(&mut bytes, encoding::SAMPLE_BYTES)?;
    check_start(&bytes)?;
    if !has_more {
        return Ok(bytes);
    }

    check_size(size)?;
    bytes
        .try_reserve_exact(size as usize)
        .map_err(io::Error::from)?;
    reader.fill(&mut bytes, MOST_BYTES.try_into().unwrap_or(usize::MAX))?;

    // The size of a pipe's content is only known now.
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

fn check_size(bytes: u64) -> Result<()> {
    if bytes >= MOST_BYTES {
        bail!("past the limit of 4 GiB for a file");
    }
    Ok(())
}

/// Returns a path's extension in lower case, or the empty text if it has none.
pub(crate) fn extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}
