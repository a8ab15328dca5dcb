//! Adds parts with their links and content types, and removes the parts that lose their links.

use foldhash::{HashMap, HashSet};

use super::{CONTENT_TYPES, DECLARATION, NewPackage, PartKind};
use crate::base::Result;
use crate::formats::package::{Relationship, listing_of, normalised};
use crate::formats::xml::{Element, Namespaces, escape_attribute};

const EMPTY_LISTING: &str =
    "<Relationships xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\"/>";

/// Describes a part that has been added to the workbook.
pub(crate) struct NewPart {
    pub(crate) name: String,
    pub(crate) link_id: String,
}

impl NewPackage<'_> {
    /// Returns the XML of an empty part in the workbook's own namespace.
    pub(crate) fn empty_part(&self, root: &str) -> Result<String> {
        let namespace = self.package.read(&self.outline.part, |workbook| {
            let namespaces = Namespaces::of_root(workbook);
            namespaces
                .uri_of(workbook.prefix())
                .unwrap_or_default()
                .to_owned()
        })?;
        Ok(format!("<{root} xmlns=\"{namespace}\"></{root}>"))
    }

    /// Returns the start of the types of links. Strict workbooks have another one.
    pub(crate) fn link_family(&self) -> String {
        let to_sheet = self
            .outline
            .links
            .iter()
            .find(|link| link.kind == PartKind::SHEET.link);
        to_sheet
            .map(|link| escape_attribute(&link.family))
            .unwrap_or_default()
    }

    /// Returns the part of a kind that `owner` links to. If there is none, one is added with this XML.
    pub(crate) fn find_or_add(
        &mut self,
        owner: &str,
        kind: &PartKind,
        xml: &str,
    ) -> Result<String> {
        let links = self.links_of(owner)?;

        match links
            .into_iter()
            .find(|link| link.kind == kind.link && self.has(&link.part))
        {
            Some(link) => Ok(link.part),
            None => Ok(self.add(owner, kind, xml)?.name),
        }
    }

    /// Returns a part's links, with the changes so far.
    pub(crate) fn links_of(&self, owner: &str) -> Result<Vec<Relationship>> {
        let listing = listing_of(owner);
        if !self.has(&listing) {
            return Ok(Vec::new());
        }
        Ok(Relationship::all_in(
            &Element::parse(&self.text(&listing)?)?,
            owner,
        ))
    }

    /// Adds a part, and links `owner` to it.
    pub(crate) fn add(&mut self, owner: &str, kind: &PartKind, xml: &str) -> Result<NewPart> {
        let pattern = format!("{}{}", folder_of(&self.outline.part), kind.name);
        let mut name = pattern.replace('#', "");
        if !kind.prefers_plain_name || self.has(&name) {
            name = self.free_name(&pattern);
        }

        self.insert(&name, format!("{DECLARATION}{xml}"));
        self.declare_type(&name, kind.content_type)?;

        let family = kind
            .link_family
            .map_or_else(|| self.link_family(), str::to_owned);
        let link_id = self.link(owner, &format!("{family}/{}", kind.link), &name)?;
        Ok(NewPart { name, link_id })
    }

    /// Returns a name for a copy of a part, and declares the copy's type. The caller adds the copy.
    pub(crate) fn add_like(&mut self, original: &str) -> Result<String> {
        let (stem, extension) = original.rsplit_once('.').unwrap_or((original, "bin"));
        let stem = stem.trim_end_matches(|character: char| character.is_ascii_digit());
        let name = self.free_name(&format!("{}#.{extension}", stem.replace('#', "")));

        // A part without a type of its own has the type of its extension.
        let own_type = self.package.read(CONTENT_TYPES, |types| {
            let mut entries = types.children("Override");
            let entry =
                entries.find(|entry| normalised(&entry.text("PartName")) == normalised(original));
            entry.map(|entry| entry.text("ContentType"))
        })?;
        if let Some(content_type) = own_type {
            self.declare_type(&name, &content_type)?;
        }
        Ok(name)
    }

    /// Puts the first number that gives a new name in place of the `#`.
    pub(crate) fn free_name(&self, pattern: &str) -> String {
        let mut names = (1..).map(|number: u32| pattern.replace('#', &number.to_string()));
        names.find(|name| !self.has(name)).unwrap_or_default()
    }

    pub(crate) fn declare_type(&mut self, part: &str, content_type: &str) -> Result<()> {
        self.patch(CONTENT_TYPES, |types, patch| {
            let (name, content_type) = (escape_attribute(part), escape_attribute(content_type));
            let attributes = format!("PartName=\"/{name}\" ContentType=\"{content_type}\"");
            patch.append(types, format!("<{}Override {attributes}/>", types.prefix()));
            Ok(())
        })
    }

    /// Links `owner` to a part, and returns the new link's id.
    pub(crate) fn link(&mut self, owner: &str, link_type: &str, part: &str) -> Result<String> {
        let target = escape_attribute(&relative_target(owner, part));
        let listing = self.listing(owner);
        let mut id = String::new();

        self.patch(&listing, |root, patch| {
            id = unused_ids(root).next().unwrap_or_default();
            let attributes = format!("Id=\"{id}\" Type=\"{link_type}\" Target=\"{target}\"");
            patch.append(
                root,
                format!("<{}Relationship {attributes}/>", root.prefix()),
            );
            Ok(())
        })?;
        Ok(id)
    }

    /// Makes the links with the ids in `replaced` give way to links to these addresses. A link whose
    /// address is still wanted stays. Returns the id for each address.
    pub(crate) fn replace_hyperlinks(
        &mut self,
        owner: &str,
        replaced: &HashSet<String>,
        addresses: &[&str],
    ) -> Result<HashMap<String, String>> {
        let mut ids = HashMap::default();
        if addresses.is_empty() && !self.has(&listing_of(owner)) {
            return Ok(ids);
        }

        let wanted: HashSet<&str> = addresses.iter().copied().collect();
        let family = self.link_family();
        let listing = self.listing(owner);
        self.patch(&listing, |root, patch| {
            for link in root.children("Relationship").filter(|link| replaced.contains(&link.text("Id"))) {
                let address = link.text("Target");
                if wanted.contains(address.as_str()) && !ids.contains_key(&address) {
                    ids.insert(address, link.text("Id"));
                } else {
                    patch.remove(link);
                }
            }

            let mut new_ids = unused_ids(root);
            for &address in addresses {
                ids.entry(address.to_owned()).or_insert_with(|| {
                    let id = new_ids.next().unwrap_or_default();
                    let target = escape_attribute(address);
                    let attributes = format!("Id=\"{id}\" Type=\"{family}/hyperlink\" Target=\"{target}\" TargetMode=\"External\"");
                    patch.append(root, format!("<{}Relationship {attributes}/>", root.prefix()));
                    id
                });
            }
            Ok(())
        })?;
        Ok(ids)
    }

    /// Returns the name of the part that lists the links of `owner`, and adds that part if needed.
    fn listing(&mut self, owner: &str) -> String {
        let listing = listing_of(owner);
        if !self.has(&listing) {
            self.insert(&listing, format!("{DECLARATION}{EMPTY_LISTING}"));
        }
        listing
    }

    /// Removes the links of a kind that `owner` has in the source.
    pub(crate) fn cut_all(&mut self, owner: &str, kind: &str) -> Result<()> {
        for link in self.package.relationships(owner)? {
            if link.kind == kind {
                self.cut(owner, &link)?;
            }
        }
        Ok(())
    }

    /// Removes a link, and every part that nothing else links to.
    pub(crate) fn cut(&mut self, owner: &str, link: &Relationship) -> Result<()> {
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
    pub(crate) fn all_links(&self) -> Result<Vec<Relationship>> {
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
}

fn unused_ids(listing: &Element) -> impl Iterator<Item = String> + use<> {
    let used: HashSet<String> = listing
        .all_children()
        .iter()
        .map(|link| link.text("Id"))
        .collect();
    (1..)
        .map(|number: u32| format!("rId{number}"))
        .filter(move |id| !used.contains(id))
}

/// Returns a part's folder with its last slash.
fn folder_of(part: &str) -> &str {
    &part[..part.rfind('/').map_or(0, |slash| slash + 1)]
}

pub(crate) fn relative_target(owner: &str, part: &str) -> String {
    let mut folder = folder_of(owner);
    let mut way_up = String::new();

    while !part.starts_with(folder) {
        folder = folder_of(&folder[..folder.len() - 1]);
        way_up += "../";
    }
    way_up + &part[folder.len()..]
}
