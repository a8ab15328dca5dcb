//! Files in and out. A reader builds its whole result before anything is swapped into a session.

pub(crate) mod atomic;
mod batches;
pub(crate) mod cells;
mod delimited;
pub(crate) mod graph;
pub(crate) mod grid;
pub(crate) mod journal;
pub(crate) mod lines;
pub(crate) mod table;
pub(crate) mod text;

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use crate::base::{Error, Result};
use crate::base::{interrupt, progress};

pub(crate) use crate::base::Notes;

/// A file to read, or standard input.
pub(crate) struct Input {
    /// As messages call it.
    pub(crate) name: String,
    /// `None` for standard input.
    pub(crate) path: Option<PathBuf>,
    /// `None` leaves it to the byte order mark or a guess.
    pub(crate) encoding: Option<&'static Encoding>,
}

impl Input {
    pub(crate) fn new(path: PathBuf, encoding: Option<&'static Encoding>) -> Self {
        let path = Some(path).filter(|path| path.as_os_str() != "-");
        let name = path
            .as_ref()
            .map_or("<stdin>".into(), |path| path.display().to_string());
        Self {
            name,
            path,
            encoding,
        }
    }

    fn in_encoding(&self, encoding: Option<&'static Encoding>) -> Self {
        Self {
            name: self.name.clone(),
            path: self.path.clone(),
            encoding,
        }
    }

    /// Names this file as the place of an error.
    pub(crate) fn blame(&self, error: impl Into<Error>) -> Error {
        error.into().within(&self.name)
    }

    /// Names a line of this file, counted from 1, as the place of an error.
    pub(crate) fn blame_line(&self, line: usize, error: Error) -> Error {
        error.on_line(&self.name, line)
    }

    /// In bytes; 0 if that is not known.
    pub(crate) fn size(&self) -> u64 {
        self.path
            .as_ref()
            .and_then(|path| path.metadata().ok())
            .map_or(0, |metadata| metadata.len())
    }

    fn open(&self) -> Result<Box<dyn Read + Send>> {
        Ok(match &self.path {
            Some(path) => Box::new(
                interrupt::while_blocked(|| File::open(path)).map_err(|error| self.blame(error))?,
            ),
            None => {
                // A bar would be drawn over what someone is typing.
                if io::stdin().is_terminal() {
                    progress::end();
                }
                Box::new(io::stdin())
            }
        })
    }

    /// The whole content. `vet` sees the first bytes, so that it can refuse the wrong kind of file at once.
    fn read_vetted(&self, vet: impl FnOnce(&[u8]) -> Result<()>) -> Result<Vec<u8>> {
        const MOST_BYTES: u64 = 4 << 30;
        let mut reader = self.open()?;
        let size = self.size();
        let mut bytes = Vec::new();
        let read = || {
            interrupt::while_blocked(|| reader.by_ref().take(4096).read_to_end(&mut bytes))?;
            vet(&bytes)?;
            if size < MOST_BYTES {
                bytes
                    .try_reserve_exact(size as usize)
                    .map_err(io::Error::from)?;
                interrupt::while_blocked(|| reader.take(MOST_BYTES).read_to_end(&mut bytes))?;
            }
            if size.max(bytes.len() as u64) >= MOST_BYTES {
                return Err(Error::new("past the limit of 4 GiB for a file"));
            }
            Ok(())
        };
        read().map_err(|error| self.blame(error))?;
        Ok(bytes)
    }

    /// The whole content as text.
    fn read_text(&self, notes: &mut Notes) -> Result<String> {
        let bytes = self.read_vetted(|start| text::check_is_text(start, self.encoding))?;
        text::decode(bytes, self, notes)
    }
}

/// In lower case; empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension()
        .map(|extension| extension.to_string_lossy().to_lowercase())
        .unwrap_or_default()
}
