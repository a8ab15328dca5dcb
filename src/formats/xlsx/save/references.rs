//! Moves the references in any part. The tables in this file say which elements and attributes hold
//! references.

use super::mover::Mover;
use super::{anchors, filters, sparklines};
use crate::base::{Cell, Result};
use crate::formats::xlsx::parts::{annotations, rules};
use crate::formats::xml::{Element, Patch};
use crate::formula::MoveList;

#[derive(Clone, Copy)]
enum Kind {
    /// The attribute names the cells that the element is about. If all of them are deleted, so is
    /// the element.
    Subject,
    /// Works like `Subject`, but the area stays in place when cells are moved with `:move`.
    Place,
    /// The attribute names a selection. If its cells are deleted, the attribute stays as it is.
    Viewpoint,
    /// The attribute names the first cell on the screen. Lines that are inserted just before that
    /// cell come into view.
    ScrollPosition,
    Formula,
}

const ATTRIBUTES: &[(&str, &str, Kind)] = &[
    ("cellSmartTags", "r", Kind::Subject),
    ("cellWatch", "r", Kind::Subject),
    ("hyperlink", "ref", Kind::Subject),
    ("ignoredError", "sqref", Kind::Subject),
    ("inputCells", "r", Kind::Subject),
    ("location", "ref", Kind::Place),
    ("protectedRange", "sqref", Kind::Subject),
    ("singleXmlCell", "r", Kind::Subject),
    ("webPublishItem", "sourceRef", Kind::Subject),
    ("customSheetView", "topLeftCell", Kind::ScrollPosition),
    ("pane", "topLeftCell", Kind::ScrollPosition),
    ("scenarios", "sqref", Kind::Viewpoint),
    ("selection", "activeCell", Kind::Viewpoint),
    ("selection", "sqref", Kind::Viewpoint),
    ("sheetView", "topLeftCell", Kind::ScrollPosition),
    ("controlPr", "fmlaRange", Kind::Formula),
    ("controlPr", "linkedCell", Kind::Formula),
    ("controlPr", "listFillRange", Kind::Formula),
    ("formControlPr", "fmlaGroup", Kind::Formula),
    ("formControlPr", "fmlaLink", Kind::Formula),
    ("formControlPr", "fmlaRange", Kind::Formula),
    ("formControlPr", "fmlaTxbx", Kind::Formula),
    ("cameraTool", "cellRange", Kind::Formula),
    ("sp", "textlink", Kind::Formula),
];

/// The text of these elements is a formula.
const FORMULAS: &[&str] = &[
    "f",
    "FmlaGroup",
    "FmlaLink",
    "FmlaPict",
    "FmlaRange",
    "FmlaTxbx",
    "sqref",
];

/// An element that loses one of these children is removed too.
const ESSENTIAL_CHILDREN: &[&str] = &["sqref", "sparklines"];

/// These elements must not be empty.
const LISTS: &[&str] = &[
    "cellWatches",
    "colBreaks",
    "ext",
    "extLst",
    "hyperlinks",
    "ignoredErrors",
    "protectedRanges",
    "rowBreaks",
    "scenario",
    "scenarios",
    "singleXmlCells",
    "smartTags",
    "sparklineGroups",
    "sparklines",
    "webPublishItems",
];

impl Mover<'_> {
    /// Returns false if the root is a list that has become empty. The root itself is never removed.
    pub(super) fn move_all(&self, root: &Element, patch: &mut Patch) -> Result<bool> {
        Ok(self.move_list.moves.is_empty() || self.visit(root, patch)? > 0)
    }

    /// Returns how many elements stand in this element's place afterwards.
    fn visit(&self, element: &Element, patch: &mut Patch) -> Result<usize> {
        // The sheet has its rules and links, and has moved them itself.
        let is_link = element.name() == "hyperlink" && annotations::linked_cells(element).is_some();
        if is_link || rules::ELEMENTS.contains(&element.name()) {
            return Ok(1);
        }

        if element.name() == "sparkline" {
            let replacements = sparklines::moved(element, self.move_list)?;
            patch.replace(element.outer, replacements.concat());
            return Ok(replacements.len());
        }
        if filters::ELEMENTS.contains(&element.name()) {
            return Ok(usize::from(filters::move_filter(element, self, patch)));
        }
        // The filters of a pivot table have a `ref` too, but it names no cells.
        if element.name() == "filters" {
            return Ok(1);
        }

        self.move_numbers(element, patch);
        let is_needed = self.move_attributes(element, patch)
            && self.move_content(element, patch)
            && self.visit_children(element, patch)?;
        Ok(usize::from(is_needed))
    }

    /// Returns whether the element is still needed.
    fn visit_children(&self, element: &Element, patch: &mut Patch) -> Result<bool> {
        let mut left = 0;
        for child in element.all_children() {
            let mut count = 0;
            if child.name() != "brk" || self.move_break(child, element, patch) {
                count = self.visit(child, patch)?;
            }

            if count == 0 && ESSENTIAL_CHILDREN.contains(&child.name()) {
                return Ok(false);
            } else if count == 0 {
                patch.remove(child);
            }
            left += count;
        }
        if left == element.all_children().len() {
            return Ok(true);
        }

        if element.get("count").is_some() {
            patch.set(element, "count", left);
        }
        if let Some(manual) = element.number("manualBreakCount") {
            patch.set(element, "manualBreakCount", left.min(manual as usize));
        }
        Ok(left > 0 || !LISTS.contains(&element.name()))
    }

    fn move_attributes(&self, element: &Element, patch: &mut Patch) -> bool {
        for &(name, attribute, kind) in ATTRIBUTES {
            let old = match element.get(attribute) {
                Some(old) if name == element.name() && !old.is_empty() => old,
                _ => continue,
            };

            let new = match kind {
                Kind::Formula => self.move_list.formula(&old),
                Kind::Subject => self.move_list.areas(&old),
                Kind::Place | Kind::Viewpoint => self.move_list.places(&old),
                Kind::ScrollPosition => match Cell::parse(&old) {
                    Some(cell) => self.lines.scroll_position(cell).to_string(),
                    None => continue,
                },
            };
            match kind {
                Kind::Subject | Kind::Place if new.is_empty() => return false,
                Kind::Viewpoint
                    if new.split(' ').count() < old.split(' ').count() || new.is_empty() => {}
                _ => patch.set(element, attribute, new),
            }
        }
        true
    }

    fn move_content(&self, element: &Element, patch: &mut Patch) -> bool {
        if !FORMULAS.contains(&element.name()) || !element.all_children().is_empty() {
            return true;
        }

        if element.name() == "sqref" {
            let left = self.move_list.areas(&element.content);
            patch.set_content(element, &left);
            return !left.is_empty();
        }
        patch.set_content(element, &self.move_list.formula(&element.content));
        true
    }

    /// Moves the references that are not written as formulas, such as row numbers, or a sheet's
    /// name beside an area.
    fn move_numbers(&self, element: &Element, patch: &mut Patch) {
        match element.name() {
            "twoCellAnchor" | "oneCellAnchor" | "anchor" => {
                anchors::move_drawing(element, self.lines, patch)
            }
            "ClientData" if annotations::commented_cell(element).is_none() => {
                anchors::move_control(element, self.lines, patch);
            }
            "worksheetSource" | "rangeSet" | "dataRef" => self.move_source(element, patch),
            "pivotSource" => self.move_pivot_name(element, patch),
            _ => {}
        }
    }

    /// Moves a page break. Returns false if the line after the break is deleted.
    fn move_break(&self, element: &Element, list: &Element, patch: &mut Patch) -> bool {
        let lines = match list.name() {
            "rowBreaks" => &self.lines.rows,
            _ => &self.lines.columns,
        };

        let first_of_page = element.number("id").unwrap_or(0).saturating_add(1);
        let Some(new_first) = lines.target(first_of_page) else {
            return false;
        };
        patch.set(element, "id", new_first - 1);
        true
    }

    /// Moves the source of a pivot table. As in Excel, a source that was deleted stays as it is
    /// written, and only fails when the table is refreshed.
    fn move_source(&self, source: &Element, patch: &mut Patch) {
        let sheet = source.text("sheet");
        let move_list = MoveList {
            home: &sheet,
            ..self.move_list
        };
        let is_external = source.get("id").is_some();
        let Some(name) = move_list
            .final_name()
            .filter(|name| !name.is_empty() && !is_external)
        else {
            return;
        };

        patch.set(source, "sheet", name);
        let areas = move_list.areas(&source.text("ref"));
        if !areas.is_empty() {
            patch.set(source, "ref", areas);
        }
    }

    /// A pivot chart names its table as `[Book.xlsx]Sheet!Table`.
    fn move_pivot_name(&self, source: &Element, patch: &mut Patch) {
        if let Some(name) = source.child("name")
            && let Some((book, rest)) = name.content.split_once(']')
            && let Some((sheet, table)) = rest.rsplit_once('!')
            && let Some(new) = (MoveList {
                home: sheet,
                ..self.move_list
            })
            .final_name()
        {
            patch.set_content(name, &format!("{book}]{new}!{table}"));
        }
    }
}
