//! Reads a file line by line. Memory does not grow with the file, and lines from a pipe run as soon
//! as they arrive.

use encoding_rs::{Decoder, Encoding};

use crate::base::{Error, Notes, Result, Span, bail, lines, progress};
use crate::formats::{Input, Reader, decoding, encoding};

const CHUNK_BYTES: usize = 32 << 10;
const MOST_LINE_BYTES: usize = 1 << 20;

pub(super) struct LineStream {
    input: Input,
    reader: Reader,
    /// This is `None` while the text is ASCII, because it could still be in any encoding.
    decoder: Option<Decoder>,
    state: State,
    /// The decoded text. Its first `taken` bytes have been handed out.
    text: String,
    taken: usize,
    /// The position of the current line in `text`.
    line: Span,
    /// True if the text ended with a CR, so that an LF in the next read belongs to the same line
    /// ending.
    awaits_line_feed: bool,
    bytes_read: usize,
    bytes_in_file: usize,
}

enum State {
    Open,
    Ended,
    /// The error is kept here until the lines before it have run.
    Failed(Error),
}

pub(super) enum Next {
    Line,
    /// No whole line is available. The caller must call [`LineStream::read_more`], which may have
    /// to wait.
    Pending,
    End,
}

impl LineStream {
    pub(super) fn open(input: Input) -> Result<Self> {
        Ok(Self {
            reader: input.open()?,
            decoder: input.encoding.map(Encoding::new_decoder),
            state: State::Open,
            text: String::new(),
            taken: 0,
            line: 0..0,
            awaits_line_feed: false,
            bytes_read: 0,
            bytes_in_file: input.size() as usize,
            input,
        })
    }

    pub(super) fn name(&self) -> &str {
        &self.input.name
    }

    /// Returns the text that has been read but not yet handed out.
    pub(super) fn rest(&self) -> &str {
        &self.text[self.taken..]
    }

    pub(super) fn is_open(&self) -> bool {
        matches!(self.state, State::Open)
    }

    /// Fails if reading stopped because of an error.
    pub(super) fn check(&mut self) -> Result<()> {
        match std::mem::replace(&mut self.state, State::Ended) {
            State::Failed(error) => Err(error),
            state => {
                self.state = state;
                Ok(())
            }
        }
    }

    /// Returns the line that [`Self::advance`] has just found.
    pub(super) fn line(&self) -> &str {
        &self.text[self.line.clone()]
    }

    pub(super) fn advance(&mut self) -> Result<Next> {
        let length_left = self.rest().len();

        let (length, used) = match lines::split_first(self.rest()) {
            Some((line, after)) => (line.len(), length_left - after.len()),
            None if self.is_open() && length_left <= MOST_LINE_BYTES => return Ok(Next::Pending),
            None => {
                self.check()?;
                (length_left, length_left)
            }
        };
        if used == 0 {
            return Ok(Next::End);
        }
        if length > MOST_LINE_BYTES {
            bail!("past the limit of 1 MiB for a line");
        }

        self.take_line(length, used - length);
        self.awaits_line_feed = used == length_left && self.text.ends_with('\r');
        Ok(Next::Line)
    }

    pub(super) fn take_line(&mut self, length: usize, ending_length: usize) {
        self.line = self.taken..self.taken + length;
        self.taken += length + ending_length;
    }

    pub(super) fn read_more(&mut self, notes: &mut Notes) {
        self.text.drain(..self.taken);
        self.taken = 0;
        self.line = 0..0;

        if let Err(error) = self.read_chunk(notes) {
            self.state = State::Failed(error);
        }

        if self.awaits_line_feed && !self.text.is_empty() {
            self.awaits_line_feed = false;
            if self.text.starts_with('\n') {
                self.taken = 1;
            }
        }
    }

    fn read_chunk(&mut self, notes: &mut Notes) -> Result<()> {
        let mut chunk = [0; CHUNK_BYTES];
        let count = self.reader.read_some(&mut chunk)?;

        self.bytes_read += count;
        progress::report(self.bytes_read, self.bytes_in_file)?;

        let bytes = &chunk[..count];
        if count == 0 {
            self.state = State::Ended;
        }

        let decoder = match &mut self.decoder {
            Some(decoder) => decoder,
            None if bytes.is_ascii() => {
                self.text += str::from_utf8(bytes).expect("ASCII is UTF-8");
                return Ok(());
            }
            None => self
                .decoder
                .insert(decoding::encoding_of(bytes, false, &self.input, notes)?.new_decoder()),
        };
        if !encoding::append(decoder, bytes, &mut self.text, count == 0)? {
            return Err(decoding::invalid_line(decoder.encoding()));
        }
        Ok(())
    }

    /// Reads until there is more than white space, and returns what has been read.
    pub(super) fn start(&mut self, notes: &mut Notes) -> &str {
        while self.is_open()
            && self.rest().trim_start().is_empty()
            && self.rest().len() < MOST_LINE_BYTES
        {
            self.read_more(notes);
        }
        self.rest()
    }
}
