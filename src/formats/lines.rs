//! A script's lines, streamed: memory does not grow with its length, and a pipe's lines run as they come.

use std::io::{ErrorKind, Read};

use encoding_rs::{Decoder, DecoderResult, UTF_8};
use serde_json::value::RawValue;

use super::{Input, Notes, text};
use crate::base::{Error, Result};
use crate::base::{interrupt, progress};

/// Large, because waking the thread that reads ahead costs as much as a thousand commands.
const CHUNK_BYTES: usize = 256 << 10;
const PIPE_BYTES: usize = 16 << 10;
const MOST_LINE_BYTES: usize = 1 << 20;
const MOST_JSON_BYTES: usize = 64 << 20;

pub(crate) struct Lines<'a> {
    input: &'a Input,
    reader: Box<dyn Read + Send>,
    chunk: Vec<u8>,
    /// Bytes at the start of `chunk` that are not yet a whole character.
    held_back: usize,
    /// `None` while the text is ASCII, and so could be in any encoding.
    decoder: Option<Decoder>,
    is_started: bool,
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
            held_back: 0,
            decoder: None,
            is_started: false,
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
        let read = || loop {
            match self.reader.read(&mut self.chunk[self.held_back..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return result,
            }
        };
        self.end = match interrupt::while_blocked(read)
            .and_then(|count| self.decode(count, notes).map(|()| count))
        {
            Ok(count) => (count == 0).then_some(Ok(())),
            Err(error) => Some(Err(error)),
        };
    }

    fn decode(&mut self, count: usize, notes: &mut Notes) -> Result<()> {
        self.bytes_read += count;
        progress::report(self.bytes_read, self.bytes_in_file)?;
        let (length, is_last) = (std::mem::take(&mut self.held_back) + count, count == 0);
        let mut bytes = &self.chunk[..length];
        if self.decoder.is_none() {
            // A few bytes may be half a byte order mark or half a character: wait for more.
            if !is_last
                && length < 16
                && !bytes.is_ascii()
                && !bytes.contains(&b'\n')
                && !bytes.contains(&b'\r')
            {
                self.held_back = length;
                return Ok(());
            }
            let stated =
                text::stated_encoding(bytes, self.input.encoding).filter(|_| !self.is_started);
            bytes = &bytes[stated.map_or(0, |(_, mark)| mark)..];
            self.is_started = true;
            let encoding = match (stated, str::from_utf8(bytes)) {
                (Some((encoding, _)), _) => encoding,
                (None, Ok(ascii)) if ascii.is_ascii() => {
                    self.text.push_str(ascii);
                    return Ok(());
                }
                (None, Err(error)) if is_last || error.error_len().is_some() => {
                    text::check_is_text(bytes, None)?;
                    text::guess(bytes, self.input, notes)
                }
                (None, _) => UTF_8,
            };
            self.decoder = Some(encoding.new_decoder_without_bom_handling());
        }
        let Some(decoder) = &mut self.decoder else {
            return Ok(());
        };
        self.text.reserve(
            decoder
                .max_utf8_buffer_length_without_replacement(bytes.len())
                .unwrap_or(0),
        );
        match decoder
            .decode_to_string_without_replacement(bytes, &mut self.text, is_last)
            .0
        {
            DecoderResult::Malformed(..) => Err(text::not_in(decoder.encoding())),
            _ => Ok(()),
        }
    }
}
