//! The zip archives of XML parts that xlsx, xlsb and ODS files are.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Cursor, Read};

use foldhash::HashMap;
use memchr::memmem;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::damaged;
use crate::base::interrupt;
use crate::base::{Result, bail};

pub(super) const SIGNATURE: &[u8] = b"PK";
const MOST_UNPACKED_BYTES: u64 = 4 << 30;

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// By normalised name: some writers use other letter cases, or backslashes.
    parts: HashMap<String, usize>,
}

/// Elements go by their local names, whatever prefixes a writer chose.
pub(super) enum Xml<'a> {
    Open(&'a str, Element<'a>),
    Close(&'a str),
    Text(&'a str),
}

pub(super) struct Element<'a>(&'a BytesStart<'a>);

impl Element<'_> {
    pub(super) fn get(&self, name: &str) -> Option<Cow<'_, str>> {
        let mut attributes = self.0.attributes();
        let found = attributes
            .with_checks(false)
            .map_while(Result::ok)
            .find(|attribute| attribute.key.local_name().into_inner() == name)?;
        found.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    pub(super) fn text(&self, name: &str) -> String {
        self.get(name).unwrap_or_default().into_owned()
    }

    pub(super) fn number(&self, name: &str) -> Option<u32> {
        crate::sheet::whole_number(&self.get(name)?)
    }
}

fn normalised(name: &str) -> String {
    name.replace('\\', "/")
        .trim_start_matches('/')
        .to_lowercase()
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut archive = ZipArchive::new(Cursor::new(bytes))
            .map_err(|_| damaged("its zip archive is cut short or broken"))?;
        let (mut parts, mut unpacked) = (HashMap::default(), 0_u64);
        for index in 0..archive.len() {
            let part = archive.by_index_raw(index).map_err(damaged)?;
            unpacked = unpacked.saturating_add(part.size());
            parts.insert(normalised(&part.name().map_err(damaged)?), index);
        }
        if unpacked > MOST_UNPACKED_BYTES {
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
            return Ok(BufReader::new(Box::new(std::io::empty())));
        };
        let part = self.archive.by_index(index).map_err(damaged)?;
        let size = part.size();
        Ok(BufReader::with_capacity(
            64 << 10,
            Box::new(part.take(size)),
        ))
    }

    /// Streams a part's XML through `visit`.
    pub(super) fn walk(&mut self, part: &str, visit: impl FnMut(Xml) -> Result<()>) -> Result<()> {
        match walk(
            quick_xml::Reader::from_reader(self.reader(part)?),
            part,
            visit,
        )? {
            0 => Ok(()),
            _ => Err(damaged(format_args!("{part} is cut short"))),
        }
    }

    /// Like [`Self::walk`], but passes over the stretches that hold none of the `marks`, which is many
    /// times faster than parsing them. A stretch ends just after a `boundary`.
    pub(super) fn skim(
        &mut self,
        part: &str,
        boundary: &str,
        marks: &[&str],
        mut visit: impl FnMut(Xml) -> Result<()>,
    ) -> Result<()> {
        let (mut source, mut pending) = (self.reader(part)?, Vec::new());
        loop {
            interrupt::check()?;
            let known = pending.len();
            let is_done = source
                .by_ref()
                .take(64 << 10)
                .read_to_end(&mut pending)
                .map_err(damaged)?
                == 0;
            let boundary = memmem::rfind(&pending[known..], boundary.as_bytes())
                .map(|at| known + at + boundary.len());
            let stretch = pending.drain(..boundary.unwrap_or(if is_done { known } else { 0 }));
            if marks
                .iter()
                .any(|mark| memmem::find(stretch.as_slice(), mark.as_bytes()).is_some())
            {
                let mut reader = quick_xml::Reader::from_reader(stretch.as_slice());
                reader.config_mut().allow_unmatched_ends = true;
                walk(reader, part, &mut visit)?;
            }
            if is_done {
                return Ok(());
            }
        }
    }

    /// The parts that `owner` points to; the empty owner is the package itself.
    pub(super) fn relationships(&mut self, owner: &str) -> Result<Vec<Relationship>> {
        let (folder, file) = owner.split_at(owner.rfind('/').map_or(0, |slash| slash + 1));
        let mut found = Vec::new();
        self.walk(&format!("{folder}_rels/{file}.rels"), |xml| {
            if let Xml::Open("Relationship", element) = xml {
                let target = element.text("Target");
                let part = if target.starts_with('/') {
                    target
                } else {
                    format!("{folder}{target}")
                };
                let kind = element
                    .text("Type")
                    .rsplit('/')
                    .next()
                    .unwrap_or_default()
                    .to_owned();
                found.push(Relationship {
                    id: element.text("Id"),
                    kind,
                    part,
                });
            }
            Ok(())
        })?;
        Ok(found)
    }
}

/// Returns how many elements are left open.
fn walk(
    mut reader: quick_xml::Reader<impl BufRead>,
    part: &str,
    mut visit: impl FnMut(Xml) -> Result<()>,
) -> Result<usize> {
    let (mut buffer, mut depth) = (Vec::new(), 0_usize);
    loop {
        interrupt::check()?;
        buffer.clear();
        match reader
            .read_event_into(&mut buffer)
            .map_err(|error| damaged(format_args!("{part}: {error}")))?
        {
            Event::Start(start) => {
                depth += 1;
                visit(Xml::Open(start.local_name().into_inner(), Element(&start)))?;
            }
            Event::End(end) => {
                depth = depth.saturating_sub(1);
                visit(Xml::Close(end.local_name().into_inner()))?;
            }
            Event::Empty(start) => {
                visit(Xml::Open(start.local_name().into_inner(), Element(&start)))?;
                visit(Xml::Close(start.local_name().into_inner()))?;
            }
            Event::Text(text) => visit(Xml::Text(&text))?,
            Event::CData(text) => visit(Xml::Text(&text))?,
            Event::GeneralRef(entity) => visit(Xml::Text(
                &quick_xml::escape::unescape(&format!("&{};", &*entity)).map_err(damaged)?,
            ))?,
            Event::Eof => return Ok(depth),
            _ => {}
        }
    }
}

pub(super) struct Relationship {
    pub(super) id: String,
    /// The last word of its type, such as `styles`.
    pub(super) kind: String,
    pub(super) part: String,
}
