//! Writes the messages of a sheet's threaded comments.

use super::comments::Placed;
use crate::base::Result;
use crate::formats::xlsx::save::new_package::{NewPackage, PartKind};
use crate::formats::xml::{Namespaces, patched};

const EMPTY_PART: &str = "<ThreadedComments xmlns=\"http://schemas.microsoft.com/office/spreadsheetml/2018/threadedcomments\"/>";

pub(super) fn write(placed: &[Placed], sheet_part: &str, parts: &mut NewPackage) -> Result<()> {
    if placed
        .iter()
        .all(|placed| placed.comment.thread_xml.is_empty())
    {
        return parts.cut_all(sheet_part, PartKind::THREADS.link);
    }

    let part = parts.find_or_add(sheet_part, &PartKind::THREADS, EMPTY_PART)?;
    parts.patch(&part, |root, patch| {
        let namespaces = Namespaces::of_root(root);
        let mut messages = String::new();
        for placed in placed {
            for xml in &placed.comment.thread_xml {
                messages += &message(xml, placed, &namespaces)?;
            }
        }

        patch.insert_child(root, &[], messages);
        root.children("threadedComment")
            .for_each(|old| patch.remove(old));
        Ok(())
    })
}

fn message(xml: &str, placed: &Placed, namespaces: &Namespaces) -> Result<String> {
    patched(xml, |message, patch| {
        namespaces.attach(message, patch);
        patch.set(message, "ref", placed.cell);

        let mut ids = vec![(message, "id"), (message, "parentId")];
        ids.extend(
            message
                .listed("mentions", "mention")
                .map(|mention| (mention, "mentionId")),
        );
        for (element, attribute) in ids {
            if let Some(id) = element.get(attribute) {
                patch.set(element, attribute, placed.id(&id));
            }
        }
        Ok(())
    })
}
