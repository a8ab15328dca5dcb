//! The cell metadata by which Excel knows that an array formula spills.
//!
//! A cell's `cm` attribute counts the blocks of `cellMetadata` from 1. Such a block names a
//! metadata type, counted from 1, and a block in that type's `futureMetadata`, counted from 0.

use super::new_package::{NewPackage, PartKind};
use crate::base::Result;
use crate::formats::xml::{Element, Patch};

const SPILL_TYPE: &str = "XLDAPR";
/// These attributes tell Excel to keep the mark through every kind of edit.
const TYPE_ATTRIBUTES: &str = "minSupportedVersion=\"120000\" copy=\"1\" pasteAll=\"1\" \
    pasteValues=\"1\" merge=\"1\" splitFirst=\"1\" rowColShift=\"1\" clearFormats=\"1\" \
    clearComments=\"1\" assign=\"1\" coerce=\"1\" cellMeta=\"1\"";
const EXTENSION_URI: &str = "{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}";
const NAMESPACE: &str = "http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray";
/// The schema puts these children of the part before `cellMetadata`.
const BEFORE_CELL_METADATA: &[&str] = &[
    "metadataTypes",
    "metadataStrings",
    "mdxMetadata",
    "futureMetadata",
];

/// Returns the `cm` of a spilling formula, and first adds whatever the workbook lacks for it.
pub(super) fn spill_index(parts: &mut NewPackage) -> Result<usize> {
    let part = metadata_part(parts)?;

    // Each patch must see the elements that the one before it has added.
    let mut type_number = 0;
    parts.patch(&part, |root, patch| {
        type_number = add_type(root, patch);
        Ok(())
    })?;
    parts.patch(&part, |root, patch| {
        add_properties(root, patch);
        Ok(())
    })?;

    let mut index = 0;
    parts.patch(&part, |root, patch| {
        index = add_cell_block(root, type_number, patch);
        Ok(())
    })?;
    Ok(index)
}

fn is_spill_type(element: &Element) -> bool {
    element.text("name") == SPILL_TYPE
}

/// Returns the number of the type.
fn add_type(root: &Element, patch: &mut Patch) -> usize {
    if let Some(position) = root
        .listed("metadataTypes", "metadataType")
        .position(is_spill_type)
    {
        return position + 1;
    }

    let prefix = root.prefix();
    let new = format!("<{prefix}metadataType name=\"{SPILL_TYPE}\" {TYPE_ATTRIBUTES}/>");
    append_counted(root, "metadataTypes", &[], &new, patch)
}

fn add_properties(root: &Element, patch: &mut Patch) {
    if root.children("futureMetadata").any(is_spill_type) {
        return;
    }

    let prefix = root.prefix();
    let properties = format!(
        "<xda:dynamicArrayProperties xmlns:xda=\"{NAMESPACE}\" fDynamic=\"1\" fCollapsed=\"0\"/>"
    );
    let extension = format!("<{prefix}ext uri=\"{EXTENSION_URI}\">{properties}</{prefix}ext>");
    let block = format!("<{prefix}bk><{prefix}extLst>{extension}</{prefix}extLst></{prefix}bk>");
    let new = format!(
        "<{prefix}futureMetadata name=\"{SPILL_TYPE}\" count=\"1\">{block}</{prefix}futureMetadata>"
    );
    patch.insert_child(root, BEFORE_CELL_METADATA, new);
}

/// Returns the number of the block.
fn add_cell_block(root: &Element, type_number: usize, patch: &mut Patch) -> usize {
    let has_type = |block: &Element| {
        let mut records = block.children("rc");
        records.any(|record| record.number("t") == Some(type_number as u32))
    };
    if let Some(position) = root.listed("cellMetadata", "bk").position(has_type) {
        return position + 1;
    }

    let prefix = root.prefix();
    let new = format!("<{prefix}bk><{prefix}rc t=\"{type_number}\" v=\"0\"/></{prefix}bk>");
    append_counted(root, "cellMetadata", BEFORE_CELL_METADATA, &new, patch)
}

/// Appends an element to a list that states its length, and returns the new length. If the list
/// is missing, it is put after the elements that are named in `earlier`.
fn append_counted(
    root: &Element,
    name: &str,
    earlier: &[&str],
    new: &str,
    patch: &mut Patch,
) -> usize {
    let Some(list) = root.child(name) else {
        let prefix = root.prefix();
        patch.insert_child(
            root,
            earlier,
            format!("<{prefix}{name} count=\"1\">{new}</{prefix}{name}>"),
        );
        return 1;
    };

    let count = list.all_children().len() + 1;
    patch.set(list, "count", count);
    patch.append(list, new);
    count
}

/// Returns the name of the part for cell metadata, and adds an empty one if there is none.
fn metadata_part(parts: &mut NewPackage) -> Result<String> {
    let outline = parts.outline;

    match parts
        .package
        .find(&outline.links, PartKind::METADATA.link, "xl/metadata.xml")
    {
        Some(part) => Ok(part),
        None => parts.find_or_add(
            &outline.part,
            &PartKind::METADATA,
            &parts.empty_part("metadata")?,
        ),
    }
}
