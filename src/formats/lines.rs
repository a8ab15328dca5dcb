//! A script's lines, streamed: memory does not grow with its length, and a pipe's lines run as they come.

use serde_json::value::RawValue;

use super::{Input, Notes, text};
use crate::base::progress;
use crate::base::{Error, Result};

/// Large, because waking the thread that reads ahead costs as much as a thousand commands.
const CHUNK_BYTES: usize = 256 << 10;
const PIPE_BYTES: usize = 16 << 10;
const MOST_LINE_BYTES: usize = 1 << 20;
const MOST_JSON_BYTES: usize = 64 << 20;

pub(crate) struct Lines<'a> {
    input: &'a Input,
    reader: super::Reader,
    chunk: Vec<u8>,
    decoder: super::encoding::TextDecoder,
    /// Why nothing more will be read; an error waits here until the lines before it have run.
    end: Option<Result<()>>,
    text: String,
    /// Whether the last line ended the buffer with a CR, whose LF may yet come.
    after_return: bool,
    bytes_read: usize,
    bytes_in_file: usize,
}

impl<'a> Lines<'a> {
    pub(crate) fn open(input: &'a Input) -> Result<Self> {
        let bytes_in_file = input.size() as usize;
        Ok(Self {
            input,
            reader: input.open()?,
            chunk: vec![0; CHUNK_BYTES.min(bytes_in_file + PIPE_BYTES)],
            decoder: Default::default(),
            end: None,
            text: String::new(),
            after_return: false,
            bytes_read: 0,
            bytes_in_file,
        })
    }

    /// As many whole lines as can be had without waiting for more; `None` at the end.
    pub(crate) fn next_block(&mut self, notes: &mut Notes) -> Result<Option<String>> {
        loop {
            if !self.text.is_empty()
                && std::mem::take(&mut self.after_return)
                && self.text.starts_with('\n')
            {
                self.text.remove(0);
            }
            let bytes = self.text.as_bytes();
            // The other lines lie within one chunk.
            if text::line_end(bytes).map_or(bytes.len(), |(end, _)| end) > MOST_LINE_BYTES {
                return Err(Error::new("past the limit of 1 MiB for a line"));
            }
            let whole = match self.end {
                Some(Ok(())) => bytes.len(),
                _ => memchr::memrchr2(b'\n', b'\r', bytes).map_or(0, |end| end + 1),
            };
            if whole > 0 {
                self.after_return = self.text.ends_with('\r');
                let rest = self.text.split_off(whole);
                return Ok(Some(std::mem::replace(&mut self.text, rest)));
            }
            match self.end.take() {
                Some(end) => return end.map(|()| None),
                None => self.read(notes),
            }
        }
    }

    /// The script's commands with their line numbers, if it is a JSON array. Call it first.
    pub(crate) fn json_commands(
        &mut self,
        notes: &mut Notes,
    ) -> Result<Option<Vec<(usize, String)>>> {
        while self.end.is_none()
            && self.text.trim_start().is_empty()
            && self.text.len() < MOST_LINE_BYTES
        {
            self.read(notes);
        }
        if !self.text.trim_start().starts_with('[') {
            return Ok(None);
        }
        while self.end.is_none() && self.text.len() <= MOST_JSON_BYTES {
            self.read(notes);
        }
        let end = self
            .end
            .take()
            .filter(|_| self.text.len() <= MOST_JSON_BYTES);
        end.unwrap_or_else(|| Err(Error::new("past the limit of 64 MiB for a JSON script")))
            .map_err(|error| self.input.blame(error))?;

        let invalid = |line, cause: &str| {
            self.input.blame_line(
                line,
                Error::new(format_args!("not a JSON array of commands: {cause}")),
            )
        };
        let items: Vec<&RawValue> = serde_json::from_str(&self.text).map_err(|error| {
            invalid(
                error.line(),
                error
                    .to_string()
                    .split(" at line")
                    .next()
                    .unwrap_or_default(),
            )
        })?;
        let (mut line, mut counted) = (1, 0);
        let command = |item: &RawValue| {
            let offset = item.get().as_ptr().addr() - self.text.as_ptr().addr();
            line += text::line_at(&self.text[counted..], offset - counted) - 1;
            counted = offset;
            let command = serde_json::from_str(item.get())
                .ok()
                .filter(|command: &String| !command.contains(['\n', '\r']));
            Ok((
                line,
                command.ok_or_else(|| invalid(line, "an item is not a string of one line"))?,
            ))
        };
        items
            .into_iter()
            .map(command)
            .collect::<Result<_>>()
            .map(Some)
    }

    fn read(&mut self, notes: &mut Notes) {
        self.end = match self.decode(notes) {
            Ok(count) => (count == 0).then_some(Ok(())),
            Err(error) => Some(Err(error)),
        };
    }

    fn decode(&mut self, notes: &mut Notes) -> Result<usize> {
        let count = self.reader.read_some(&mut self.chunk)?;
        self.bytes_read += count;
        progress::report(self.bytes_read, self.bytes_in_file)?;
        match count {
            0 => self.decoder.finish(self.input, &mut self.text, notes)?,
            _ => self
                .decoder
                .feed(&self.chunk[..count], self.input, &mut self.text, notes)?,
        }
        Ok(count)
    }
}
