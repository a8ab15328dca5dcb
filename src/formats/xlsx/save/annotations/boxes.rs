//! Writes the boxes in which a spreadsheet program shows comments. They are shapes in a VML part,
//! which also holds the sheet's buttons.

use super::comments::Placed;
use crate::base::{Cell, Result, interrupt, whole_number};
use crate::formats::xlsx::parts::annotations::commented_cell;
use crate::formats::xlsx::save::job::SheetJob;
use crate::formats::xlsx::save::new_package::{NewPackage, PartKind};
use crate::formats::xlsx::save::{anchors, frame};
use crate::formats::xml::{Element, Namespaces, patched};

const SHAPE_ID_PREFIX: &str = "_x0000_s";
/// The ids of a workbook's first shapes come after this number.
const BEFORE_FIRST_SHAPE: u32 = 1024;
const BOX_TYPE_ID: &str = "_x0000_t202";

/// In the XML below, `~` stands for these declarations.
const DECLARATIONS: &str = r#"xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office" xmlns:x="urn:schemas-microsoft-com:office:excel""#;
const EMPTY_PART: &str =
    r#"<xml ~><o:shapelayout v:ext="edit"><o:idmap v:ext="edit" data="1"/></o:shapelayout></xml>"#;
const BOX_TYPE: &str = r#"<v:shapetype ~ id="_x0000_t202" coordsize="21600,21600" o:spt="202" path="m,l,21600r21600,l21600,xe"/>"#;
/// The box for a comment on A1 that has none.
const USUAL_BOX: &str = concat!(
    r##"<v:shape ~ type="#_x0000_t202" fillcolor="#ffffe1" style="position:absolute;visibility:hidden">"##,
    r#"<v:textbox/><x:ClientData ObjectType="Note"><x:Anchor>1, 15, 0, 2, 3, 15, 4, 2</x:Anchor>"#,
    r#"<x:Row>0</x:Row><x:Column>0</x:Column></x:ClientData></v:shape>"#,
);

pub(super) fn write(placed: &[Placed], job: &mut SheetJob, parts: &mut NewPackage) -> Result<()> {
    // The pictures in a page's header have a VML part too, so the sheet must say which one it means.
    let link_id = Element::parse(&job.before.frame)?
        .child("legacyDrawing")
        .map(|drawing| drawing.text("id"));
    let mut links = parts.package.relationships(&job.part)?.into_iter();
    let link = links.find(|link| Some(&link.id) == link_id.as_ref() && parts.has(&link.part));

    let part = match &link {
        Some(link) => link.part.clone(),
        None if placed.is_empty() => return Ok(()),
        None => add_part(job, parts)?,
    };

    let mut has_shapes = !placed.is_empty();
    parts.patch(&part, |root, patch| {
        for shape in root.all_children() {
            if cell_of(shape).is_some() {
                patch.remove(shape);
            } else {
                has_shapes |= !matches!(shape.name(), "shapelayout" | "shapetype");
            }
        }
        patch.append(root, new_shapes(placed, root)?);
        Ok(())
    })?;

    if let Some(link) = link.filter(|_| !has_shapes) {
        parts.cut(&job.part, &link)?;
        job.patch_frame(|root, patch| {
            root.children("legacyDrawing")
                .for_each(|old| patch.remove(old));
            Ok(())
        })?;
    }
    Ok(())
}

fn add_part(job: &mut SheetJob, parts: &mut NewPackage) -> Result<String> {
    let new = parts.add(
        &job.part,
        &PartKind::VML,
        &EMPTY_PART.replace('~', DECLARATIONS),
    )?;
    let family = parts.link_family();

    job.patch_frame(|root, patch| {
        let (prefix, id) = (root.prefix(), &new.link_id);
        let drawing = format!("<{prefix}legacyDrawing xmlns:r=\"{family}\" r:id=\"{id}\"/>");

        frame::insert_child(root, "legacyDrawing", drawing, patch);
        root.children("legacyDrawing")
            .for_each(|old| patch.remove(old));
        Ok(())
    })?;
    Ok(new.name)
}

fn new_shapes(placed: &[Placed], root: &Element) -> Result<String> {
    let namespaces = Namespaces::of_root(root);
    let numbers = root.descendants().into_iter().filter_map(shape_number);
    let mut last_number = numbers.fold(BEFORE_FIRST_SHAPE, u32::max);

    let mut xml = String::new();
    let has_type = root
        .children("shapetype")
        .any(|kind| kind.text("id") == BOX_TYPE_ID);
    if !has_type && !placed.is_empty() {
        xml += &BOX_TYPE.replace('~', DECLARATIONS);
    }

    let usual_box = USUAL_BOX.replace('~', DECLARATIONS);
    for placed in placed {
        interrupt::check()?;

        // A picture in a box is linked from the part in which that box was.
        let own_box = placed.comment.box_xml.as_str();
        let is_usable =
            !own_box.is_empty() && (placed.id_seed.is_none() || !own_box.contains("relid="));

        xml += &patched(
            if is_usable { own_box } else { &usual_box },
            |shape, patch| {
                namespaces.attach(shape, patch);
                if let (Some(data), Some(old_cell)) = (shape.child("ClientData"), cell_of(shape)) {
                    anchors::move_comment_box(data, old_cell, placed.cell, patch);
                }

                if placed.id_seed.is_some() || !is_usable {
                    last_number = last_number.saturating_add(1);
                    patch.set(shape, "id", format!("{SHAPE_ID_PREFIX}{last_number}"));
                    patch.unset(shape, "spid");
                }
                Ok(())
            },
        )?;
    }
    Ok(xml)
}

fn cell_of(shape: &Element) -> Option<Cell> {
    commented_cell(shape.child("ClientData")?)
}

/// A shape that has a name keeps its number in `spid` instead of in `id`.
fn shape_number(shape: &Element) -> Option<u32> {
    let id = shape.get("spid").or_else(|| shape.get("id"))?;
    whole_number(id.strip_prefix(SHAPE_ID_PREFIX)?)
}
