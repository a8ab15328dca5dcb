//! Reads a part's text in chunks, so that even gigabytes of it need little memory.

use std::io::Read;

use encoding_rs::{Decoder, UTF_8};

use crate::base::{Result, bail, progress};
use crate::formats::encoding;
use crate::formats::refusals::damaged;
use crate::formats::xml;

/// A block is small enough to stay in a core's cache between unpacking and parsing.
const BLOCK_BYTES: usize = 128 << 10;

/// Cuts a part's text into chunks. Each cut comes after an element with a given name.
pub(crate) struct Chunks<'a> {
    source: &'a mut (dyn Read + Send),
    /// The part's size in bytes. `done` counts the bytes that have been read.
    size: usize,
    done: usize,
    /// The name of the elements after which to cut. If it is `None`, the whole part is one chunk.
    item: Option<&'a str>,
    /// The first block decides which decoder this is.
    decoder: Option<Decoder>,
    block: Vec<u8>,
    /// Holds the text that came after the last cut.
    rest: String,
    is_done: bool,
}

impl<'a> Chunks<'a> {
    pub(super) fn new(
        source: &'a mut (dyn Read + Send),
        size: usize,
        item: Option<&'a str>,
    ) -> Self {
        Self {
            source,
            size,
            done: 0,
            item,
            decoder: None,
            block: Vec::new(),
            rest: String::new(),
            is_done: false,
        }
    }

    pub(super) fn are_several(&self) -> bool {
        self.size > BLOCK_BYTES
    }

    fn read_chunk(&mut self) -> Result<String> {
        let mut text = std::mem::take(&mut self.rest);

        loop {
            let old_length = text.len();
            self.is_done = self.read_block(&mut text)?;
            if self.is_done {
                return Ok(text);
            }

            if let Some(item) = self.item
                && let Some(tag) = xml::last_closing_tag(&text[old_length..], item)
                && !xml::ends_inside_wrapper(&text[..old_length + tag.end])
            {
                self.rest = text.split_off(old_length + tag.end);
                return Ok(text);
            }
        }
    }

    /// Appends the next block to `text`. Returns whether that block was the last.
    fn read_block(&mut self, text: &mut String) -> Result<bool> {
        progress::report(self.done, self.size)?;

        self.block.clear();
        let mut source = self.source.take(BLOCK_BYTES as u64);
        self.done += source.read_to_end(&mut self.block).map_err(damaged)?;

        let is_last = self.block.len() < BLOCK_BYTES;
        let decoder = self.decoder.get_or_insert_with(|| {
            // A declaration that can be read as ASCII is not in UTF-16, whatever it says. The
            // decoder itself follows a byte order mark.
            let declared = encoding::declared_in_xml(&self.block).unwrap_or(UTF_8);
            declared.output_encoding().new_decoder()
        });

        if !encoding::append(decoder, &self.block, text, is_last)? {
            bail!(
                "a part of the workbook is not valid {}",
                decoder.encoding().name()
            );
        }
        Ok(is_last)
    }
}

impl Iterator for Chunks<'_> {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_done {
            return None;
        }

        let chunk = self.read_chunk();
        self.is_done |= chunk.is_err();
        Some(chunk)
    }
}
