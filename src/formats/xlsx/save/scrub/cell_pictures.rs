//! Replaces the pictures whose cells were deleted by a blank one.
//!
//! A cell has the number of some metadata, which names a rich value. The rich value has a
//! description, and the position of the picture's link in another list. All these lists are
//! referred to by position, so their items stay.

use foldhash::HashSet;

use super::losses::Losses;
use crate::base::{Result, whole_number};
use crate::formats::xlsx::save::new_package::NewPackage;
use crate::formats::xml::Element;

/// This is a PNG file with one white pixel.
const BLANK_PICTURE: &[u8] = b"\x89PNG\r\n\x1a\n\
    \0\0\0\x0dIHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0\x3a\x7e\x9b\x55\
    \0\0\0\x0aIDAT\x78\x9c\x63\xf8\x0f\0\x01\x01\x01\0\xb1\x38\xf6\x14\
    \0\0\0\0IEND\xae\x42\x60\x82";
const PICTURE_KEY: &str = "_rvRel:LocalImageIdentifier";

/// Holds the positions of some items of a list, which are counted from 0.
type Positions = HashSet<u32>;

pub(super) fn clean(losses: &Losses, parts: &mut NewPackage) -> Result<()> {
    let kinds = [
        "sheetMetadata",
        "rdRichValue",
        "rdRichValueStructure",
        "richValueRel",
    ];
    let found = kinds.map(|kind| parts.package.find(&parts.outline.links, kind, ""));
    let [
        Some(metadata),
        Some(values),
        Some(structures),
        Some(pictures),
    ] = found
    else {
        return Ok(());
    };

    let lost_metadata = &losses.values()?.metadata;
    let lost_values = parts
        .package
        .read(&metadata, |root| values_named_by(lost_metadata, root))?;
    let lost_pictures = clean_values(&values, &structures, &lost_values, parts)?;
    replace_pictures(&pictures, &lost_pictures, parts)
}

/// Returns the rich values that only the lost metadata names. Metadata is numbered from 1.
fn values_named_by(lost_metadata: &HashSet<u32>, root: &Element) -> Positions {
    let lists = root
        .children("futureMetadata")
        .filter(|list| list.text("name") == "XLRICHVALUE");
    let blocks: Vec<&Element> = lists.flat_map(|list| list.children("bk")).collect();

    let value_of = |metadata: &Element| {
        let block = blocks.get(metadata.child("rc")?.number("v")? as usize)?;
        block
            .descendants()
            .into_iter()
            .find_map(|inner| inner.number("i"))
    };

    let mut lost = Positions::default();
    let mut kept = Positions::default();
    for (number, metadata) in (1..).zip(root.listed("valueMetadata", "bk")) {
        if lost_metadata.contains(&number) {
            lost.extend(value_of(metadata));
        } else {
            kept.extend(value_of(metadata));
        }
    }
    &lost - &kept
}

/// Empties the descriptions of the lost values. Returns the pictures that only those values show.
fn clean_values(
    part: &str,
    structures_part: &str,
    lost_values: &Positions,
    parts: &mut NewPackage,
) -> Result<Positions> {
    let structures_xml = parts.text(structures_part)?;
    let structures_root = Element::parse(&structures_xml)?;
    let structures: Vec<&Element> = structures_root.children("s").collect();

    let mut lost = Positions::default();
    let mut kept = Positions::default();
    parts.patch(part, |root, patch| {
        for (position, value) in (0..).zip(root.children("rv")) {
            let structure = structures.get(value.number("s").unwrap_or(0) as usize);
            let keys = structure
                .into_iter()
                .flat_map(|structure| structure.children("k"));
            let is_lost = lost_values.contains(&position);

            for (key, field) in keys.zip(value.children("v")) {
                let is_picture = key.text("n") == PICTURE_KEY;
                if is_picture && is_lost {
                    lost.extend(whole_number(&field.content));
                } else if is_picture {
                    kept.extend(whole_number(&field.content));
                } else if is_lost && key.text("t") == "s" {
                    patch.set_content(field, "");
                }
            }
        }
        Ok(())
    })?;
    Ok(&lost - &kept)
}

fn replace_pictures(part: &str, lost: &Positions, parts: &mut NewPackage) -> Result<()> {
    if lost.is_empty() {
        return Ok(());
    }

    let blank = parts.free_name("xl/media/blank#.png");
    parts.insert_bytes(&blank, BLANK_PICTURE.to_vec());
    parts.declare_type(&blank, "image/png")?;
    let blank_id = parts.link(part, &format!("{}/image", parts.link_family()), &blank)?;

    let mut kept_ids = HashSet::default();
    parts.patch(part, |root, patch| {
        for (position, picture) in (0..).zip(root.children("rel")) {
            if lost.contains(&position) {
                patch.set(picture, "id", &blank_id);
            } else {
                kept_ids.insert(picture.text("id"));
            }
        }
        Ok(())
    })?;

    for link in parts.package.relationships(part)? {
        if !kept_ids.contains(&link.id) {
            parts.cut(part, &link)?;
        }
    }
    Ok(())
}
