//! Cleans what a workbook says about itself.

use foldhash::HashSet;

use crate::base::Result;
use crate::formats::xlsx::save::job::SheetJob;
use crate::formats::xlsx::save::new_package::NewPackage;
use crate::formats::xml::Element;

/// A file's preview is a picture of its first sheet.
pub(super) fn remove_preview(parts: &mut NewPackage) -> Result<()> {
    parts.cut_all("", "thumbnail")
}

/// The file's properties list the sheets and the defined names. Nothing needs that list, and a
/// spreadsheet program writes it again.
pub(in crate::formats::xlsx::save) fn remove_sheet_names(parts: &mut NewPackage) -> Result<()> {
    for link in parts.package.relationships("")? {
        let is_properties = matches!(
            link.kind.as_str(),
            "extended-properties" | "extendedProperties"
        );
        if !is_properties || !parts.has(&link.part) {
            continue;
        }

        parts.patch(&link.part, |root, patch| {
            for list in root
                .children("HeadingPairs")
                .chain(root.children("TitlesOfParts"))
            {
                patch.remove(list);
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Removes the people whom no message of a thread names any longer.
pub(in crate::formats::xlsx::save) fn remove_unused_persons(
    jobs: &[SheetJob],
    parts: &mut NewPackage,
) -> Result<()> {
    let Some(part) = parts.package.find(&parts.outline.links, "person", "") else {
        return Ok(());
    };

    let mut used = HashSet::default();
    for (_, comment) in jobs.iter().flat_map(|job| job.tab.sheet.comments()) {
        for xml in &comment.thread_xml {
            let message = Element::parse(xml)?;
            let mentions = message.listed("mentions", "mention");

            used.insert(message.text("personId").to_uppercase());
            used.extend(mentions.map(|mention| mention.text("mentionpersonId").to_uppercase()));
        }
    }

    parts.patch(&part, |root, patch| {
        for person in root.children("person") {
            if !used.contains(&person.text("id").to_uppercase()) {
                patch.remove(person);
            }
        }
        Ok(())
    })
}
