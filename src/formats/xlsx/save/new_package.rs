//! Builds the saved package. It consists of the source's parts, with the changes that are collected
//! here.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use encoding_rs::UTF_8;
use foldhash::HashSet;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::base::{Error, Result, interrupt};
use crate::formats::encoding;
use crate::formats::package::{Package, Relationship, listing_of, normalised};
use crate::formats::xlsx::parts::Outline;
use crate::formats::xml::{Element, Patch, escape_attribute};

pub(super) const CONTENT_TYPES: &str = "[Content_Types].xml";
pub(super) const DECLARATION: &str =
    "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
const SPREADSHEET_TYPE: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";
const METADATA_KIND: &str = "sheetMetadata";
/// The usual level 6 makes a large file 14% smaller, but saving takes 60% longer. Level 1 makes the
/// file 38% larger.
const DEFLATE_LEVEL: i64 = 2;

pub(super) struct NewPackage<'a> {
    pub(super) package: &'a Package<'a>,
    pub(super) outline: &'a Outline,
    /// Holds the new and the changed parts, by their normalised names.
    texts: BTreeMap<String, String>,
    removed: HashSet<String>,
    /// Holds the owner and the id of each link that has been removed.
    cut_links: HashSet<(String, String)>,
    /// The name of the part for cell metadata, if the workbook has one or has been given one.
    metadata: Option<String>,
}

/// A changed part that may be too large to hold in memory, and so writes itself.
pub(super) trait StreamedPart {
    fn name(&self) -> &str;

    fn write(&self, source: &Package, out: &mut dyn Write) -> Result<()>;
}

/// Describes a part that has been added to the workbook.
pub(super) struct NewPart {
    pub(super) name: String,
    pub(super) link_id: String,
}

impl<'a> NewPackage<'a> {
    pub(super) fn new(package: &'a Package<'a>, outline: &'a Outline) -> Self {
        Self {
            package,
            outline,
            texts: BTreeMap::new(),
            removed: HashSet::default(),
            cut_links: HashSet::default(),
            metadata: package.find(&outline.links, METADATA_KIND, "xl/metadata.xml"),
        }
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

        // The labels of Excel's buttons hold HTML's line break, which is not valid XML.
        if part.ends_with(".vml") {
            text = text.replace("<br>", "<br/>").replace("</br>", "");
        }

        let root = Element::parse(&text).map_err(|error| error.within(part))?;
        let mut patch = Patch::new(&text);
        change(&root, &mut patch)?;

        if !patch.is_empty() {
            self.texts.insert(normalised(part), patch.finish());
        }
        Ok(())
    }

    /// Adds a part whose root holds `content`, and links the workbook to it. `kind` is the kind of
    /// the link.
    pub(super) fn add(
        &mut self,
        kind: &str,
        stem: &str,
        root: &str,
        content: &str,
    ) -> Result<NewPart> {
        let workbook = self.outline.part.as_str();
        let folder = &workbook[..workbook.rfind('/').map_or(0, |slash| slash + 1)];

        let mut number = 1;
        while self.is_taken(&format!("{folder}{stem}{number}.xml")) {
            number += 1;
        }
        let target = format!("{stem}{number}.xml");
        let name = format!("{folder}{target}");

        let namespace = self.package.read(workbook, namespace_of)?;
        let text = format!("{DECLARATION}<{root} xmlns=\"{namespace}\">{content}</{root}>");
        self.texts.insert(normalised(&name), text);

        self.patch(CONTENT_TYPES, |types, patch| {
            let attributes =
                format!("PartName=\"/{name}\" ContentType=\"{SPREADSHEET_TYPE}.{kind}+xml\"");
            patch.append(types, format!("<{}Override {attributes}/>", types.prefix()));
            Ok(())
        })?;

        let link_id = self.link(kind, &target)?;
        Ok(NewPart { name, link_id })
    }

    /// Returns the name of the part for cell metadata, and adds an empty one if there is none.
    pub(super) fn metadata_part(&mut self) -> Result<String> {
        if let Some(name) = &self.metadata {
            return Ok(name.clone());
        }

        let new = self.add(METADATA_KIND, "metadata", "metadata", "")?;
        Ok(self.metadata.insert(new.name).clone())
    }

    fn is_taken(&self, part: &str) -> bool {
        self.package.has(part) || self.texts.contains_key(&normalised(part))
    }

    /// Links the workbook to a part, and returns the new link's id.
    fn link(&mut self, kind: &str, target: &str) -> Result<String> {
        let mut id = String::new();

        self.patch(&listing_of(&self.outline.part), |listing, patch| {
            let links = listing.all_children();
            let used: HashSet<String> = links.iter().map(|link| link.text("Id")).collect();
            let mut ids = (1..).map(|number| format!("rId{number}"));
            id = ids.find(|id| !used.contains(id)).unwrap_or_default();

            // Strict workbooks use other link types. The link to any sheet shows which family of
            // types this workbook uses.
            let mut types = links.iter().map(|link| link.text("Type"));
            let family =
                types.find_map(|known| known.strip_suffix("/worksheet").map(escape_attribute));
            let attributes = format!(
                "Id=\"{id}\" Type=\"{}/{kind}\" Target=\"{target}\"",
                family.unwrap_or_default()
            );
            patch.append(
                listing,
                format!("<{}Relationship {attributes}/>", listing.prefix()),
            );
            Ok(())
        })?;
        Ok(id)
    }

    /// Removes a link, and every part that nothing else links to.
    pub(super) fn cut(&mut self, owner: &str, link: &Relationship) -> Result<()> {
        self.patch(&listing_of(owner), |listing, patch| {
            for element in listing.all_children() {
                if element.text("Id") == link.id {
                    patch.remove(element);
                }
            }
            Ok(())
        })?;

        let before = self.reachable()?;
        self.cut_links.insert((normalised(owner), link.id.clone()));
        for orphan in before.difference(&self.reachable()?) {
            self.removed.insert(listing_of(orphan));
            self.removed.insert(orphan.clone());
        }

        let removed = self.removed.clone();
        self.patch(CONTENT_TYPES, |types, patch| {
            for entry in types.children("Override") {
                if removed.contains(&normalised(&entry.text("PartName"))) {
                    patch.remove(entry);
                }
            }
            Ok(())
        })
    }

    fn reachable(&self) -> Result<HashSet<String>> {
        let links = self.all_links()?;
        Ok(links.iter().map(|link| normalised(&link.part)).collect())
    }

    /// Returns every link of the source that can still be reached from the package's root.
    pub(super) fn all_links(&self) -> Result<Vec<Relationship>> {
        let mut found = Vec::new();
        let mut visited = HashSet::default();
        let mut owners = vec![String::new(), normalised(&self.outline.part)];

        while let Some(owner) = owners.pop() {
            for link in self.package.relationships(&owner)? {
                let part = normalised(&link.part);
                let is_cut = self.cut_links.contains(&(owner.clone(), link.id.clone()));

                if !is_cut && self.package.has(&part) && visited.insert(part.clone()) {
                    owners.push(part);
                    found.push(link);
                }
            }
        }
        Ok(found)
    }

    /// Writes the parts in the source's order, with the new parts last.
    pub(super) fn write(
        mut self,
        streamed: &[impl StreamedPart],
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
        while let Some(name) = self.texts.keys().next().cloned() {
            self.write_changed(&name, streamed, &mut archive)?;
        }

        let bytes = archive.finish().map_err(Error::new)?.into_inner();
        Ok(out.write_all(&bytes)?)
    }

    /// Writes a part if it has changed, and returns whether it had.
    fn write_changed(
        &mut self,
        name: &str,
        streamed: &[impl StreamedPart],
        archive: &mut ZipWriter<Cursor<Vec<u8>>>,
    ) -> Result<bool> {
        let text = self.texts.remove(&normalised(name));
        let part = streamed
            .iter()
            .find(|part| normalised(part.name()) == normalised(name));
        if text.is_none() && part.is_none() {
            return Ok(false);
        }

        let options = SimpleFileOptions::default().compression_level(Some(DEFLATE_LEVEL));
        archive.start_file(name, options).map_err(Error::new)?;
        match part {
            Some(part) => part.write(self.package, archive)?,
            None => write_as_utf8(&text.unwrap_or_default(), archive)?,
        }
        Ok(true)
    }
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

fn namespace_of(root: &Element) -> String {
    let key = match root.prefix().strip_suffix(':') {
        Some(prefix) => format!("xmlns:{prefix}"),
        None => "xmlns".to_owned(),
    };

    let found = root.attributes().find(|attribute| attribute.key.0 == key);
    found
        .map(|attribute| attribute.value.into_owned())
        .unwrap_or_default()
}
