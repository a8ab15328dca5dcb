//! Moves and copies hyperlinks. Only a link that leads into this workbook has a target to move.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::new_package::NewPackage;
use crate::base::{Range, Result};
use crate::formats::package::listing_of;
use crate::formats::xml::{Element, Patch};
use crate::formula::MoveList;

const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

/// Returns the XML of the `hyperlink` elements that take this element's place.
pub(super) fn moved(link: &Element, move_list: MoveList) -> Vec<String> {
    let Some(old_cells) = Range::parse_stored(&link.text("ref")) else {
        return vec![link.outer.to_owned()];
    };

    let mut elements = Vec::new();
    for cells in move_list.attached(old_cells) {
        let mut patch = Patch::new(link.outer);
        if cells != old_cells {
            patch.set(link, "ref", cells);
        }
        if !elements.is_empty() {
            patch.unset(link, "uid");
        }

        move_location(link, move_list, &mut patch);
        elements.push(patch.finish());
    }
    elements
}

fn move_location(link: &Element, move_list: MoveList, patch: &mut Patch) {
    // A link with a relationship leads to a page or a file, and its location is a place in there.
    let leads_outside = link.get("id").is_some_and(|id| !id.is_empty());

    if let Some(location) = link.get("location")
        && !leads_outside
    {
        let moved = match location.strip_prefix('#') {
            Some(address) => format!("#{}", move_list.formula(address)),
            None => move_list.formula(&location),
        };
        patch.set(link, "location", moved);
    }
}

/// Moves the links that a part stores as relationships with a target such as `#Sheet!A1`. Shapes
/// always store their links that way, and some programs also do so for cells.
pub(super) fn move_relationships(
    owner: &str,
    move_list: MoveList,
    parts: &mut NewPackage,
) -> Result<()> {
    let listing = listing_of(owner);
    if !parts.package.has(&listing) {
        return Ok(());
    }

    parts.patch(&listing, |root, patch| {
        for link in root.children("Relationship") {
            if link.text("Type").ends_with("/hyperlink")
                && let Some(address) = link.text("Target").strip_prefix('#')
                && let Some(moved) = moved_address(address, move_list)
            {
                patch.set(link, "Target", format!("#{moved}"));
            }
        }
        Ok(())
    })
}

/// A target is a URI, so it may have escapes such as `%20`. Returns `None` if it has not moved.
fn moved_address(written: &str, move_list: MoveList) -> Option<String> {
    let address = percent_decode_str(written).decode_utf8().ok()?;
    let moved = move_list.formula(&address);

    if moved == address {
        None
    } else if address == written {
        Some(moved)
    } else {
        Some(utf8_percent_encode(&moved, ESCAPED).to_string())
    }
}
