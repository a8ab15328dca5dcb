//! Copies the parts that a sheet links to, and the parts that those link to.

use foldhash::HashMap;

use crate::base::{Error, Notes, Result, interrupt};
use crate::formats::package::{Relationship, listing_of, normalised};
use crate::formats::xlsx::parts::annotations::commented_cell;
use crate::formats::xlsx::save::links;
use crate::formats::xlsx::save::mover::Mover;
use crate::formats::xlsx::save::new_package::{NewPackage, relative_target};
use crate::formats::xml::{Element, Patch};
use crate::formula::SheetCopy;

/// A real workbook has no longer chain of parts than a sheet, its drawing, a chart and its shapes.
const DEEPEST: usize = 8;

/// Says what the copy gets in place of a link of the original.
enum Treatment {
    /// Both sheets use the same part or address.
    Share,
    Drop,
    Copy,
    /// The copied part has references that must lead to the new sheet.
    CopyAndRedirect,
}

pub(super) struct Copier<'a, 'b> {
    copy: &'a SheetCopy,
    mover: &'a Mover<'a>,
    parts: &'a mut NewPackage<'b>,
    notes: &'a mut Notes,
    last_table_id: u32,
    /// Holds the name of each copy so far, by the normalised name of its original.
    copies: HashMap<String, String>,
    depth: usize,
}

impl<'a, 'b> Copier<'a, 'b> {
    pub(super) fn new(
        copy: &'a SheetCopy,
        mover: &'a Mover,
        parts: &'a mut NewPackage<'b>,
        notes: &'a mut Notes,
    ) -> Result<Self> {
        let mut last_table_id = 0;
        for link in parts
            .all_links()?
            .iter()
            .filter(|link| link.kind == "table")
        {
            let id = parts.package.read(&link.part, |table| table.number("id"))?;
            last_table_id = last_table_id.max(id.unwrap_or(0));
        }

        Ok(Self {
            copy,
            mover,
            parts,
            notes,
            last_table_id,
            copies: HashMap::default(),
            depth: 0,
        })
    }

    /// Gives the part `new` the links of the part `old`, with the same ids.
    pub(super) fn copy_links(&mut self, old: &str, new: &str) -> Result<()> {
        let links = self.parts.package.relationships(old)?;
        if links.is_empty() {
            return Ok(());
        }

        self.copies.insert(normalised(old), new.to_owned());
        self.depth += 1;
        let mut targets = Vec::new();
        for link in &links {
            targets.push(self.target_for(link, new)?);
        }
        self.depth -= 1;

        let listing = listing_of(new);
        self.parts
            .insert(&listing, self.parts.text(&listing_of(old))?);
        self.parts.patch(&listing, |root, patch| {
            for (element, target) in root.children("Relationship").zip(targets) {
                match target {
                    Some(target) => patch.set(element, "Target", target),
                    None => patch.remove(element),
                }
            }
            Ok(())
        })?;
        links::move_relationships(new, self.mover.move_list, self.parts)
    }

    /// Returns `None` if the copy does not have the link.
    fn target_for(&mut self, link: &Relationship, owner: &str) -> Result<Option<String>> {
        interrupt::check()?;
        if link.kind == "hyperlink" || !self.parts.package.has(&link.part) {
            return Ok(Some(link.target.clone()));
        }
        if let Some(copy) = self.copies.get(&normalised(&link.part)) {
            return Ok(Some(relative_target(owner, copy)));
        }

        let treatment = self.treatment_of(&link.kind)?;
        match treatment {
            Treatment::Drop => return Ok(None),
            Treatment::Share => return Ok(Some(relative_target(owner, &link.part))),
            Treatment::Copy | Treatment::CopyAndRedirect => {}
        }

        let new = self.parts.add_like(&link.part)?;
        self.copies.insert(normalised(&link.part), new.clone());
        if matches!(treatment, Treatment::CopyAndRedirect) {
            self.parts.insert(&new, self.parts.text(&link.part)?);
            self.redirect(&new, &link.kind)?;
        } else {
            self.parts
                .insert_bytes(&new, self.parts.package.bytes(&link.part)?);
        }

        self.copy_links(&link.part, &new)?;
        Ok(Some(relative_target(owner, &new)))
    }

    fn treatment_of(&mut self, kind: &str) -> Result<Treatment> {
        Ok(match kind {
            _ if self.depth > DEEPEST => Treatment::Share,
            "slicer" | "timeline" | "tableSingleCells" => {
                let error = Error::new(
                    "a sheet with a slicer, a timeline or cells that are mapped to XML cannot be copied",
                );
                return Err(
                    error.with_hint("add a sheet with :sheet --new, and :copy the cells there")
                );
            }
            "pivotCacheDefinition" => {
                self.note("the copy's pivot table has the same source as the original's");
                Treatment::Share
            }
            "queryTable" => {
                self.note("the copy's table is not connected to the original's data source");
                Treatment::Drop
            }
            // Saving writes the copy's comments with new ids. Saved views belong to people.
            "comments" | "threadedComment" | "namedSheetView" => Treatment::Drop,
            "image" | "hdphoto" | "media" => Treatment::Share,
            "chart" | "chartEx" | "chartUserShapes" | "ctrlProp" | "drawing" | "pivotTable"
            | "table" | "vmlDrawing" => Treatment::CopyAndRedirect,
            _ => Treatment::Copy,
        })
    }

    fn note(&mut self, note: &str) {
        if !self.notes.iter().any(|given| given == note) {
            self.notes.push(note.to_owned());
        }
    }

    fn redirect(&mut self, part: &str, kind: &str) -> Result<()> {
        self.parts.patch(part, |root, patch| {
            self.mover.move_all(root, patch)?;
            remove_unique_ids(root, patch);

            if kind == "table" {
                self.last_table_id = self.last_table_id.saturating_add(1);
                patch.set(root, "id", self.last_table_id);
                rename_table(root, self.copy, self.mover, patch);
                disconnect_table(root, patch);
            } else if kind == "vmlDrawing" {
                remove_comment_boxes(root, patch);
            }
            Ok(())
        })
    }
}

/// Excel gives an element a new id if it has none.
pub(super) fn remove_unique_ids(root: &Element, patch: &mut Patch) {
    for element in root.descendants().into_iter().chain([root]) {
        patch.unset(element, "uid");
    }
}

fn rename_table(table: &Element, copy: &SheetCopy, mover: &Mover, patch: &mut Patch) {
    if let Some(name) = copy.table_name(&table.text("displayName")) {
        patch.set(table, "name", name);
        patch.set(table, "displayName", name);
    }

    for column in table.listed("tableColumns", "tableColumn") {
        for formula in column
            .children("calculatedColumnFormula")
            .chain(column.children("totalsRowFormula"))
        {
            patch.set_content(formula, &mover.move_list.formula(&formula.content));
        }
    }
}

/// A connection or an XML map can only fill one table.
fn disconnect_table(table: &Element, patch: &mut Patch) {
    patch.unset(table, "tableType");
    patch.unset(table, "connectionId");

    for column in table.listed("tableColumns", "tableColumn") {
        patch.unset(column, "queryTableFieldId");
        patch.unset(column, "uniqueName");
        column
            .children("xmlColumnPr")
            .for_each(|map| patch.remove(map));
    }
}

fn remove_comment_boxes(drawing: &Element, patch: &mut Patch) {
    for shape in drawing.all_children() {
        if shape.child("ClientData").and_then(commented_cell).is_some() {
            patch.remove(shape);
        }
    }
}
