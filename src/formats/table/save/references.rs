//! Moves the references in any part, by one table of where they live.

use super::lines::Lines;
use super::{anchors, rules};
use crate::base::{Cell, Range};
use crate::formats::table::xlsx::parse_area;
use crate::formats::table::xml::{Element, Patch};
use crate::formula::Trail;

#[derive(Clone, Copy)]
enum Kind {
    /// The cells that an element is about. If all are deleted, so is the element.
    Subject,
    /// Likewise, but it belongs to what is in its cell, and so is also sorted with that.
    Attachment,
    /// Likewise, but it marks a place, and stays there when cells are moved.
    Place,
    /// Where someone was looking. If that is deleted, they look at what has taken its place.
    Viewpoint,
    Formula,
}

const ATTRIBUTES: &[(&str, &str, Kind)] = &[
    ("autoFilter", "ref", Kind::Place),
    ("cellSmartTags", "r", Kind::Subject),
    ("cellWatch", "r", Kind::Subject),
    ("comment", "ref", Kind::Attachment),
    ("hyperlink", "ref", Kind::Attachment),
    ("ignoredError", "sqref", Kind::Subject),
    ("inputCells", "r", Kind::Subject),
    ("location", "ref", Kind::Place),
    ("protectedRange", "sqref", Kind::Subject),
    ("singleXmlCell", "r", Kind::Subject),
    ("sortCondition", "ref", Kind::Place),
    ("sortState", "ref", Kind::Place),
    ("table", "ref", Kind::Place),
    ("threadedComment", "ref", Kind::Attachment),
    ("webPublishItem", "sourceRef", Kind::Subject),
    ("customSheetView", "topLeftCell", Kind::Viewpoint),
    ("pane", "topLeftCell", Kind::Viewpoint),
    ("scenarios", "sqref", Kind::Viewpoint),
    ("selection", "activeCell", Kind::Viewpoint),
    ("selection", "sqref", Kind::Viewpoint),
    ("sheetView", "topLeftCell", Kind::Viewpoint),
    ("controlPr", "fmlaRange", Kind::Formula),
    ("controlPr", "linkedCell", Kind::Formula),
    ("controlPr", "listFillRange", Kind::Formula),
    ("formControlPr", "fmlaGroup", Kind::Formula),
    ("formControlPr", "fmlaLink", Kind::Formula),
    ("formControlPr", "fmlaRange", Kind::Formula),
    ("formControlPr", "fmlaTxbx", Kind::Formula),
    ("hyperlink", "location", Kind::Formula),
    ("cameraTool", "cellRange", Kind::Formula),
    ("sp", "textlink", Kind::Formula),
];

/// The elements whose text is a formula.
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
const ESSENTIAL_CHILDREN: &[&str] = &["sqref", "sparklines", "ClientData"];

/// The elements that may not be empty.
const LISTS: &[&str] = &[
    "cellWatches",
    "colBreaks",
    "conditionalFormattings",
    "dataValidations",
    "ext",
    "extLst",
    "hyperlinks",
    "ignoredErrors",
    "protectedRanges",
    "rowBreaks",
    "scenario",
    "scenarios",
    "smartTags",
    "sparklineGroups",
    "sparklines",
    "webPublishItems",
];

/// The references of one sheet, or of none.
pub(super) struct Mover<'a> {
    pub(super) trail: Trail<'a>,
    pub(super) lines: &'a Lines,
}

impl Mover<'_> {
    /// The root itself always stays.
    pub(super) fn move_all(&self, root: &Element, patch: &mut Patch) {
        if !self.trail.moves.is_empty() {
            self.visit(root, patch);
        }
    }

    /// Returns how many elements stand in this element's place afterwards.
    fn visit(&self, element: &Element, patch: &mut Patch) -> usize {
        if rules::ELEMENTS.contains(&element.name()) {
            let replacements = rules::moved(element, self.trail);
            patch.replace(element.outer, replacements.concat());
            return replacements.len();
        }

        let is_needed = self.move_attributes(element, patch)
            && self.move_content(element, patch)
            && self.move_numbers(element, patch)
            && self.visit_children(element, patch);
        usize::from(is_needed)
    }

    /// Returns whether the element is still needed.
    fn visit_children(&self, element: &Element, patch: &mut Patch) -> bool {
        let mut left = 0;
        for child in element.all_children() {
            let mut count = 0;
            if self.is_needed(child, element, patch) {
                count = self.visit(child, patch);
            }

            if count == 0 && ESSENTIAL_CHILDREN.contains(&child.name()) {
                return false;
            } else if count == 0 {
                patch.remove(child);
            }
            left += count;
        }
        if left == element.all_children().len() {
            return true;
        }

        if element.get("count").is_some() {
            patch.set(element, "count", left);
        }
        if let Some(manual) = element.number("manualBreakCount") {
            patch.set(element, "manualBreakCount", left.min(manual as usize));
        }
        left > 0 || !LISTS.contains(&element.name())
    }

    fn move_attributes(&self, element: &Element, patch: &mut Patch) -> bool {
        for &(name, attribute, kind) in ATTRIBUTES {
            let old = match element.get(attribute) {
                Some(old) if name == element.name() && !old.is_empty() => old,
                _ => continue,
            };

            let new = match kind {
                Kind::Formula => self.trail.formula(&old),
                Kind::Attachment if let Some(cell) = Cell::parse(&old) => self
                    .trail
                    .cell(cell)
                    .map(|cell| cell.to_string())
                    .unwrap_or_default(),
                Kind::Subject | Kind::Attachment => self.trail.areas(&old),
                Kind::Place | Kind::Viewpoint => self.trail.places(&old),
            };
            match kind {
                Kind::Subject | Kind::Attachment | Kind::Place if new.is_empty() => return false,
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
            let left = self.trail.areas(&element.content);
            patch.set_content(element, &left);
            return !left.is_empty();
        }
        patch.set_content(element, &self.trail.formula(&element.content));
        true
    }

    /// For the references that are bare numbers, or a sheet beside an area.
    fn move_numbers(&self, element: &Element, patch: &mut Patch) -> bool {
        match element.name() {
            "twoCellAnchor" | "oneCellAnchor" | "anchor" => {
                anchors::move_drawing(element, self.lines, patch)
            }
            "ClientData" => return anchors::move_legacy(element, self, patch),
            "worksheetSource" | "rangeSet" | "dataRef" => self.move_source(element, patch),
            "pivotSource" => self.move_pivot_name(element, patch),
            _ => {}
        }
        true
    }

    /// Likewise, for those whose numbers only make sense in their parent.
    fn is_needed(&self, element: &Element, parent: &Element, patch: &mut Patch) -> bool {
        let (attribute, new) = match (parent.name(), element.name()) {
            ("rowBreaks" | "colBreaks", "brk") => {
                let lines = if parent.name() == "rowBreaks" {
                    &self.lines.rows
                } else {
                    &self.lines.columns
                };
                let first_of_page = element.number("id").unwrap_or(0).saturating_add(1);
                ("id", lines.target(first_of_page).map(|line| line - 1))
            }
            ("autoFilter", "filterColumn") => ("colId", self.filter_position(element, parent)),
            _ => return true,
        };

        if let Some(new) = new {
            patch.set(element, attribute, new);
        }
        new.is_some()
    }

    fn filter_position(&self, column: &Element, filter: &Element) -> Option<u32> {
        let old: Range = parse_area(&filter.text("ref"))?;
        let new = parse_area(&self.trail.places(&filter.text("ref")))?;

        let line = old.first.column.saturating_add(column.number("colId")?);
        self.lines
            .columns
            .target(line)?
            .checked_sub(new.first.column)
    }

    /// As in Excel, a source that is gone stays as it was written, and only fails when refreshed.
    fn move_source(&self, source: &Element, patch: &mut Patch) {
        let sheet = source.text("sheet");
        let trail = Trail {
            home: &sheet,
            ..self.trail
        };
        let is_external = source.get("id").is_some();
        let Some(name) = trail
            .final_name()
            .filter(|name| !name.is_empty() && !is_external)
        else {
            return;
        };

        patch.set(source, "sheet", name);
        let areas = trail.areas(&source.text("ref"));
        if !areas.is_empty() {
            patch.set(source, "ref", areas);
        }
    }

    /// A pivot chart names its table as `[Book.xlsx]Sheet!Table`.
    fn move_pivot_name(&self, source: &Element, patch: &mut Patch) {
        if let Some(name) = source.child("name")
            && let Some((book, rest)) = name.content.split_once(']')
            && let Some((sheet, table)) = rest.rsplit_once('!')
            && let Some(new) = (Trail {
                home: sheet,
                ..self.trail
            })
            .final_name()
        {
            patch.set_content(name, &format!("{book}]{new}!{table}"));
        }
    }
}
