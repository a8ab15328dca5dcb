//! Reads bytes from a file, a pipe or a keyboard. Ctrl-C can stop the reader while it waits.

use std::fs::{File, OpenOptions};
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use crate::base::{Result, interrupt};

const CHUNK_BYTES: usize = 64 << 10;

pub(crate) struct Reader {
    source: Source,
}

enum Source {
    File(File),
    /// Anything but an ordinary file, such as a pipe. A read may have to wait.
    Stream(File),
    Memory(Cursor<Arc<[u8]>>),
}

impl Reader {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let mut options = OpenOptions::new();

        // Opening a named pipe would otherwise wait for its writer.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            rustix::fs::OFlags::NONBLOCK.bits() as i32,
        );
        Ok(Self::new(options.read(true).open(path)?))
    }

    /// Reads standard input without the standard library's buffer, because waiting would not notice
    /// bytes in that buffer.
    pub(super) fn stdin() -> Result<Self> {
        #[cfg(unix)]
        let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned()?;
        #[cfg(windows)]
        let handle =
            std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned()?;

        Ok(Self::new(handle.into()))
    }

    fn new(file: File) -> Self {
        let is_ordinary = file.metadata().is_ok_and(|metadata| metadata.is_file());

        let source = if is_ordinary {
            Source::File(file)
        } else {
            Source::Stream(file)
        };
        Self { source }
    }

    pub(super) fn of_bytes(bytes: Arc<[u8]>) -> Self {
        Self {
            source: Source::Memory(Cursor::new(bytes)),
        }
    }

    /// Waits for some bytes, and returns how many arrived. Returns 0 at the end of the input.
    pub(crate) fn read_some(&mut self, buffer: &mut [u8]) -> Result<usize> {
        use io::ErrorKind::{Interrupted, WouldBlock};

        loop {
            interrupt::check()?;

            let result = match &mut self.source {
                Source::Stream(file) if !becomes_readable(file) => continue,
                Source::Stream(file) | Source::File(file) => file.read(buffer),
                Source::Memory(bytes) => bytes.read(buffer),
            };
            match result {
                Err(error) if matches!(error.kind(), Interrupted | WouldBlock) => {}
                result => return Ok(result?),
            }
        }
    }

    /// Appends bytes until there are at least `wanted`. Returns false if the input ended first.
    pub(super) fn fill(&mut self, bytes: &mut Vec<u8>, wanted: usize) -> Result<bool> {
        if let Source::File(file) = &self.source {
            let lacking = wanted.saturating_sub(bytes.len());
            let count = file.take(lacking as u64).read_to_end(bytes)?;
            return Ok(count == lacking);
        }

        let mut chunk = vec![0; CHUNK_BYTES];
        while bytes.len() < wanted {
            let count = self.read_some(&mut chunk)?;
            if count == 0 {
                return Ok(false);
            }

            bytes.try_reserve(count).map_err(io::Error::from)?;
            bytes.extend_from_slice(&chunk[..count]);
        }
        Ok(true)
    }
}

/// Waits a moment for something to read. A signal ends the wait early.
#[cfg(unix)]
fn becomes_readable(file: &File) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    const MOMENT: Timespec = Timespec {
        tv_sec: 0,
        tv_nsec: 100_000_000,
    };
    let ready = poll(&mut [PollFd::new(file, PollFlags::IN)], Some(&MOMENT));
    !matches!(ready, Ok(0) | Err(rustix::io::Errno::INTR))
}

/// On Windows, Ctrl-C itself ends a read from the keyboard.
#[cfg(not(unix))]
fn becomes_readable(_: &File) -> bool {
    true
}
