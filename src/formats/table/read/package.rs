//! The zip archives of parts that xlsx, xlsb and ODS files are.

use std::io::{self, BufReader, Cursor, Read};

use foldhash::HashMap;
use memchr::memmem;
use zip::ZipArchive;

use super::damaged;
use super::xml::{self, Xml};
use crate::base::{Result, bail, interrupt};

pub(super) const SIGNATURE: &[u8] = b"PK";
const MOST_UNPACKED_BYTES: u64 = 4 << 30;
const CHUNK_BYTES: usize = 64 << 10;

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// By normalised name: some writers use other letter cases, or backslashes.
    parts: HashMap<String, usize>,
}

/// A link from one part to another.
pub(super) struct Relationship {
    pub(super) id: String,
    /// The last word of its type, such as `styles`.
    pub(super) kind: String,
    pub(super) part: String,
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut archive = ZipArchive::new(Cursor::new(bytes))
            .map_err(|_| damaged("its zip archive is cut short or broken"))?;

        let mut parts = HashMap::default();
        let mut unpacked_bytes: u64 = 0;
        for index in 0..archive.len() {
            let part = archive.by_index_raw(index).map_err(damaged)?;
            unpacked_bytes = unpacked_bytes.saturating_add(part.size());
            parts.insert(normalised(&part.name().map_err(damaged)?), index);
        }

        if unpacked_bytes > MOST_UNPACKED_BYTES {
            bail!("past the limit of 4 GiB for an unpacked workbook");
        }
        Ok(Self { archive, parts })
    }

    pub(super) fn has(&self, part: &str) -> bool {
        self.parts.contains_key(&normalised(part))
    }

    /// A part's bytes; none if there is no such part.
    pub(super) fn reader(&mut self, part: &str) -> Result<BufReader<Box<dyn Read + '_>>> {
        let Some(&index) = self.parts.get(&normalised(part)) else {
            return Ok(BufReader::new(Box::new(io::empty())));
        };

        // The limit was checked against the stated size, so no more than that is read.
        let part = self.archive.by_index(index).map_err(damaged)?;
        let stated_size = part.size();
        Ok(BufReader::with_capacity(
            CHUNK_BYTES,
            Box::new(part.take(stated_size)),
        ))
    }

    /// Streams a part's XML through `visit`.
    pub(super) fn walk(&mut self, part: &str, visit: impl FnMut(Xml) -> Result<()>) -> Result<()> {
        let reader = quick_xml::Reader::from_reader(self.reader(part)?);

        let left_open = xml::walk(reader, part, visit)?;
        if left_open > 0 {
            return Err(damaged(format!("{part} is cut short")));
        }
        Ok(())
    }

    /// Like [`Self::walk`], but passes over the stretches that hold none of the `marks`, which is
    /// many times faster than parsing them. A stretch ends just after a `boundary`.
    pub(super) fn skim(
        &mut self,
        part: &str,
        boundary: &str,
        marks: &[&str],
        mut visit: impl FnMut(Xml) -> Result<()>,
    ) -> Result<()> {
        let mut source = self.reader(part)?;
        let mut pending = Vec::new();
        let mut is_done = false;

        while !is_done {
            interrupt::check()?;

            let old_length = pending.len();
            let mut chunk = source.by_ref().take(CHUNK_BYTES as u64);
            is_done = chunk.read_to_end(&mut pending).map_err(damaged)? == 0;

            let end = match memmem::rfind(&pending[old_length..], boundary.as_bytes()) {
                Some(start) => old_length + start + boundary.len(),
                None if is_done => pending.len(),
                None => continue,
            };

            let stretch = &pending[..end];
            if marks
                .iter()
                .any(|mark| memmem::find(stretch, mark.as_bytes()).is_some())
            {
                let mut reader = quick_xml::Reader::from_reader(stretch);
                reader.config_mut().allow_unmatched_ends = true;
                xml::walk(reader, part, &mut visit)?;
            }
            pending.drain(..end);
        }
        Ok(())
    }

    /// The parts that `owner` points to; the empty owner is the package itself.
    pub(super) fn relationships(&mut self, owner: &str) -> Result<Vec<Relationship>> {
        let (folder, file) = match owner.rfind('/') {
            Some(slash) => owner.split_at(slash + 1),
            None => ("", owner),
        };

        let mut found = Vec::new();
        self.walk(&format!("{folder}_rels/{file}.rels"), |xml| {
            if let Xml::Open("Relationship", link) = xml {
                let kind = link.text("Type");
                found.push(Relationship {
                    id: link.text("Id"),
                    kind: kind.rsplit('/').next().unwrap_or_default().to_owned(),
                    part: resolve(folder, link.text("Target")),
                });
            }
            Ok(())
        })?;
        Ok(found)
    }
}

fn resolve(folder: &str, target: String) -> String {
    if target.starts_with('/') {
        target
    } else {
        format!("{folder}{target}")
    }
}

fn normalised(name: &str) -> String {
    name.replace('\\', "/")
        .trim_start_matches('/')
        .to_lowercase()
}
