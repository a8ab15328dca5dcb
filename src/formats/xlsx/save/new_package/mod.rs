//! Builds the saved package. It consists of the source's parts, with the changes that are collected
//! here.

mod kinds;
mod links;

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use encoding_rs::UTF_8;
use foldhash::{HashMap, HashSet};
pub(super) use kinds::PartKind;
pub(super) use links::relative_target;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::base::{Error, Result, interrupt};
use crate::formats::encoding;
use crate::formats::package::{Package, normalised};
use crate::formats::xlsx::parts::Outline;
use crate::formats::xlsx::parts::annotations::well_formed_vml;
use crate::formats::xml::{Element, Patch};

pub(super) const CONTENT_TYPES: &str = "[Content_Types].xml";
pub(super) const DECLARATION: &str =
    "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
/// The usual level 6 makes a large file 14% smaller, but saving takes 60% longer. Level 1 makes the
/// file 38% larger.
const DEFLATE_LEVEL: i64 = 2;

pub(super) struct NewPackage<'a> {
    pub(super) package: &'a Package<'a>,
    pub(super) outline: &'a Outline,
    /// Holds the new and the changed parts, by their normalised names.
    texts: BTreeMap<String, String>,
    /// Holds the new parts that are not XML, by their names.
    binaries: BTreeMap<String, Vec<u8>>,
    removed: HashSet<String>,
    /// Holds the owner and the id of each link that has been removed.
    cut_links: HashSet<(String, String)>,
    /// Holds the true name of each new part, by its normalised name.
    new_names: HashMap<String, String>,
}

/// A changed part that may be too large to hold in memory, and so writes itself.
pub(super) trait StreamedPart {
    fn name(&self) -> &str;

    fn write(&self, source: &Package, out: &mut dyn Write) -> Result<()>;
}

impl<'a> NewPackage<'a> {
    pub(super) fn new(package: &'a Package<'a>, outline: &'a Outline) -> Self {
        Self {
            package,
            outline,
            texts: BTreeMap::new(),
            binaries: BTreeMap::new(),
            removed: HashSet::default(),
            cut_links: HashSet::default(),
            new_names: HashMap::default(),
        }
    }

    pub(super) fn has(&self, part: &str) -> bool {
        self.package.has(part) || self.new_names.contains_key(&normalised(part))
    }

    /// Adds a part that nothing links to yet.
    pub(super) fn insert(&mut self, name: &str, text: String) {
        self.texts.insert(normalised(name), text);
        self.new_names.insert(normalised(name), name.to_owned());
    }

    pub(super) fn insert_bytes(&mut self, name: &str, bytes: Vec<u8>) {
        self.binaries.insert(name.to_owned(), bytes);
        self.new_names.insert(normalised(name), name.to_owned());
    }

    /// Returns a part's text, with the changes so far.
    pub(super) fn text(&self, part: &str) -> Result<String> {
        match self.texts.get(&normalised(part)) {
            Some(text) => Ok(text.clone()),
            None => self.package.text(part).map_err(|error| error.within(part)),
        }
    }

    /// Lets `change` patch a part. If it makes no change, the part is still copied byte for byte.
    pub(super) fn patch(
        &mut self,
        part: &str,
        change: impl FnOnce(&Element, &mut Patch) -> Result<()>,
    ) -> Result<()> {
        let mut text = self.text(part)?;

        if part.ends_with(".vml") {
            text = well_formed_vml(&text);
        }

        let root = Element::parse(&text).map_err(|error| error.within(part))?;
        let mut patch = Patch::new(&text);
        change(&root, &mut patch)?;

        if !patch.is_empty() {
            self.texts.insert(normalised(part), patch.finish());
        }
        Ok(())
    }

    /// Writes the parts in the source's order, with the new parts last.
    pub(super) fn write(
        mut self,
        streamed: &[&dyn StreamedPart],
        out: &mut dyn Write,
    ) -> Result<()> {
        let mut source = self.package.archive();
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));

        for index in 0..source.len() {
            interrupt::check()?;
            let file = source.by_index_raw(index).map_err(Error::new)?;
            let name = file.name().map_err(Error::new)?.into_owned();

            if self.removed.contains(&normalised(&name)) {
                self.texts.remove(&normalised(&name));
            } else if !self.write_changed(&name, streamed, &mut archive)? {
                archive.raw_copy_file(file).map_err(Error::new)?;
            }
        }
        while let Some(key) = self.texts.keys().next() {
            let name = self.new_names.get(key).unwrap_or(key).clone();
            self.write_changed(&name, streamed, &mut archive)?;
        }
        for (name, bytes) in &self.binaries {
            start_part(name, &mut archive)?;
            archive.write_all(bytes)?;
        }

        let bytes = archive.finish().map_err(Error::new)?.into_inner();
        Ok(out.write_all(&bytes)?)
    }

    /// Writes a part if it has changed, and returns whether it had.
    fn write_changed(
        &mut self,
        name: &str,
        streamed: &[&dyn StreamedPart],
        archive: &mut ZipWriter<Cursor<Vec<u8>>>,
    ) -> Result<bool> {
        let text = self.texts.remove(&normalised(name));
        let part = streamed
            .iter()
            .find(|part| normalised(part.name()) == normalised(name));
        if text.is_none() && part.is_none() {
            return Ok(false);
        }

        start_part(name, archive)?;
        match part {
            Some(part) => part.write(self.package, archive)?,
            None => write_as_utf8(&text.unwrap_or_default(), archive)?,
        }
        Ok(true)
    }
}

pub(super) fn start_part(name: &str, archive: &mut ZipWriter<Cursor<Vec<u8>>>) -> Result<()> {
    let options = SimpleFileOptions::default().compression_level(Some(DEFLATE_LEVEL));
    archive.start_file(name, options).map_err(Error::new)
}

/// Writes the start of a part. If the part's declaration names another encoding, it is replaced.
pub(super) fn write_as_utf8(text: &str, out: &mut dyn Write) -> Result<()> {
    let declared = encoding::declared_in_xml(text.as_bytes()).unwrap_or(UTF_8);

    match text.split_once("?>") {
        Some((_, rest)) if declared != UTF_8 => write!(out, "{DECLARATION}{rest}")?,
        _ => out.write_all(text.as_bytes())?,
    }
    Ok(())
}
