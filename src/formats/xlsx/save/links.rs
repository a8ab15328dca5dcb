//! Moves the links that a part stores as relationships with a target such as `#Sheet!A1`, as shapes
//! do.

use super::new_package::NewPackage;
use crate::base::Result;
use crate::formats::package::listing_of;
use crate::formula::MoveList;

pub(super) fn move_relationships(
    owner: &str,
    move_list: MoveList,
    parts: &mut NewPackage,
) -> Result<()> {
    let listing = listing_of(owner);
    if !parts.has(&listing) {
        return Ok(());
    }

    parts.patch(&listing, |root, patch| {
        for link in root.children("Relationship") {
            if link.text("Type").ends_with("/hyperlink") {
                patch.set(link, "Target", move_list.link_target(&link.text("Target")));
            }
        }
        Ok(())
    })
}
