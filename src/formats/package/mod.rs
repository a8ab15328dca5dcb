//! Reads a package, which is a zip archive of parts. The xlsx, xlsb and ODS files are packages.

mod chunks;

use std::io::{Cursor, Read};

use foldhash::HashMap;
use zip::ZipArchive;

use chunks::Chunks;

use super::refusals::damaged;
use super::xml::Element;
use crate::base::{Result, bail, memory, pipeline};

pub(crate) const SIGNATURE: &[u8] = b"PK\x03\x04";
const MOST_UNPACKED_BYTES: u64 = 4 << 30;
const WAITING_CHUNKS: usize = 8;

pub(crate) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(crate) struct Package<'a> {
    /// Each read takes a copy of the archive. The copies share the list of parts.
    archive: Archive<'a>,
    /// Holds each part's index by its normalised name. Some programs write names in another letter
    /// case, or with backslashes.
    parts: HashMap<String, usize>,
}

/// A link from one part to another.
pub(crate) struct Relationship {
    pub(crate) id: String,
    /// The last word of the link's type, such as `styles`.
    pub(crate) kind: String,
    /// The rest of the type, without the slash before that word.
    pub(crate) family: String,
    pub(crate) part: String,
    /// The target as it is written. For a hyperlink it is an address, and not a part.
    pub(crate) target: String,
}

impl Relationship {
    pub(crate) fn all_in(listing: &Element, owner: &str) -> Vec<Self> {
        let (folder, _) = owner.rsplit_once('/').unwrap_or_default();

        let links = listing.children("Relationship").map(|link| {
            let whole_type = link.text("Type");
            let (family, kind) = whole_type.rsplit_once('/').unwrap_or(("", &whole_type));

            Self {
                id: link.text("Id"),
                kind: kind.to_owned(),
                family: family.to_owned(),
                part: resolve(folder, &link.text("Target")),
                target: link.text("Target"),
            }
        });
        links.collect()
    }
}

impl<'a> Package<'a> {
    pub(crate) fn open(bytes: &'a [u8]) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes))
            .map_err(|_| damaged("the zip archive is incomplete or broken"))?;

        let mut parts = HashMap::default();
        let mut unpacked_bytes: u64 = 0;
        for index in 0..archive.len() {
            let part = archive.by_index_data(index).map_err(damaged)?;
            unpacked_bytes = unpacked_bytes.saturating_add(part.size());
            parts.insert(normalised(&part.name().map_err(damaged)?), index);
        }

        if unpacked_bytes > MOST_UNPACKED_BYTES {
            bail!("past the limit of 4 GiB for an unpacked workbook");
        }
        Ok(Self { archive, parts })
    }

    pub(crate) fn has(&self, part: &str) -> bool {
        self.parts.contains_key(&normalised(part))
    }

    /// Returns the number of bytes in the file.
    pub(crate) fn size(&self) -> usize {
        self.archive().into_inner().into_inner().len()
    }

    pub(crate) fn archive(&self) -> Archive<'a> {
        self.archive.clone()
    }

    /// Calls `read` with a stream of a part's bytes, and with the part's size.
    pub(crate) fn unpack<T>(
        &self,
        part: &str,
        read: impl FnOnce(&mut (dyn Read + Send), usize) -> Result<T>,
    ) -> Result<T> {
        let Some(&index) = self.parts.get(&normalised(part)) else {
            return Err(damaged(format!("the part {part} is missing")));
        };

        // The limit was checked against the stated size, so no more than that is read.
        let mut archive = self.archive.clone();
        let file = archive.by_index(index).map_err(damaged)?;
        let stated_size = file.size();
        read(&mut file.take(stated_size), stated_size as usize)
    }

    pub(crate) fn bytes(&self, part: &str) -> Result<Vec<u8>> {
        self.unpack(part, |source, size| {
            memory::require(size)?;

            let mut bytes = Vec::new();
            source.read_to_end(&mut bytes).map_err(damaged)?;
            Ok(bytes)
        })
    }

    /// Returns the whole text of a small part.
    pub(crate) fn text(&self, part: &str) -> Result<String> {
        self.unpack(part, |source, size| {
            let mut chunks = Chunks::new(source, size, None);
            chunks.next().unwrap_or(Ok(String::new()))
        })
    }

    /// Parses a small part, and calls `read` with its root.
    pub(crate) fn read<T>(&self, part: &str, read: impl FnOnce(&Element) -> T) -> Result<T> {
        let text = self.text(part)?;
        let root = Element::parse(&text).map_err(|error| error.within(part))?;
        Ok(read(&root))
    }

    /// Calls `read` with the chunks of a large part. Each chunk but the last ends with an element
    /// named `item`.
    pub(crate) fn in_chunks(
        &self,
        part: &str,
        item: &str,
        read: impl FnOnce(Chunks) -> Result<()>,
    ) -> Result<()> {
        self.unpack(part, |source, size| {
            read(Chunks::new(source, size, Some(item)))
        })
    }

    /// Calls `visit` with each chunk of a large part, as [`Self::in_chunks`] cuts them. A second
    /// core unpacks the next chunks meanwhile, unless the part is too small to be worth a thread.
    pub(crate) fn stream(
        &self,
        part: &str,
        item: &str,
        mut visit: impl FnMut(String) -> Result<()>,
    ) -> Result<()> {
        let mut visit_all = |chunks: &mut dyn Iterator<Item = Result<String>>| {
            for chunk in chunks {
                visit(chunk?)?;
            }
            Ok(())
        };

        self.in_chunks(part, item, |mut chunks| {
            if chunks.are_several() {
                pipeline::ahead(chunks, WAITING_CHUNKS, |mut unpacked| {
                    visit_all(&mut unpacked)
                })?
            } else {
                visit_all(&mut chunks)
            }
        })
    }

    /// Returns the links of the part `owner`. The empty owner means the package itself.
    pub(crate) fn relationships(&self, owner: &str) -> Result<Vec<Relationship>> {
        let listing = listing_of(owner);
        if !self.has(&listing) {
            return Ok(Vec::new());
        }

        self.read(&listing, |root| Relationship::all_in(root, owner))
    }

    /// Returns the part that the first link of a kind leads to. If there is no such link, it tries
    /// the part's usual name.
    pub(crate) fn find(&self, links: &[Relationship], kind: &str, usual: &str) -> Option<String> {
        let linked = links.iter().filter(|link| link.kind == kind);
        let mut candidates = linked.map(|link| link.part.as_str()).chain([usual]);

        candidates.find(|part| self.has(part)).map(str::to_owned)
    }
}

/// Returns the name of the part that lists the links of `owner`.
pub(crate) fn listing_of(owner: &str) -> String {
    let (folder, file) = owner.rsplit_once('/').unwrap_or(("", owner));
    resolve(folder, &format!("_rels/{file}.rels"))
}

/// Returns the name of the part that a link leads to from a folder.
fn resolve(folder: &str, target: &str) -> String {
    let target = target.replace('\\', "/");
    let start = if target.starts_with('/') { "" } else { folder };

    let mut steps = Vec::new();
    for step in start.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

pub(crate) fn normalised(name: &str) -> String {
    resolve("", name).to_lowercase()
}
